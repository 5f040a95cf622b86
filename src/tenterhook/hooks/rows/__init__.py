"""The table, by family."""
