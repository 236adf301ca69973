"""Casts and moorings: their files, their screening, and the monthly history they make."""
