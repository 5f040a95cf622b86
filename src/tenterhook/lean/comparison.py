"""Telling whether a statement still says all that it said. In doubt, it does not."""

from __future__ import annotations

from tenterhook.base.hints import Callable
from tenterhook.lean import statements, terms
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.scope import Binder
from tenterhook.lean.statements import Statement
from tenterhook.lean.terms import APPLY, BIND, NO_TYPE, Term
from tenterhook.lean.tokens import ANSWER

SameName = Callable[[str, str], bool]

# In each row a class follows from the later ones, so assuming it instead assumes no more.
_HIERARCHIES = (
    "Countable Finite Fintype",
    "Preorder PartialOrder LinearOrder",
    "Semiring Ring CommRing Field",
    "Semiring CommSemiring CommRing Field",
    "IsFiniteMeasure IsZeroOrProbabilityMeasure IsProbabilityMeasure",
    *(f"{add}Monoid {add}Group {add}CommGroup" for add in ("", "Add")),
    *(f"{add}Monoid {add}CommMonoid {add}CommGroup" for add in ("", "Add")),
)
_MAX_CHOICES = 150


def is_same_name(old: str, new: str) -> bool:
    """Tell whether one name is the other, written with more or less of its namespace."""
    old, new = (f".{name.removeprefix('_root_.').lstrip('.')}" for name in (old, new))
    return old.endswith(new) or new.endswith(old)


def covers(
    new: Declaration, old: Declaration, same_name: SameName = is_same_name, *, loosely: bool = False
) -> bool:
    """Tell whether a statement is an earlier one, respelled or with fewer hypotheses.

    `loosely` also takes what only a change elsewhere could have forced or made harmless, such as
    one argument less for a function. That suits a theorem that had a proof before.
    """
    earlier, later = statements.of(old), statements.of(new)
    pairing = _Pairing(earlier, later, same_name, loosely)
    binders = later.plain_binders if loosely else later.binders
    # The last hypotheses first, as they tell which of the earlier variables is which.
    return pairing.same(earlier.conclusion, later.conclusion) and pairing.assumed(binders[::-1])


def has_same_conclusion(new: Declaration, old: Declaration) -> bool:
    """Tell whether two theorems conclude the same, whatever they assume."""
    earlier, later = statements.of(old), statements.of(new)
    pairing = _Pairing(earlier, later, is_same_name, loosely=True)
    return pairing.same(earlier.conclusion, later.conclusion)


def is_same_term(old: Term, new: Term, same_name: SameName) -> bool:
    """Tell whether two terms differ only in spelling."""
    return _Pairing(None, None, same_name, loosely=False).same(old, new)


