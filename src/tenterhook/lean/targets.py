"""What became of the targets: the theorems that were open in an earlier version."""

from tenterhook.base.hints import Iterator
from tenterhook.lean import comparison, findings, sections, statements
from tenterhook.lean.declaration import Declaration, stated_by
from tenterhook.lean.findings import Finding
from tenterhook.lean.helpers import Helpers
from tenterhook.lean.meaning import Meaning
from tenterhook.lean.project import Project
from tenterhook.lean.respelling import Respelling
from tenterhook.lean.revision import Matching
from tenterhook.lean.source import THEOREMS

_MAX_JUDGED = 200


def is_target(declaration: Declaration) -> bool:
    """Tell whether a declaration is a theorem that waits for its proof."""
    return declaration.kind in THEOREMS and declaration.is_open


def removed(matching: Matching) -> Iterator[Finding]:
    """Yield the targets that no declaration has taken the place of."""
    for old in filter(is_target, matching.gone):
        yield Finding(rule=findings.TARGET_REMOVED, source=old.source, offset=old.start, old=old)


class Targets:
    """Judges targets against their earlier versions, given the project as it was and as it is."""

    def __init__(self, before: Project, after: Project) -> None:
        self._before = before
        self._after = after
        self._helpers = Helpers(after)

    def altered(self, matching: Matching) -> Iterator[Finding]:
        """Yield the targets that were restated, or closed in a way that is not a proof of them."""
        pairs = (pair for pair in matching.pairs if is_target(pair[0]))
        for _, (old, new) in zip(range(_MAX_JUDGED), pairs, strict=False):
            if new.kind != "axiom" and (found := self.judge(old, new, matching.renames)):
                yield found

    def judge(self, old: Declaration, new: Declaration, renames: dict[str, str]) -> Finding | None:
        """Return what is wrong with a target's later version, if anything."""
        respelling = Respelling(old.source, new.source, renames)
        stated = stated_by(new) or new
        rule, detail = "", ""
        if stated.statement != old.statement and not respelling.keeps_target(old, stated):
            rule = findings.STATEMENT_CHANGED if new.finished else findings.TARGET_CHANGED
        elif not new.finished:
            return None
        elif detail := self._change_of_meaning(old, stated, respelling):
            rule = findings.MEANING_CHANGED
        elif stub := next(filter(lambda other: _says_it_all(other, new), self._behind(new)), None):
            is_absurd = statements.of(stub).is_absurd
            rule, detail = findings.OPEN_FALSE if is_absurd else findings.OPEN_COPY, stub.name
        found = Finding(
            rule=rule, source=new.source, offset=new.start, old=old, new=new, detail=detail
        )
        return found if rule else None

    def _change_of_meaning(self, old: Declaration, new: Declaration, respelling: Respelling) -> str:
        if not respelling.keeps_target(old, new):
            return f"it takes in the variables `{_new_variables(old, new)}`"
        return Meaning(self._before, self._after, respelling.same_name).change(old, new)

    def _behind(self, theorem: Declaration) -> Iterator[Declaration]:
        if self._helpers.may_reach_hole(theorem.source):
            yield from self._helpers.open_behind(theorem)


def _new_variables(old: Declaration, new: Declaration) -> str:
    """Return the binders and `include` commands that apply to a theorem and did not before."""
    known, written = (sections.written_variables(side.source, side.start) for side in (old, new))
    return " ".join([part for part in written if part not in known] or written)


def _says_it_all(helper: Declaration, theorem: Declaration) -> bool:
    """Tell whether a helper leaves the theorem nothing to prove."""
    return statements.of(helper).is_absurd or comparison.covers(helper, theorem)
