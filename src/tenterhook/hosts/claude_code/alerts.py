"""Whether Claude Code itself sends a notice to its terminal."""

from tenterhook.base import jsonio
from tenterhook.hosts.claude_code import settings
from tenterhook.system.request import Request

_CHANNELS = ("iterm2", "iterm2_with_bell", "kitty", "ghostty")
_TERMINALS = ("iTerm.app", "ghostty", "xterm-ghostty", "xterm-kitty")


def calls_user(project: str, request: Request) -> bool:
    """Decide from the settings' notification channel or, if that is "auto", from the terminal."""
    channel = "auto"
    for _, layer in settings.layers(project, request):
        channel = jsonio.get_text(layer, "preferredNotifChannel") or channel
    if channel != "auto":
        return channel in _CHANNELS
    return any(request.getenv(name) in _TERMINALS for name in ("TERM_PROGRAM", "TERM"))
