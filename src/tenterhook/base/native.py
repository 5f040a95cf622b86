"""The native parts, and the only code that differs between the package and the binary."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import regex

COMPILED = "__compiled__" in globals()


def load_orjson() -> Any:  # noqa: ANN401
    """Return the orjson module."""
    import orjson

    return orjson


def load_pattern(source: str | bytes) -> regex.Pattern[Any]:
    """Return the engine's form of a declared pattern."""
    import regex

    return regex.compile(source)


def read_resource(name: str) -> bytes:
    """Return a data file of the package, named from its root: `forge/schema.sql`."""
    with open(f"{__file__.rsplit('/', 2)[0]}/{name}", "rb") as file:
        return file.read()


def own_command() -> list[str]:
    """Return the arguments that start this same program, with an absolute path first."""
    return [sys.executable, "-m", "tenterhook"]


def release_url() -> str:
    """Return the release URL that was set at build time, or an empty string."""
    return ""


def stay_running() -> None:
    """Undo the shortcuts of a quick start, for a command that does more than answer one event."""
