"""Looking for a declaration in other places than where it was."""

from tenterhook.base.hints import Iterator
from tenterhook.lean import findings, names
from tenterhook.lean.declaration import Declaration, named
from tenterhook.lean.source import THEOREMS, Source

_TELLING_LINE = 16  # A shorter line, such as `simp`, is in every file.
_MAX_PLACES = 20
_MAX_SOUGHT = 2000


class Copies:
    """File texts by path. Each is lexed only if it contains what is being looked for."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._sources: dict[str, Source] = {}

    def _containing(self, passage: str) -> Iterator[Source]:
        for path, text in self._texts.items():
            if passage in text:
                if path not in self._sources:
                    self._sources[path] = Source(text, path)
                yield self._sources[path]

    def without_moved(self, found: list[findings.Finding]) -> list[findings.Finding]:
        """Leave out the removed theorems that one of these files has too."""
        kept = [finding for finding in found[:_MAX_SOUGHT] if not self._have_removed(finding)]
        return kept + found[_MAX_SOUGHT:]

    def _have_removed(self, finding: findings.Finding) -> bool:
        if finding.rule not in findings.REMOVALS or not (old := finding.old):
            return False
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

    def _namesakes(self, declaration: Declaration) -> Iterator[Declaration]:
        if short := names.last_part(declaration.name):
            for source in self._containing(names.plain(short)):
                yield from named(source, short)

    def of(self, declaration: Declaration) -> Iterator[Declaration]:
        """Yield the declarations of the same name and text."""
        namesakes = self._namesakes(declaration)
        return (other for other in namesakes if other.normalized == declaration.normalized)


def _holding(source: Source, line: str) -> Iterator[Declaration]:
    at = -1
    for _ in range(_MAX_PLACES):
        if (at := source.text.find(line, at + 1)) < 0:
            return
        for span in source.spans(source.command_before(at), source.command_from(at), THEOREMS):
            yield Declaration(source, *span)
