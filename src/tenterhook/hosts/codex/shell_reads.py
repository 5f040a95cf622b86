"""Codex has no tool for reading, so a command that prints a file stands for a read of it."""

from tenterhook.core import events
from tenterhook.core.host import Host
from tenterhook.markdown import EXTENSIONS
from tenterhook.shell import reads
from tenterhook.system import files, paths

_LONGEST = 128 << 10


def implied_by(call: events.ToolCall, host: Host) -> list[events.ToolCall]:
    """Return a read for each file that a shell call prints."""
    variables = {"PWD": call.session.cwd} | (
        {"HOME": home} if (home := host.request.home()) else {}
    )
    by_file: dict[str, list[reads.Read]] = {}
    for read in reads.printed_by(call.command, variables):
        by_file.setdefault(read.path, []).append(read)
    # The sandbox may have refused the command, and the Lean guard quotes what has been read.
    return [
        _as_call(path, parts, call)
        for path, parts in by_file.items()
        if paths.suffix(path) != ".lean" or host.may_read(path, host.project_folder())
    ]


def _as_call(path: str, parts: list[reads.Read], shell: events.ToolCall) -> events.ToolCall:
    call = events.ToolCall(
        kind=shell.kind,
        session=shell.session,
        tool=events.READ,
        name=shell.name,
        arguments={},
        call_id=shell.call_id,
        path=path,
        partial=all(part.cuts for part in parts),
        implied=True,
    )
    if call.kind == events.BEFORE_TOOL and path.endswith("/SKILL.md") and "/skills/" in path:
        call.partial = True  # This is how the model loads a skill, so it must get no reminder.
    elif call.partial and paths.suffix(path) in EXTENSIONS:
        # Models ask for the first 200 lines or so of any file, which is often all of it.
        content = files.read_part(path, 0, _LONGEST)
        printed = [part.printed(content) for part in parts]
        call.partial = len(content) == _LONGEST or content not in printed
        call.output = b"".join(printed)[:_LONGEST].decode("utf-8", "replace")
    return call
