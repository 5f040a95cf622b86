"""`tenterhook stats`: the log summed up by hook."""

import argparse
import math
from collections import defaultdict

from tenterhook.base.record import Record
from tenterhook.cli import log_file, output
from tenterhook.core.log import RETRY

EXAMPLES = """\
  tenterhook stats              all that is logged
  tenterhook stats --since 1d   the last day"""

_BAR_WIDTH = 12


class Totals(Record):
    """What one hook did. Tokens are estimated from the net change in what the model was sent."""

    name: str
    calls: int
    acted: int
    blocks: int
    faults: int
    median_ms: float
    p95_ms: float
    total_ms: float
    tokens: int


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    log_file.add_flags(parser)
    output.add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    """Print the totals, the hook that used most tokens first."""
    calls = log_file.read_calls(arguments.since, as_asked=arguments.as_asked)
    by_hook, by_entry = defaultdict(list), defaultdict(list)
    for call in calls:
        for hook in call.hooks:
            by_hook[hook.name].append(hook)
            for entry in hook.entries:
                by_entry[entry.name].append(entry)
    entries = [_sum_up(by_entry[name]) for name in sorted(by_entry)]
    totals = sorted(map(_sum_up, by_hook.values()), key=lambda hook: (-hook.tokens, -hook.total_ms))
    from_hosts = sum(call.event != RETRY for call in calls)
    if arguments.json:
        listed = {"hooks": totals, "entries": entries}
        as_dicts = {key: [total.as_dict() for total in listed[key]] for key in listed}
        output.print_json({"calls": from_hosts, **as_dicts})
    elif totals:
        _print_table(totals, entries)
        sessions = len({call.session for call in calls})
        print(f"\nCalls from hosts: {from_hosts}. Sessions: {sessions}. Tokens are net estimates.")
    else:
        print(log_file.NOTHING_LOGGED)
    return 0


def _sum_up(runs: list[log_file.HookCall]) -> Totals:
    times = sorted(run.time_ms for run in runs)
    return Totals(
        name=runs[0].name,
        calls=len(runs),
        acted=sum(bool(run.actions) for run in runs),
        blocks=sum("Deny" in run.actions for run in runs),
        faults=sum(bool(run.fault) for run in runs),
        median_ms=times[len(times) // 2],
        p95_ms=times[math.ceil(len(times) * 0.95) - 1],
        total_ms=round(sum(times), 3),
        tokens=sum(run.tokens for run in runs),
    )


def _print_table(totals: list[Totals], entries: list[Totals]) -> None:
    most_time, most_tokens = max(hook.total_ms for hook in totals), totals[0].tokens
    in_order = [
        each
        for hook in totals
        for each in (hook, *(entry for entry in entries if entry.name.startswith(f"{hook.name}:")))
    ]
    rows = [
        [
            "  " + hook.name.partition(":")[2] if ":" in hook.name else hook.name,
            *map(str, (hook.calls, hook.acted, hook.blocks)),
            output.paint(str(hook.faults), "red") if hook.faults else "0",
            f"{hook.p95_ms:.2f}",
            f"{hook.total_ms:.1f}",
            _bar(hook.total_ms, most_time),
            str(hook.tokens),
            _bar(hook.tokens, most_tokens),
        ]
        for hook in in_order
    ]
    header = ["hook", "calls", "acted", "blocks", "faults", "p95 ms", "all ms", "", "tokens", ""]
    output.print_table(header, rows, right=(1, 2, 3, 4, 5, 6, 8), optional=(7, 5, 2, 9))


def _bar(value: float, most: float) -> str:
    return output.paint("█" * math.ceil(_BAR_WIDTH * value / most), "cyan") if value > 0 else ""
