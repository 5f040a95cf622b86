"""A cheap check of a command line, so that most lines need not be parsed."""

_SEPARATORS = b"""'"`;&|()<>/\\"""
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_QUOTES = b"""'"\\$"""


def rough_words(line: str) -> list[str]:
    """Return every word that might name a program or an option, whether quoted or not."""
    return line.encode("utf-8", "replace").translate(_TO_SPACES).decode().split()


def unquoted_words(line: str) -> list[str]:
    """Return those words as they are once the shell has removed quotes from within them."""
    data = line.encode("utf-8", "replace")
    if "\\" in line:
        # In text for `printf`, `\n` ends a word. Elsewhere it is the letter.
        data = data.replace(b"\\\n", b"")
        data += b" " + data.replace(b"\\n", b" ").replace(b"\\t", b" ")
    return data.translate(_TO_SPACES, _QUOTES).replace(b"=", b" ").decode().split()
