"""Decoding, folding and secrets: text that knows nothing of pages. Pure."""
