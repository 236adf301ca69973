"""Files that hold the casts of one instrument."""
