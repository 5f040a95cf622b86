"""What takes effect of an outcome. An answer that is built from this agrees with the log."""

from tenterhook.base import text
from tenterhook.core import actions
from tenterhook.core.runs import Outcome, Wanted


class Reply:
    """The parts of an answer. Those that no hook has asked for are empty."""

    def __init__(self, outcome: Outcome) -> None:
        def delivered(kind: type[Wanted]) -> list[Wanted]:
            return [action for action in outcome.all(kind) if outcome.added_by(action) is not None]

        self.for_model = outcome.for_model
        self.for_user = outcome.for_user
        self.refusal = joined(*(deny.reason for deny in delivered(actions.Deny)))
        self.question = joined(*(ask.reason for ask in delivered(actions.Ask)))
        self.next_prompt = joined(*(keep.prompt for keep in delivered(actions.KeepGoing)))
        self.starts_afresh = bool(delivered(actions.StartAfresh))
        self.new_output = joined(*(new.text for new in delivered(actions.ReplaceOutput)))
        self.new_prompt = joined(*(new.text for new in delivered(actions.ReplacePrompt)))
        self.resume = next(iter(delivered(actions.Resume)), None)
        self.for_terminal = "".join(map(terminal_sequence, delivered(actions.Notify)))


def joined(*texts: str) -> str:
    """Return the texts that are not empty, a paragraph each."""
    return "\n\n".join(filter(None, texts))


def terminal_sequence(notice: actions.Notify) -> str:
    """Return the escape sequence for a notice, then its bell."""
    # A leading number would make some terminals read OSC 9 as a command.
    words = text.one_line(f"{notice.title}: {notice.text}", 200).lstrip("0123456789;")
    return (notice.text and f"\x1b]9;{words}\x07") + "\x07" * notice.bell
