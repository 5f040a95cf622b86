"""The native parts, and the only code that differs between the package and the binary.

The Linux binary resumes from a snapshot taken at build time, after the package was imported. So no
module may read the environment, the clock or the working folder while it is being imported.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import regex

COMPILED = "__compiled__" in globals()


def load_orjson() -> Any:  # noqa: ANN401
    """Return the orjson module. Look its functions up at each call: a resume replaces them."""
    import orjson

    return orjson


def load_pattern(source: str | bytes) -> regex.Pattern[Any]:
    """Return the engine's form of a declared pattern. The snapshot holds them all already."""
    if COMPILED:
        import marshal

        from regex._regex import compile as assemble  # type: ignore[attr-defined]

        from tenterhook.base.embedded import PATTERNS

        if source in PATTERNS:
            return assemble(*marshal.loads(PATTERNS[source]))  # type: ignore[no-any-return]
    import regex

    return regex.compile(source)


def read_resource(name: str) -> bytes:
    """Return a data file of the package, named from its root: `forge/schema.sql`."""
    if not COMPILED:
        with open(f"{__file__.rsplit('/', 2)[0]}/{name}", "rb") as file:
            return file.read()
    from tenterhook.base.embedded import RESOURCES

    if name not in RESOURCES:
        raise FileNotFoundError(2, "No such file in the binary", name)
    return RESOURCES[name]


def own_command() -> list[str]:
    """Return the arguments that start this same program, with an absolute path first."""
    if not COMPILED:
        # -P: a folder named tenterhook in a cloned repository must not be imported.
        return [sys.executable, "-P", "-m", "tenterhook"]
    import os

    return [os.path.realpath(sys.executable)]


def release_url() -> str:
    """Return the release URL that was set at build time, or an empty string."""
    from tenterhook.base.embedded import RELEASE_URL

    return RELEASE_URL


def stay_running() -> None:
    """Undo the shortcuts of a quick start, for a command that does more than answer one event."""
    if not COMPILED:
        return
    import gc
    import io
    import time

    gc.enable()
    time.tzset()
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty():
        sys.stdout.reconfigure(line_buffering=True)
