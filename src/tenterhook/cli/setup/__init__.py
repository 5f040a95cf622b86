"""Changing users' files for `install`, `uninstall` and `config`, and looking at them for `doctor`."""
