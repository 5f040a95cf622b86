"""What several hooks use, or what is too much for one hook's module."""
