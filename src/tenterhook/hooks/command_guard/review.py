"""Applying the rules to one call, apart from those that the user has lifted."""

from __future__ import annotations

from tenterhook.base.hints import Iterator
from tenterhook.core import events
from tenterhook.core.actions import Actions, Ask, Deny
from tenterhook.core.context import Context
from tenterhook.hooks.command_guard import rules
from tenterhook.hooks.command_guard.rules import Finding
from tenterhook.session import tool_effects

_NAME = "command-guard"


class Review:
    """The check of one call."""

    def __init__(self, event: events.ToolCall, context: Context, allowed_paths: list[str]) -> None:
        self._event = event
        self._context = context
        self._allowed_paths = allowed_paths
        self._programs = tool_effects.read_line(event, context)[0]

    def actions(self, *, is_careful: bool) -> Actions:
        """Yield one refusal, or else a question for each rule that is broken."""
        if refusal := next(filter(self._counts, self._refusals()), None):
            reason = (
                f"{_NAME} refused this call (rule {refusal.rule.name}), so nothing was run: "
                f"{_account(refusal)} If it is really meant, leave it to the user."
            )
            yield Deny(reason=reason, entry=refusal.rule.name)
            return
        asked = set()
        if is_careful:
            for finding in filter(self._counts, self._questions()):
                if (name := finding.rule.name) not in asked:
                    asked.add(name)
                    yield Ask(reason=f"{_NAME} (rule {name}): {_account(finding)}", entry=name)
        if not asked:
            # This raises if only a part of the line was read, which the engine then reports.
            tool_effects.programs(self._event, self._context)

    def _refusals(self) -> Iterator[Finding]:
        if self._programs:
            from tenterhook.hooks.command_guard import devices, wipes

            yield from wipes.find(self._programs, self._context, self._is_allowed)
            yield from devices.find(self._programs)

    def _questions(self) -> Iterator[Finding]:
        from tenterhook.hooks.command_guard import file_rules

        if self._event.tool != events.SHELL:
            yield from file_rules.for_tool(self._event, self._context)
            return
        from tenterhook.hooks.command_guard import downloads, own_settings

        if any(program.name == "git" for program in self._programs):
            from tenterhook.hooks.command_guard import history, uncommitted

            yield from history.find(self._programs)
            if not self._context.config.is_off(_NAME, rules.DISCARD_WORK.name):
                yield from uncommitted.find(self._programs, self._context, self._is_allowed)
        yield from downloads.find(self._programs)
        yield from own_settings.find(self._programs)
        yield from file_rules.for_shell(self._programs, self._context)

    def _counts(self, finding: Finding) -> bool:
        is_off = self._context.config.is_off(_NAME, finding.rule.name)
        return not is_off and not self._is_allowed(finding.path)

    def _is_allowed(self, path: str) -> bool:
        if not (path and self._allowed_paths):
            return False
        from tenterhook.core.entries import covers

        return covers(self._allowed_paths, path, self._context.config.top, self._context.request)


def _account(finding: Finding) -> str:
    return f"{finding.subject} would {finding.effect}. {finding.rule.safer}"
