"""`tenterhook explain`: what the hooks would do with an event. Nothing is changed."""

import argparse
import sys

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.jsonio import JsonObject
from tenterhook.cli import log_file, output, workspace
from tenterhook.core import actions, events
from tenterhook.core.events import Event
from tenterhook.core.registry import Hook
from tenterhook.core.runs import Outcome
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.adapter import Handled
from tenterhook.hosts.command import stdin
from tenterhook.hosts.table import HOSTS, HostEntry
from tenterhook.system import files, paths
from tenterhook.system.request import PROCESS

EXAMPLES = """\
  tenterhook explain Read README.md
  tenterhook explain Edit Proof.lean --old omega --new sorry
  tenterhook explain Bash 'vim notes.txt'
  tenterhook explain prompt '[plan] add a cache'
  tenterhook explain SessionStart
  tenterhook explain < event.json       a payload of the host's"""

_TOOLS: dict[str, events.ToolKind] = {
    "Read": events.READ,
    "Write": events.WRITE,
    "Edit": events.EDIT,
    "Bash": events.SHELL,
}
_FORMS = (*_TOOLS, "prompt", "SessionStart", "Stop")
_OTHER_EVENT = "not for this event"
_EFFECTS = {
    "TellModel": "",
    "TellUser": "",
    "Deny": "refused; ",
    "Ask": "you are asked; ",
    "KeepGoing": "the turn goes on; ",
    "ReplaceOutput": "the output is replaced; ",
    "SetVariables": "variables are set; ",
    "Notify": "a notice; ",
}


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("form", nargs="?", type=_form, choices=_FORMS, help="default: read stdin")
    parser.add_argument("subject", nargs="?", default="", help="the file, command, prompt or reply")
    parser.add_argument("--old", default="", metavar="TEXT", help="the text that an Edit replaces")
    parser.add_argument("--new", default="", metavar="TEXT", help="what an Edit or a Write puts in")
    parser.add_argument(
        "--session", default="", metavar="ID", help="use the state of the session that starts so"
    )
    parser.add_argument("--all", action="store_true", help="list the skipped hooks, with reasons")
    parser.add_argument("--must-exist", action="store_true", help="refuse a file that is missing")
    workspace.add_host_flag(parser)
    output.add_json_flag(parser)


def _form(word: str) -> str:
    return next((form for form in _FORMS if form.lower() == word.lower()), word)


def run(arguments: argparse.Namespace) -> int:
    """Explain each event that the input stands for."""
    host = HOSTS[arguments.host]
    adapter, handled = host.adapter(), list[Handled]()
    calls = map(adapter.samples, _short_form(arguments)) if arguments.form else [[_from_stdin()]]
    for payloads in calls:
        for payload in payloads:
            handled += adapter.dry_run(payload, REGISTRY, PROCESS)
        if not handled:
            raise CommandError(f"{host.title} sends no such event.")
        if handled[-1].outcome.all(actions.Deny):
            break  # A refused call never runs, so nothing follows it.
    reports = [_report(part, host) for part in handled]
    if arguments.json:
        output.print_json({"events": reports})
    else:
        print("\n\n".join(_as_text(report, list_skipped=arguments.all) for report in reports))
    return 0


def _from_stdin() -> JsonObject:
    try:
        fields = {} if sys.stdin.isatty() else stdin.read_event(PROCESS.stdin)
    except stdin.BadCallError as error:
        raise CommandError(f"{error}.") from None
    if not fields:
        raise CommandError(
            "give an event on stdin, or a short form such as `explain Read README.md`."
        )
    return fields


def _short_form(arguments: argparse.Namespace) -> list[Event]:
    form, subject = arguments.form, arguments.subject
    session = events.Session(cwd=PROCESS.working_folder(), id=_session_id(arguments.session))
    if form == "SessionStart":
        return [events.SessionStart(kind=events.SESSION_START, session=session)]
    if form == "Stop":
        return [events.Stop(kind=events.STOP, session=session, reply=subject)]
    if not subject:
        raise CommandError(
            f"`explain {form}` needs one more argument. See `tenterhook explain --help`."
        )
    if form == "prompt":
        return [events.Prompt(kind=events.PROMPT, session=session, text=subject)]
    before = events.ToolCall(
        kind=events.BEFORE_TOOL, session=session, tool=_TOOLS[form], name=form, arguments={}
    )
    if form == "Bash":
        before.command = subject
    else:
        before.path = paths.normalize(PROCESS.absolute(subject))
        needs_file = files.status(before.path) or (arguments.must_exist and form != "Write")
        if needs_file and not files.is_file(before.path):
            raise CommandError(f"{subject} is not a file.")
        if not (needs_file or form == "Write" or arguments.json):
            held = "to hold the text given as --old" if form == "Edit" else "to be empty"
            output.print_note(f"{subject} does not exist, and is taken {held}.")
        before.changes = () if form == "Read" else (_change(before.path, arguments),)
    after = before.copy()
    after.kind = events.AFTER_TOOL
    return [before, after]


def _session_id(start: str) -> str:
    """Return the id of the one logged session that starts so. Any other id is taken as it is."""
    if not start:
        return "explain"
    logged = {call.session for call in log_file.read_calls() if call.session.startswith(start)}
    if start in logged or not logged:
        return start
    if len(logged) > 1:
        listed = text.shorten(", ".join(sorted(logged)), 400)
        raise CommandError(f"{len(logged)} sessions start so: {listed}. Give more of the id.")
    return logged.pop()


