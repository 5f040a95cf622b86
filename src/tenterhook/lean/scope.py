"""Reading tokens as terms, with a number for each bound variable."""

from tenterhook.base.record import Record
from tenterhook.lean import terms
from tenterhook.lean.terms import APPLY, BIND, NO_TYPE, PROOF, Term
from tenterhook.lean.tokens import Group, Item

_BINDING_SIGNS = "∀∃∑∏⋃⋂⨆⨅∫Σ"


class Binder(Record):
    """A variable or a hypothesis."""

    variable: int
    name: str
    type: Term
    is_instance: bool = False


class Scope:
    """The variables that are bound at some point of a declaration."""

    def __init__(self) -> None:
        self.bound: dict[str, int] = {}
        self.names: list[str] = []  # Of every variable so far, by its number.

    def bind(self, name: str, kind: Term, *, is_instance: bool = False) -> Binder:
        """Add a variable. It hides an earlier one of its name."""
        number = len(self.names)
        self.names.append(name)
        if name != "_":
            self.bound[name] = number
        return Binder(variable=number, name=name, type=kind, is_instance=is_instance)

    def binders(self, items: list[Item]) -> list[Binder]:
        """Bind what is written as in `(a b : T) [C a]`, `a b : T` or `a ∈ s`."""
        sign = next((at for at, item in enumerate(items) if not _is_operand(item)), len(items))
        bound_to = self.term(items[sign + 1 :])
        is_typed = items[sign : sign + 1] == [":"]
        found = []
        for item in items[:sign]:
            if isinstance(item, Group):
                found += self._bracketed(item)
            else:
                found.append(self.bind(item, bound_to if is_typed else NO_TYPE))
        if is_typed or sign == len(items):
            return found
        relation, limit = self._item(items[sign]), terms.parts_of(bound_to)
        conditions = (terms.tidy([binder.variable, relation, *limit]) for binder in found)
        return found + [self.bind("_", condition) for condition in conditions]

    def _bracketed(self, group: Group) -> list[Binder]:
        items = group.items[: _index(group.items, ":=")]  # A default value states nothing.
        colon = _index(items, ":")
        if group.opener == "[":
            name = items[0] if colon == 1 < len(items) and isinstance(items[0], str) else ""
            kind = self.term(items[2:] if name else items)
            return [self.bind(name or "_", kind, is_instance=True)]
        kind = self.term(items[colon + 1 :])
        found = []
        for item in items[:colon]:
            if isinstance(item, Group):
                found += self._bracketed(item)
            elif item != ",":
                found.append(self.bind(item, kind))
        return found

    def term(self, items: list[Item], opener: str = "") -> Term:
        """Return the term that some items stand for, if need be within a bracket."""
        outer, parts, at = self.bound, list[Term](), 0
        self.bound = dict(outer)
        if opener == "{" and (bar := min(_index(items, "|"), _index(items, "//"))) < len(items):
            parts, at = self._binding(str(items[bar]), items[:bar]), bar + 1
        while at < len(items):
            item, at = items[at], at + 1
            if isinstance(item, str) and (item == "fun" or item[0] in _BINDING_SIGNS):
                end = _index(items, "↦" if item == "fun" else ",", at)
                if at < end < len(items) and _is_operand(items[at]):
                    parts += self._binding(item, items[at:end])
                    at = end + 1
                    continue
            if is_dependent_arrow(items, at - 1):
                parts += self._binding("∀", [item])
                at += 1
                continue
            if item == "by" and opener:
                # Which proof it is makes no difference.
                item, at = PROOF, _index(items, ",", at) if opener == "⟨" else len(items)
            if item == "<|" and "<|" not in items[at:]:
                item, at = Group("(", items[at:]), len(items)
            if isinstance(item, str) and _is_field(item) and parts and terms.is_value(parts[-1]):
                parts[-1] = _projected(terms.unbracketed(parts[-1]), item[1:].split("."))
            else:
                parts.append(self._item(item))
        self.bound = outer
        return terms.tidy(terms.as_arrows(parts))

    def _binding(self, sign: str, items: list[Item]) -> list[Term]:
        return [(BIND, sign, binder.variable, binder.type) for binder in self.binders(items)]

    def _item(self, item: Item) -> Term:
        if isinstance(item, Group):
            return (item.opener, *terms.parts_of(self.term(item.items, item.opener)))
        first, *fields = item.split(".")
        return _projected(self.bound[first], fields) if first in self.bound else item


def is_dependent_arrow(items: list[Item], at: int) -> bool:
    """Tell whether `(a : T) →`, which is `∀ a : T,`, starts at some place."""
    if items[at + 1 : at + 2] != ["→"] or not isinstance(group := items[at], Group):
        return False
    bound = group.items[: _index(group.items, ":")]
    starts_term = not at or items[at - 1] in (*terms.SEPARATORS, "→")
    return starts_term and len(bound) < len(group.items) and all(map(terms.is_name, bound))


def _index(items: list[Item], token: str, start: int = 0) -> int:
    try:
        return items.index(token, start)
    except ValueError:
        return len(items)


def _is_field(token: str) -> bool:
    return token[0] == "." and len(token) > 1


def _is_operand(item: Item) -> bool:
    return isinstance(item, Group) or terms.is_value(item)


def _projected(value: Term, fields: list[str]) -> Term:
    for field in fields:
        value = (APPLY, f".{field}", value)
    return value
