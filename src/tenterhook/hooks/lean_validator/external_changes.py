"""Checking changes that were not made by an editing tool, mostly those of shell commands."""

from tenterhook.base import globs
from tenterhook.base.patterns import Pattern
from tenterhook.core import events
from tenterhook.core.actions import HIGH, Actions, TellModel
from tenterhook.core.context import Context
from tenterhook.core.events import ToolCall
from tenterhook.hooks.lean_validator import grants, turn_start, watch
from tenterhook.system import files, paths

_WORD = Pattern(r"""[^\s'"<>|;&()=]++""")
_MOVE = Pattern(r"\bmv ([^\n;&|<>]++)")
_GIT = Pattern(
    r"\bgit\s(?:[^\n;&|]{0,200}?\s)?(?:am|apply|cat-file|checkout|cherry-pick|merge|pull|rebase"
    r"|reset|restore|revert|show|stash|switch)\b"
)
_BESIDE_GIT = ("git", "cd", "echo", "ls", "head", "tail", "grep", "wc", "true", "lake", "lean")
_MAX_NAMED = 20
_MAX_MOVED = 100


def files_named(command: str, context: Context) -> list[str]:
    """Return the Lean files that a command may read or create, if the agent may read them."""
    known = context.state(watch.Watched).stamps
    named = dict.fromkeys(_literal_paths(command, context) + _destinations(command, context))
    unwatched = [path for path in named if path not in known]
    return [path for path in unwatched if context.host.may_read(path, context.project)]


def _literal_paths(command: str, context: Context) -> list[str]:
    words = [word for word in dict.fromkeys(_WORD.findall(command)) if _is_plain_path(word)]
    return [_resolved(word, context) for word in words[:_MAX_NAMED]]


def _resolved(word: str, context: Context) -> str:
    return paths.resolve(paths.join(context.session.cwd, word))


def _destinations(command: str, context: Context) -> list[str]:
    """Return where `mv` would put the watched files that it names, by a folder or a glob too."""
    watched, found = context.state(watch.Watched).stamps, []
    for operands in _MOVE.findall(command)[:_MAX_NAMED]:
        words = [word for word in _WORD.findall(operands)[:_MAX_MOVED] if word[0] != "-"]
        target = _resolved(words.pop(), context) if words else ""
        if _is_plain_path(target):
            continue
        for source in (_resolved(word, context) for word in words):
            into = f"{target}/{paths.name(source)}" if files.is_folder(target) else target
            for path in watched:
                if path.startswith(f"{source}/"):
                    found.append(into + path[len(source) :])
                elif path == source or ("*" in source and globs.matches(source, path)):
                    found.append(f"{target}/{paths.name(path)}")
    return list(filter(_is_plain_path, found))[:_MAX_MOVED]


def _is_plain_path(word: str) -> bool:
    return paths.suffix(word) == ".lean" and set(word).isdisjoint("*?[]{}$`~\0")


def _is_gits_doing(command: str) -> bool:
    """Tell whether git changes files in a command line, and nothing else in it could."""
    if not _GIT.search(command):
        return False
    from tenterhook.shell import programs

    return all(program.name in _BESIDE_GIT for program in programs.started_by(command))


def around_git(command: str, exempt: list[str], context: Context, *, has_run: bool) -> None:
    """Start to watch the unread files that have changed, so git's part is told from the agent's."""
    if not _is_gits_doing(command):
        return
    from tenterhook.hooks.lean_validator import first_versions

    watched = context.state(watch.Watched).stamps
    unread = [path for path in turn_start.changed(context) if path not in watched][:_MAX_MOVED]
    allowed = [path for path in unread if is_checked(path, exempt, context)]
    earlier = {} if has_run else turn_start.texts(allowed, context)
    for path in allowed:
        if (now := watch.read_now(path)) is not None:
            first_versions.keep(path, earlier.get(path, now), context)
            watch.refresh(path, context, compare=False)


def is_checked(path: str, exempt: list[str], context: Context) -> bool:
    """Tell whether a file that the agent has not opened may be read and reported on."""
    is_exempt = grants.path_matches(exempt, path, context.project)
    return not is_exempt and context.host.may_read(path, context.project)


def check(
    found: list[str], exempt: list[str], context: Context, ran: ToolCall | None = None
) -> Actions:
    """Update the files' copies and report lost proofs. `ran` is what changed them, if anything."""
    versions = []
    for path in found:
        if grants.path_matches(exempt, path, context.project):
            continue
        try:
            if (pair := watch.refresh(path, context, compare=True)) and pair[0] != pair[1]:
                versions.append((path, *pair))
        except OSError as error:
            unchecked = f"tenterhook: lean-validator could not check a file: {error}."
            yield TellModel(text=unchecked, priority=HIGH)
    if versions:
        yield from _report(versions, ran, context)


def _report(
    versions: list[tuple[str, str, str]], ran: ToolCall | None, context: Context
) -> Actions:
    from tenterhook.hooks.lean_validator import false_lemma_notices, messages
    from tenterhook.hooks.lean_validator.review import Review
    from tenterhook.lean.revision import Revision

    revisions = [Revision(*version) for version in versions]
    review = Review(revisions, context)
    if ran:
        command = ran.command
        uses_git = bool(_GIT.search(command))
        advice = messages.BY_GIT if uses_git else messages.BY_SHELL
        advice = messages.OWN_BY_SHELL if review.loses_only_attempts() else advice
        lead = (
            f"This {'shell command' if ran.tool == events.SHELL else 'tool'} changed Lean files.\n"
        )
        for path, before, _ in versions:
            turn_start.note_change(path, before, context)
        by_git = _is_gits_doing(command)
        yield from review.warn(lead, advice, by_git=by_git)
        if by_git:
            review.take_in()
        review.remember_command(command, _literal_paths(command, context), uses_git=uses_git)
        yield from false_lemma_notices.notices([revision.after for revision in revisions], context)
    else:
        lead = "Lean files have changed since you last saw them.\n"
        yield from review.warn(lead, messages.BY_OTHERS, only_losses=True)
        review.remember(by_agent=False)
        review.take_in(is_users=True)
