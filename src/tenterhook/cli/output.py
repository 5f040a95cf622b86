"""How commands print: colour on a terminal only, tables, and JSON."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from tenterhook.base import jsonio

if TYPE_CHECKING:
    import argparse
    from collections.abc import Sequence

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def paint(text: str, style: str) -> str:
    """Return text in a style, or as it is when the output is no terminal or NO_COLOR is set."""
    plain = (
        not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )
    return text if plain or not text else f"\x1b[{_CODES[style]}m{text}\x1b[0m"


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    """Give a reporting command its `--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def print_json(value: object) -> None:
    """Print a value as indented JSON."""
    print(jsonio.dumps(value, indent=True).decode())


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[int] = ()
) -> None:
    """Print aligned columns. Cells may be painted; those in `right` are aligned right."""
    table = [[paint(title, "bold") for title in header], *rows]
    widths = [max(_width(row[column]) for row in table) for column in range(len(header))]
    for row in table:
        cells = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - _width(cell))
            cells.append(padding + cell if column in right else cell + padding)
        print("  ".join(cells).rstrip())


def _width(cell: str) -> int:
    return len(cell.partition("m")[2]) - len("\x1b[0m") if cell.startswith("\x1b[") else len(cell)


def printable(line: str) -> str:
    """Return a line of someone else's text without the characters that would steer a terminal."""
    return "".join(it if it.isprintable() or it == "\t" else "\ufffd" for it in line.rstrip("\r"))
