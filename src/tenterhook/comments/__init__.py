"""Finding the comments in source code, and telling which of them add nothing."""
