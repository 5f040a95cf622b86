"""The `*** Begin Patch` format, and what such a patch will do. White space may differ.

This is the reading of a host that passes over unknown lines. `strict_patches` has the other.
"""

from itertools import accumulate

from tenterhook.base.hints import Callable
from tenterhook.base.record import Record
from tenterhook.core.events import FileChange, Replacement

HEADERS = {"*** Add File:": "add", "*** Update File:": "update", "*** Delete File:": "delete"}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("‐‑‒–—―", "-"),
        "…": "...",
        "\xa0": " ",
    }
)
# The ways in which a patch's lines are compared with a file's, the strictest first.
_NORMALIZERS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: line.strip().translate(_PLAIN),
)


class Chunk(Record):
    """Lines of a file and what they become, somewhere after the line `after`."""

    after: str
    old: list[str]
    new: list[str]


class Section(Record):
    """What a patch does to one file."""

    verb: str
    path: str
    chunks: list[Chunk]
    moved_to: str = ""


def parse_patch(patch: str) -> list[Section]:
    """Return a patch's sections. Lines that make no sense are passed over, as hosts do."""
    lines = patch.split("\n")
    marks = [line.strip() for line in lines]
    if "*** Begin Patch" not in marks or "*** End Patch" not in marks:
        return []
    sections: list[Section] = []
    current: Section | None = None
    for line in lines[marks.index("*** Begin Patch") + 1 : marks.index("*** End Patch")]:
        label, _, path = line.partition(":")
        if (verb := HEADERS.get(f"{label}:")) and path.strip():
            chunks = [Chunk(after="", old=[], new=[])] if verb == "add" else []
            sections.append(current := Section(verb=verb, path=path.strip(), chunks=chunks))
        elif current and label == "*** Move to" and not current.chunks:
            current.moved_to = path.strip()
        elif line.startswith("***"):
            current = None
        elif current and current.verb == "update" and line.startswith("@@"):
            current.chunks.append(Chunk(after=line[2:].strip(), old=[], new=[]))
        elif current and current.chunks:
            sign, chunk = line[:1], current.chunks[-1]
            if sign in (" ", "-") and current.verb == "update":
                chunk.old.append(line[1:])
            if sign == "+" or (sign == " " and current.verb == "update"):
                chunk.new.append(line[1:])
    return sections


def patch_change(section: Section, path: str, original: str | None) -> FileChange:
    """Return a section as a change; one that does not apply has only its replacements."""
    if section.verb != "update":
        content = "".join(f"{line}\n" for chunk in section.chunks for line in chunk.new)
        return FileChange(path=path, content=content, original=original)
    return FileChange(
        path=path,
        original=original,
        content=None if original is None else _updated(original, section.chunks),
        replacements=tuple(
            Replacement(old="\n".join(chunk.old), new="\n".join(chunk.new))
            for chunk in section.chunks
        ),
    )


def _updated(original: str, chunks: list[Chunk]) -> str | None:
    lines = original.removesuffix("\n").split("\n") if original else []
    result: list[str] = []
    appended: list[str] = []
    finder = LineFinder(lines, _NORMALIZERS)
    copied = start = 0
    for chunk in chunks:
        if chunk.after:
            start = finder.find([chunk.after], start) + 1
            if not start:
                return None
        old, new = chunk.old, chunk.new
        if not old:
            appended += new
            continue
        at = finder.find(old, start)
        if at < 0 and len(old) > 1 and not old[-1]:
            old, new = old[:-1], new[:-1] if new[-1:] == [""] else new
            at = finder.find(old, start)
        if at < 0:
            return None
        result += lines[copied:at] + new
        copied = start = at + len(old)
    return "\n".join(result + lines[copied:] + appended).removesuffix("\n") + "\n"


class LineFinder:
    """Looks for runs of lines in one file, which each normaliser processes only once."""

    def __init__(self, lines: list[str], normalizers: tuple[Callable[[str], str], ...]) -> None:
        self._lines = lines
        self._normalizers = normalizers
        self._seen: list[tuple[str, list[int], dict[str, int]]] = []

    def find(self, wanted: list[str], start: int) -> int:
        """Return the index of the first run of lines that is equal once normalised, or -1."""
        for number, normalize in enumerate(self._normalizers):
            if number == len(self._seen):
                self._seen.append(_indexed(list(map(normalize, self._lines))))
            text, offsets, last_index = self._seen[number]
            run = list(map(normalize, wanted))
            if all(last_index.get(line, -1) >= start for line in run):
                at = text.find("\n".join(["", *run, ""]), offsets[start])
                if at >= 0:
                    return start + text.count("\n", offsets[start], at)
        return -1


def _indexed(lines: list[str]) -> tuple[str, list[int], dict[str, int]]:
    """Return lines as one text, the offset of the break before each, and each line's last index."""
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    return "\n".join(["", *lines, ""]), offsets, {line: at for at, line in enumerate(lines)}
