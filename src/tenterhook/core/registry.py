"""The registered hooks, and which of them run for an event."""

from tenterhook.base.hints import Iterable
from tenterhook.base.record import Record
from tenterhook.core.context import Context
from tenterhook.core.declarations import Fact, Hook, HookTable, On
from tenterhook.core.events import Event
from tenterhook.core.host import USUAL
from tenterhook.core.runs import Run, run_hook

__all__ = ["Fact", "Hook", "On", "Registry", "SlashCommand"]


class SlashCommand(Record):
    """A command that the user types and a hook acts on. The model cannot call it."""

    name: str
    description: str
    template: str  # What the host sends the model; it may hold $ARGUMENTS.
    hint: str = ""


class Registry(HookTable):
    """The hooks, in the order in which they run."""

    def __init__(self, hooks: Iterable[Hook] = ()) -> None:
        super().__init__()
        # By kind of event, in the order of running: a hook, or a fact that it needs.
        self._subscriptions: dict[str, list[tuple[Hook, Fact | None, On]]] = {}
        for hook in hooks:
            self.register(hook)

    def register(self, hook: Hook) -> None:
        """Add a hook, to run after those already here."""
        if hook.name in self._hooks:
            raise ValueError(f"a hook named {hook.name} is already registered")
        self._hooks[hook.name] = hook
        if hook.setting:
            self.settings[hook.setting] = hook.name
        for fact in (*hook.facts, None):
            for on in (fact or hook).on:
                listed = self._subscriptions.setdefault(on.kind, [])
                ahead = [other for _, other, _ in listed if other and other.first]
                listed.insert(len(ahead if fact and fact.first else listed), (hook, fact, on))

    def unregister(self, name: str) -> None:
        """Remove a hook, or raise KeyError."""
        hook = self._hooks.pop(name)
        self.settings.pop(hook.setting, None)
        for listed in self._subscriptions.values():
            listed[:] = [entry for entry in listed if entry[0] is not hook]

    def for_event(self, event: Event, abilities: tuple[str, ...] = ()) -> list[Hook]:
        """Return the hooks that want an event, on a host with the given abilities."""
        wanting = [
            hook
            for hook, fact, on in self._subscriptions.get(event.kind, ())
            if not fact and on.needs in ("", *USUAL, *abilities) and on.matches(event)
        ]
        return list(dict.fromkeys(wanting))

    def trigger(self, event: Event, context: Context) -> list[Run]:
        """Run each enabled hook that wants an event, and record once each fact that one needs.

        One that fails does not stop the others.
        """
        runs, done = [], set()
        can, lists = context.host.can, context.config.lists
        for hook, fact, on in self._subscriptions.get(event.kind, ()):
            # The cheapest checks come first.
            if (fact or hook) in done or (hook.setting and hook.setting not in lists):
                continue
            if on.if_configured and not context.config.has_options(hook.name):
                continue
            if on.needs and not can(on.needs):
                continue
            if not (on.matches(event) and context.is_enabled(hook.name)):
                continue
            if not fact or any(not own.needs or can(own.needs) for own in hook.on):
                done.add(fact or hook)
                if run := run_hook(hook, event, context, fact):
                    runs.append(run)
        return runs
