"""Reading code as terms that are equal whenever they differ only in spelling.

Bound variables become numbers, and parentheses go where they change nothing. Notation that is
not known stays as it is written, so two terms that differ are never made equal by a guess.
"""

from tenterhook.base.record import Record
from tenterhook.lean import names
from tenterhook.lean.tokens import Group, Item

# A bound variable, a token, or a tag with its parts. The tags are APPLY, BIND and the brackets.
Term = int | str | tuple["Term", ...]
APPLY, BIND = "apply", "bind"
NO_TYPE: Term = ()
PROOF = '"by'  # Like a literal, it is a value and no name.

_MAX_TOKENS, _MAX_FIELDS = 3000, 120
_LOOSEST, _RELATION, _BIG_OPERATOR, _TIGHTEST = 0, 50, 67, 1000
_PRECEDENCE = {
    "↔": 20, "→": 25, "∨": 30, "∧": 35, "×": 35, "¬": 40, "+": 65, "-": 65, "∪": 65, "*": 70,
    "/": 70, "%": 70, "∩": 70, "•": 73, "^": 75, "∘": 90,
    **dict.fromkeys("=≠<>≤≥∈∉⊆⊂∣", _RELATION),
}  # fmt: skip
_GROUPS_LEFT, _GROUPS_RIGHT = tuple("+-∪*/%∩"), tuple("→∨∧×•^∘")
_MIRRORED: dict[Term, str] = {"≥": "≤", ">": "<"}
_SEPARATORS = (",", ":", ":=", ";", "↦")
_BINDING_SIGNS = "∀∃∑∏⋃⋂⨆⨅∫Σ"
_KEYWORDS = ("fun", "if", "then", "else", "let", "have", "match", "with", "by", "show", "from")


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
        relation, limit = self._item(items[sign]), _parts(bound_to)
        conditions = (_tidy([binder.variable, relation, *limit]) for binder in found)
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
            if isinstance(item, str) and _is_field(item) and parts and _is_value(parts[-1]):
                parts[-1] = _projected(_unbracketed(parts[-1]), item[1:].split("."))
            else:
                parts.append(self._item(item))
        self.bound = outer
        return _tidy(_as_arrows(parts))

    def _binding(self, sign: str, items: list[Item]) -> list[Term]:
        return [(BIND, sign, binder.variable, binder.type) for binder in self.binders(items)]

    def _item(self, item: Item) -> Term:
        if isinstance(item, Group):
            return (item.opener, *_parts(self.term(item.items, item.opener)))
        first, *fields = item.split(".")
        return _projected(self.bound[first], fields) if first in self.bound else item


def is_dependent_arrow(items: list[Item], at: int) -> bool:
    """Tell whether `(a : T) →`, which is `∀ a : T,`, starts at some place."""
    if items[at + 1 : at + 2] != ["→"] or not isinstance(group := items[at], Group):
        return False
    bound = group.items[: _index(group.items, ":")]
    starts_term = not at or items[at - 1] in (*_SEPARATORS, "→")
    return starts_term and len(bound) < len(group.items) and all(map(is_name, bound))


def _index(items: list[Item], token: str, start: int = 0) -> int:
    try:
        return items.index(token, start)
    except ValueError:
        return len(items)


def is_too_large(tokens: list[str]) -> bool:
    """Tell whether code is better compared as text. Each field nests a term one deeper."""
    return len(tokens) > _MAX_TOKENS or "".join(tokens).count(".") > _MAX_FIELDS


def is_name(term: object) -> bool:
    """Tell whether a term is the name of a constant, or `.field`."""
    return isinstance(term, str) and term not in _KEYWORDS and term.lstrip(".")[:1] in names.STARTS


def _is_field(token: str) -> bool:
    return token[0] == "." and len(token) > 1


def _is_operand(item: Item) -> bool:
    return isinstance(item, Group) or _is_value(item)


def _is_value(term: Term) -> bool:
    if isinstance(term, str):
        return is_name(term) or term[0].isdigit() or term[0] == '"'
    return isinstance(term, int) or term[0] != BIND


def _projected(value: Term, fields: list[str]) -> Term:
    for field in fields:
        value = (APPLY, f".{field}", value)
    return value


def _parts(term: Term) -> tuple[Term, ...]:
    return (
        term[1:] if isinstance(term, tuple) and term[:1] == ("",) else (term,) if term != () else ()
    )


def _unbracketed(term: Term) -> Term:
    """Return a single value without the parentheses around it."""
    is_single = isinstance(term, tuple) and len(term) == 2 and term[0] == "("
    return _unbracketed(term[1]) if isinstance(term, tuple) and is_single else term


