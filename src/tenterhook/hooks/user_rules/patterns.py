"""Compiling the patterns of rules, which may come from any cloned repository."""

from __future__ import annotations

import marshal
import sys

from tenterhook.base import native
from tenterhook.base.hints import Any
from tenterhook.core.context import Context
from tenterhook.core.fields import Text, TextTable
from tenterhook.core.state import PROJECT, State, StateError
from tenterhook.system import deadline, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    import regex

_LONGEST = 2000
_COMPILE_SECONDS = 0.1
_SAFE_PLUSES = 6
_MAX_KEPT = 200


class Compiled(State):
    """Patterns in the engine's own form. Loading the compiler takes longer than a whole event."""

    topic = "rule-patterns"
    scope = PROJECT
    program = Text("")  # Another build may have another engine.
    patterns = TextTable({})


def load_compiler() -> None:
    """Import the compiler. Do so outside a budget, which could leave it half imported."""
    import regex

    _ = regex.compile


def compile_checked(source: str) -> regex.Pattern[str]:
    """Return a pattern, or raise ValueError saying what is wrong with it."""
    if len(source) > _LONGEST:
        raise ValueError(f"it is over the limit of {_LONGEST:,} characters")
    import regex

    # The engine writes repeats out, in one step that no signal interrupts. Nested, they multiply.
    may_explode = "{" in source or source.count("+") > _SAFE_PLUSES
    if may_explode and not deadline.ends_within(_COMPILE_SECONDS, lambda: regex.compile(source)):
        raise ValueError("its repeats are too large")
    try:
        return regex.compile(source, regex.MULTILINE)
    except Exception as error:  # The compiler's own errors are of many types.
        raise ValueError(str(error) or type(error).__name__) from None


def _program() -> str:
    status = files.status(sys.executable)
    return f"{status.st_size} {status.st_mtime_ns}" if status else ""


def _stored(context: Context) -> dict[str, str]:
    stored = context.state(Compiled)
    return stored.patterns if stored.program and stored.program == _program() else {}


class Patterns:
    """The compiled patterns of one project."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._fresh: dict[str, str] = {}

    def prepare(self, source: str) -> None:
        """Load what `get` will need for a pattern."""
        if source not in self._context.cached(_stored):
            load_compiler()

    def get(self, source: str) -> regex.Pattern[str]:
        """Return a pattern, or raise ValueError saying what is wrong with it."""
        try:
            return native.assemble_pattern(bytes.fromhex(self._context.cached(_stored)[source]))
        except (KeyError, ValueError, EOFError, TypeError, RuntimeError):
            pattern: Any = compile_checked(source)
        # The pip package can get another engine at any time, and loads the compiler anyway.
        if native.COMPILED:
            self._fresh[source] = marshal.dumps(pattern._pickled_data).hex()
        return pattern  # type: ignore[no-any-return]

    def save(self) -> None:
        """Keep the patterns that had to be compiled."""
        if not self._fresh:
            return
        known = self._context.cached(_stored) | self._fresh
        try:
            with self._context.state(Compiled) as stored:
                stored.program, stored.patterns = _program(), dict([*known.items()][-_MAX_KEPT:])
        except StateError:
            pass  # They are compiled again.
