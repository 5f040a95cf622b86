"""Reminds the agent not to read a large Markdown file whole.

When: before a Read of a `.md` file with more than `min_words` words. The model and the user get
two fixed lines that name `mdsel_index` and `mdsel_select`, every time. The Read goes ahead.
"""

from tenterhook.base.jsonio import JsonObject
from tenterhook.core.actions import ESSENTIAL, Actions, TellModel, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import BEFORE_TOOL, READ, ToolCall
from tenterhook.core.fields import Boolean, Integer, TextList
from tenterhook.core.registry import On
from tenterhook.markdown import EXTENSIONS
from tenterhook.markdown.words import count_words, has_more_words

REMINDER = (
    "This is a Markdown file over the configured size threshold.\n"
    "Use mdsel_index and mdsel_select instead of Read."
)


class _Extensions(TextList):
    """Extensions that the Markdown tools open: for any other, the reminder would mislead."""

    def accepts(self, value: object) -> bool:
        return isinstance(value, list) and all(item in EXTENSIONS for item in value)

    def expected(self) -> str:
        return f"a list of extensions out of {', '.join(EXTENSIONS)}"

    def schema(self) -> JsonObject:
        return {"type": "array", "items": {"enum": EXTENSIONS}}


class Options:
    """What the config can set."""

    min_words = Integer(200, "Remind above this many words.", env="MDSEL_MIN_WORDS")
    extra_extensions = _Extensions(
        [], f"Remind for these as well as `.md`. Any of `{'`, `'.join(EXTENSIONS[1:])}`."
    )
    ranged_reads = Boolean(True, "Remind even when the Read has an offset or a limit.")
    tell_user = Boolean(True, "Show the reminder to you too. If false, only the model gets it.")


def matchers_from_config(options: Options) -> list[On]:
    """Hosts send reads of every Markdown extension, so adding one needs no new `install`."""
    return [On(BEFORE_TOOL, READ, suffix=suffix) for suffix in (".md", *options.extra_extensions)]


def on_before_tool(event: ToolCall, options: Options, context: Context) -> Actions:
    """Remind when the file is large. One that cannot be read is the host's to report."""
    if event.partial and not options.ranged_reads:
        return
    if event.implied and context.refused:
        return  # The command that would have read it does not run.
    if event.implied and event.partial and count_words(event.output) <= options.min_words:
        return  # A command that shows a few lines costs less than the index would.
    if any(isinstance(told, TellModel) and told.text == REMINDER for told in context.actions):
        return  # One shell command can read several files.
    try:
        is_large = has_more_words(event.path, options.min_words)
    except OSError:
        return
    if is_large:
        yield TellModel(text=REMINDER, priority=ESSENTIAL)
        if options.tell_user:
            yield TellUser(text=REMINDER)
