"""Links between files: finding, following and respelling them."""
