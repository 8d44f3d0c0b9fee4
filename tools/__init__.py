"""Tools for the course's authors. They are not part of the installed package."""
