"""Lets `python -m tenterhook` do what `tenterhook` does."""

from tenterhook.entry import main

main()
