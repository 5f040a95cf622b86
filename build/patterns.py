"""Compiles every declared pattern. Runs in a process of its own, on the staged package."""

from __future__ import annotations

import importlib
import marshal
import sys
from typing import Any

import regex


def compile_declared(modules: list[str]) -> dict[str | bytes, bytes]:
    """Return, for each pattern that the modules declare, the arguments that the engine takes."""
    from tenterhook.base.patterns import DECLARED

    for name in modules:
        importlib.import_module(name)
    # The compiler keeps nodes in sets, hashed by the address of their class, which each run moves.
    importlib.import_module("regex._regex_core").RegexBase.__hash__ = lambda _: 0
    # What pickle would store is exactly the arguments of `_regex.compile`.
    compile_pattern: Any = regex.compile
    return {source: marshal.dumps(compile_pattern(source)._pickled_data) for source in DECLARED}


if __name__ == "__main__":
    print(ascii(compile_declared(sys.argv[1:])))
