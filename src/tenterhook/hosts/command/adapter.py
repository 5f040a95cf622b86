"""One call from a host with command hooks, from its input to its exit code."""

from tenterhook.base import text
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record
from tenterhook.core.context import Context
from tenterhook.core.events import Event
from tenterhook.core.host import Host
from tenterhook.core.registry import Registry
from tenterhook.core.runs import Outcome
from tenterhook.core.state import StateError
from tenterhook.hosts.adapter import Adapter, Handled, unused_event
from tenterhook.hosts.command import stdin
from tenterhook.session import engine
from tenterhook.system import streams
from tenterhook.system.deadline import TIME_LIMIT, WORKING_SECONDS, Deadline, OutOfTime
from tenterhook.system.request import Request


class Call(Record):
    """A decoded payload."""

    name: str  # The host's own name for it.
    payload: JsonObject
    host: Host
    happened: list[Event]  # Empty if we have no use for it.
    missed: tuple[Event, ...] = ()  # Earlier events that the host did not report.


class CommandAdapter(Adapter):
    """The adapter of a host that starts a process per event, and talks JSON over stdio."""

    def decode(self, fields: JsonObject, request: Request, only: tuple[str, ...]) -> Call:
        """Return the events that a payload stands for."""
        raise NotImplementedError

    def complete(self, call: Call, context: Context) -> None:
        """Change a call by what only the session's state can tell, before any hook runs."""

    def conclude(self, call: Call, outcome: Outcome, context: Context) -> None:
        """Save what later calls must know of an outcome, before it is answered."""

    def respond(self, call: Call, outcome: Outcome) -> int:
        """Carry out and write what the hooks have asked for, and return the exit code."""
        raise NotImplementedError

    def notice(self, message: str) -> bytes:
        """Return an answer that shows the user a message, and lets the agent go on."""
        raise NotImplementedError

    def run(self, registry: Registry, request: Request, only: tuple[str, ...] = ()) -> int:
        """Answer the one event on the request's input, and return the exit code."""
        deadline = Deadline(WORKING_SECONDS)
        try:
            with deadline:
                _check_names(only, registry.names())
                # The script that this hook replaces was run with no input.
                payload = stdin.read_event(request.stdin, optional=only == ("context-loader",))
                call = self.decode(payload, request, only)
                if not call.happened:
                    return 0
                context = Context(
                    call.host, call.happened[0].session, registry, deadline, only=only
                )
                self._complete(call, context)
        except stdin.BadCallError as error:
            return self.refuse(str(error), request)
        except MemoryError:
            return self.refuse("there was not enough memory to read the event", request)
        except OutOfTime:
            return self.refuse(f"no whole event could be read within {TIME_LIMIT}", request)
        if not call.happened:
            return 0
        outcome = engine.handle(call.happened, registry, context, call.missed)
        try:
            self.conclude(call, outcome, context)
        except StateError:
            pass  # The hooks have met the same error, and report it.
        return self.respond(call, outcome)

    def _complete(self, call: Call, context: Context) -> None:
        try:
            self.complete(call, context)
        except StateError:
            pass  # The guards must run all the same.

    def refuse(self, reason: str, request: Request) -> int:
        """Tell the user why no hook ran."""
        message = f"tenterhook: no hook ran and nothing was checked: {reason}."
        streams.write_all(request.stdout, self.notice(message))
        return 0

    def dry_run(self, fields: JsonObject, registry: Registry, request: Request) -> list[Handled]:
        """Run the hooks for one payload and change nothing."""
        call, deadline = self.decode(fields, request, ()), Deadline(WORKING_SECONDS)
        if not call.happened:
            raise unused_event(call.name)
        context = Context(call.host, call.happened[0].session, registry, deadline, dry_run=True)
        self._complete(call, context)
        if not call.happened:
            raise unused_event(call.name)
        outcome = engine.handle(call.happened, registry, context, call.missed)
        return [Handled(name=call.name, happened=call.happened, outcome=outcome, context=context)]


def _check_names(only: tuple[str, ...], known: list[str]) -> None:
    for name in only:
        if name not in known:
            hint = text.suggestion(name, known).lower()
            raise stdin.BadCallError(
                f'--only names no hook "{name}"' + (hint and f" ({hint.strip()})")
            )
