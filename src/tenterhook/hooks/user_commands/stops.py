"""The commands that must pass before the agent stops, if their files have changed."""

from tenterhook.base import text
from tenterhook.base.record import Record
from tenterhook.core.actions import Actions, KeepGoing, TellUser
from tenterhook.core.context import Context
from tenterhook.core.entries import Entry
from tenterhook.core.events import Stop
from tenterhook.core.fields import Boolean, TextTable
from tenterhook.core.state import State
from tenterhook.hooks.user_commands import project_files, running
from tenterhook.hooks.user_commands.config import FILES, Command, label
from tenterhook.session import pauses
from tenterhook.system import files


class Checks(State):
    """Where each stop command stands, by a fingerprint of the command."""

    topic = "checks"
    settled = TextTable({})  # The mark of its files when there was last nothing to check.
    failures = TextTable({})  # In a row, since the user's last prompt.
    # Since that prompt or the last failure, no tool that can change a file has run.
    idle = Boolean(False)


class _Files(Record):
    """The files that a command watches."""

    changed_at: dict[str, int]  # In nanoseconds.
    mark: str  # The newest of those times, and a fingerprint of them all.


def begin(context: Context, *, prompted: bool) -> Actions:
    """Note the files as the agent finds them, and restart the counts at a prompt of the user's."""
    commands = yield from running.due("stop", context)
    if not commands:
        return
    checks = context.state(Checks)
    fresh = [entry for entry in commands if _key(entry, context) not in checks.settled]
    marks = {key: found.mark for key, found in _scan(fresh, context).items()}
    with checks:
        checks.settled = marks | checks.settled
        if prompted:
            checks.failures, checks.idle = {}, True


def note_work(context: Context) -> None:
    """Note that a tool may have changed files."""
    if (checks := context.state(Checks)).idle:
        with checks:
            checks.idle = False


def check(event: Stop, max_failures: int, context: Context) -> Actions:
    """Run the commands whose files have changed, and send the agent back at the first failure."""
    commands = yield from running.due("stop", context)
    checks = context.state(Checks)
    failing = [entry for entry in commands if 0 < _failures(entry, context) <= max_failures]
    # Whatever changed in a turn without such tools is the user's own work in progress.
    if not commands or (checks.idle and not failing) or _must_wait(event, context):
        return
    if checks.idle and _turns_to_user(event.reply):
        yield _gave_up(failing[0], _failures(failing[0], context))
        return
    runner, before = running.Runner(context), _scan(commands, context)
    done: list[Entry[Command]] = []
    failed_since: dict[str, str] = {}
    for entry in commands:
        key = _key(entry, context)
        since, _, fingerprint = checks.settled.get(key, _mark({})).partition(" ")
        if before[key].mark.partition(" ")[2] == fingerprint:
            continue
        names = [name for name, when in before[key].changed_at.items() if when > int(since or 0)]
        if key not in checks.settled:
            names = _uncommitted(names, context)
        failures = _failures(entry, context)
        if failures <= max_failures and (names or FILES not in entry.value.run):
            result = yield from runner.run(entry, names)
            failures = failures + 1 if result.status == running.FAILED else 0
            with checks:
                checks.failures = checks.failures | {key: str(failures)}
                checks.idle = 0 < failures <= max_failures
            if 0 < failures <= max_failures:
                # The user may have stopped the agent while the command ran.
                if not pauses.is_paused(context):
                    yield _send_back(entry, result, f"{failures} of {max_failures}")
                break
            if failures:
                yield _gave_up(entry, max_failures)
        done.append(entry)
        if failures and key in checks.settled:
            failed_since[key] = since
    # Scanned again, so that what the commands themselves wrote is no change.
    if marks := {key: found.mark for key, found in _scan(done, context).items()}:
        # Files that did not pass are checked again with the next change.
        marks |= {key: f"{at} {marks[key].partition(' ')[2]}" for key, at in failed_since.items()}
        with checks:
            checks.settled = checks.settled | marks


def _failures(entry: Entry[Command], context: Context) -> int:
    return int(context.state(Checks).failures.get(_key(entry, context), 0))


def _turns_to_user(reply: str) -> bool:
    from tenterhook.session import replies

    return replies.turns_to_user(reply)


def _uncommitted(names: list[str], context: Context) -> list[str]:
    """Narrow the files of a command or a worktree that is new in this turn, where git can."""
    with context.deadline.paused():
        listed = project_files.uncommitted(context.config.top, context)
    return names if listed is None else sorted({*names} & {*listed})


def _must_wait(event: Stop, context: Context) -> bool:
    return (
        event.final
        or pauses.is_paused(context)
        or pauses.is_planning(context)
        or pauses.awaits_an_end(event, context)
        or context.host.answered_typed_prompt(event.session)
    )


def _send_back(entry: Entry[Command], result: running.Result, count: str) -> KeepGoing:
    return KeepGoing(
        prompt=f"Before you stop (attempt {count}): {result.report(entry)}\n"
        "Fix the cause without weakening the check. If your work did not cause it, or you need "
        "the user, use no tool and end your reply with a question for them.",
        entry=entry.name,
    )


def _gave_up(entry: Entry[Command], attempts: int) -> TellUser:
    return TellUser(
        text=f"tenterhook: letting the agent stop, though {label(entry)} still fails after "
        f"{text.counted(attempts, 'attempt')} to fix it.",
        entry=entry.name,
    )


def _key(entry: Entry[Command], context: Context) -> str:
    return text.digest(repr((context.config.top, entry.value.run, entry.value.files)))


def _scan(commands: list[Entry[Command]], context: Context) -> dict[str, _Files]:
    """Look at the disk, so that it does not matter which tool or program made a change."""
    if not commands:
        return {}
    found = {}
    with context.deadline.paused():
        names = project_files.everything(context)
        for entry in commands:
            changed_at = {
                name: status.st_ctime_ns
                for name in running.matching(entry.value, names, context)
                if (status := files.status(f"{context.config.top}/{name}"))
            }
            # With too many files to tell, they always count as changed.
            doubt = repr(context.now) if len(names) > project_files.MAX_FILES else ""
            found[_key(entry, context)] = _Files(
                changed_at=changed_at, mark=_mark(changed_at) + doubt
            )
    return found


def _mark(changed_at: dict[str, int]) -> str:
    return f"{max(changed_at.values(), default=0)} {text.digest(repr(changed_at))}"
