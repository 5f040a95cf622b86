"""The guard's rules, and the record of a call that breaks one."""

from __future__ import annotations

from tenterhook.base import text
from tenterhook.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.shell.programs import Program

_LONGEST_SHOWN = 120


class Rule(Record):
    """Something that is refused at every level or, if it `asks`, put to the user at `careful`."""

    name: str
    summary: str
    safer: str
    asks: bool = False


class Finding(Record):
    """A call breaks a rule."""

    rule: Rule
    subject: str  # The command or the tool.
    effect: str  # What it would do.
    path: str = ""  # The one by which the user can lift it.


WIPE_SYSTEM = Rule(
    name="wipe-system",
    summary="deleting or moving the root or a system tree",
    safer="Name the files that you mean, or use the package manager.",
)
WIPE_HOME = Rule(
    name="wipe-home",
    summary="deleting the home folder or one of its main folders",
    safer="Name the files or the subfolder that you mean.",
)
WIPE_PROJECT = Rule(
    name="wipe-project",
    summary="deleting the project, or all that is in it",
    safer="Name the files or the subfolder that you mean; `git clean -n` lists untracked ones.",
)
WIPE_REPOSITORY = Rule(
    name="wipe-repository",
    summary="deleting the project's .git, its objects or its refs",
    safer="Move it aside instead, or start a new history with `git switch --orphan`.",
)
SYSTEM_PERMISSIONS = Rule(
    name="system-permissions",
    summary="changing the owner or mode of a whole system tree",
    safer="Change only the files that need it.",
)
RAW_DEVICE = Rule(
    name="raw-device",
    summary="overwriting or formatting a disk",
    safer="Work on an image file instead.",
)
DISCARD_WORK = Rule(
    name="discard-work",
    summary="a git command that discards uncommitted work",
    safer="`git stash push --include-untracked` sets the work aside and keeps it.",
    asks=True,
)
FORCE_PUSH = Rule(
    name="force-push",
    summary="a forced push without a lease",
    safer="`--force-with-lease` alone refuses if someone else has pushed.",
    asks=True,
)
DROP_STASH = Rule(
    name="drop-stash",
    summary="dropping or clearing stashes",
    safer="Leave it in place, or keep it as a branch with `git stash branch NAME`.",
    asks=True,
)
EXPIRE_REFLOG = Rule(
    name="expire-reflog",
    summary="destroying the reflog or unreachable commits",
    safer="A plain `git gc` keeps what is recent.",
    asks=True,
)
RUN_DOWNLOAD = Rule(
    name="run-download",
    summary="piping a download into a shell or an interpreter",
    safer="Save it to a file, read that, and then run it.",
    asks=True,
)
READ_SECRET = Rule(
    name="read-secret",
    summary="reading or copying out keys, credentials and .env files",
    safer="Use an example file or a public key, or test for a name with `grep -q`.",
    asks=True,
)
CHANGE_GUARD = Rule(
    name="change-guard",
    summary="the agent changing tenterhook's own settings",
    safer="Tell the user what to change, and why.",
    asks=True,
)
ALL = (
    WIPE_SYSTEM, WIPE_HOME, WIPE_PROJECT, WIPE_REPOSITORY, SYSTEM_PERMISSIONS, RAW_DEVICE,
    DISCARD_WORK, FORCE_PUSH, DROP_STASH, EXPIRE_REFLOG, RUN_DOWNLOAD, READ_SECRET, CHANGE_GUARD,
)  # fmt: skip


def broken_by(program: Program, rule: Rule, effect: str, path: str = "") -> Finding:
    """Return the finding that a command breaks a rule."""
    spoken = " ".join([program.name, *program.arguments[:_LONGEST_SHOWN]])
    subject = "a redirection" if program.name == ":" else f"`{shown(spoken)}`"
    return Finding(rule=rule, subject=subject, effect=effect, path=path)


def shown(name: str) -> str:
    """Return a command or a path as it may appear in a message."""
    return text.one_line(name.replace("\0", "…"), _LONGEST_SHOWN)
