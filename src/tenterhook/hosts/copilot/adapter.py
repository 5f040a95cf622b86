"""Joins Copilot CLI's payloads and answers to the shared adapter."""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.core.runs import Outcome
from tenterhook.hosts.command.adapter import Call, CommandAdapter
from tenterhook.hosts.command.reply import Reply
from tenterhook.hosts.copilot import answer, payload, repeats
from tenterhook.hosts.copilot.host import Copilot
from tenterhook.system import streams
from tenterhook.system.request import Request


class _Adapter(CommandAdapter):
    def host(self, request: Request) -> Copilot:
        return Copilot(request)

    def decode(self, fields: JsonObject, request: Request, only: tuple[str, ...]) -> Call:
        name = payload.event_name(fields)
        happened = payload.to_events(name, fields, request)
        host = Copilot(request)
        host.started_in = happened[0].session.cwd if happened else ""
        return Call(name=name, payload=fields, host=host, happened=happened)

    def complete(self, call: Call, context: Context) -> None:
        if repeats.is_answered(call, context):
            call.happened = []
        elif not context.session.agent and call.happened[0].kind != events.BEFORE_TOOL:
            from tenterhook.hosts.copilot import course

            course.complete(call, context)

    def conclude(self, call: Call, outcome: Outcome, context: Context) -> None:
        event, reply = call.happened[0], Reply(outcome)
        repeats.record(call, reply, context)
        if event.kind == events.STOP:
            from tenterhook.hosts.copilot import course

            course.conclude(event, context)
        elif event.kind == events.SUBAGENT_STOP and not reply.next_prompt:
            from tenterhook.hosts.command import background

            background.end(event.session.agent, context)

    def respond(self, call: Call, outcome: Outcome) -> int:
        reply = Reply(outcome)
        if reply.for_terminal:
            streams.write_to_terminal(reply.for_terminal)
        written = answer.render(call.name, call.happened[0], reply)
        streams.write_all(call.host.request.stdout, written)
        return 0

    def notice(self, message: str) -> bytes:
        return answer.progress_line(message)

    def samples(self, event: events.Event) -> list[JsonObject]:
        from tenterhook.hosts.copilot import samples

        return [samples.payload_of(event)]


ADAPTER: CommandAdapter = _Adapter()
