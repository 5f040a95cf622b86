"""What a tool call would do: the programs that it starts, and the files that it reads or writes.

For a call that is beyond a limit, `programs` and `accesses` raise `expansion.LimitError`. A guard
lets that through, and the engine reports that the call could not be checked.
"""

from __future__ import annotations

from tenterhook.base.hints import Iterator
from tenterhook.base.record import Record
from tenterhook.core import events
from tenterhook.system import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.context import Context
    from tenterhook.shell.programs import Program

_VARIABLES = ("HOME", "TMPDIR", "USER", "XDG_CONFIG_HOME")
_MAX_VALUES = 10_000


class Access(Record):
    """A file or a folder whose content is read, or that is written, moved or deleted."""

    path: str  # Absolute and normalised. Links are not followed.
    writes: bool
    added: str = ""  # The text that a shell command writes, where its line shows it.


class _Known:
    """What has been worked out about one call."""

    def __init__(self, event: events.ToolCall) -> None:
        self.event = event  # Kept alive, since its `id` is the key.
        self.reading: tuple[list[Program], bool] | None = None
        self.accesses: list[Access] | None = None


def programs(event: events.ToolCall, context: Context) -> list[Program]:
    """Return every simple command of a shell call, and nothing for another tool."""
    found, is_whole = read_line(event, context)
    if not is_whole:
        from tenterhook.shell.expansion import LimitError

        raise LimitError("the command nests too deeply or expands too far")
    return found


def read_line(event: events.ToolCall, context: Context) -> tuple[list[Program], bool]:
    """Return the programs that are found within the limits, and whether those are all."""
    if event.tool != events.SHELL:
        return [], True
    known = _known(event, context)
    if known.reading is None:
        from tenterhook.shell import programs, scope, words

        variables = {name: value for name in _VARIABLES if (value := context.getenv(name))}
        variables[scope.TOP_LEVEL] = context.project
        variables = scope.in_folder(variables, scope.absolute(event.session.cwd, ""))
        limits = words.Limits(event.command, variables)
        found = programs.started_by(event.command, variables, limits)
        known.reading = found, not limits.is_exceeded
    return known.reading


def accesses(event: events.ToolCall, context: Context) -> list[Access]:
    """Return what a call of any tool reads and writes, as far as the call itself shows that."""
    known = _known(event, context)
    if known.accesses is None:
        if event.tool == events.SHELL:
            known.accesses = list(_of_shell(event, context))
        elif event.tool in (events.READ, events.SEARCH, events.WRITE, events.EDIT):
            writes = event.tool in (events.WRITE, events.EDIT)
            known.accesses = [Access(path=path, writes=writes) for path in event.touched()]
            known.accesses += _of_filter(event) if event.file_filter else []
        elif event.tool in (events.MCP, events.OTHER):
            named = dict.fromkeys([*event.touched(), *_files_named(event, context)])
            # What such a tool does with a file is unknown, and most read it.
            known.accesses = [Access(path=path, writes=False) for path in named]
        else:
            known.accesses = []
    return known.accesses


def _known(event: events.ToolCall, context: Context) -> _Known:
    return context.cached(_by_call).setdefault(id(event), _Known(event))


def _by_call(_: Context) -> dict[int, _Known]:
    """One message of a host can hold several calls, which share a context."""
    return {}


def _of_shell(event: events.ToolCall, context: Context) -> Iterator[Access]:
    from tenterhook.shell import expansion, file_uses

    disk = expansion.Disk()
    for program in programs(event, context):
        for use in file_uses.of(program):
            for path in disk.paths_of(use.word, use.folder):
                yield Access(path=path, writes=use.writes, added=use.added)


def _of_filter(event: events.ToolCall) -> Iterator[Access]:
    from tenterhook.shell import expansion, file_uses

    word = file_uses.filtered(event.path or event.session.cwd, event.file_filter)
    return (Access(path=path, writes=False) for path in expansion.Disk().paths_of(word, ""))


def _files_named(event: events.ToolCall, context: Context) -> Iterator[str]:
    """Yield the existing files that are the values of a call's arguments, at any depth."""
    values: list[object] = [event.arguments]
    for count, value in enumerate(values):
        if count > _MAX_VALUES:
            from tenterhook.shell.expansion import LimitError

            raise LimitError(f"its arguments have over {_MAX_VALUES:,} values")
        if isinstance(value, dict):
            values += value.values()
        elif isinstance(value, list):
            values += value
        elif isinstance(value, str) and paths.is_possible(value):
            named = context.request.expand_home(value.removeprefix("file://"))
            if files.is_file(path := paths.normalize(paths.join(event.session.cwd, named))):
                yield path