def _as_arrows(parts: list[Term]) -> list[Term]:
    """Turn a leading `∀ a : T,` whose variable is not used into `T →`."""
    at = 0
    while at < len(parts) and isinstance(part := parts[at], tuple) and part[:2] == (BIND, "∀"):
        at += 1
        if (
            part[3] != NO_TYPE
            and "↔" not in parts
            and part[2] not in variables_in(tuple(parts[at:]))
        ):
            parts[at - 1 : at] = [("(", *_parts(part[3])), "→"]
            at += 1
    return parts


def _tidy(parts: list[Term]) -> Term:
    """Return a row of values and signs as one term."""
    row: list[Term] = []
    applied = _applications(parts)
    for at, part in enumerate(applied):
        if isinstance(part, tuple) and part[0] == "(" and _is_needless(part[1:], row, applied, at):
            row += part[1:]
        else:
            row.append(part)
    row = _mirrored(row)
    return row[0] if len(row) == 1 else ("", *row) if row else NO_TYPE


def _applications(parts: list[Term]) -> list[Term]:
    """Join values that stand side by side. A sign that is not known may bind tighter than that."""
    row: list[Term] = []
    run: list[Term] = []
    for part in (*parts, ","):
        if _is_value(part):
            run.append(part)
            continue
        if len(run) > 1:
            head, *arguments = map(_unbracketed, run)
            is_call = isinstance(head, tuple) and head[0] == APPLY
            run = [
                (*head, *arguments)
                if isinstance(head, tuple) and is_call
                else (APPLY, head, *arguments)
            ]
        row += (*run, part)
        run = []
    return row[:-1]


def _strength(sign: Term) -> int | None:
    """Return how tightly a sign binds, if that is known."""
    if isinstance(sign, tuple):
        is_loosest = sign[1] == "fun" or str(sign[1])[0] in "∀∃"
        return _LOOSEST if is_loosest else _BIG_OPERATOR if sign[1] in ("∑", "∏") else None
    return _LOOSEST if sign in _SEPARATORS else _PRECEDENCE.get(str(sign))


def _is_needless(inner: tuple[Term, ...], before: list[Term], row: list[Term], at: int) -> bool:
    """Tell whether the parentheses at some place of a row change nothing."""
    signs = [part for part in inner if not _is_value(part)]
    left, right = before[-1] if before else ",", row[at + 1] if at + 1 < len(row) else ","
    if not inner or any(sign in (",", ":", "·") for sign in signs):
        return False
    if len(row) == 1 or (len(inner) == 1 and not isinstance(inner[0], tuple)):
        return True
    if left == "-" and not (len(before) > 1 and _is_value(before[-2])):
        return False  # A negation binds more tightly than a subtraction.
    if None in (strengths := [_strength(sign) for sign in (left, right, *signs)]):
        return False
    on_left, on_right, *inside = (strength or _LOOSEST for strength in strengths)
    if right in (",", ";") and signs[:1] == [inner[0]] and inside[0] == _LOOSEST:
        return True  # A quantifier reaches to the end in any case.
    # A binder takes in whatever follows it and binds more tightly.
    weakest = min(inside, default=_TIGHTEST)
    return (weakest > on_left or (weakest == on_left and left in _GROUPS_RIGHT)) and (
        weakest > on_right or (weakest == on_right and right in _GROUPS_LEFT)
    )


def _mirrored(row: list[Term]) -> list[Term]:
    """Turn `a ≥ b` into `b ≤ a`."""
    if _MIRRORED.keys().isdisjoint(row):
        return row
    turned: list[Term] = []
    clause: list[Term] = []
    for part in (*row, ","):
        strength = None if _is_value(part) else _strength(part)
        if strength is None or strength >= _RELATION:
            clause.append(part)
            continue
        relations = [
            at for at, sign in enumerate(clause) if _PRECEDENCE.get(str(sign)) == _RELATION
        ]
        if len(relations) == 1 and clause[at := relations[0]] in _MIRRORED:
            clause = [*clause[at + 1 :], _MIRRORED[clause[at]], *clause[:at]]
        turned += (*clause, part)
        clause = []
    return turned[:-1]


def variables_in(term: Term) -> set[int]:
    """Return the variables that a term mentions."""
    if isinstance(term, tuple):
        return {variable for part in term for variable in variables_in(part)}
    return {term} if isinstance(term, int) else set()


def tokens_in(term: Term) -> set[str]:
    """Return the names, numbers and signs that a term mentions."""
    if isinstance(term, tuple):
        return {token for part in term[1:] for token in tokens_in(part)}
    return {term} if isinstance(term, str) else set()
