"""The `*** Begin Patch` format as its inventor applies it, where every line has a meaning.

`patches` reads it as the hosts do that pass over what they do not know. Here an empty line is
context, the first `@@` may be left out, and `*** End of File` places a chunk. What that tool would
reject is read as its author must have meant it, in case another version takes it.
"""

from tenterhook.base import text
from tenterhook.base.hints import Callable
from tenterhook.base.record import Record
from tenterhook.edits.patches import HEADERS, LineFinder

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " "),
    }
)
# Unicode's white space. Python's own has four control characters more.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_NORMALIZERS: tuple[Callable[[str], str], ...] = (
    str,
    lambda line: line.rstrip(_SPACE),
    lambda line: line.strip(_SPACE),
    lambda line: line.strip(_SPACE).translate(_PLAIN),
)


class Chunk(Record):
    """Lines with their signs, which stand somewhere after the line `after`."""

    after: str
    signed: list[str]
    at_end: bool = False

    def side(self, sign: str) -> list[str]:
        """Return the lines before the change for `-`, and after it for `+`."""
        return [line[1:] for line in self.signed if line[0] in (" ", sign)]


class Section(Record):
    """What a patch does to one file."""

    verb: str
    path: str
    chunks: list[Chunk]
    moved_to: str = ""


class MismatchError(ValueError):
    """A file does not have some lines of a patch."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self.old, self.new = "\n".join(old), "\n".join(new)


def parse(patch: str) -> list[Section]:
    """Return a patch's sections. What stands around it, such as a here-document, is left out."""
    sections: list[Section] = []
    has_begun = False
    for line in patch.strip(_SPACE).split("\n"):
        line = line.removesuffix("\r").removesuffix("\r")
        # Among the lines of an update, an indented header is context.
        updates = bool(sections) and sections[-1].verb == "update"
        mark = line.rstrip(_SPACE) if updates else line.strip(_SPACE)
        label, _, path = mark.partition(": ")
        if not has_begun:
            has_begun = mark == "*** Begin Patch"
        elif mark == "*** End Patch":
            return sections
        elif verb := HEADERS.get(f"{label}:"):
            sections.append(Section(verb=verb, path=path, chunks=[]))
        elif updates and label == "*** Move to" and not sections[-1].chunks:
            sections[-1].moved_to = path
        elif updates or (sections and line[:1] == "+"):
            _take(line, mark, sections[-1].chunks)
    # Only the last line of all may be an indented end.
    if sections and sections[-1].chunks and (signed := sections[-1].chunks[-1].signed):
        ends = [at for at, line in enumerate(signed) if line.strip(_SPACE) == "*** End Patch"]
        del signed[ends[-1] if ends else len(signed) :]
    return sections


def _take(line: str, mark: str, chunks: list[Chunk]) -> None:
    if mark.startswith("@@"):
        chunks.append(Chunk(after=mark[3:], signed=[]))
    elif chunks and (mark == "*** End of File" or (chunks[-1].at_end and not mark)):
        chunks[-1].at_end = True
    elif line[:1] in " +-":
        if not chunks:
            chunks.append(Chunk(after="", signed=[]))
        chunks[-1].signed.append(line or " ")


def applied(section: Section, original: str) -> str:
    """Return what a section makes of a file's text, with LF line ends. Raises MismatchError."""
    if section.verb != "update":
        added = [line for chunk in section.chunks for line in chunk.side("+")]
        return "".join(f"{line}\n" for line in added if section.verb == "add")
    lines = text.with_line_feeds(original).removesuffix("\n").split("\n") if original else []
    finder = LineFinder(lines, _NORMALIZERS)
    result: list[str] = []
    appended: list[str] = []
    copied = start = 0
    for chunk in section.chunks:
        if chunk.after and not (start := finder.find([chunk.after], start) + 1):
            raise MismatchError([chunk.after], [chunk.after])
        if not chunk.side("-"):
            appended += chunk.side("+")
            continue
        at, signed = _place(chunk, finder, start, len(lines))
        result += lines[copied:at]
        for previous, line in zip([" ", *signed], signed, strict=False):
            if at == len(lines) and previous[0] == " ":
                # What is added at the end keeps its order.
                result, appended = result + appended, []
            # A line of context stays as the file has it.
            result += [lines[at]] if line[0] == " " else [line[1:]] * (line[0] == "+")
            at += line[0] != "+"
        copied = start = at
    return "".join(f"{line}\n" for line in result + lines[copied:] + appended)


def _place(chunk: Chunk, finder: LineFinder, start: int, count: int) -> tuple[int, list[str]]:
    """Return where a chunk fits, and its lines. A last empty one may stand for the file's end."""
    for form in (chunk, _without_last_blank(chunk)):
        old = form.side("-")
        at = finder.find(old, max(count - len(old), start) if chunk.at_end else start)
        if at >= 0 or not old:
            return at if old else start, form.signed
    raise MismatchError(chunk.side("-"), chunk.side("+"))


def _without_last_blank(chunk: Chunk) -> Chunk:
    signed = list(chunk.signed)
    if chunk.side("-")[-1] == "":
        for sign, other in ("-+", "+-"):
            at = max((at for at, line in enumerate(signed) if line[0] != other), default=-1)
            if at >= 0 and len(signed[at]) == 1:
                signed[at : at + 1] = [other] if signed[at] != sign else []
    return Chunk(after="", signed=signed)