class _Pairing:
    """Compares terms, and pairs the variables of the new statement with those of the old."""

    def __init__(
        self, old: Statement | None, new: Statement | None, same_name: SameName, loosely: bool
    ) -> None:
        self._same_name = same_name
        self._loosely = loosely
        self._old_names, self._new_names = (old.names if old else []), (new.names if new else [])
        assumed = [] if not old else old.available + old.own if loosely else old.binders
        self._assumed = {binder.variable: binder for binder in assumed}
        self._old_types, self._new_types = _types(old), _types(new)
        self._latest_first = assumed[::-1]
        self._was: dict[int, Term] = {}
        self._choices_left = _MAX_CHOICES

    def assumed(self, binders: list[Binder]) -> bool:
        """Tell whether the old statement had each of some hypotheses, or stronger ones."""
        pending = binders
        while pending:
            # Those that are paired already leave no choice.
            binder = next((known for known in pending if known.variable in self._was), pending[0])
            pending = [other for other in pending if other is not binder]
            if binder.variable in self._was:
                if not self._keeps_its_type(binder):
                    return False
            elif not (binder.is_instance and _is_decidability(binder.type)):
                return self._has_counterpart(binder, pending)
        return True

    def _keeps_its_type(self, binder: Binder) -> bool:
        earlier = self._was[binder.variable]
        known = self._assumed.get(earlier) if isinstance(earlier, int) else None
        # Without a binder, Lean had supplied one by itself.
        if not known:
            return self._loosely or binder.type in ("Type", "Sort")
        return self._same_type(known.type, binder.type)

    def _has_counterpart(self, binder: Binder, pending: list[Binder]) -> bool:
        kind = binder.type
        kinds = [kind]
        if isinstance(kind, tuple) and kind[:1] == (APPLY,):
            kinds += [(APPLY, other, *kind[2:]) for other in _stronger_than(kind[1])]
        paired = len(self._was)
        # Most hypotheses keep their name, and their order.
        for known in sorted(self._latest_first, key=lambda known: known.name != binder.name):
            if any(self._trial(known.type, kind) for kind in kinds):
                self._choices_left -= 1
                if self._choices_left > 0 and self.assumed(pending):
                    return True
                if len(self._was) == paired:
                    return False  # Another choice would leave the rest just as it is.
                self._undo(paired)
        return False

    def _same_type(self, old: Term, new: Term) -> bool:
        return (self._loosely and NO_TYPE in (old, new)) or self._trial(old, new)

    def _trial(self, old: Term, new: Term) -> bool:
        """Compare, and keep the variables that this pairs only if it succeeds."""
        paired = len(self._was)
        if not (is_same := self.same(old, new)):
            self._undo(paired)
        return is_same

    def _undo(self, paired: int) -> None:
        while len(self._was) > paired:
            self._was.popitem()

    def same(self, old: Term, new: Term) -> bool:
        """Tell whether two terms are the same."""
        if old == "sorry":
            return True  # It is there to be filled in.
        if isinstance(new, int):
            return self._same_variable(old, new)
        if isinstance(old, str) and isinstance(new, str):
            return old == new or (
                terms.is_name(old) and terms.is_name(new) and self._same_name(old, new)
            )
        if not isinstance(old, tuple) or not isinstance(new, tuple) or old[:1] != new[:1]:
            return False
        if old[:1] == (BIND,):
            self._was[int(str(new[2]))] = old[2]
            return old[1] == new[1] and self._same_type(old[3], new[3])
        if old[:2] == (ANSWER, "sorry"):
            return True
        if len(old) != len(new):
            return self._loosely and old[0] == APPLY and self._same_call(old, new)
        return all(map(self.same, old[1:], new[1:])) and (
            old[:1] != (APPLY,) or self._same_field(old, new)
        )

    def _same_field(self, old: tuple[Term, ...], new: tuple[Term, ...]) -> bool:
        """`n.sqrt` is `Nat.sqrt n` for a natural number, and not `Real.sqrt n`."""
        for dotted, named, types in ((old, new, self._old_types), (new, old, self._new_types)):
            namespace = str(named[1]).rpartition(".")[0]
            if str(dotted[1])[0] == "." and namespace and isinstance(named[1], str):
                kind = types.get(dotted[2], NO_TYPE)
                head = kind[1] if isinstance(kind, tuple) and kind[:1] == (APPLY,) else kind
                if terms.is_name(head) and not is_same_name(str(head), namespace):
                    return self._loosely
        return True

    def _same_variable(self, old: Term, new: int) -> bool:
        if new in self._was:
            return self._was[new] == old
        if isinstance(old, int):
            is_free = old not in self._was.values()
        else:
            is_free = self._new_names[new : new + 1] == [old]
        if is_free:
            self._was[new] = old
        return is_free

    def _same_call(self, old: tuple[Term, ...], new: tuple[Term, ...]) -> bool:
        """With more or fewer arguments a call compiles only if the function has changed too."""
        if not terms.is_name(old[1]) or not self.same(old[1], new[1]):
            return False
        olds, news = list(old[2:]), list(new[2:])
        shorter, longer = sorted((olds, news), key=len)
        while shorter and len(longer) >= len(shorter):
            if self._is_namesake(olds[-1], news[-1]) and self._trial(olds[-1], news[-1]):
                shorter.pop()
            longer.pop()
        return not shorter

    def _is_namesake(self, old: Term, new: Term) -> bool:
        if isinstance(old, int) and isinstance(new, int) and new not in self._was:
            return self._old_names[old] == self._new_names[new]
        return True


def _stronger_than(name: Term) -> set[str]:
    rows = (row.split() for row in _HIERARCHIES)
    return {other for row in rows if name in row for other in row[row.index(str(name)) + 1 :]}


def _types(statement: Statement | None) -> dict[Term, Term]:
    return {binder.variable: binder.type for binder in statement.binders} if statement else {}


def _is_decidability(kind: Term) -> bool:
    """Classical logic has every such instance, so to assume one is to assume nothing."""
    last = kind[-1] if isinstance(kind, tuple) and kind[:1] == ("",) else kind
    head = last[1] if isinstance(last, tuple) and last[:1] == (APPLY,) else ""
    return isinstance(head, str) and head.startswith("Decidable")
