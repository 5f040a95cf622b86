"""The config's `rules`."""

from tenterhook.base import text
from tenterhook.core.fields import ObjectList, Text, TextList

HOOK = "user-rules"


class Rule:
    """One entry of `rules`. It applies when all of its conditions hold."""

    name = Text("", "For messages and the log, and to turn it off.")
    on = Text("", "What it looks at.", choices=("shell", "read", "write", "prompt"))
    command = Text("", "A glob over each simple command of a shell line, such as `npm *`.")
    files = TextList([], "Globs from the project's root.")
    matches = Text("", "A pattern to find in the added text, the command line or the prompt.")
    action = Text("", "What happens.", choices=("deny", "ask", "tell"))
    message = Text("", "What the model is told, or you are asked.")

    def mistake(self) -> tuple[str, str]:
        """Return a field that does not go with the others, and what it must be."""
        if self.command and self.on != "shell":
            return ".on", '"shell" for a rule that has a command'
        if self.files and self.on not in ("read", "write"):
            return ".on", '"read" or "write" for a rule that has files'
        if self.matches and self.on == "read":
            return ".matches", "left out of a rule on reads, which add no text"
        if self.action == "tell" and not self.message.strip():
            return ".message", "the text to tell"
        if self.on == "prompt" and self.action != "tell" and not self.matches:
            return ".matches", "a pattern, or every prompt would be refused"
        return "", ""

    def conditions(self) -> str:
        """Say what it applies to."""
        pattern = self.matches and f"matching {self.matches}"
        parts = (self.on, self.command, ", ".join(self.files), pattern)
        return text.one_line(" ".join(filter(None, parts)), 200)


ENTRIES = ObjectList(Rule, "Your own rules for tool calls and prompts.", required=("on", "action"))
