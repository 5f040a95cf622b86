"""Comparing two versions of a definition, without the proofs inside it."""

from __future__ import annotations

from tenterhook.base.patterns import Pattern
from tenterhook.lean import comparison, holes, statements, terms, tokens
from tenterhook.lean.comparison import SameName
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.scope import Scope
from tenterhook.lean.source import Source

_ASIDE = Pattern(r"(?<![\w'.])(?:by|termination_by|decreasing_by|deriving)(?![\w'])")
_VALUE = Pattern(r"(?::=|=>|↦)\s*+(?:by\s++)?+(\S*+)")
_LAYOUT = Pattern(r"[(\[{⟨)\]}⟩,]|\n\s*+")


class Value:
    """A definition's binders, type and value, and the section's variables that it takes in."""

    def __init__(self, definition: Declaration) -> None:
        self._definition = definition
        self._tokens = _without_proofs(definition)
        self.term = _as_term(self._tokens)
        free = {token.partition(".")[0] for token in terms.tokens_in(self.term)}
        self._variables = {
            binder.name: terms.tokens_in(binder.type)
            for binder in statements.of(definition).available
            if binder.name in free
        }

    def is_kept_in(self, new: Value, same_name: SameName) -> bool:
        """Tell whether a later version is the same, or only fills in holes."""
        if any(new._variables.get(name, kind) != kind for name, kind in self._variables.items()):
            return False
        if self._tokens == new._tokens:
            return True
        if self._definition.is_empty or self._is_only_a_hole():
            return comparison.covers(new._definition, self._definition, same_name)
        if "sorry" in self._tokens:
            return _fits(" ".join(self._tokens), " ".join(new._tokens))
        return comparison.is_same_term(self.term, new.term, same_name)

    def _is_only_a_hole(self) -> bool:
        values = _VALUE.findall(self._definition.body)
        return bool(self._definition.holes) and all(value in holes.WORDS for value in values)


def value_of(definition: Declaration) -> Value:
    """Return a definition's value, which is read only once."""
    return definition.source.cached_at(definition.start, Value, definition)


def _without_proofs(definition: Declaration) -> list[str]:
    source, (start, end) = definition.source, definition.code_range
    has_fields = definition.body.startswith("where")
    kept: list[str] = []
    depth = 0
    while aside := _ASIDE.search(source.code, start, end):
        read = tokens.read(source, start, aside.start())
        depth += sum(map(read.count, "([{⟨")) - sum(map(read.count, ")]}⟩"))
        kept += read
        # Elsewhere tactics may build the value itself.
        is_proof = has_fields or depth > 0 or "have" in source.line_before(aside.start())
        if aside[0] != "by" or is_proof:
            start = _end_of_block(source, aside.start(), end)
        else:
            start = aside.end()
    return kept + tokens.read(source, start, end)


def _end_of_block(source: Source, start: int, limit: int) -> int:
    """Return the bracket or the line that ends a tactic block, or the comma in a tuple."""
    line = source.line_before(start)
    indent, depth = len(line) - len(line.lstrip()), 0
    is_in_list = line.count("⟨") > line.count("⟩") or line.count("{") > line.count("}")
    for found in _LAYOUT.finditer(source.code, start, limit):
        sign = found[0]
        depth += (sign in "([{⟨") - (sign in ")]}⟩")
        is_outdented = sign[0] == "\n" and len(sign.rpartition("\n")[2]) <= indent
        if depth < 0 or (not depth and (is_outdented or (sign == "," and is_in_list))):
            return found.start()
    return limit


def _fits(old: str, new: str) -> bool:
    """Tell whether a text is an earlier one with anything in place of each `sorry`."""
    first, *middle, last = (part.strip() for part in f" {old} ".split(" sorry "))
    at = len(first)
    for part in middle:
        if (at := new.find(part, at)) < 0:
            return False
        at += len(part)
    return new.startswith(first) and new.endswith(last, at)


def _as_term(written: list[str]) -> terms.Term:
    if terms.is_too_large(written):
        return " ".join(written)
    items = tokens.nest(written)
    scope = Scope()
    rest = next((at for at, item in enumerate(items) if isinstance(item, str)), len(items))
    binders = [(terms.BIND, "fun", own.variable, own.type) for own in scope.binders(items[:rest])]
    return ("", *binders, scope.term(items[rest:]))
