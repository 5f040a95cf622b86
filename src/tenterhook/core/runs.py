"""Running one hook so that its failure affects no other, and the records of what hooks did."""

import time

from tenterhook.base.hints import TypeVar
from tenterhook.base.record import Record
from tenterhook.core import events
from tenterhook.core.actions import Action, Ask, Deny
from tenterhook.core.context import Context
from tenterhook.core.declarations import Fact, Hook
from tenterhook.core.host import ASK
from tenterhook.system.deadline import OutOfTime

Wanted = TypeVar("Wanted", bound=Action)

_CANNOT_ASK = "This needs the user's approval, which cannot be asked for here, so it was refused."


class Run(Record):
    """What one hook did with one event."""

    hook: Hook
    event: events.Event
    actions: list[Action]
    microseconds: int
    failure: BaseException | None
    fact: Fact | None = None  # Set if this only recorded something for the hook.


class Outcome(Record):
    """What the host should do. The two texts are what is left after the budget and repeats."""

    runs: list[Run]
    actions: list[Action]
    for_model: str = ""
    for_user: str = ""
    sent: tuple[tuple[Action, str], ...] = ()  # Each TellModel that was sent, and with which text.
    # By the `id` of each action that takes effect, the characters that it adds for the model.
    delivered: dict[int, int] | None = None

    def all(self, kind: type[Wanted]) -> list[Wanted]:
        """Return the actions of one kind."""
        return [action for action in self.actions if isinstance(action, kind)]

    def added_by(self, action: Action) -> int | None:
        """Return the characters that an action adds for the model; None if it is not delivered."""
        return self.delivered.get(id(action)) if self.delivered else None


def run_hook(
    hook: Hook, event: events.Event, context: Context, fact: Fact | None = None
) -> Run | None:
    """Run one hook, or record a fact for it. Returns None if there is nothing to log.

    A hook that times out keeps its actions so far. One that raises keeps only its refusals.
    """
    started = time.perf_counter_ns()
    actions: list[Action] = []
    failure: BaseException | None = None
    try:
        with context.deadline:
            module = (fact or hook).load()
            options = [] if fact else [context.config.options(hook)]
            matchers = vars(module).get("matchers_from_config")
            if matchers and not any(on.matches(event) for on in matchers(*options)):
                return None
            for action in getattr(module, f"on_{event.kind}")(event, *options, context) or ():
                actions.append(_asked(action, event, context) if type(action) is Ask else action)
    except OutOfTime as error:
        failure = error
    except Exception as error:
        actions = [action for action in actions if isinstance(action, (Ask, Deny))]
        failure = error
    if fact and not (actions or failure):
        return None
    context.actions += actions
    elapsed = (time.perf_counter_ns() - started) // 1000
    return Run(
        hook=hook, event=event, actions=actions, microseconds=elapsed, failure=failure, fact=fact
    )


def _asked(ask: Ask, event: events.Event, context: Context) -> Action:
    """Return a question for the user as it is, or as a refusal where none can be put."""
    if event.kind != events.BEFORE_TOOL:
        return Deny(reason=ask.reason, entry=ask.entry)
    if context.host.can(ASK):
        return ask
    return Deny(reason=f"{ask.reason} {_CANNOT_ASK}", entry=ask.entry)