def _change(path: str, arguments: argparse.Namespace) -> events.FileChange:
    # A file that does not exist is taken to hold just the text to replace.
    imagined = arguments.old if arguments.form == "Edit" else ""
    original = files.read_text(path) if files.is_file(path) else imagined
    if arguments.form == "Write":
        return events.FileChange(path=path, content=arguments.new or original, original=original)
    if not arguments.old:
        raise CommandError("`explain Edit` needs --old, the text to replace, and --new.")
    if arguments.old not in original:
        raise CommandError(f"{arguments.subject} does not hold the text given as --old.")
    edit = events.Replacement(old=arguments.old, new=arguments.new)
    return events.FileChange(path=path, replacements=(edit,), original=original)


def _report(handled: Handled, host: HostEntry) -> JsonObject:
    return {
        "event": handled.name,
        "tool": getattr(handled.happened[0], "name", ""),
        "hooks": [_hook_report(hook, handled, host) for hook in REGISTRY],
        "for_model": handled.outcome.for_model,
        "for_user": handled.outcome.for_user,
    }


def _hook_report(hook: Hook, handled: Handled, host: HostEntry) -> JsonObject:
    outcome = handled.outcome
    runs = [run for run in outcome.runs if run.hook is hook]
    failures = [repr(run.failure) for run in runs if run.failure]
    done = [_action_report(action, outcome) for run in runs for action in run.actions]
    status = "failed" if failures else "fired" if done else "silent" if runs else "skipped"
    return {
        "name": hook.name,
        "status": status,
        "reason": "; ".join(failures) if runs else _why_skipped(hook, handled, host),
        "time_ms": sum(run.microseconds for run in runs) / 1000,
        "actions": done,
    }


def _why_skipped(hook: Hook, handled: Handled, host: HostEntry) -> str:
    happened, context = handled.happened, handled.context
    if hook.name in context.config.disabled:
        return f"turned off by {context.config.disabled[hook.name]}"
    if hook.setting and hook.setting not in context.config.lists:
        return f"the config has no {hook.setting}"
    subscriptions = hook.on_host(context.host)
    if not subscriptions:
        return f"left to {host.title}"
    kinds = [event.kind for event in happened]
    for on in (on for on in subscriptions if on.kind in kinds):
        if on.commands:
            return f"only for /{', /'.join(on.commands)}"
        if on.line and getattr(happened[0], "tool", "") in on.tools:
            return "not for this command"
        if on.suffix and getattr(happened[0], "tool", "") in on.tools:
            return f"only for {on.suffix} files"
    return "not for this tool" if any(on.kind in kinds for on in subscriptions) else _OTHER_EVENT


def _action_report(action: actions.Action, outcome: Outcome) -> JsonObject:
    given = vars(action)
    wording = next(
        (given[key] for key in ("text", "reason", "prompt", "command") if key in given), ""
    )
    seen_by = "model" if wording else "nobody"
    if isinstance(action, actions.TellModel):
        wording = next((sent for message, sent in outcome.sent if message is action), wording)
    elif isinstance(action, (actions.TellUser, actions.Notify, actions.Ask)):
        seen_by = "user"
    elif isinstance(action, actions.SetVariables):
        wording = " ".join(action.variables)
    if outcome.added_by(action) is None or isinstance(action, actions.Ran):
        seen_by = "nobody"
    entry = {"entry": action.entry} if action.entry else {}
    return {"action": type(action).__name__, "seen_by": seen_by, "text": wording, **entry}


def _as_text(report: JsonObject, *, list_skipped: bool) -> str:
    lines = [output.paint(f"{report['event']} {report['tool']}".strip(), "bold")]
    skipped: dict[str, list[str]] = {}
    for hook in report["hooks"]:
        if hook["status"] == "skipped":
            skipped.setdefault(hook["reason"], []).append(hook["name"])
            continue
        style = {"fired": "green", "failed": "red", "silent": "dim"}[hook["status"]]
        status = output.paint(f"{hook['status']:<7}", style)
        lines.append(
            f"  {status} {hook['name']}  {hook['time_ms']:.2f} ms  {hook['reason']}".rstrip()
        )
        for action in hook["actions"]:
            audience = {"nobody": "not sent"}.get(
                action["seen_by"], f"the {action['seen_by']} sees"
            )
            effect = _EFFECTS.get(action["action"], f"{action['action']}; ")
            heading = "would run" if action["action"] == "Ran" else effect + audience
            entry = f"{text.one_line(action['entry'], 60)}: " if "entry" in action else ""
            lines.append(f"          {entry}{heading}:")
            for line in action["text"].split("\n"):
                lines += [f"          │ {part}" for part in output.wrap(line.rstrip("\r"), 12)]
    if skipped and not list_skipped:
        count = text.counted(sum(map(len, skipped.values())), "hook")
        return "\n".join([*lines, output.paint(f"  skipped {count}; `--all` says why", "dim")])
    for reason, names in sorted(skipped.items(), key=lambda pair: pair[0] == _OTHER_EVENT):
        first, *rest = output.wrap(output.short_paths(f"({reason}): {', '.join(names)}"), 10)
        lines.append(output.paint(f"  skipped {first}", "dim"))
        lines += [output.paint(" " * 10 + line, "dim") for line in rest]
    return "\n".join(lines)
