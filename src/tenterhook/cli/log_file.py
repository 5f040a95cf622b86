"""Reading the log back, for `log`, `stats` and `doctor`."""

import argparse
import time

from tenterhook.base import jsonio, text
from tenterhook.base.record import Record
from tenterhook.core import log
from tenterhook.core.state import state_folder
from tenterhook.system import files
from tenterhook.system.request import PROCESS

CHARACTERS_PER_TOKEN = 4
NOTHING_LOGGED = "Nothing is logged. If an agent has been at work, run `tenterhook doctor`."
_UNITS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


class HookCall(Record):
    """One hook's part in a logged call."""

    name: str
    time_ms: float
    actions: list[str]
    tokens: int  # Negative where it took more out of the context than it put in.
    fault: str
    result: str = ""  # How a command of the user's ended.
    entries: tuple["HookCall", ...] = ()  # The parts of its commands or rules, named `HOOK:NAME`.


class Call(Record):
    """One logged call from a host."""

    time: float
    host: str
    session: str
    event: str
    tool: str
    hooks: list[HookCall]


def read_calls(within_seconds: float | None = None, *, as_asked: bool = False) -> list[Call]:
    """Return the logged calls, oldest first. A damaged line is passed over.

    With `as_asked`, actions that were not delivered count, and replaced texts have no tokens.
    """
    oldest = time.time() - within_seconds if within_seconds else 0
    calls = []
    log_paths = [f"{state_folder(PROCESS)}/{name}" for name in log.FILE_NAMES]
    for path in filter(files.is_file, log_paths):
        for line in files.read_bytes(path).splitlines():
            try:
                call = _call(dict(jsonio.loads(line)), as_asked=as_asked)
            except (ValueError, TypeError, KeyError):
                continue
            if call.time >= oldest:
                calls.append(call)
    return calls


def _hook_call(hook: jsonio.JsonObject, *, as_asked: bool) -> HookCall:
    actions = [str(action) for action in hook.get("actions", [])]
    characters = jsonio.get_integer(hook, "characters")
    if as_asked:
        actions += jsonio.get_texts(hook, "undelivered")
        characters -= jsonio.get_integer(hook, "replaced")
    elif not characters:
        # Release 0.1.0 also listed the texts that it did not send.
        actions = [action for action in actions if action != "TellModel"]
    return HookCall(
        name=str(hook["name"]),
        time_ms=jsonio.get_integer(hook, "microseconds") / 1000,
        actions=actions,
        tokens=-(-characters // CHARACTERS_PER_TOKEN),
        fault=jsonio.get_text(hook, "fault"),
        result=jsonio.get_text(hook, "result"),
        entries=tuple(
            _hook_call(
                {**own, "name": text.one_line(f"{hook['name']}:{name}", 80)}, as_asked=as_asked
            )
            for name, own in jsonio.get_object(hook, "entries").items()
        ),
    )


def _call(record: jsonio.JsonObject, *, as_asked: bool) -> Call:
    hooks = [_hook_call(hook, as_asked=as_asked) for hook in jsonio.get_objects(record, "hooks")]
    host, session, event, tool = (
        text.one_line(jsonio.get_text(record, key), 80)
        for key in ("host", "session", "event", "tool")
    )
    return Call(
        time=float(record["time"]), host=host, session=session, event=event, tool=tool, hooks=hooks
    )


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Give a command its `--since`, parsed to seconds, and its `--as-asked`."""
    parser.add_argument("--since", type=_seconds, metavar="AGE", help="look back 30m, 12h, 7d, ...")
    parser.add_argument(
        "--as-asked",
        action="store_true",
        help="count undelivered actions too, and no tokens for replaced outputs and prompts",
    )


def _seconds(age: str) -> int:
    if not age[:-1].isdecimal() or age[-1] not in _UNITS:
        raise argparse.ArgumentTypeError(f'"{age}" is not an age such as 30m, 12h or 7d')
    return int(age[:-1]) * _UNITS[age[-1]]
