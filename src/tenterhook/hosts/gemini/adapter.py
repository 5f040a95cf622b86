"""Joins Gemini CLI's payloads and answers to the shared adapter."""

from tenterhook.base import jsonio
from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.runs import Outcome
from tenterhook.hosts.command.adapter import Call, CommandAdapter
from tenterhook.hosts.gemini import payload, progress
from tenterhook.hosts.gemini.host import Gemini
from tenterhook.system.request import Request


class _Adapter(CommandAdapter):
    def host(self, request: Request) -> Gemini:
        return Gemini(request)

    def decode(self, fields: JsonObject, request: Request, only: tuple[str, ...]) -> Call:
        name = get_text(fields, "hook_event_name")
        host = Gemini(request, request.absolute(get_text(fields, "transcript_path")))
        happened = payload.to_events(name, fields, host)
        return Call(name=name, payload=fields, host=host, happened=happened)

    def complete(self, call: Call, context: Context) -> None:
        if isinstance(call.host, Gemini):
            progress.complete(call, call.host, context)

    def conclude(self, call: Call, outcome: Outcome, context: Context) -> None:
        if isinstance(prompt := call.happened[0], events.Prompt):
            progress.conclude_prompt(call, prompt, context)

    def respond(self, call: Call, outcome: Outcome) -> int:
        if outcome.actions and isinstance(call.host, Gemini):
            from tenterhook.hosts.gemini import answer

            answer.send(call.happened[0], outcome, call.host)
        return 0

    def notice(self, message: str) -> bytes:
        return jsonio.dumps({"systemMessage": message}) + b"\n"

    def samples(self, event: events.Event) -> list[JsonObject]:
        from tenterhook.hosts.gemini import samples

        return [samples.payload_of(event)]


ADAPTER: CommandAdapter = _Adapter()
