"""Reading `_index`, and keeping its rows true. Private."""
