"""An audit's report as a web page, which is also what a notebook shows."""

from lessons_lib.audit_page.page import render

__all__ = ["render"]
