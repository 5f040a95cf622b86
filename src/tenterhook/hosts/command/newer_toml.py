"""Reading TOML 1.1, which a host may accept. `tomllib` knows only 1.0."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.base.patterns import Pattern

_TOKEN = Pattern(
    r'(?s)"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"
    r"""|#[^\n]*+|\s++|[^"'#\s{},]++|."""
)
_ESCAPE = Pattern(r"(?s)\\.")
_NEW_ESCAPES = {r"\e": r"\u001b", r"\x": r"\u00"}


def loads(source: str) -> JsonObject:
    """Parse a text whose inline tables may span lines and end in a comma. Raises ValueError."""
    import tomllib  # With what it imports, it would add 2 MB to the snapshot.

    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        try:
            return tomllib.loads(_as_older(source))
        except tomllib.TOMLDecodeError:
            raise error from None  # Its line number is one of the real file.


def _as_older(source: str) -> str:
    kept: list[str] = []
    depth = 0
    for token in _TOKEN.findall(source):
        depth += (token == "{") - (token == "}")
        if token == "}" and kept[-1:] == [","]:
            kept.pop()
        if token[0] == '"':
            kept.append(_ESCAPE.replace(token, lambda old: _NEW_ESCAPES.get(old[0], old[0])))
        elif token[0] != "#" and not (depth and token.isspace()):
            kept.append(token)
    return "".join(kept)
