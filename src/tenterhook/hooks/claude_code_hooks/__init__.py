"""Runs your Claude Code hooks in a host that does not know them.

When: at SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop and PreCompact. Every
matching command hook of Claude Code's settings runs, with Claude Code's payloads, matchers, time
limits and exit codes. One denial wins, and "ask" counts as a denial. Entries that call tenterhook
are skipped, and so are those that the host has a copy of. A project's hooks run only once you have
trusted it with `tenterhook config trust`.
"""

from tenterhook.base import jsonio
from tenterhook.base.hints import Generator
from tenterhook.base.jsonio import JsonObject, get_object, get_text
from tenterhook.core import events
from tenterhook.core.actions import HIGH, Action, Actions, Deny, KeepGoing, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.fields import LOWER_ONLY, NEEDS_TRUST, Integer
from tenterhook.core.state import State
from tenterhook.hooks.claude_code_hooks import conditions, payloads, settings
from tenterhook.hooks.claude_code_hooks.verdicts import Verdict, read_verdict
from tenterhook.session import pauses

Choice = tuple[settings.Command, JsonObject]

_PROMPT_SECONDS = 30
_MAX_AT_ONCE = 16


class Options:
    """What the config can set."""

    max_seconds = Integer(
        600, "The longest that one hook may run.", project=NEEDS_TRUST, low=1, high=600
    )
    max_stop_blocks = Integer(
        8,
        "Let Stop hooks continue the agent this often in a row with no tool call between.",
        project=LOWER_ONLY,
    )


class StopBlocks(State):
    """How often in a row Stop hooks have continued the agent."""

    topic = "stop-blocks"
    count = Integer(0)


def on_session_start(event: events.Event, options: Options, context: Context) -> Actions:
    """Run the hooks of an event that cannot be blocked."""
    for verdict in (yield from _run(event, options, context)):
        yield from _forward(verdict)
        if verdict.objection:
            yield TellUser(text=verdict.objection)


on_before_compact = on_session_start


def on_prompt(event: events.Prompt, options: Options, context: Context) -> Actions:
    """Let the hooks see, add to or refuse what the user has typed."""
    if event.from_user:
        yield from on_before_tool(event, options, context)


def on_before_tool(event: events.Event, options: Options, context: Context) -> Actions:
    """Refuse if any hook objects. No answer grants anything."""
    verdicts = yield from _run(event, options, context)
    for verdict in verdicts:
        yield from _forward(verdict)
        if verdict.halt:
            yield Deny(reason=f"Stop working and tell the user why: {verdict.halt}")
        elif verdict.objection:
            yield Deny(reason=verdict.objection)
    # Saving comes last, as it can fail.
    if any(verdict.halt for verdict in verdicts):
        pauses.pause_until_prompt(context)


def on_after_tool(event: events.ToolCall, options: Options, context: Context) -> Actions:
    """Run the hooks for a call that has succeeded."""
    if not event.failed:
        yield from on_before_tool(event, options, context)
    blocks = context.state(StopBlocks)
    if blocks.count:
        with blocks:
            blocks.reset()


def on_stop(event: events.Stop, options: Options, context: Context) -> Actions:
    """Continue the agent for the hooks that block its stop, within Claude Code's cap."""
    verdicts = yield from _run(event, options, context)
    reasons: list[str] = []
    for verdict in verdicts:
        yield from _forward(verdict)
        reasons += filter(None, (verdict.objection, verdict.context))
    if any(verdict.halt for verdict in verdicts):
        pauses.pause_until_prompt(context)
    if not reasons or pauses.stopped_by_user(context):
        return
    with context.state(StopBlocks) as blocks:
        blocks.count = blocks.count + 1 if event.continued else 1
    if blocks.count <= options.max_stop_blocks:
        yield KeepGoing(prompt="\n\n".join(["The user's Stop hook says:", *reasons]))
    else:
        yield TellUser(
            text=f"tenterhook: a Stop hook was overruled after {options.max_stop_blocks} blocks."
        )


def _forward(verdict: Verdict) -> Actions:
    if verdict.context:
        yield TellModel(text=verdict.context, priority=HIGH)
    yield from (TellUser(text=text) for text in (verdict.message, verdict.halt) if text)


def _run(
    event: events.Event, options: Options, context: Context
) -> Generator[Action, None, list[Verdict]]:
    """Yield notices about the settings, and return the verdicts of the hooks that match."""
    sources = yield from _usable_sources(event, context)
    if not sources:
        return []
    chosen: list[Choice] = []
    for subject, payload in payloads.payloads(event, context.host):
        name = payload["hook_event_name"]
        declared = [
            command for source in sources for command in settings.commands(source, name, subject)
        ]
        fitting = {
            (command.command, command.arguments): command
            # Duplicate commands run once. Sorting keeps the one that blocks on failure.
            for command in sorted(declared, key=lambda command: command.blocks_on_failure)
            if conditions.fits(command.condition, payload, context.request)
            and not context.host.runs_copy_of(command.command, context.project)
        }
        chosen += [(command, payload) for command in fitting.values()]
    if not chosen or context.dry_run:
        return []
    from tenterhook.hooks.claude_code_hooks import running

    usual = _PROMPT_SECONDS if event.kind == events.PROMPT else options.max_seconds

    def job(choice: Choice) -> tuple[settings.Command, bytes, float]:
        command, payload = choice
        seconds = min(command.seconds or usual, options.max_seconds)
        return command, jsonio.dumps(payload) + b"\n", seconds

    found: list[Verdict] = []
    with context.deadline.paused():
        for batch in _batches(chosen):
            results = running.run_all(list(map(job, batch)), context)
            for done, (command, payload) in zip(results, batch, strict=True):
                strict = command.blocks_on_failure
                verdict = done and read_verdict(done, command.command, payload, strict=strict)
                if verdict and verdict not in found:
                    found.append(verdict)
    return found


def _batches(chosen: list[Choice]) -> list[list[Choice]]:
    """Split the jobs so that a hook never runs twice at once on a file that it may rewrite."""
    rounds: dict[int, list[Choice]] = {}
    turns: dict[tuple[object, ...], int] = {}
    for command, payload in chosen:
        path = get_text(get_object(payload, "tool_input"), "file_path")
        key = command.command, command.arguments, path
        turns[key] = turns.get(key, 0) + ("tool_response" in payload)
        rounds.setdefault(turns[key], []).append((command, payload))
    # Limit each batch, since one patch can touch any number of files.
    return [
        jobs[start : start + _MAX_AT_ONCE]
        for jobs in rounds.values()
        for start in range(0, len(jobs), _MAX_AT_ONCE)
    ]


def _usable_sources(
    event: events.Event, context: Context
) -> Generator[Action, None, list[settings.Source]]:
    usable, disabled = [], False
    for source in settings.sources(context.host, context.project):
        if source.problem:
            problem = f"tenterhook: no hook of {source.path} was run: {source.problem}."
            yield TellUser(text=problem, once=problem)
        elif not source.in_project or context.config.trusted:
            disabled = source.content.get("disableAllHooks", disabled) is True
            usable += [source] if source.content.get("hooks") else []
        elif settings.commands(source, payloads.NAMES[event.kind], None):
            yield TellUser(
                text=f"tenterhook: the hooks in {source.path} were not run, because the project "
                "is not trusted. To allow them, run `tenterhook config trust` in the project.",
                once=f"untrusted {source.path}",
            )
    return [] if disabled else usable
