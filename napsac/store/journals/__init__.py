"""A journal as pages: its parts, rolling over, and gathering lines into it."""
