"""Gridded products and CF files: a table of products over one reader."""
