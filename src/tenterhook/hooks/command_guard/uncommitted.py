"""Git commands that discard uncommitted work, where there is some."""

from tenterhook.base.hints import Callable, Iterator
from tenterhook.base.record import Record
from tenterhook.core.context import Context
from tenterhook.hooks.command_guard import rules
from tenterhook.shell import expansion, options, scope, words
from tenterhook.shell.programs import Program, git_folder, git_subcommand
from tenterhook.system import files, git, paths

# Kinds of work.
_UNSTAGED, _STAGED, _UNTRACKED = "unstaged", "staged", "untracked"
_TRACKED = frozenset((_UNSTAGED, _STAGED))
_EVERYTHING = _TRACKED | {_UNTRACKED}
_VALUED = "-b -B -c -C -e -m -s --exclude --message --orphan --source"
_MOST_NAMED = 3


class _Discard(Record):
    """What a command would throw away, if it were there."""

    kinds: frozenset[str]
    named: tuple[str, ...] = ()  # Git's pathspecs; none for the whole checkout.
    unless_commit: str = ""  # An operand that is a path only if no commit has that name.
    worktree: str = ""


def find(
    programs: list[Program], context: Context, is_allowed: Callable[[str], bool]
) -> Iterator[rules.Finding]:
    """Yield a finding for the first such command."""
    saved: dict[str, frozenset[str]] = {}  # By folder, what the line itself has put away.
    has_added_all = False
    for program in programs:
        action, *arguments = git_subcommand(program) or [""]
        if not (action and (folder := git_folder(program))):
            continue
        given = options.parse(arguments, _VALUED)
        if given.has("-h", "--help"):
            continue
        has_added_all |= action == "add" and (given.has("-A", "--all") or given.operands == ["."])
        if action == "stash" and given.operands[:1] in (["list"], ["show"]):
            continue
        if action in ("stash", "commit"):
            saved[folder] = _saved_by(action, given, has_added_all=has_added_all)
        elif discard := _discard(action, given, arguments):
            if discard.worktree:
                folder = scope.absolute(discard.worktree, folder)
            discard.kinds -= saved.get(folder, frozenset())
            if folder and discard.kinds and (loss := _loss(discard, folder, context, is_allowed)):
                yield rules.broken_by(program, rules.DISCARD_WORK, loss)
                return


def _saved_by(action: str, given: options.Arguments, *, has_added_all: bool) -> frozenset[str]:
    if action == "commit":
        is_whole = not given.operands and (has_added_all or given.has("-a", "--all"))
    else:
        is_whole = given.operands in ([], ["push"]) or given.operands[0] == "save"
    if not is_whole or given.has("-p", "--patch", "--staged", "--dry-run"):
        return frozenset()
    takes_new = action == "stash" and given.has("-u", "--include-untracked", "-a", "--all")
    return _EVERYTHING if has_added_all or takes_new else _TRACKED


def _discard(action: str, given: options.Arguments, arguments: list[str]) -> _Discard | None:
    named, is_forced = tuple(given.operands), given.has("-f", "--force", "--discard-changes")
    if (action == "reset" and given.has("--hard")) or (action == "switch" and is_forced):
        return _Discard(kinds=_TRACKED)
    if action == "checkout":
        return _checkout(given, arguments)
    if action == "restore" and named and not given.has("--ours", "--theirs"):
        if not given.has("-S", "--staged"):
            return _Discard(kinds=frozenset((_UNSTAGED,)), named=named)
        return _Discard(kinds=_TRACKED, named=named) if given.has("-W", "--worktree") else None
    if action == "clean" and is_forced and not given.has("-n", "--dry-run", "-X"):
        spared = [f":(exclude){pattern}" for pattern in given.values("-e", "--exclude")]
        return _Discard(kinds=frozenset((_UNTRACKED,)), named=(*(named or ["."]), *spared))
    if action == "rm" and is_forced and named and not given.has("--cached", "-n", "--dry-run"):
        return _Discard(kinds=_TRACKED, named=named)
    if action == "worktree" and is_forced and len(named) == 2 and named[0] == "remove":
        return _Discard(kinds=_EVERYTHING, worktree=named[1])
    return None


def _checkout(given: options.Arguments, arguments: list[str]) -> _Discard | None:
    if given.has("--ours", "--theirs"):
        return None  # It settles a conflict.
    if "--" in arguments and (named := arguments[arguments.index("--") + 1 :]):
        from_commit = len(given.operands) > len(named)
        kinds = _TRACKED if from_commit else frozenset((_UNSTAGED,))
        return _Discard(kinds=kinds, named=tuple(named))
    if given.has("-f", "--force") and len(given.operands) < 2:
        return _Discard(kinds=_TRACKED)
    switches = given.has("-b", "-B", "--orphan", "--detach", "-t", "--track") or "--" in arguments
    if switches or not given.operands or words.UNKNOWN in given.operands[0]:
        return None
    first, *others = given.operands
    if others:
        # As a pathspec, the name of a commit matches nothing.
        return _Discard(kinds=_TRACKED, named=(first, *others))
    return _Discard(kinds=frozenset((_UNSTAGED,)), named=(first,), unless_commit=first)


def _loss(
    discard: _Discard, folder: str, context: Context, is_allowed: Callable[[str], bool]
) -> str:
    """Return what would be lost, in words; nothing if there is no such work."""
    request, untracked = context.request, _UNTRACKED in discard.kinds
    try:
        changed = git.changes(folder, _pathspecs(discard), request, untracked=untracked)
        project = paths.resolve(context.project)
        lost = [
            paths.relative(path, project)
            for status, path in changed
            if discard.kinds & _kinds(status) and not is_allowed(path.rstrip("/"))
        ]
        name = discard.unless_commit
        if not lost or (name and git.is_commit(name, folder, request)):
            return ""
    except git.NoAnswerError:
        # A lone operand of `checkout` is nearly always a branch.
        if discard.unless_commit and not _exists(discard.unless_commit, folder):
            return ""
        return "discard any uncommitted work, and git did not say whether there is some"
    more = f" and {len(lost) - _MOST_NAMED} more" * (len(lost) > _MOST_NAMED)
    return f"discard uncommitted work in {', '.join(map(rules.shown, lost[:_MOST_NAMED]))}{more}"


def _exists(name: str, folder: str) -> bool:
    return files.exists(scope.absolute(name, folder))


def _pathspecs(discard: _Discard) -> list[str]:
    if any(words.UNKNOWN in word for word in discard.named):
        return []
    return [
        expansion.literal(pattern)
        for word in discard.named
        for pattern in expansion.choices(words.pattern_of(word))
    ]


def _kinds(status: str) -> set[str]:
    """A deleted file is no work that could be lost: its content is in a commit or the index."""
    if status == "??":
        return {_UNTRACKED}
    pairs = zip(status, (_STAGED, _UNSTAGED), strict=False)
    return {kind for letter, kind in pairs if letter not in " D"}
