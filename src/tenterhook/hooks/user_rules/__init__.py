"""Applies your own rules to shell commands, reads, writes and prompts.

When: before a tool call and on a prompt of yours, if the config has `rules`. A rule can deny, ask
you, or tell the model something. Rules on files also see patches and the plain shell forms, such as
`cat`, `sed -i` and redirections. See docs/commands-and-rules.md.
"""

from tenterhook.base import text
from tenterhook.core import events
from tenterhook.core.actions import HIGH, Action, Actions, Ask, Deny, TellModel, TellUser
from tenterhook.core.config import Config
from tenterhook.core.context import Context
from tenterhook.core.entries import Entry, Listed
from tenterhook.hooks.user_rules import matching
from tenterhook.hooks.user_rules.config import ENTRIES, HOOK, Rule
from tenterhook.system.deadline import OverBudget

__all__ = ["ENTRIES"]

_LONGEST_MESSAGE = 2000


def on_prompt(event: events.Prompt, options: None, context: Context) -> Actions:
    """Apply the rules to what the user has typed."""
    if event.from_user:
        yield from on_before_tool(event, options, context)


def on_before_tool(event: events.Event, options: None, context: Context) -> Actions:
    """Apply every rule that is on. The user's come first, and those on files, the slowest, last."""
    config, matcher = context.config, matching.Matcher(event, context)
    listed = config.entries(HOOK, ENTRIES)
    cut_off, beyond_limit = [], None
    for entry in sorted(listed, key=lambda entry: (entry.in_project, bool(entry.value.files))):
        try:
            if not config.is_off(HOOK, entry.name) and (subject := matcher.first_fit(entry)):
                yield _action(entry, subject)
        except OverBudget:
            cut_off.append(entry)
        except OSError as error:
            beyond_limit = error  # The other rules may not need what could not be worked out.
    if cut_off:
        first, others = cut_off[0], len(cut_off) - 1
        more = f" Nor did {text.counted(others, 'other rule')}." if others else ""
        notice = f"tenterhook: {first.source}: {first.place} took too long, so it did not apply."
        yield TellUser(text=f"{notice}{more} Make it simpler.", once=notice, entry=first.name)
    matcher.patterns.save()
    if beyond_limit:
        raise beyond_limit


def _action(entry: Entry[Rule], subject: str) -> Action:
    rule = entry.value
    message = text.shorten(text.printable(rule.message).strip(), _LONGEST_MESSAGE)
    if rule.action == "tell":
        return TellModel(text=message, priority=HIGH, entry=entry.name)
    owner = "project's" if entry.in_project else "user's"
    name = f"The {owner} rule {text.one_line(entry.name, 60)}"
    subject = text.one_line(subject, 300)
    message = message or f"It covers: {rule.conditions()}."
    if rule.action == "ask":
        return Ask(reason=f"{name} asks before {subject}. {message}", entry=entry.name)
    return Deny(reason=f"{name} forbids {subject}. {message}", entry=entry.name)


def list_entries(config: Config) -> list[Listed]:
    """Describe each rule, and note the bad patterns among the config's problems."""
    clock = matching.Clock()
    return [
        Listed(
            name=entry.name,
            summary=f"{entry.value.action} on {entry.value.conditions()}",
            source=entry.source,
            inactive="" if matching.is_valid(entry, clock, config) else "its pattern is not valid",
        )
        for entry in config.entries(HOOK, ENTRIES)
    ]
