"""Telling a statement that was only respelled from one that says something else."""

from tenterhook.lean import comparison, names, sections, statements, terms
from tenterhook.lean.declaration import Declaration, named
from tenterhook.lean.source import Source

# What makes up the logic and the arithmetic of a statement, besides its numbers.
_SIGNS = frozenset((*"=≠<≤∧∨¬↔∀∃∈∉⊆⊂∣+-*/^%∑∏", "True", "False"))
_TELLING_PROOF = 6  # A proof of fewer names, such as `by simp`, fits many statements.
_KEPT_SHARE = 0.7


class Respelling:
    """Judges the statements of one file before and after a change."""

    def __init__(self, before: Source, after: Source, renames: dict[str, str]) -> None:
        """`renames` has the last part of each definition that the change renamed."""
        self._before = before
        self._after = after
        self._renames = renames
        self._swept: dict[tuple[str, str], bool] = {}

    def same_name(self, old: str, new: str) -> bool:
        """Tell whether two names surely mean the same."""
        renamed = ".".join(self._renames.get(part, part) for part in old.split("."))
        return any(self._is_qualified(form, new) for form in (old, renamed))

    def _is_qualified(self, old: str, new: str) -> bool:
        """Tell whether one name is the other, with a namespace that could be left out."""
        if old == new or not comparison.is_same_name(old, new):
            return old == new
        if "." in (old[0], new[0]):
            return True
        if self._has_namesakes(new):
            return False
        left_out = set(old.split(".")) ^ set(new.split("."))
        in_short_form = self._before if len(old) < len(new) else self._after
        return left_out - {"_root_"} <= in_short_form.cached(sections.namespaces_in)

    def _has_namesakes(self, name: str) -> bool:
        """`Good` and `Weak.Good` may both exist."""
        return len(list(named(self._after, names.last_part(name)))) > 1

    def keeps_target(self, old: Declaration, new: Declaration) -> bool:
        """Tell whether a theorem that was open still asks for all that it did."""
        return comparison.covers(new, old, self.same_name)

    def keeps_proved(self, old: Declaration, new: Declaration) -> bool:
        """Tell whether nothing suggests that a proved theorem now says less.

        Libraries rename things and change their notation, so here the text need not show it.
        """
        if old.statement == new.statement:
            return True
        if comparison.covers(new, old, self._is_renamed, loosely=True):
            return True
        return _keeps_outline(old, new) and (_keeps_proof(old, new) or self._is_swept(old, new))

    def _is_swept(self, old: Declaration, new: Declaration) -> bool:
        """Tell whether each name that a statement lost or gained did so in the rest of the file."""
        was, now = (
            _parts_in(side.source.code[slice(*side.statement_range)]) for side in (old, new)
        )

        def growth(part: str) -> int:
            in_file = self._after.code.count(part) - self._before.code.count(part)
            return in_file - new.code.count(part) + old.code.count(part)

        own = {*statements.of(old).names, *statements.of(new).names}
        lost, gained = was - now - own, now - was - own
        if any(any(named(self._after, part)) for part in lost):
            return False  # It was not renamed, but given up for another.
        is_swept = all(growth(part) < 0 for part in lost) and all(
            growth(part) > 0 for part in gained
        )
        return bool(lost or gained) and is_swept

    def _is_renamed(self, old: str, new: str) -> bool:
        if (old, new) not in self._swept:
            pairs = zip(old.split(".")[::-1], new.split(".")[::-1], strict=False)
            if comparison.is_same_name(old, new):
                is_same = not self._has_namesakes(new)
            else:
                is_same = all(
                    was == now or not was or self._has_replaced(was, now) for was, now in pairs
                )
            self._swept[old, new] = is_same or self.same_name(old, new)
        return self._swept[old, new]

    def _has_replaced(self, old: str, new: str) -> bool:
        """Tell whether a name has the other's letters, or took its place all over the file."""
        if any(named(self._after, old)):
            return False
        if names.letters(old) == names.letters(new):
            return True
        was, now = self._before.cached(_parts), self._after.cached(_parts)
        is_swept = old not in now and new not in was and self._before.code.count(old) > 1
        return is_swept and not any(named(self._after, new)) and not _SIGNS & {old, new}


def is_successor(old: Declaration, new: Declaration, renames: dict[str, str]) -> bool:
    """Tell whether a theorem of another name or file is a later version of an earlier one."""
    respelling = Respelling(old.source, new.source, renames)
    if not old.finished:
        return respelling.keeps_target(old, new)
    if not new.finished:  # A more general stub beside a deleted proof is no proof reopened.
        return respelling.keeps_target(old, new) and respelling.keeps_target(new, old)
    if _keeps_proof(old, new) and _conclusion_outline(old) == _conclusion_outline(new):
        return True
    if names.letters(names.last_part(old.name)) != names.letters(names.last_part(new.name)):
        return comparison.covers(new, old, respelling.same_name, loosely=True)
    # In another place it may have to state what its section's variables did.
    return respelling.keeps_proved(old, new) or comparison.has_same_conclusion(new, old)


def _parts(source: Source) -> set[str]:
    return _parts_in(source.code)


def _parts_in(code: str) -> set[str]:
    return set(".".join(names.mentioned(code)).split("."))


def _keeps_proof(old: Declaration, new: Declaration) -> bool:
    was, now = names.mentioned(old.body), names.mentioned(new.body)
    return len(was) >= _TELLING_PROOF and len(was & now) >= _KEPT_SHARE * len(was | now)


def _keeps_outline(old: Declaration, new: Declaration) -> bool:
    """Tell whether the signs and numbers are the same, with no more hypotheses than before."""
    earlier, later = statements.of(old), statements.of(new)
    spare = [_outline(binder.type) for binder in earlier.plain_binders]
    for binder in later.plain_binders:
        if (outline := _outline(binder.type)) not in spare:
            return False
        spare.remove(outline)
    return _conclusion_outline(old) == _conclusion_outline(new)


def _conclusion_outline(theorem: Declaration) -> list[str]:
    return _outline(statements.of(theorem).conclusion)


def _outline(term: terms.Term) -> list[str]:
    if isinstance(term, tuple):
        return [sign for part in term[1:] for sign in _outline(part)]
    is_kept = isinstance(term, str) and (term in _SIGNS or term[0].isdigit() or term[0] == '"')
    return [str(term)] if is_kept else []
