"""Journals: their notes, totals and digests."""
