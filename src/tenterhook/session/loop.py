"""The state of a session's ralph loop."""

from tenterhook.core.context import Context
from tenterhook.core.fields import Boolean, Integer, Number, Text
from tenterhook.core.state import State

COMMAND = "ralph-loop"


class Loop(State):
    """A loop runs while it has a task."""

    topic = "loop"
    task = Text("")
    promise = Text("")
    verify = Text("")
    iteration = Integer(0)
    max_iterations = Integer(0)
    started_at = Number(0)
    worked_in = Integer(0)  # The last iteration in which a tool was used.
    challenged = Boolean(False)  # A promise has been rejected in this loop.
    prompted = Boolean(False)  # The user has sent a later prompt, and no tool call has followed.
    paused_in = Text("")  # The turn that ended in a pause for it, until any prompt comes.
    farewell = Text("")  # The end message, shown at the next prompt.

    def progress(self) -> str:
        """Return the count as the user and the model see it."""
        return f"ITERATION {self.iteration}/{self.max_iterations}"

    def how_to_finish(self, context: Context) -> str:
        """Return the sentence that tells the model how the loop ends."""
        check = f" `{self.verify}` must then pass." if self.verify else ""
        tag = f"<promise>{self.promise}</promise>"
        if context.host.escapes_markup:
            tag = f'the text "{self.promise}" between an opening and a closing XML tag "promise",'
        return (
            "When the task is wholly finished, and only then, end your reply with "
            f"{tag} on a line of its own, outside any code.{check}"
        )


def running(context: Context) -> Loop | None:
    """Return the session's loop, if it has one and the hook that drives it is on."""
    loop = context.state(Loop)
    return loop if loop.task and COMMAND not in context.config.disabled else None


def end(context: Context, message: str = "") -> None:
    """End the session's loop. The user gets any `message` with the next prompt."""
    with context.state(Loop) as loop:
        loop.reset()
        loop.farewell = message


def end_if_refused(context: Context) -> None:
    """End a new loop if a third-party hook blocked the prompt that started it."""
    loop = context.state(Loop)
    if loop.iteration == 1 and not loop.worked_in:
        refused = context.host.refused_prompts(context.session)
        if any(word.endswith(COMMAND) for prompt in refused for word in prompt.split(None, 1)[:1]):
            end(context)
