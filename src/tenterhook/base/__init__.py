"""System calls, JSON and patterns, without the slow imports of the standard library."""
