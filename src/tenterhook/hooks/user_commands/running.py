"""Choosing the commands of an event, and running them one after the other."""

import time

from tenterhook.base import text
from tenterhook.base.hints import Generator
from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.core import entries
from tenterhook.core.actions import Action, Ran, TellUser
from tenterhook.core.context import Context
from tenterhook.core.entries import Entry
from tenterhook.hooks.user_commands.config import (
    ENTRIES,
    FILES,
    HOOK,
    MAX_SECONDS,
    Command,
    label,
    with_files_as,
)
from tenterhook.system import process

PASSED, FAILED, STOPPED, NOT_STARTED = "passed", "failed", "stopped", "not started"

_MAX_OUTPUT = 64 << 20  # It goes to a file, which must not fill the disk.
_KEPT_BYTES = 32 << 10
_SHOWN = 3000
_CANNOT_START = (126, 127)  # The shell's codes for a program that is not executable, or missing.
_NO_CHECKS = ("start", "prompt", "notice")  # Their failure is nothing that the agent could fix.
_COLOUR = Pattern(r"\x1b\[[0-9;]*+[A-Za-z]")


class Result(Record):
    """How a command ended."""

    status: str
    code: int = 0
    output: str = ""
    errors: str = ""  # Apart from the output only where that is for the model.

    def report(self, entry: Entry[Command]) -> str:
        """Return a failure as the model is told it."""
        end = self.output[-_SHOWN:]
        output = end and f" Its output{'' if end == self.output else ' ends'}:\n{end}"
        return f"{label(entry)} failed with exit code {self.code}.{output}"

    def start_of_output(self) -> str:
        """Return as much of the output as the model gets."""
        return text.shorten(self.output, _SHOWN)


def due(on: str, context: Context) -> Generator[Action, None, list[Entry[Command]]]:
    """Return the commands that may run at an event. Tell the user if the project's must wait."""
    config = context.config
    enabled = [
        entry for entry in config.entries(HOOK, ENTRIES) if not config.is_off(HOOK, entry.name)
    ]
    waiting = [entry for entry in enabled if entry.in_project]
    if waiting and not config.commands_trusted:
        enabled = [entry for entry in enabled if not entry.in_project]
        yield TellUser(
            text=f"tenterhook: the commands in {waiting[0].source} are new or changed, so they do "
            "not run. `tenterhook config trust` in the project shows them and lets them run.",
            once=f"waiting {entries.fingerprint([vars(entry.value) for entry in waiting])}",
        )
    return [entry for entry in enabled if entry.value.on == on]


def matching(command: Command, found: list[str], context: Context) -> list[str]:
    """Return the names, from the project's root, that a command's `files` cover."""
    top, request = context.config.top, context.request
    return [
        name
        for name in found
        if not command.files or entries.covers(command.files, f"{top}/{name}", top, request)
    ]


class Runner:
    """Runs the commands of one event, within the time that the host gives to all of them."""

    def __init__(self, context: Context, seconds: int = MAX_SECONDS, folder: str = "") -> None:
        self._context = context
        self._folder = folder or context.config.top
        self._end = time.monotonic() + seconds

    def run(
        self, entry: Entry[Command], names: list[str] | None = None, stdin: str = ""
    ) -> Generator[Action, None, Result]:
        """Run one. If it cannot start or reaches a limit, the user is told, and not the model."""
        command, started = entry.value, time.monotonic()
        if self._context.dry_run:
            yield Ran(command=command.run, result="would run", entry=entry.name)
            return Result(status=PASSED)
        seconds = max(min(command.time_limit(), self._end - started), 0)
        with self._context.deadline.paused():
            result = self._execute(_job(command, names or [], stdin, seconds))
        elapsed = int((time.monotonic() - started) * 1e6)
        yield Ran(command=command.run, result=result.status, microseconds=elapsed, entry=entry.name)
        if result.status == NOT_STARTED:
            yield _trouble(entry, "could not be started", result)
        elif result.status == FAILED and command.on in _NO_CHECKS:
            yield _trouble(entry, f"failed with exit code {result.code}", result)
        elif result.status == STOPPED and elapsed >= seconds * 1e6:
            yield _trouble(
                entry, f"was stopped after {seconds:.0f} s; its `seconds` sets the limit"
            )
        elif result.status == STOPPED:
            yield _trouble(entry, f"was stopped after {_MAX_OUTPUT >> 20} MiB of output")
        return result

    def _execute(self, job: process.Job) -> Result:
        job.folder = self._folder
        try:
            done = process.run(job, self._context.request)
        except (OSError, ValueError) as error:
            return Result(status=NOT_STARTED, errors=str(error))
        if done.code is None:
            return Result(status=STOPPED)
        status = NOT_STARTED if done.code in _CANNOT_START else FAILED if done.code else PASSED
        return Result(
            status=status, code=done.code, output=_plain(done.stdout), errors=_plain(done.stderr)
        )


def _job(command: Command, names: list[str], stdin: str, seconds: float) -> process.Job:
    # The names are the shell's arguments, so that it never reads them as code.
    script = with_files_as('"$@"', command.run)
    # To many programs a leading `-`, `+` or `@` means something other than a file.
    names = [name if name[0].isalnum() or name[0] in "._" else f"./{name}" for name in names]
    supplies_text = command.on in ("start", "prompt")
    script = script if supplies_text else f"exec 2>&1; {script}"
    return process.Job(
        argv=["/bin/sh", "-c", script, "sh", *(names if FILES in command.run else ())],
        seconds=seconds,
        stdin=stdin.encode("utf-8", "replace"),
        limit=_KEPT_BYTES,
        keeps_start=supplies_text,
        kill_at=_MAX_OUTPUT,
        ends_group=True,
    )


def _plain(output: str) -> str:
    return text.printable(_COLOUR.replace(text.with_line_feeds(output), "")).strip("\n").rstrip()


def _trouble(entry: Entry[Command], what: str, result: Result | None = None) -> TellUser:
    """Return a message for the user, shown once in a session, with the output's last line."""
    last_line = (result.errors or result.output).rpartition("\n")[2] if result else ""
    cause = f": {text.one_line(last_line, 200).rstrip('.')}" if last_line else ""
    return TellUser(
        text=f"tenterhook: the {entry.value.on} command {label(entry)} {what}{cause}.",
        once=f"command {entry.value.run} {what.split()[0]}",
        entry=entry.name,
    )
