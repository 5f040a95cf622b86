"""What the conditions of a rule are matched against: a prompt, commands, files and added text."""

from __future__ import annotations

from tenterhook.base.record import Record
from tenterhook.core import events
from tenterhook.core.context import Context
from tenterhook.hooks.user_rules.config import Rule
from tenterhook.system import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.shell.programs import Program


class Subject(Record):
    """A prompt, a command line, or a file that a call reads or writes."""

    name: str  # For messages.
    text: str = ""  # For a file, what a shell command adds to it.
    commands: tuple[str, ...] = ()  # Each simple command, in each way that a rule may spell it.
    path: str = ""
    real_path: str = ""  # Past any links.
    takes_folder: bool = False  # A whole folder is deleted or moved.
    changes: tuple[events.FileChange, ...] = ()


class Subjects:
    """Those of one event. Each kind is worked out once, when a rule first needs it."""

    def __init__(self, event: events.Event, context: Context) -> None:
        self._event = event
        self._context = context
        self._known: dict[tuple[str, bool], list[Subject]] = {}

    def for_rule(self, rule: Rule) -> list[Subject]:
        """Return the things of the kind that a rule looks at."""
        key = rule.on, bool(rule.command)
        if key not in self._known:
            self._known[key] = self._find(*key)
        return self._known[key]

    def _find(self, kind: str, with_commands: bool) -> list[Subject]:
        event, context = self._event, self._context
        if isinstance(event, events.Prompt) and kind == "prompt":
            return [Subject(name="this prompt", text=event.text)]
        if not isinstance(event, events.ToolCall) or kind == "prompt":
            return []
        if kind == "shell" and not event.command:
            return []
        from tenterhook.session import tool_effects

        if kind == "shell":
            started = tool_effects.programs(event, context) if with_commands else []
            commands = tuple({form for program in started for form in _spellings(program)})
            return [Subject(name="this command", text=event.command, commands=commands)]
        top = context.config.top
        return [
            Subject(
                name=f"{'writing' if access.writes else 'reading'} "
                f"{paths.relative(access.path, top)}",
                text=access.added,
                path=access.path,
                real_path=paths.resolve(access.path),
                takes_folder=access.writes and files.is_folder(access.path),
                changes=tuple(change for change in event.changes if change.path == access.path),
            )
            for access in tool_effects.accesses(event, context)
            if access.writes == (kind == "write")
        ]


def _spellings(program: Program) -> list[str]:
    """Return a command as a rule may name it: bare, by its path, and from each wrapper on."""
    from tenterhook.shell import programs

    forms = [[program.name, *program.arguments]]
    if subcommand := programs.git_subcommand(program):
        forms.append(["git", *subcommand])
    leading = program.leading()
    forms.append([*leading[-1:], *program.arguments])
    names = [paths.name(word) for word in leading]
    for wrapper in program.wrappers:
        start = names.index(wrapper) + 1 if wrapper in names else 0
        forms.append([wrapper, *program.words[start:]])
    return [" ".join(form) for form in forms]


def text_of(subject: Subject) -> str:
    """Return the text in which a rule's pattern is looked for."""
    if subject.changes:
        subject.text, subject.changes = "\n".join(map(_added_lines, subject.changes)), ()
    return subject.text


def _added_lines(change: events.FileChange) -> str:
    """Return the lines that a change adds or alters. Those that it only repeats do not count."""
    before = "\n".join(replacement.old for replacement in change.replacements)
    after = "\n".join(replacement.new for replacement in change.replacements)
    if change.content is not None:
        from tenterhook.edits import changes

        after = change.content
        try:
            before = changes.planned(change)[0]
        except OSError:
            before = ""
    unused: dict[str, int] = {}
    for line in map(str.strip, before.split("\n")):
        unused[line] = unused.get(line, 0) + 1
    added = []
    for line in after.replace("\r\n", "\n").split("\n"):
        if unused.get(line.strip()):
            unused[line.strip()] -= 1
        else:
            added.append(line)
    return "\n".join(added)
