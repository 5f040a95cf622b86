"""Loading the native parts, orjson and the pattern engine.

The Linux binary resumes from a snapshot taken at build time, after the package was imported. So no
module may read the environment, the clock or the working folder while it is being imported.
"""

from __future__ import annotations

import sys

from tenterhook.base.hints import Any, Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    import regex

COMPILED = "__compiled__" in globals()


class _JsonError(ValueError):
    def __init__(self, message: str, document: str, position: int) -> None:
        line = document.count("\n", 0, position) + 1
        column = position - document.rfind("\n", 0, position)
        super().__init__(f"{message}: line {line} column {column} (char {position})")
        self.msg, self.doc, self.pos = message, document, position
        self.lineno, self.colno = line, column


class _Unmatched:
    pass


def _stub_module(name: str, attribute: str, value: object) -> tuple[str, ModuleType]:
    module = type(sys)(name)
    setattr(module, attribute, value)
    return name, module


# orjson imports these only to look up one type in each. They cost 15 ms, or 2 MB of snapshot.
_STUB_MODULES = dict(
    _stub_module(*row)
    for row in (
        ("dataclasses", "_FIELD", _Unmatched),
        ("enum", "EnumMeta", _Unmatched),
        ("json", "JSONDecodeError", _JsonError),
        ("uuid", "UUID", _Unmatched),
        ("zoneinfo", "ZoneInfo", _Unmatched),
    )
)


def start_orjson(start: Callable[[], object]) -> None:
    """Call what sets orjson up, with stubs for the modules that are not loaded yet.

    So only plain JSON values can be serialised: no dataclass, enum or UUID.
    """
    import _datetime  # type: ignore[import-not-found]

    wanted = {**_STUB_MODULES, "datetime": _datetime}
    missing = {name: module for name, module in wanted.items() if name not in sys.modules}
    sys.modules.update(missing)
    try:
        start()
    finally:
        for name in missing:
            del sys.modules[name]


def load_orjson() -> Any:  # noqa: ANN401
    """Return the orjson module. Look its functions up at each call: a resume replaces them."""
    if COMPILED:
        start_orjson(lambda: __import__("orjson"))
    import orjson

    return orjson


def assemble_pattern(compiled: bytes) -> regex.Pattern[Any]:
    """Return a pattern from the engine's marshalled arguments, without loading its compiler."""
    import marshal

    from regex._regex import compile as assemble  # type: ignore[attr-defined]

    return assemble(*marshal.loads(compiled))  # type: ignore[no-any-return]


def load_pattern(source: str | bytes) -> regex.Pattern[Any]:
    """Return the engine's form of a declared pattern. The snapshot holds them all already."""
    if COMPILED:
        from tenterhook.base.embedded import PATTERNS

        if source in PATTERNS:
            return assemble_pattern(PATTERNS[source])
    import regex

    return regex.compile(source)
