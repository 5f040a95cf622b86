"""`tenterhook log`: what the hooks did lately."""

import argparse
import time

from tenterhook.base.errors import CommandError
from tenterhook.cli import log_file, output
from tenterhook.hooks.table import REGISTRY

EXAMPLES = """\
  tenterhook log                          the last 30 times that a hook acted or failed
  tenterhook log --hook lean-validator    one hook
  tenterhook log --all --since 10m        silent runs too"""

_ACTIONS = {
    "TellModel": "told the model",
    "TellUser": "told you",
    "Deny": "blocked",
    "Ask": "asked you",
    "KeepGoing": "continued the turn",
    "Resume": "scheduled a retry",
    "ReplaceOutput": "shortened the output",
    "ReplacePrompt": "expanded the prompt",
    "SetVariables": "set variables",
    "Notify": "notified you",
    "Compact": "compacted",
    **dict.fromkeys(("Append", "Drop", "Rewrite"), "changed the history"),
    "RaiseEffort": "raised the effort",
}


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument(
        "-n", "--limit", type=int, default=30, metavar="N", help="the newest N (30)"
    )
    parser.add_argument("--hook", choices=REGISTRY.names(), metavar="HOOK", help="only this hook")
    parser.add_argument("--session", default="", metavar="ID", help="only sessions that start so")
    parser.add_argument("--all", action="store_true", help="include hooks that stayed silent")
    log_file.add_flags(parser)
    output.add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    """Print the newest entries."""
    if arguments.limit < 1:
        raise CommandError("--limit must be 1 or more.")
    calls = log_file.read_calls(arguments.since, as_asked=arguments.as_asked)
    entries = [
        (call, hook)
        for call in calls
        for hook in call.hooks
        if arguments.hook in (None, hook.name) and call.session.startswith(arguments.session)
        if arguments.all or hook.actions or hook.fault
    ][-arguments.limit :]
    if arguments.json:
        output.print_json({"entries": [_as_json(*entry) for entry in entries]})
    elif entries:
        header = ["time", "session", "event", "hook", "ms", "tokens", "did"]
        width = _id_width(log_file.read_calls() if arguments.since else calls)
        rows = [_row(call, part, width) for call, hook in entries for part in _parts(hook)]
        output.print_table(header, rows, right=(4, 5), optional=(1, 4, 2))
    elif calls:
        print(f"Nothing to show of {len(calls)} logged calls. `--all` includes silent runs.")
    else:
        print(log_file.NOTHING_LOGGED)
    return 0


def _as_json(call: log_file.Call, hook: log_file.HookCall) -> dict[str, object]:
    fields = {**vars(call), "hook": hook.name, **hook.as_dict()}
    fields["entries"] = [_without(part.as_dict(), "entries", "fault") for part in hook.entries]
    return _without(fields, "hooks", "name", "result")


def _without(fields: dict[str, object], *keys: str) -> dict[str, object]:
    return {key: value for key, value in fields.items() if key not in keys}


def _parts(hook: log_file.HookCall) -> list[log_file.HookCall]:
    """Return a hook's entries, and the hook itself if they do not tell all that it did."""
    in_entries = sum(len(part.actions) for part in hook.entries)
    is_told = hook.entries and in_entries == len(hook.actions) and not hook.fault
    return [*([] if is_told else [hook]), *hook.entries]


def _id_width(calls: list[log_file.Call]) -> int:
    """Return how much of an id tells the sessions apart. Some hosts start theirs with the time."""
    ids, width = {call.session for call in calls}, 8
    while len({session[:width] for session in ids}) < len(ids):
        width += 1
    return width


def _row(call: log_file.Call, hook: log_file.HookCall, id_width: int) -> list[str]:
    words = _ACTIONS | {"Ran": hook.result or "ran a command"}
    did = ", ".join(dict.fromkeys(words.get(action, action) for action in hook.actions))
    if hook.fault:
        did = output.paint(f"failed: {hook.fault}", "red")
    return [
        time.strftime("%m-%d %H:%M:%S", time.localtime(call.time)),
        call.session[:id_width],
        f"{call.event} {call.tool}".strip(),
        hook.name,
        f"{hook.time_ms:.2f}",
        str(hook.tokens or ""),
        did or output.paint("-", "dim"),
    ]
