"""Judging one change to Lean files, by what it loses and by whose work that is."""

from __future__ import annotations

from itertools import islice

from tenterhook.core.actions import HIGH, Deny, TellModel
from tenterhook.core.state import StateError
from tenterhook.hooks.shared.lean_guard import grants, messages
from tenterhook.hooks.shared.lean_guard.ledger import Ledger
from tenterhook.lean import findings
from tenterhook.lean.revision import Matching

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.actions import Actions
    from tenterhook.core.context import Context
    from tenterhook.lean.findings import Finding
    from tenterhook.lean.revision import Revision

_MOST_DOUBTS = 100


class Review:
    """What a change loses, less what the user has allowed."""

    def __init__(self, revisions: list[Revision], context: Context) -> None:
        self._context = context
        self._matching = Matching(revisions)
        self._ledger = Ledger(context)
        self._all_losses = findings.find_losses(self._matching)
        self.losses = self._all_losses + self._ledger.returned_open(self._matching)
        if self.losses and (patterns := context.state(grants.Grants).patterns):
            self.losses = [
                loss for loss in self.losses if not grants.covers(patterns, loss, context.project)
            ]

    def refuse(self, rules: tuple[str, ...], *, made: bool, lines: bool = True) -> Deny | None:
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
        return Deny(reason=messages.refusal(protected, own, self._context, made=made, lines=lines))

    def loses_only_attempts(self) -> bool:
        """Tell whether there are losses, and all of them are of the agent's own attempts."""
        return bool(self.losses) and all(map(self._ledger.is_own, self.losses))

    def warn(self, lead: str, advice: str, *, doubts: bool = True, lines: bool = True) -> Actions:
        """Yield a warning about the losses that were not refused, and about what is doubtful."""
        found = list(self.losses)
        if doubts:
            found += islice(findings.find_doubts(self._matching), _MOST_DOUBTS)
        if found:
            listing = messages.listing(found, self._context, lines=lines)
            advice = advice if any(it.rule in findings.LOSSES for it in found) or lead else ""
            yield TellModel(
                text=f"{messages.WARNING} {lead}{listing}\n{advice or messages.DOUBTS}",
                priority=HIGH,
            )

    def remember(self, *, by_agent: bool = True, as_attempts: bool = True) -> None:
        """Add the change to the ledger. If that cannot be done, its proofs count as protected."""
        try:
            self._ledger.note_missing(self._matching, self._all_losses, by_agent)
            if by_agent and as_attempts:
                self._ledger.note_written(self._matching)
        except StateError:
            pass
