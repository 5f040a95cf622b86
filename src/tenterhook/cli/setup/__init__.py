"""Changing users' files for `install`, `uninstall` and `config`; checking them for `doctor`."""
