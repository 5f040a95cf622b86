"""A cheap check of a command line, so that most lines need not be parsed."""

_SEPARATORS = b"""'"`;&|()<>/\\"""
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_QUOTES = b"""'"\\$"""
_DESTRUCTIVE = frozenset(
    (b"rm", b"-delete", b"mv", b"rsync", b"chmod", b"chown", b"chgrp", b"diskutil", b"dev")
)
_PRINTING = frozenset(("cat", "sed", "head", "tail", "nl"))
_LONGEST_READING = 4096
_LONGEST = 1 << 20  # `may_destroy` runs outside the time limit of a hook.


def rough_words(line: str) -> list[str]:
    """Return every word that might name a program or an option, whether quoted or not."""
    return line.encode("utf-8", "replace").translate(_TO_SPACES).decode().split()


def may_print_files(line: str) -> bool:
    """Tell whether a line is worth asking `reads` about. A long one is a script, not a read."""
    return len(line) <= _LONGEST_READING and not _PRINTING.isdisjoint(rough_words(line))


def may_destroy(line: str) -> bool:
    """Tell whether a line may delete or move files, change their modes, or write to a device."""
    if len(line) > _LONGEST:
        return True
    data = line.replace("/dev/null", "").encode("utf-8", "replace")
    if "\\" in line:
        # In text for `printf`, `\n` ends a word. Elsewhere it is the letter.
        data = data.replace(b"\\\n", b"")
        data += b" " + data.replace(b"\\n", b" ").replace(b"\\t", b" ")
    words = data.translate(_TO_SPACES, _QUOTES).replace(b"=", b" ").split()
    return not _DESTRUCTIVE.isdisjoint(words)
