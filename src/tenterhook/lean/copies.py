"""Looking for a declaration in other places than where it was."""

from itertools import chain, islice

from tenterhook.base.hints import Iterable, Iterator
from tenterhook.lean import findings, names
from tenterhook.lean.declaration import Declaration, declarations_in, named
from tenterhook.lean.findings import Finding
from tenterhook.lean.project import Project
from tenterhook.lean.source import THEOREMS, Source
from tenterhook.system import files

_TELLING_LINE = 16  # A shorter line, such as `simp`, is in every file.
_MAX_PLACES = 20
_MAX_SOUGHT = 2000
_MAX_RECENT, _MAX_COMPARISONS = 300, 3000


class Copies:
    """File texts by path. Each is lexed only if it contains what is being looked for."""

    def __init__(self, texts: dict[str, str], recent: Iterable[str] = ()) -> None:
        """In the `recent` files, a theorem is also looked for under any name and spelling."""
        self._texts = texts
        self._recent = recent
        self._theorems: list[Declaration] | None = None
        self._comparisons_left = _MAX_COMPARISONS
        self._sources: dict[str, Source] = {}

    def _containing(self, passage: str) -> Iterator[Source]:
        for path, text in self._texts.items():
            if passage in text:
                if path not in self._sources:
                    self._sources[path] = Source(text, path)
                yield self._sources[path]

    def have(self, old: Declaration) -> bool:
        """Tell whether one of the files has a theorem too, and proves it if it was proved."""
        from tenterhook.lean import respelling

        return any(
            (other.finished or not old.finished) and respelling.is_successor(old, other, {})
            for other in self._alike(old)
            if other.kind in (*THEOREMS, "instance")
        )

    def _alike(self, old: Declaration) -> Iterator[Declaration]:
        """Yield what has a declaration's name, or the longest line of its statement or proof."""
        yield from self._namesakes(old)
        for start, end in (old.statement_range, (old.body_start, old.code_range[1])):
            line = max(map(str.strip, old.source.text[start:end].split("\n")), key=len)
            for source in self._containing(line) if len(line) >= _TELLING_LINE else ():
                yield from _holding(source, line)
        if self._theorems is None:
            sources = (Source(self._texts[path], path) for path in self._recent)
            self._theorems = list(
                islice(chain.from_iterable(map(declarations_in, sources)), _MAX_RECENT)
            )
        for other in self._theorems:
            if self._comparisons_left > 0:
                self._comparisons_left -= 1
                yield other

    def _namesakes(self, declaration: Declaration) -> Iterator[Declaration]:
        if short := names.last_part(declaration.name):
            for source in self._containing(names.plain(short)):
                yield from named(source, short)

    def of(self, declaration: Declaration) -> Iterator[Declaration]:
        """Yield the declarations of the same name and text."""
        namesakes = self._namesakes(declaration)
        return (other for other in namesakes if other.normalized == declaration.normalized)


def without_moved(
    found: list[Finding], now: Project, changed: dict[str, str], others: dict[str, str]
) -> list[Finding]:
    """Leave out the removed theorems that are elsewhere in the project.

    A proof may be in any file. A target must be in one that has changed or is imported, as a task's
    statement is often kept apart from its solution; unless its own file is gone, as a spare copy.
    """
    removed = [finding for finding in found if finding.rule in findings.REMOVALS][:_MAX_SOUGHT]
    emptied = {finding.source.path for finding in removed}
    near = changed | {path: now.text(path) for own in emptied for path in (own, *now.imports(own))}
    near |= {path: now.text(path) for path in now.given}
    nearby, anywhere = Copies(near), Copies(others | near, reversed(changed))
    moved = {
        id(finding)
        for finding in removed
        if (old := finding.old)
        and (nearby if not old.finished and files.exists(old.source.path) else anywhere).have(old)
    }
    return [finding for finding in found if id(finding) not in moved]


def _holding(source: Source, line: str) -> Iterator[Declaration]:
    at = -1
    for _ in range(_MAX_PLACES):
        if (at := source.text.find(line, at + 1)) < 0:
            return
        for span in source.spans(source.command_before(at), source.command_from(at), THEOREMS):
            yield Declaration(source, *span)
