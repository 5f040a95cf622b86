"""A small Model Context Protocol server: tools only, on stdio."""
