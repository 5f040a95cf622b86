"""Version numbers and the lists of releases that hold them."""
