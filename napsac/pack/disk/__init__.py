"""The files on the user's disk: reading folders and zips, and writing safely."""
