"""The reasons not to continue an agent: the user stopped it, a failure, or background work."""

import time

from tenterhook.core.actions import Actions, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import Event, Prompt, SessionStart, Stop
from tenterhook.core.fields import Boolean, Integer, Number, TextList, TextTable
from tenterhook.core.state import USER, State, StateError
from tenterhook.system import files, paths

STOP_COMMAND = "stop-continuation"
CANCEL_COMMAND = "cancel-ralph"
EVERYWHERE = "/"

_MAX_KEPT = 100
_LONGEST_STOP_PHRASE = 60
_STOP_PHRASES = (
    "stop", "wait", "pause", "halt", "hold on", "hang on", "enough", "don't continue",
    "do not continue", "don't go on", "do not go on",
)  # fmt: skip
_FILLER_WORDS = (
    "please", "ok", "okay", "no", "hey", "just", "let's", "that's", "thanks", "right", "now",
    "here", "there", "yet", "for", "me", "a", "moment", "second", "sec", "minute", "bit", "today",
    "tonight", "it", "that", "this", "everything", "work", "working", "what", "you", "are",
    "you're", "doing",
)  # fmt: skip


class Pauses(State):
    """Why one session is paused."""

    topic = "holds"
    halted = Boolean(False)  # Stopped until the user's next prompt.
    planning = Boolean(False)  # The last prompt asked for a plan, outside the host's plan mode.
    failed = Boolean(False)  # A request failed; paused until another turn begins.
    overruled = Integer(0)  # The time of the newest `tenterhook stop` that a prompt has lifted.
    awaited = TextList([])  # Background commands that have each delayed one Stop.
    awaited_at = Number(0)


class ShellStops(State):
    """When `tenterhook stop` was last run for each folder, in microseconds."""

    topic = "halts"
    scope = USER
    folders = TextTable({})

    def stamps(self) -> dict[str, int]:
        """Return the times as numbers."""
        return {folder: int(stamp) for folder, stamp in self.folders.items() if stamp.isdecimal()}


def on_prompt(event: Prompt, context: Context) -> Actions:
    """End the pauses that a new turn ends, or record the user's request to stop."""
    if event.session.agent or not event.from_user:
        on_step(event, context)
        return
    pauses = context.state(Pauses)
    stopped = asks_to_stop(event)
    newest = max(context.state(ShellStops).stamps().values(), default=0)
    if pauses.failed or pauses.planning or (pauses.halted, pauses.overruled) != (stopped, newest):
        with pauses:
            pauses.halted, pauses.overruled = stopped, newest
            pauses.failed = pauses.planning = False
    if event.command == STOP_COMMAND:
        yield TellUser(text="tenterhook: nothing will continue the agent until your next prompt.")


def on_interrupt(event: Event, context: Context) -> None:
    """Pause until the user's next prompt."""
    pause_until_prompt(context)


def on_api_failure(event: Event, context: Context) -> None:
    """Pause after a failed request, unless it was only a subagent's."""
    if not event.session.agent:
        with context.state(Pauses) as pauses:
            pauses.failed = True


def on_step(event: Event, context: Context) -> None:
    """The main agent is at work again, so the pause after a failure ends."""
    if not event.session.agent and (pauses := context.state(Pauses)).failed:
        with pauses:
            pauses.failed = False


def on_session_start(event: SessionStart, context: Context) -> None:
    """A compaction also ends the pause after a failure."""
    if event.source == "compact":
        on_step(event, context)


def pause_until_prompt(context: Context) -> None:
    """Let nothing continue the agent until the user's next prompt."""
    with context.state(Pauses) as pauses:
        pauses.halted = True


def end_pause(context: Context) -> None:
    """Undo `pause_until_prompt`, for a prompt that was reported before its turn began."""
    with context.state(Pauses) as pauses:
        pauses.halted = False


def pause_for_plan(context: Context) -> None:
    """Have the agent plan and then wait, as in plan mode."""
    try:
        with context.state(Pauses) as pauses:
            pauses.planning = True
    except StateError:
        pass  # With no state nothing continues the agent either.


def pause_folder(folder: str, context: Context) -> None:
    """Pause every session that works in a folder, each until its user's next prompt."""
    with context.state(ShellStops) as stops:
        # Later than every earlier one, even if the clock has been set back.
        stamp = max([time.time_ns() // 1000, *stops.stamps().values()]) + 1
        kept = sorted(stops.stamps().items(), key=lambda pair: pair[1])[-_MAX_KEPT:]
        stops.folders = {name: str(when) for name, when in [*kept, (folder, stamp)]}


def is_planning(context: Context) -> bool:
    """Tell whether the agent is only to plan."""
    return context.session.planning or context.state(Pauses).planning


def asks_to_stop(event: Prompt) -> bool:
    """Tell whether a prompt asks for continuation to stop."""
    if event.command in (STOP_COMMAND, CANCEL_COMMAND):
        return True
    if len(event.text) > _LONGEST_STOP_PHRASE:
        return False
    prompt = event.text.lower().replace("’", "'")
    words = dict.fromkeys(word.rstrip(",.!") for word in prompt.split())
    return " ".join(word for word in words if word not in _FILLER_WORDS) in _STOP_PHRASES


def stopped_by_user(context: Context) -> bool:
    """Tell whether continuation is off until the user's next prompt."""
    return _stopped_by_user(context.state(Pauses), context)


def is_paused(context: Context) -> bool:
    """Tell whether the session was stopped or has yet to recover from a failure."""
    pauses = context.state(Pauses)
    return pauses.failed or _stopped_by_user(pauses, context)


def _stopped_by_user(pauses: Pauses, context: Context) -> bool:
    return pauses.halted or any(
        stamp > pauses.overruled and _covers(folder, context)
        for folder, stamp in context.state(ShellStops).stamps().items()
    )


def _covers(folder: str, context: Context) -> bool:
    root = paths.resolve(context.project)
    started_in = paths.resolve(context.host.project_folder() or root)
    if paths.is_inside(root, folder) or paths.is_inside(started_in, folder):
        return True
    # With no repository to mark the root, a shell in a subfolder takes that for the project.
    return paths.is_inside(folder, root) and not files.status(f"{folder}/.git")


def has_subagents(event: Stop) -> bool:
    """Tell whether subagents are still at work."""
    return any(task.is_subagent for task in event.running)


def awaits_background(event: Stop, context: Context) -> bool:
    """Tell whether to wait for background work.

    A background command delays only the first Stop, since it may never end.
    """
    if not event.running:
        return False
    pauses = context.state(Pauses)
    commands = [task.id for task in event.running if not task.is_subagent]
    if fresh := [name for name in commands if name not in pauses.awaited]:
        with pauses:
            pauses.awaited = (pauses.awaited + fresh)[-max(_MAX_KEPT, len(commands)) :]
            pauses.awaited_at = context.now  # So that later hooks get the same answer.
    return has_subagents(event) or pauses.awaited_at == context.now


def awaits_an_end(event: Stop, context: Context) -> bool:
    """Tell the same, but do not wait for servers alone: nothing would wake the agent."""
    if not awaits_background(event, context):
        return False
    from tenterhook.shell import servers

    return not all(servers.never_ends(task.command) for task in event.running)
