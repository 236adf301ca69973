"""Casts as the rows of a CSV file or a spreadsheet."""
