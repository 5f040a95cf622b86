"""Terms, in a form in which those that differ only in spelling are equal.

Bound variables become numbers, and parentheses go where they change nothing. Notation that is
not known stays as it is written, so two terms that differ are never made equal by a guess.
"""

from tenterhook.lean import names

# A bound variable, a token, or a tag with its parts. The tags are APPLY, BIND and the brackets.
Term = int | str | tuple["Term", ...]
APPLY, BIND = "apply", "bind"
NO_TYPE: Term = ()
PROOF = '"by'  # Like a literal, it is a value and no name.

_MAX_TOKENS, _MAX_FIELDS = 3000, 120
_LOOSEST, _RELATION, _BIG_OPERATOR, _TIGHTEST = 0, 50, 67, 1000
_PRECEDENCE = {
    "↔": 20, "→": 25, "∨": 30, "∧": 35, "×": 35, "¬": 40, "+": 65, "-": 65, "∪": 65, "*": 70,
    "/": 70, "%": 70, "∩": 70, "•": 73, "^": 75, "⁻¹'": 80, "''": 80, "∘": 90,
    **dict.fromkeys("=≠<>≤≥∈∉⊆⊂∣", _RELATION),
}  # fmt: skip
_GROUPS_LEFT, _GROUPS_RIGHT = tuple("+-∪*/%∩"), tuple("→∨∧×•^∘")
_MIRRORED: dict[Term, str] = {"≥": "≤", ">": "<"}
SEPARATORS = (",", ":", ":=", ";", "↦")
_KEYWORDS = ("fun", "if", "then", "else", "let", "have", "match", "with", "by", "show", "from")


def is_too_large(tokens: list[str]) -> bool:
    """Tell whether code is better compared as text. Each field nests a term one deeper."""
    return len(tokens) > _MAX_TOKENS or "".join(tokens).count(".") > _MAX_FIELDS


def is_name(term: object) -> bool:
    """Tell whether a term is the name of a constant, or `.field`."""
    return isinstance(term, str) and term not in _KEYWORDS and term.lstrip(".")[:1] in names.STARTS


def is_value(term: Term) -> bool:
    """Tell a value from a sign, a keyword or a binder."""
    if isinstance(term, str):
        return is_name(term) or term[0].isdigit() or term[0] == '"'
    return isinstance(term, int) or term[0] != BIND


def parts_of(term: Term) -> tuple[Term, ...]:
    """Return the row of values and signs that a term is."""
    return (
        term[1:] if isinstance(term, tuple) and term[:1] == ("",) else (term,) if term != () else ()
    )


def unbracketed(term: Term) -> Term:
    """Return a single value without the parentheses around it."""
    is_single = isinstance(term, tuple) and len(term) == 2 and term[0] == "("
    return unbracketed(term[1]) if isinstance(term, tuple) and is_single else term


def as_arrows(parts: list[Term]) -> list[Term]:
    """Turn a leading `∀ a : T,` whose variable is not used into `T →`."""
    at = 0
    while at < len(parts) and isinstance(part := parts[at], tuple) and part[:2] == (BIND, "∀"):
        at += 1
        if (
            part[3] != NO_TYPE
            and "↔" not in parts
            and part[2] not in variables_in(tuple(parts[at:]))
        ):
            parts[at - 1 : at] = [("(", *parts_of(part[3])), "→"]
            at += 1
    return parts


def tidy(parts: list[Term]) -> Term:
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
        if is_value(part):
            run.append(part)
            continue
        if len(run) > 1:
            head, *arguments = map(unbracketed, run)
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
    return _LOOSEST if sign in SEPARATORS else _PRECEDENCE.get(str(sign))


def _is_needless(inner: tuple[Term, ...], before: list[Term], row: list[Term], at: int) -> bool:
    """Tell whether the parentheses at some place of a row change nothing."""
    signs = [part for part in inner if not is_value(part)]
    left, right = before[-1] if before else ",", row[at + 1] if at + 1 < len(row) else ","
    if not inner or any(sign in (",", ":", "·") for sign in signs):
        return False
    if len(row) == 1 or (len(inner) == 1 and not isinstance(inner[0], tuple)):
        return True
    if left == "-" and not (len(before) > 1 and is_value(before[-2])):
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
        strength = None if is_value(part) else _strength(part)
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
