"""Shows the agent why its edit did not match the file.

When: an edit or a patch is rejected because its text was not found, or was found more than once.
The model gets the closest passage with line numbers and the name of the difference (how many tabs
or spaces, line ends, an invisible character, pasted line numbers, a change already made), or the
lines of the several matches. A long line is quoted around the difference. From the second failure
in a row it is told to read the file again. Only a file that this agent has already read or written
is quoted, and with nothing to quote the host's own error stands alone.
"""

from tenterhook.core import events
from tenterhook.core.actions import HIGH, Actions, TellModel
from tenterhook.core.context import Context
from tenterhook.core.fields import Boolean, Integer, Text
from tenterhook.core.state import AGENT, State, StateError
from tenterhook.session import touched_files
from tenterhook.system import files, paths

# Other rejections, such as a refusal or an edit that changes nothing, explain themselves.
_NOT_FOUND = ("to replace not found", "could not find", "string not found", "failed to find")
_AMBIGUOUS = ("matches of the string", "multiple matches", "found multiple times")


class Options:
    """What the config can set."""

    max_lines = Integer(20, "The most lines to quote.", low=1, high=200)
    insist_after = Integer(2, "Failures in a row before it says to read the file again.", low=1)
    always_advise = Boolean(False, "With nothing to quote, still say to read the file.")


class Failures(State):
    """How many of an agent's edits to one file were rejected in a row."""

    topic = "edit-failures"
    scope = AGENT
    path = Text("")
    count = Integer(0)


def on_after_tool(event: events.ToolCall, options: Options, context: Context) -> None:
    """Reset the count of failures for a file that the agent has now read or changed."""
    failures = context.state(Failures)
    if failures.count and failures.path in (event.path, *(change.path for change in event.changes)):
        with failures:
            failures.reset()


def on_edit_rejected(event: events.ToolCall, options: Options, context: Context) -> Actions:
    """Explain the first passage that does not fit."""
    # Further on, the error repeats the agent's own text.
    error = event.output.lstrip().partition("\n")[0].lower()
    ambiguous = event.mismatch == "ambiguous" or any(phrase in error for phrase in _AMBIGUOUS)
    if not (event.mismatch or ambiguous or any(phrase in error for phrase in _NOT_FOUND)):
        return
    edited = [change for change in event.changes if change.replacements]
    edited = [change for change in edited if files.is_file(change.path)]
    # Hosts match loosely, so trust the error if it names the file that failed.
    edited = [change for change in edited if f"{change.path.lower()}:" in error] or edited
    unseen = []
    for change in edited:
        name = paths.relative(change.path, context.project)
        if not _may_quote(change.path, context):
            unseen.append(name)
        elif finding := _diagnose(change, event.output, options, ambiguous=ambiguous):
            yield from _advise(name, finding, _count_failure(change.path, context), options)
            return
    if unseen and options.always_advise:
        yield TellModel(text=f"Read {unseen[0]} and copy the text to replace from it.")


def _advise(name: str, finding: str, failures: int, options: Options) -> Actions:
    from tenterhook.hooks.edit_error_recovery.diagnosis import NOTHING_ALIKE

    advice = f"The edit of {name} did not apply. {finding}"
    if failures >= options.insist_after:
        advice += (
            f"\nFailures in a row on this file: {failures}. Read it again before the next "
            "edit, and copy a short passage exactly."
        )
    elif finding == NOTHING_ALIKE and not options.always_advise:
        return
    yield TellModel(text=advice, priority=HIGH)


def _may_quote(path: str, context: Context) -> bool:
    return touched_files.has_seen(path, context) and context.host.may_read(path, context.project)


def _diagnose(change: events.FileChange, error: str, options: Options, *, ambiguous: bool) -> str:
    from tenterhook.hooks.edit_error_recovery import diagnosis

    try:
        content = files.read_text(change.path)
    except OSError:
        return ""
    plain = content.replace("\r\n", "\n")
    missing, earlier = [], ""
    for replacement in change.replacements:
        old = replacement.old.replace("\r\n", "\n")
        if ambiguous and old and not replacement.everywhere and plain.count(old) > 1:
            return diagnosis.ambiguous(plain, old)
        # A passage may be one that an earlier replacement of the same call brings in.
        if replacement.old not in content and old not in earlier:
            missing.append(replacement)
        earlier += replacement.new
    if not missing:
        return ""
    # Prefer the passage that the error quotes. One that differs only in line ends comes last.
    worst = min(missing, key=lambda edit: (edit.old.strip() not in error, edit.old in plain))
    return diagnosis.not_found(
        content, worst.old, worst.new, options.max_lines, everywhere=worst.everywhere
    )


def _counted_files(context: Context) -> set[str]:
    return set()


def _count_failure(path: str, context: Context) -> int:
    """Return the failures in a row. Edits that were sent together are one attempt."""
    counted = context.cached(_counted_files)
    if path in counted:
        return 0
    counted.add(path)
    try:
        with context.state(Failures) as failures:
            failures.count = failures.count + 1 if failures.path == path else 1
            failures.path = path
    except StateError:
        return 1
    return failures.count
