"""Decoding, shortening and quoting text that comes from outside."""

import _codecs

from tenterhook.base.hints import Iterable

CONTROLS = (*range(9), *range(11, 32), *range(127, 160))  # All but the tab and the line feed.
_TO_SPACES = dict.fromkeys(CONTROLS, " ")


def utf16_order(start: bytes) -> str:
    """Return `le` or `be` when a file's first bytes are UTF-16, else an empty string."""
    if start.startswith(b"\xff\xfe") or (start[1:4:2] == b"\0\0" and 0 not in start[0:4:2]):
        return "le"
    if start.startswith(b"\xfe\xff") or (start[0:4:2] == b"\0\0" and 0 not in start[1:4:2]):
        return "be"
    return ""


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or, failing those, Latin-1, and drop any byte order marks."""
    order = utf16_order(data[:4])
    if order:
        decoder = _codecs.utf_16_le_decode if order == "le" else _codecs.utf_16_be_decode
        return decoder(data, "replace", True)[0].lstrip("\ufeff")
    try:
        return data.decode().lstrip("\ufeff")
    except UnicodeDecodeError:
        replaced = data.decode("utf-8", "replace")
    # Latin-1 almost never holds a valid multi-byte sequence; UTF-8 with a stray byte does.
    if replaced.replace("\ufffd", "").isascii():
        try:
            return data.decode("cp1252")  # What Windows means by Latin-1; it adds curly quotes.
        except UnicodeDecodeError:
            return data.decode("latin-1")
    return replaced.lstrip("\ufeff")


def with_line_feeds(text: str) -> str:
    """Return text in which every CRLF and every lone CR is a line feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def one_line(text: str, limit: int) -> str:
    """Return text as one line of at most `limit` characters, with no control characters."""
    head = text.lstrip()[: limit * 8]
    if not head.isprintable():
        head = "".join(letter if letter.isprintable() else " " for letter in head)
    return shorten(" ".join(head.split()), limit)


def printable(text: str) -> str:
    """Return text in which no control character but a line end or a tab reaches a terminal."""
    return text if text.replace("\n", "").isprintable() else text.translate(_TO_SPACES)


def shorten(text: str, limit: int) -> str:
    """Cut text to at most `limit` characters, marking the cut."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as `1 file` or `2 files`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def shell_quote(text: str) -> str:
    """Quote text as one word of a POSIX shell."""
    return "'" + text.replace("'", "'\\''") + "'"


def digest(text: str, size: int = 8) -> str:
    """Return a fingerprint of `size` bytes that is the same in every release."""
    import _blake2

    return _blake2.blake2b(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Return a sentence, with a leading space, that offers the nearest known word, if any."""
    import difflib

    nearest = difflib.get_close_matches(word.strip().lower()[:200], list(known), 1, cutoff)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
