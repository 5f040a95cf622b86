"""Writing an outcome as Gemini CLI takes it."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.core.runs import Outcome
from tenterhook.hosts.command.reply import Reply, joined
from tenterhook.hosts.gemini.host import Gemini
from tenterhook.system import streams


def send(event: events.Event, outcome: Outcome, host: Gemini) -> None:
    """Notify, wait if a turn is to be resumed, and write the answer."""
    reply = Reply(outcome)
    if reply.for_terminal:
        streams.write_to_terminal(reply.for_terminal)
    if resume := reply.resume:
        is_wanted, ending = resume.still_wanted, host.ending()
        resume.still_wanted = lambda: is_wanted() and not ending.is_cancelled_now()
        reply.next_prompt = resume.prompt if resume.wait() else ""
    if answer := _render(event, reply):
        streams.write_all(host.request.stdout, jsonio.dumps(answer) + b"\n")


def _render(event: events.Event, reply: Reply) -> JsonObject:
    answer: JsonObject = {}
    for_user, for_model = reply.for_user, joined(reply.refusal, reply.for_model)
    if reply.next_prompt:
        answer = {"decision": "block", "reason": reply.next_prompt}
        if reply.starts_afresh:
            answer["hookSpecificOutput"] = {"clearContext": True}
    elif reply.refusal and event.kind in (events.PROMPT, events.BEFORE_TOOL):
        answer = {"decision": "deny", "reason": for_model}
        if for_user and event.kind == events.PROMPT:
            for_user = joined(for_user, reply.refusal)  # It is shown in place of the reason.
    elif reply.question:
        answer, for_user = {"decision": "ask"}, joined(for_user, reply.question)
    elif for_model and isinstance(event, events.ToolCall) and event.kind != events.AFTER_TOOL:
        # Context is dropped after an error, but a denial's reason takes the error's place.
        answer = {"decision": "deny", "reason": joined(event.output, for_model)}
    elif for_model:
        answer = {"hookSpecificOutput": {"additionalContext": for_model}}
    return answer | ({"systemMessage": for_user} if for_user else {})
