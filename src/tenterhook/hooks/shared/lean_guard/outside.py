"""The guard's answer to changes that pass no editing tool, above all those of shell commands."""

from __future__ import annotations

from tenterhook.base import paths
from tenterhook.base.patterns import Pattern
from tenterhook.core.actions import HIGH, TellModel
from tenterhook.hooks.shared.lean_guard import grants, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.core.actions import Actions
    from tenterhook.core.context import Context

_WORD = Pattern(r"""[^\s'"<>|;&()=]++""")
_MOVE = Pattern(r"\bmv ([^\n;&|<>]++)")
_GIT = Pattern(
    r"\bgit\s(?:[^\n;&|]{0,200}?\s)?(?:checkout|switch|restore|reset|pull|merge|rebase|stash|cherry-pick|revert)\b"
)
_MOST_NAMED = 20


def files_named(command: str, context: Context) -> list[str]:
    """Return the Lean files that a command may read or create, if the agent may read them."""
    found = [*_WORD.findall(command), *_moved_into_folders(command)]
    words = [word for word in dict.fromkeys(found) if _is_plain_path(word)]
    named = [paths.resolve(paths.join(context.session.cwd, word)) for word in words[:_MOST_NAMED]]
    known = context.state(watch.Watched).stamps
    return [it for it in named if it not in known and context.host.may_read(it, context.project)]


def _moved_into_folders(command: str) -> list[str]:
    moved = []
    for operands in _MOVE.findall(command):
        *sources, target = _WORD.findall(operands) or [""]
        if paths.suffix(target) != ".lean":
            moved += [f"{target}/{paths.name(source)}" for source in sources[:_MOST_NAMED]]
    return moved


def _is_plain_path(word: str) -> bool:
    return paths.suffix(word) == ".lean" and set(word).isdisjoint("*?[]{}$`~\0")


def check(found: list[str], exempt: list[str], context: Context, command: str = "") -> Actions:
    """Bring files' copies up to date and say what they lost, through a `command` if given."""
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
        yield from _report(versions, command, context)


def _report(versions: list[tuple[str, str, str]], command: str, context: Context) -> Actions:
    from tenterhook.hooks.shared.lean_guard import false_lemma_notices, messages
    from tenterhook.hooks.shared.lean_guard.review import Review
    from tenterhook.lean.revision import Revision

    revisions = [Revision(*version) for version in versions]
    review = Review(revisions, context)
    if command:
        advice = messages.OWN_BY_SHELL if review.loses_only_attempts() else messages.BY_SHELL
        yield from review.warn("This shell command changed Lean files.\n", advice)
        # What git brings in was written earlier, or by someone else.
        review.remember(as_attempts=not _GIT.search(command))
        yield from false_lemma_notices.notices([it.after for it in revisions], context)
    else:
        lead = "Lean files have changed since you last saw them.\n"
        yield from review.warn(lead, messages.BY_OTHERS, doubts=False)
        review.remember(by_agent=False)
