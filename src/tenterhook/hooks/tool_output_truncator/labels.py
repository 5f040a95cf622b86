"""Taking off what a CI log, a monorepo's runner or a container puts before each line."""

from tenterhook.base.patterns import Pattern

_NEARBY = 8000  # Bytes on each side. Several programs may write at once.
_MAX_LOOKS = 200
_DIGITS = dict.fromkeys(b"0123456789")
_COLOUR = Pattern(r"\x1b\[[\d;]*+m")

# A label ends in a separator, a number or a time, and then a blank.
POSSIBLE = r".{0,150}?(?:(?:[:|│\])\d]|\dZ) |\t)"


def without_colour(text: str) -> str:
    """Return text without the escapes that colour it."""
    return _COLOUR.replace(text, "") if "\x1b" in text else text


class Labels:
    """Knows a label by this: other lines of the output start with it, but for its numbers."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._known: set[str] = set()
        self._looks_left = _MAX_LOOKS

    def is_label(self, start: str, offset: int) -> bool:
        """Tell whether the start of the line at an offset is a label."""
        # In an open bracket it is part of a test's name.
        if start.count("[") != start.count("]") or start.count("(") != start.count(")"):
            return False
        shape = f"\n{start.translate(_DIGITS)}"
        if shape not in self._known and self._looks_left:
            self._looks_left -= 1
            near = self._data[max(offset - _NEARBY, 0) : offset + _NEARBY].decode("utf-8", "ignore")
            if f"\n{without_colour(near)}".translate(_DIGITS).count(shape) > 1:
                self._known.add(shape)
        return shape in self._known
