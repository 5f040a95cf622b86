"""The settings at the top of a Markdown file.

They look like YAML but often are not: Cursor itself writes `globs: *.ts,*.tsx`, which a YAML
parser refuses. So this reads flat keys, each with a text or a list, and refuses nothing.
"""

from tenterhook.base.text import with_line_feeds

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}


def split(text: str) -> tuple[dict[str, str], str]:
    """Return the settings and the text after them, with every line ending made a line feed.

    Keys are in lower case without `-` or `_`. A value that spans lines keeps its line feeds.
    """
    text = with_line_feeds(text)
    first, *lines = text.lstrip().split("\n")
    if first.rstrip() != "---":
        return {}, text
    values: dict[str, list[str]] = {}
    value: list[str] = []
    margin = len(text)
    for number, line in enumerate(lines):
        content = line.strip()
        if content in ("---", "..."):
            if not values and any(map(str.strip, lines[:number])):
                break  # Prose between two horizontal rules.
            settings = {key: "\n".join(parts).strip() for key, parts in values.items()}
            return settings, "\n".join(lines[number + 1 :])
        name, colon, rest = content.partition(":")
        key = name.strip("\"' \t\xa0").lower().replace("-", "").replace("_", "")
        indent = len(line) - len(line.lstrip())
        # A stray space before a key is forgiven; a deeper line belongs to the key above it.
        if colon and key.isalnum() and indent <= margin + 1:
            margin = min(margin, indent)
            value = values.setdefault(key, [])
            content = rest.strip()
            if content.rstrip("+-") in ("|", ">"):
                continue
        value.append(content)
    return {}, text


def as_boolean(value: str) -> bool | None:
    """Return what a value says, or None when it is neither a yes nor a no."""
    word = "".join(as_list(value)).lower()
    if word in ("true", "yes", "on", "1"):
        return True
    return False if word in ("false", "no", "off", "0") else None


def as_list(value: str) -> list[str]:
    """Return the items of a list, be it in brackets, on lines of its own or divided by commas."""
    lines = [_without_comment(line) for line in value.split("\n")]
    joined = ",".join(line.removeprefix("- ") for line in lines if line not in ("", "-"))
    if _is_in_brackets(joined):
        joined = joined[1:-1]
    elif joined in ("null", "~"):
        return []
    return [
        item for piece in _split_at_commas(joined, quotes=True) for item in _unquoted(piece) if item
    ]


def _is_in_brackets(text: str) -> bool:
    """Tell a list from a glob such as `[ab]*.[ch]`, whose first bracket closes early."""
    first, closed, _ = text[1:-1].partition("]")
    return text[:1] + text[-1:] == "[]" and (not closed or any(mark in first for mark in "[\"'"))


def _without_comment(line: str) -> str:
    if "#" not in line:
        return line.strip()
    closer = ""
    for at, letter in enumerate(line):
        if closer:
            closer = "" if letter == closer else closer
        elif letter == "#" and not line[at - 1 : at].strip():
            return line[:at].strip()
        else:
            closer = _QUOTES.get(letter, "")
    return line.strip()


def _split_at_commas(text: str, *, quotes: bool) -> list[str]:
    """Divide text at the commas that no braces, brackets or quotes enclose."""
    if "," not in text:
        return [text.strip()]
    pieces, start, depth, closer, is_blank = [], 0, 0, "", True
    for at, letter in enumerate(text):
        if closer:
            closer = "" if letter == closer else closer
        elif quotes and is_blank and letter in _QUOTES:
            closer = _QUOTES[letter]
        elif letter in "{[(":
            depth += 1
        elif letter in "}])":
            depth = max(0, depth - 1)
        elif letter == "," and not depth:
            pieces.append(text[start:at].strip())
            start = at + 1
        is_blank = start == at + 1 or (is_blank and letter.isspace())
    return [*pieces, text[start:].strip()]


def _unquoted(piece: str) -> list[str]:
    if len(piece) < 2 or _QUOTES.get(piece[0]) != piece[-1]:
        return [piece]
    inner = piece[1:-1].replace("\\\\", "\\") if piece[0] == '"' else piece[1:-1]
    # The usual form of `applyTo` is one quoted string of several globs.
    return _split_at_commas(inner, quotes=False)
