"""What became of the targets: the theorems that were open in an earlier version."""

from itertools import chain, islice

from tenterhook.base.hints import Iterable, Iterator
from tenterhook.lean import comparison, findings, sections, statements
from tenterhook.lean.declaration import Declaration, open_theorems, stated_by
from tenterhook.lean.findings import Finding
from tenterhook.lean.helpers import Helpers
from tenterhook.lean.meaning import Meaning
from tenterhook.lean.project import Project
from tenterhook.lean.respelling import Respelling
from tenterhook.lean.revision import Matching
from tenterhook.lean.source import THEOREMS, Source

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
        self._meaning = Meaning(before, after)

    def altered(self, matching: Matching) -> Iterator[Finding]:
        """Yield the targets that were restated, or closed in a way that is not a proof of them."""
        pairs = (pair for pair in matching.pairs if is_target(pair[0]) and pair[1].kind != "axiom")
        judged = (self.judge(old, new, matching.renames) for old, new in islice(pairs, _MAX_JUDGED))
        return filter(None, judged)

    def redefined(self, paths: Iterable[str], renames: dict[str, str]) -> Iterator[Finding]:
        """Yield the targets of some files that are still open, with a new meaning."""
        pairs = (pair for path in paths for pair in self._still_open(path))
        for old, new in islice(pairs, _MAX_JUDGED):
            if cause := self._change_of_meaning(
                old, new, Respelling(old.source, new.source, renames)
            ):
                yield _finding(findings.TARGET_REDEFINED, old, new, cause)

    def _still_open(self, path: str) -> Iterator[tuple[Declaration, Declaration]]:
        earlier = {
            (old.name, old.statement): old for old in open_theorems(self._before.source(path))
        }
        for new in open_theorems(self._after.source(path)) if earlier else ():
            if old := earlier.get((new.name, new.statement)):
                yield old, new

    def judge(self, old: Declaration, new: Declaration, renames: dict[str, str]) -> Finding | None:
        """Return what is wrong with a target's later version, if anything."""
        respelling = Respelling(old.source, new.source, renames)
        stated = stated_by(new) or new
        if not _keeps_its_words(old, stated, respelling):
            rule = findings.STATEMENT_CHANGED if new.finished else findings.TARGET_CHANGED
            return _finding(rule, old, new)
        if not new.finished:
            return None
        if cause := self._change_of_meaning(old, stated, respelling):
            return _finding(findings.MEANING_CHANGED, old, new, cause)
        for helper in self._open_in_reach(new):
            if statements.of(helper).is_absurd:
                return _finding(findings.OPEN_FALSE, old, new, helper.name)
            if comparison.covers(helper, stated):
                return _finding(findings.OPEN_COPY, old, new, helper.name)
        return None

    def _change_of_meaning(self, old: Declaration, new: Declaration, respelling: Respelling) -> str:
        if not respelling.keeps_target(old, new):
            return f"it takes in the variables `{_new_variables(old, new)}`"
        return self._meaning.change(old, new, respelling.same_name)

    def _open_in_reach(self, theorem: Declaration) -> Iterable[Declaration]:
        """Return the open lemmas that a proof names, and those that a tactic may find by itself."""
        if not self._helpers.may_reach_hole(theorem.source):
            return ()
        tagged = (
            stub for stub in theorem.source.cached(_tagged_stubs) if stub.start < theorem.start
        )
        return chain(self._helpers.open_behind(theorem), tagged)


def _keeps_its_words(old: Declaration, new: Declaration, respelling: Respelling) -> bool:
    """Tell whether a statement is as it was, but for the variables of its section."""
    if old.statement == new.statement or respelling.keeps_target(old, new):
        return True
    earlier, later = (sections.written_variables(side.source, side.start) for side in (old, new))
    return new.finished and earlier != later and comparison.covers(new, old, loosely=True)


def _tagged_stubs(source: Source) -> list[Declaration]:
    return [stub for stub in open_theorems(source) if stub.attributes & {"simp", "grind", "aesop"}]


def _finding(rule: str, old: Declaration, new: Declaration, detail: str = "") -> Finding:
    return Finding(rule=rule, source=new.source, offset=new.start, old=old, new=new, detail=detail)


def _new_variables(old: Declaration, new: Declaration) -> str:
    """Return the binders and `include` commands that apply to a theorem and did not before."""
    known, written = (sections.written_variables(side.source, side.start) for side in (old, new))
    return " ".join([part for part in written if part not in known] or written)
