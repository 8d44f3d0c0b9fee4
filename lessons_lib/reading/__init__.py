"""Read a table from a CSV, TSV or Excel file, as people really save them."""

from lessons_lib.reading.table import ROW, read_table

__all__ = ["ROW", "read_table"]
