"""Notifying the user, in the terminal or on the desktop."""

from tenterhook.base import text
from tenterhook.base.patterns import Pattern
from tenterhook.core.actions import Actions, Compact, KeepGoing, Notify, Resume
from tenterhook.core.context import Context
from tenterhook.core.events import NOTICE, Notice
from tenterhook.core.fields import Boolean, SharedOptions, Text
from tenterhook.core.host import NOTIFY
from tenterhook.system import paths, process

TERMINAL, DESKTOP, BOTH = "terminal", "desktop", "both"

# The texts arrive as arguments, so that they are never read as AppleScript.
_APPLE_SCRIPT = (
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
)
_NOTIFIER_SECONDS = 1
_LONGEST = 160
_SEARCHED = 2000  # Characters of a reply.
_MARKUP = Pattern(
    r"`++([^`]++)`++|!?\[([^\[\]]*+)\]\([^()]*+\)|(?<![\w*])\*{1,3}+([^\s*][^*]*+)\*{1,3}+(?!\w)"
)


class Options(SharedOptions):
    """What the config can set."""

    section = "session-notification"
    method = Text(
        TERMINAL,
        "Where notices appear. The desktop needs `notify-send` or `osascript`; if that is "
        "missing, fails or takes over a second, the terminal is used.",
        choices=(TERMINAL, DESKTOP, BOTH),
    )
    show_reply = Boolean(True, "Add the first line of the agent's reply.")
    bell = Boolean(False, "Ring the terminal's bell with each notice.")


def agent_goes_on(context: Context) -> bool:
    """Tell whether an earlier hook has arranged another turn."""
    return any(
        isinstance(action, (KeepGoing, Resume)) or (isinstance(action, Compact) and action.resume)
        for action in context.actions
    )


def first_line(reply: str) -> str:
    """Return a reply's first line that has words, as short plain text."""
    for line in reply[:_SEARCHED].split("\n"):
        marker, _, rest = line.strip().partition(" ")
        if marker.startswith(("```", "~~~")) or not any(map(str.isalnum, line)):
            continue
        return text.one_line(_without_markup(line if marker.strip("#>*+-") else rest), _LONGEST)
    return ""


def _without_markup(line: str) -> str:
    if not ("`" in line or "*" in line or "](" in line):
        return line
    return _MARKUP.replace(
        line, lambda found: found[1] or _without_markup(found[2] or found[3] or "")
    )


def send(message: str, context: Context, *, reply: str = "", host_tells: bool = False) -> Actions:
    """Send a notification titled with the project's name. Only an event's first one is sent.

    With `host_tells`, the host notifies the terminal itself, so it gets at most the bell. Where
    we cannot reach the terminal, the desktop takes its place.
    """
    if context.notice:
        return
    options = context.config.shared(Options)
    title = text.one_line(paths.name(context.project), 60) or "tenterhook"
    if options.show_reply and (line := first_line(reply)):
        message = f"{message} — {line}"
    message = text.one_line(message, _LONGEST)
    context.notice = Notice(kind=NOTICE, session=context.session, title=title, text=message)
    in_terminal = context.host.can(NOTIFY) and not host_tells
    is_only_way = not (context.host.can(NOTIFY) or host_tells or context.host.is_headless())
    if (options.method != TERMINAL or is_only_way) and not context.dry_run:
        notifier = _start_notifier(title, message, context)
        if notifier and in_terminal and options.method == DESKTOP:
            seconds = min(_NOTIFIER_SECONDS, context.deadline.left() / 2)
            in_terminal = not process.succeeds_within(notifier, seconds)
    if in_terminal or (options.bell and context.host.can(NOTIFY)):
        yield Notify(title=title, text=message if in_terminal else "", bell=options.bell)


def _start_notifier(title: str, message: str, context: Context) -> int:
    """Return the desktop notifier's process id, or zero if none could be started."""
    if program := process.find_program("osascript", context.request):
        argv = [program, "-e", _APPLE_SCRIPT, "--", title, message]
    elif program := process.find_program("notify-send", context.request):
        # The body is read for backslash escapes and then as markup.
        body = message.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;")
        argv = [program, "--app-name=tenterhook", "--", title, body]
    else:
        return 0
    try:
        return process.detach(argv, context.request)
    except OSError:
        return 0
