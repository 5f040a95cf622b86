"""The paths that a word names once the shell has expanded its braces and wildcards."""

from tenterhook.base import globs
from tenterhook.base.patterns import Pattern
from tenterhook.shell import scope, words
from tenterhook.system import files, paths

MAX_NAMES = 50_000
_MAX_CHOICES = 1000
# Innermost braces with a comma, or an escaped character, which is passed over.
_BRACES = Pattern(r"(?s)\\.|\{(?P<choices>(?:[^{},\\]++|\\.)*+,(?:[^{}\\]++|\\.)*+)\}")
_CHOICE = Pattern(r"(?s)((?:[^,\\]++|\\.)*+),")
_WILDCARD = Pattern(r"(?s)(?:[^*?\[\\]++|\\.)*+[*?\[]")
_ESCAPED = Pattern(r"(?s)\\(.)")


class LimitError(OSError):
    """A command line is beyond a limit, so not all that it does is known."""


def choices(pattern: str) -> list[str]:
    """Return the patterns that one with braces, such as `a.{c,h}`, stands for."""
    done: list[str] = []
    pending = [pattern]
    while pending:
        pattern = pending.pop()
        braces = next((found for found in _BRACES.finditer(pattern) if found["choices"]), None)
        if braces is None:
            done.append(pattern)
            continue
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        listed = _CHOICE.findall(braces["choices"] + ",")
        if len(done) + len(pending) + len(listed) > _MAX_CHOICES:
            raise LimitError(f"its braces make over {_MAX_CHOICES:,} words")
        pending += [before + choice + after for choice in reversed(listed)]
    return done


def patterns(word: str, folder: str) -> list[str]:
    """Return a word's absolute patterns, without braces. There are none if it is unknown."""
    if not paths.is_possible(word):
        return []
    listed = choices(word.pattern) if isinstance(word, words.Glob) else [words.pattern_of(word)]
    found = (scope.absolute(pattern, words.pattern_of(folder)) for pattern in listed)
    return [pattern for pattern in found if pattern]


def is_wild(pattern: str) -> bool:
    """Tell whether a pattern has a wildcard."""
    return bool(_WILDCARD.match(pattern))


def literal(pattern: str) -> str:
    """Return a pattern as the shell passes it on when nothing matches."""
    return _ESCAPED.replace(pattern, lambda found: found[1]) if "\\" in pattern else pattern


def matches(part: str, name: str) -> bool:
    """Tell whether one part of a pattern matches a name. Only a dot matches a leading dot."""
    # The letter keeps a leading `!` or `**` from having the meaning that it has in our own globs.
    glob = f"x{part}".replace("[!", "[^")
    return (name[:1] != "." or part[:1] == ".") and globs.matches(glob, f"x{name}")


class Disk:
    """Expands the words of one line, and raises LimitError after `most` names."""

    def __init__(self, most: int = 0) -> None:
        self._left = self._most = most or MAX_NAMES

    def paths_of(self, word: str, folder: str) -> list[str]:
        """Return the absolute paths that a word names. There are none if it is unknown."""
        if not isinstance(word, words.Glob):
            return [path] if (path := scope.absolute(word, folder)) else []
        return [
            path
            for pattern in patterns(word, folder)
            for path in self._matching(pattern) or [literal(pattern)] * (not word.only_files)
        ]

    def _matching(self, pattern: str) -> list[str]:
        found = [""]
        for part in pattern.split("/")[1:]:
            self._count(len(found))
            if is_wild(part):
                found = [f"{above}/{name}" for above in found for name in self._names(above, part)]
            else:
                found = [f"{above}/{literal(part)}" for above in found]
        return [path for path in found if files.exists(path)]

    def _names(self, folder: str, part: str) -> list[str]:
        names = files.list_folder(folder or "/")
        self._count(len(names))
        return [name for name in names if matches(part, name)]

    def _count(self, names: int) -> None:
        self._left -= names
        if self._left < 0:
            raise LimitError(f"its wildcards range over more than {self._most:,} names")
