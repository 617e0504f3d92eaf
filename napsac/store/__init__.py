"""The pages under a root, and the session that every write goes through."""
