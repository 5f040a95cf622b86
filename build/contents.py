"""What goes into a binary, and in which form."""

from __future__ import annotations

# Kept as packed bytecode, a tenth the size of C, and imported when a command asks for them.
COMMAND_LINE = ("tenterhook.cli",)

# Imported by name, where Nuitka cannot see it.
NAMED = ("_sqlite3", "encodings.idna", "encodings.punycode")

# Never used, though something that is used can import them.
LEFT_OUT = (
    "_bz2", "_codecs_cn", "_codecs_hk", "_codecs_iso2022", "_codecs_jp", "_codecs_kr", "_codecs_tw",
    "_ctypes", "_decimal", "_lzma", "_multibytecodec", "_uuid", "asyncio", "bz2", "ctypes",
    "doctest", "ftplib", "linkify_it", "lzma", "markdown_it.cli", "multiprocessing", "pdb", "pydoc",
    "readline", "regex.tests", "tracemalloc", "unittest", "xml",
)  # fmt: skip

# The same, among the modules that may be built into Python itself.
BUILT_IN_LEFT_OUT = (
    "_elementtree", "_statistics", "_symtable", "cmath", "pyexpat", "spwd", "syslog", "xxsubtype",
)  # fmt: skip


def _is_in(module: str, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def is_preloaded(module: str) -> bool:
    """Say whether a module of the package is imported before the snapshot is taken."""
    return not _is_in(module, COMMAND_LINE)


def is_compiled(module: str) -> bool:
    """Say whether a module becomes C."""
    return _is_in(module, ("__main__", "tenterhook")) and is_preloaded(module)
