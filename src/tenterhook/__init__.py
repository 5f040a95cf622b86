"""Hooks for coding agents, in one native executable."""

__version__ = "0.1.0"
