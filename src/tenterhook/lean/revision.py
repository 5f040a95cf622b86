"""Two versions of a file, narrowed to the declarations that differ and matched up."""

from __future__ import annotations

from tenterhook.lean.declaration import THEOREMS, Declaration
from tenterhook.lean.names import last_part
from tenterhook.lean.source import DECLARATIONS, SCOPES, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tenterhook.lean.source import Span

    Pair = tuple[Declaration, Declaration]

_MARGIN = 300  # Whether a word is a keyword can depend on this much of its neighbourhood.
_VALUES = ("def", "abbrev", "opaque", "irreducible_def", "structure", "class", "inductive")


class Revision:
    """A change to one file. `old` and `new` are the declarations that the other version lacks."""

    def __init__(self, path: str, before: str, after: str) -> None:
        self.before = old = Source(before, path)
        head, tail = _shared_ends(before, after)
        self.start = old.command_before(head - _MARGIN)
        self.old_end = old.command_from(len(before) - tail + _MARGIN)
        if not (new := old.edited(after, self.start, self.old_end)):
            new, self.old_end = Source(after, path), len(before)
        self.after = new
        self.new_end = self.old_end + len(after) - len(before)
        old_spans = old.spans(self.start, self.old_end)
        self.new_spans = new.spans(self.start, self.new_end)
        if _namespaces(old, old_spans) != _namespaces(new, self.new_spans):
            # Every later declaration may have another name now.
            self.old_end, self.new_end = len(before), len(after)
            old_spans = old.spans(self.start, self.old_end)
            self.new_spans = new.spans(self.start, self.new_end)
        old_keys, new_keys = _keys(old, old_spans), _keys(new, self.new_spans)
        self.old = _unmatched(old, old_spans, old_keys, new_keys)
        self.new = _unmatched(new, self.new_spans, new_keys, old_keys)


def _shared_ends(one: str, other: str) -> tuple[int, int]:
    """Return how many characters two texts share at the start and, apart from those, the end."""
    most = min(len(one), len(other))
    head = _longest(most, lambda low, high: one[low:high] == other[low:high])
    return head, _longest(
        most - head, lambda low, high: one[-high : -low or None] == other[-high : -low or None]
    )


def _longest(most: int, agree: Callable[[int, int], bool]) -> int:
    low, step = 0, 1 << 14
    while step and low < most:
        high = min(low + step, most)
        if agree(low, high):
            low = high
        else:
            step //= 4
    return low


def _namespaces(source: Source, spans: list[Span]) -> list[str]:
    scopes = [source.namespace_at(start) for keyword, start, _ in spans if keyword in SCOPES]
    return scopes if any(scopes) else []


def _keys(source: Source, spans: list[Span]) -> list[tuple[str, str]]:
    keys = []
    namespace = source.namespace_at(spans[0][1]) if spans else ""
    for keyword, start, limit in spans:
        if keyword in SCOPES:
            namespace = source.namespace_at(start)
        code = source.code[start:limit].rstrip()
        keys.append((namespace, code + source.text[start:limit] if '"' in code else code))
    return keys


def _unmatched(
    source: Source, spans: list[Span], keys: list[tuple[str, str]], others: list[tuple[str, str]]
) -> list[Declaration]:
    spare: dict[tuple[str, str], int] = {}
    for key in others:
        spare[key] = spare.get(key, 0) + 1
    left = []
    for span, key in zip(spans, keys, strict=True):
        if spare.get(key):
            spare[key] -= 1
        elif span[0] in DECLARATIONS:
            left.append(Declaration(source, *span))
    return left


class Matching:
    """Which declaration became which, over all the files of one change."""

    def __init__(self, revisions: list[Revision]) -> None:
        self.revisions = revisions
        self.after = {revision.before: revision.after for revision in revisions}
        self.pairs: list[Pair] = []
        self.gone = [it for revision in revisions for it in revision.old]
        self.added = [it for revision in revisions for it in revision.new]
        self._match(lambda it: (it.source.path, it.name, it.kind, it.essence))
        self._match(lambda it: it.name and (it.source.path, it.name))
        self._match(lambda it: (it.name, it.statement) if it.name else None)
        self._match(lambda it: (it.source.path, last_part(it.name), it.statement))
        self._match(lambda it: (it.kind in _VALUES, it.essence))
        # Many definitions share a type, but a theorem is its statement, whatever it is called.
        self._match(
            lambda it: (it.source.path, it.statement),
            lambda old: old.kind not in _VALUES,
        )
        self._match(lambda it: it.statement, lambda old: old.kind in THEOREMS)
        self._match(lambda it: it.name, lambda old: old.kind in THEOREMS)

    def _match(
        self,
        key_of: Callable[[Declaration], object],
        eligible: Callable[[Declaration], bool] = lambda _: True,
    ) -> None:
        """Pair those with equal keys; among several, the finished ones go to each other."""
        if not self.gone or not self.added:
            return
        waiting: dict[object, list[Declaration]] = {}
        for new in sorted(self.added, key=lambda it: not it.finished)[::-1]:
            if key := key_of(new):
                waiting.setdefault(key, []).append(new)
        paired: set[Declaration] = set()
        for old in sorted(self.gone, key=lambda it: not it.finished):
            if eligible(old) and (candidates := waiting.get(key_of(old))):
                self.pairs.append((old, candidates.pop()))
                paired.update(self.pairs[-1])
        self.gone = [it for it in self.gone if it not in paired]
        self.added = [it for it in self.added if it not in paired]
