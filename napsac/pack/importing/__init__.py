"""Moving in a memory from another tool: read the source, plan, then write and verify."""
