"""Markdown: counting words, indexing documents and selecting parts of them."""
