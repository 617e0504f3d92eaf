"""Notion's Markdown (v2) as input: read into blocks, and put on a page."""
