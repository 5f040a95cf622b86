"""What the user has typed, behind the host's wording of a prompt, and which are not the user's."""

from tenterhook.core import events
from tenterhook.hosts.command import fields

_PLAN, _REQUEST = "[[PLAN]]", "\n\nMy request: "
_SKILL = 'The user explicitly invoked the "/'
_SKILL_END = "</skill-context>"
# Nothing but its opening sets a notice, a schedule's prompt or autopilot's apart from the user's.
_AUTOMATIC = (
    "<system_",
    "<session_",
    "<scheduled-task",
    "[Scheduled prompt #",
    "<autopilot_",
    "You have not yet marked the task as complete",
)


def to_event(session: events.Session, sent: str) -> events.Prompt:
    """Return the event for the text that the host has sent."""
    prompt = events.Prompt(kind=events.PROMPT, session=session, text=sent)
    prompt.from_user = not (session.agent or sent.lstrip().startswith(_AUTOMATIC))
    if prompt.from_user:
        session.planning = sent.startswith(_PLAN)
        prompt.text, prompt.expanded = as_typed(sent)
        fields.read_command(prompt)
    return prompt


def as_typed(sent: str) -> tuple[str, bool]:
    """Return a prompt as it was typed, and whether the host has worded it anew."""
    is_plan = sent.startswith(_PLAN)
    if is_plan:
        sent = sent.partition(_REQUEST)[2] or sent.removeprefix(_PLAN).lstrip()
    name = sent.removeprefix(_SKILL).partition('"')[0] if sent.startswith(_SKILL) else ""
    expansion = sent.partition(f'<skill-context name="{name}">\n')[2] if name else ""
    if not expansion:
        return sent, is_plan
    from tenterhook.hosts.copilot import commands

    given = commands.arguments_in(expansion.rpartition(_SKILL_END)[0], name)
    return (sent if given is None else f"/{name} {given}".rstrip()), True
