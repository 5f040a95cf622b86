"""Reviewing one change to Lean files: which proofs it loses, and who wrote them."""

from itertools import islice

from tenterhook.core.actions import HIGH, Actions, Deny, TellModel
from tenterhook.core.context import Context
from tenterhook.core.state import StateError
from tenterhook.hooks.lean_validator import first_versions, grants, messages, open_targets, watch
from tenterhook.hooks.lean_validator.ledger import Authorship, Ledger
from tenterhook.lean import findings, names
from tenterhook.lean.copies import Copies
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.findings import Finding
from tenterhook.lean.project import Project
from tenterhook.lean.revision import Matching, Revision

_MAX_WARNINGS = 100


class Review:
    """What a change loses, except what the user has allowed."""

    def __init__(
        self, revisions: list[Revision], context: Context, *, is_whole: bool = True
    ) -> None:
        """Unless it `is_whole`, the revisions are only of passages, which have no line numbers."""
        self._is_whole = is_whole
        self._context = context
        self._matching = Matching(revisions)
        self._ledger = Ledger(context)
        self._all_losses = [
            loss
            for loss in findings.find_losses(self._matching)
            if is_whole or loss.rule != findings.PROOF_EMPTIED
        ]
        self.losses = self._all_losses + self._ledger.returned_open(self._matching)
        if self.losses and (patterns := context.state(grants.Grants).patterns):
            self.losses = [
                loss for loss in self.losses if not grants.covers(patterns, loss, context.project)
            ]

    def refuse(self, rules: tuple[str, ...], *, made: bool) -> Deny | None:
        """Return the refusal of the losses under some rules, if any, and take them off the list."""
        protected: list[Finding] = []
        own: list[Finding] = []
        for loss in self.losses:
            if loss.rule not in rules:
                continue
            if not self._ledger.is_own(loss):
                protected.append(loss)
            elif not self._ledger.was_refused(loss):
                own.append(loss)
        self.losses = [loss for loss in self.losses if loss.rule not in rules]
        try:
            self._ledger.note_refused(own)
        except StateError:
            protected, own = protected + own, []  # A repeat could not be recognised.
        if not protected and not own:
            return None
        return Deny(
            reason=messages.refusal(protected, own, self._context, made=made, lines=self._is_whole)
        )

    def loses_only_attempts(self) -> bool:
        """Tell whether there are losses, and all of them are of the agent's own attempts."""
        return bool(self.losses) and all(map(self._ledger.is_own, self.losses))

    def warn(
        self, lead: str, advice: str, *, only_losses: bool = False, by_git: bool = False
    ) -> Actions:
        """Yield a warning about the losses that were not refused, and about what is doubtful."""
        now = first_versions.project_now(list(self._matching.after.values()), self._context)
        doubtful = [] if only_losses else self._doubtful(now, by_git=by_git)
        # A theorem may have been copied to another file first, and deleted here afterwards.
        lost = first_versions.without_moved(self.losses, now, self._context)
        doubtful = first_versions.without_moved(doubtful, now, self._context)
        if lost or doubtful:
            listing = messages.listing(lost + doubtful, self._context, lines=self._is_whole)
            applies = any(lead or loss.rule in findings.LOSSES for loss in lost)
            advised = [advice] * applies + [messages.IF_UNINTENDED] * (
                bool(doubtful) or not applies
            )
            yield TellModel(
                text="\n".join([f"{messages.WARNING} {lead}{listing}", *advised]), priority=HIGH
            )

    def _doubtful(self, now: Project, *, by_git: bool) -> list[Finding]:
        warnings = list(islice(findings.find_warnings(self._matching, now), _MAX_WARNINGS))
        if not self._is_whole:
            return warnings
        sources = self._matching.after.values()
        unclosed = [found for source in sources for found in findings.unclosed(source)]
        if by_git:
            return unclosed + warnings
        about_targets, places = open_targets.review(self._matching, now, self._context)
        # A target's statement is compared with its first version, not with the last.
        others = (
            found
            for found in warnings
            if found.rule != findings.STATEMENT_CHANGED
            or (found.source.path, found.offset) not in places
        )
        return unclosed + self._without_renamed([*about_targets, *others], now)

    def _without_renamed(self, found: list[Finding], now: Project) -> list[Finding]:
        """Leave out the statements that only follow a definition which an earlier step renamed."""
        if not any(finding.rule == findings.STATEMENT_CHANGED for finding in found):
            return found
        renames = first_versions.renames(list(self._matching.after.values()), now, self._context)
        return [finding for finding in found if not findings.only_follows(renames, finding)]

    def take_in(self, *, is_users: bool = False) -> None:
        """Make a change that is not the agent's a part of what the session began with."""
        for revision in self._matching.revisions:
            before, after = revision.before, revision.after
            first_versions.take_in(after.path, before.text, after.text, self._context)
        if is_users:
            open_targets.forget(self._matching, self._context)

    def _copies(self, wanted: list[str]) -> Copies:
        changed = {revision.after.path for revision in self._matching.revisions}
        return Copies(watch.copies([path for path in wanted if path not in changed], self._context))

    def remember(self, *, by_agent: bool = True) -> None:
        """Add the change to the ledger. If that cannot be done, its proofs count as protected."""
        self._remember(by_agent, lambda old, new: by_agent)

    def remember_command(self, command: str, named: list[str], *, uses_git: bool) -> None:
        """Add a shell command's change. Text from git or another file is not the agent's own."""
        typed, copies = names.mentioned(command), self._copies(named)

        def is_typed(old: Declaration | None, new: Declaration) -> bool:
            if uses_git:
                fresh = names.mentioned(new.code) - names.mentioned(old.code if old else "")
                return bool(fresh) and fresh <= typed
            return all(self._ledger.is_attempt(copy) for copy in copies.of(new) if copy.finished)

        # A proof that git removes may return with the next checkout, so the agent is not blamed.
        self._remember(not uses_git, is_typed)

    def _remember(self, by_agent: bool, is_typed: Authorship) -> None:
        try:
            self._ledger.note_missing(self._matching, self._all_losses, by_agent)
            self._ledger.note_written(self._matching, is_typed)
        except StateError:
            pass
