"""Finding where the code of a file names any of a set of lemmas, in one pass however many."""

from tenterhook.base.hints import Iterable, Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.lean import names
from tenterhook.lean.source import DECLARATIONS, Source

# Searching for this many words one by one is still quicker than lexing the file once.
_FEW = 48
_OPENED = Pattern(r"open\s[^\n]*+")


class Reference(Record):
    """A place that names a lemma."""

    lemma: str
    offset: int
    declares: bool


def find_references(source: Source, lemmas: Iterable[str]) -> Iterator[Reference]:
    """Yield the references to some lemmas, in the order of the file. Only whole parts match."""
    wanted: dict[str, list[str]] = {}
    for lemma in lemmas:
        short = lemma if lemma.isidentifier() else names.last_part(names.as_in_code(lemma))
        wanted.setdefault(short, []).append(lemma)
    wanted.pop("", None)
    code = source.code
    opened: set[str] | None = None
    for start, written in _candidates(source, wanted.keys()):
        if code.endswith("`", 0, start):
            continue
        previous = code[max(start - 80, 0) : start].split()[-1:]
        declared = bool(previous) and previous[0].rpartition("]")[2] in DECLARATIONS
        parts = names.plain(written).split(".")[:32]
        for index, part in enumerate(parts):
            if declared and index < len(parts) - 1:
                continue
            for lemma in wanted.get(part, ()):
                namespace = names.as_in_code(lemma).split(".")[:-1]
                if not names.may_mean(parts[:index], namespace):
                    continue
                if namespace and not index and not code.endswith(".", 0, start):
                    if opened is None:
                        opened = set(" ".join(_OPENED.findall(code)).replace(".", " ").split())
                    inside = names.as_in_code(source.namespace_at(start)).split(".")
                    if namespace[-1] not in inside and (declared or namespace[-1] not in opened):
                        continue
                yield Reference(lemma=lemma, offset=start, declares=declared)


def _candidates(source: Source, shorts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the names, with their offsets, on the lines that may hold a wanted one."""
    code, present = source.code, set(shorts)
    if len(present) > _FEW:
        present.intersection_update(".".join(names.mentioned(code)).split("."))
    is_few = len(present) <= _FEW
    lines = _lines_with(code, source.words.occurring(present)) if is_few else {0: len(code)}
    for start in sorted(lines):
        for name in names.NAME.finditer(code, start, lines[start]):
            if not present.isdisjoint(names.plain(name[0]).split(".")):
                yield name.start(), name[0]


def _lines_with(code: str, words: list[str]) -> dict[int, int]:
    lines = {}
    for word in words:
        end = 0
        while (at := code.find(word, end)) >= 0:
            end = code.find("\n", at + len(word)) % (len(code) + 1)
            lines[code.rfind("\n", 0, at) + 1] = end
    return lines
