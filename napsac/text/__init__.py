"""Decoding, folding, words and secrets. It knows nothing of pages."""
