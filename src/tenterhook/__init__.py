"""Hooks for coding agents, in one native executable."""

__version__ = "0.1.0"

# Called through a link of one of these names, the program is that command.
LINK_NAMES = ("mk", "mdsel")
