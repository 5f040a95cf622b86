"""Short views of long output."""
