"""Finding what the user typed in a prompt to which the host has added."""

from tenterhook.core import events
from tenterhook.hosts.command import fields

# Hooks see only what a command expands to. Ours starts with this, then its name and a bracket.
MARKER = "[tenterhook /"

_CONTEXT_OPENS, _CONTEXT_CLOSES = "<hook_context>", "</hook_context>"
_HOSTS_OWN = "[System: "  # It asks again after an empty reply.
# What the user types while the agent works, if `experimental.modelSteering` is on.
HINT_OPENS, _HINT_CLOSES = "User steering update:\n<user_input>\n", "\n</user_input>\n"
# Mentioned files and agents.
_ADDITIONS = ("\n--- Content from referenced files ---", "\n<system_note>\n")


def to_event(sent: str, session: events.Session) -> events.Prompt:
    """Return the prompt. One of our commands is given as it was typed."""
    if sent.startswith(MARKER):
        heading, _, arguments = sent.partition("\n")
        name = heading.removeprefix(MARKER).partition("]")[0]
        typed = f"/{name} {_without_additions(arguments)}".rstrip()
        prompt = events.Prompt(kind=events.PROMPT, session=session, text=typed, expanded=True)
    elif sent.startswith(HINT_OPENS):
        hint = sent.removeprefix(HINT_OPENS).partition(_HINT_CLOSES)[0]
        prompt = events.Prompt(kind=events.PROMPT, session=session, text=hint)
    else:
        if sent.startswith(_CONTEXT_OPENS) and _CONTEXT_CLOSES in sent:
            # The host escapes the tags inside, so the first closing one is its own.
            sent = sent.partition(_CONTEXT_CLOSES)[2].lstrip("\n")
        prompt = events.Prompt(kind=events.PROMPT, session=session, text=_without_additions(sent))
        prompt.from_user = not sent.startswith(_HOSTS_OWN)
    fields.read_command(prompt)
    return prompt


def _without_additions(sent: str) -> str:
    for heading in _ADDITIONS:
        sent = sent.partition(heading)[0]
    return sent
