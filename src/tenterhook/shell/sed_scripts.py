"""The text that a script of `sed` puts into a file."""

from tenterhook.base.patterns import Pattern
from tenterhook.shell import words

_FIELD = r"(?:\\.|(?!(?P=mark))[^\\])*+"
_ADDRESS = r"(?:[\s\d,$!~+;{}]++|/(?:[^/\\]++|\\.)*+/?)*+"
# Each match takes one command, whatever it is, so that no text is read twice.
_COMMAND = Pattern(
    rf"(?s){_ADDRESS}(?:s(?P<mark>[^\w\s\\]){_FIELD}.?(?P<added>{_FIELD}).?\w*+"
    r"|[aic]\\?\s*+(?P<added>(?:[^\n\\]++|\\.)*+)|[^;\n]*+)"
)


def added_by(script: str) -> list[str]:
    """Return the replacement of each `s`, and the text of each `a`, `i` and `c`."""
    texts = (command["added"] for command in _COMMAND.finditer(script))
    return [words.unescaped(text).replace("\\", "") for text in texts if text]
