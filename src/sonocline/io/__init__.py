"""Files and downloads in, the data model out."""
