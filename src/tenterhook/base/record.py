"""Typed records that cost no import: a dataclass to the type checker, a plain class at run time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import dataclass_transform

    @dataclass_transform(kw_only_default=True)
    class Record:
        """Annotated fields, given by keyword. Defaults must be immutable."""

else:

    class Record:
        """Annotated fields, given by keyword. Defaults must be immutable."""

        def __init__(self, **fields: object) -> None:
            self.__dict__ = fields

        def __eq__(self, other: object) -> bool:
            return type(other) is type(self) and vars(other) == vars(self)

        def __repr__(self) -> str:
            fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
            return f"{type(self).__name__}({fields})"
