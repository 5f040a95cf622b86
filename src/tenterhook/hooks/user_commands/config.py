"""The config's `commands`, and which of them may run."""

from tenterhook.base import text
from tenterhook.core.config import Config
from tenterhook.core.entries import Entry, Listed
from tenterhook.core.fields import Integer, ObjectList, Text, TextList

HOOK = "user-commands"
FILES = "{files}"
MAX_SECONDS = 900  # For one command, and for all those of one event.
MAX_NOTICE_SECONDS = 60

_USUAL_SECONDS = {"start": 30, "prompt": 30, "edit": 30, "commit": 300, "stop": 300, "notice": 10}
_WITH_FILES = ("edit", "commit", "stop")
_MAY_REREAD = ("'", '"', "\\", "<<", "eval", "sh")


class Command:
    """One entry of `commands`."""

    name = Text("", "For messages and the log, and to turn it off.")
    on = Text("", "When it runs.", choices=tuple(_USUAL_SECONDS))
    run = Text("", "A shell command. {files} stands for the names of the matching files.")
    files = TextList([], "Globs from the project's root. Without them, every file matches.")
    seconds = Integer(0, "Its time limit; 0 for the usual one.", high=MAX_SECONDS)

    def mistake(self) -> tuple[str, str]:
        """Return a field that does not go with the others, and what it must be."""
        if not self.run.strip() or "\0" in self.run:
            return ".run", "a shell command"
        if self.on not in _WITH_FILES and (self.files or FILES in self.run):
            return ".on", '"edit", "commit" or "stop" for a command that takes files'
        if not _has_files_as_words(self.run):
            return ".run", f"a command with {FILES} as a word of its own, outside any inner script"
        return "", ""

    def time_limit(self) -> int:
        """Return its limit in seconds."""
        return self.seconds or _USUAL_SECONDS[self.on]


def with_files_as(word: str, run: str) -> str:
    """Return a command with a word in place of `{files}`, whether that is in quotes or not."""
    for quoted in (f'"{FILES}"', f"'{FILES}'"):
        run = run.replace(quoted, FILES)
    return run.replace(FILES, word)


def _has_files_as_words(run: str) -> bool:
    """Within a string, or in what `eval` or another shell reads, a name would become code."""
    if FILES not in run or all(mark not in run for mark in _MAY_REREAD):
        return True
    from tenterhook.shell import programs, words

    if sum(command.words.count(FILES) for command in words.split(run)) != run.count(FILES):
        return False
    # Try it with a name that starts the program `{files}` if it is ever read as code.
    tried = with_files_as(f"'a;{FILES}'", run)
    return all(program.name != FILES for program in programs.started_by(tried))


ENTRIES = ObjectList(Command, "Your own commands, run at events.", required=("on", "run"))


def list_entries(config: Config) -> list[Listed]:
    """Describe each command."""
    waiting = "" if config.commands_trusted else "new or changed: run `tenterhook config trust`"
    return [
        Listed(
            name=entry.name,
            summary=_summary(entry.value),
            source=entry.source,
            inactive=waiting if entry.in_project else "",
        )
        for entry in config.entries(HOOK, ENTRIES)
    ]


def _summary(command: Command) -> str:
    files = f" ({', '.join(command.files)})" if command.files else ""
    return text.one_line(f"on {command.on}{files}: {command.run}", 300)


def label(entry: Entry[Command]) -> str:
    """Return how a message names a command."""
    shown = f"`{text.one_line(entry.value.run, 200)}`"
    return f"{text.one_line(entry.name, 60)} ({shown})" if entry.value.name else shown
