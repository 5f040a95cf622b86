"""Joins Codex's payloads and answers to the shared adapter."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.runs import Outcome
from tenterhook.hosts.codex import payload
from tenterhook.hosts.codex.host import Codex
from tenterhook.hosts.command.adapter import Call, CommandAdapter
from tenterhook.system import streams
from tenterhook.system.request import Request


class _Adapter(CommandAdapter):
    def host(self, request: Request) -> Codex:
        return Codex(request)

    def decode(self, fields: JsonObject, request: Request, only: tuple[str, ...]) -> Call:
        name = get_text(fields, "hook_event_name")
        host = Codex(request, get_text(fields, "transcript_path"))
        happened = payload.to_events(name, fields, host)
        return Call(name=name, payload=fields, host=host, happened=happened)

    def complete(self, call: Call, context: Context) -> None:
        event = call.happened[0]
        if isinstance(event, events.ToolCall) and _may_patch(event):
            from tenterhook.hosts.codex import patching

            patching.complete(call, event, context)

    def conclude(self, call: Call, outcome: Outcome, context: Context) -> None:
        if call.name == "PreToolUse" and not context.refused:
            calls = [event for event in call.happened if isinstance(event, events.ToolCall)]
            if any(event.changes for event in calls):
                from tenterhook.hosts.codex import patching

                patching.keep_originals(calls, context)

    def respond(self, call: Call, outcome: Outcome) -> int:
        if outcome.actions:
            from tenterhook.hosts.codex import answer
            from tenterhook.hosts.command.reply import Reply

            written = answer.render(call.name, call.happened[0].kind, Reply(outcome))
            streams.write_all(call.host.request.stdout, written)
        return 0

    def notice(self, message: str) -> bytes:
        return jsonio.dumps({"systemMessage": message}) + b"\n"

    def samples(self, event: events.Event) -> list[JsonObject]:
        from tenterhook.hosts.codex import samples

        return [samples.payload_of(event)]


def _may_patch(call: events.ToolCall) -> bool:
    return call.tool == events.EDIT or "apply_patch" in call.command or "applypatch" in call.command


ADAPTER: CommandAdapter = _Adapter()
