"""Whether an agent's last reply asks the user something or waits for them."""

from tenterhook.base.patterns import Pattern
from tenterhook.base.prose import without_code

_ENDING = 800
_LIST_ITEM = Pattern(r"\s|[-*+•] |\**+\(?\w{1,2}[.)]\**+ ")
_QUESTION_MARK = Pattern(r"""[?？؟](?:[*_)"'”]*+(?:\s|$)|(?<=？))""")
# Further from the end than the last line, a question counts when it is put to someone.
_QUESTION_TO_USER = Pattern(
    r"(?im)\b(?:(?:do|would|could|can|will|are|have) you|(?:shall|should|can|may) (?:I|we)"
    r"|want me|which)\b[^\n?]{0,200}+\?[*_)]*+ *+$"
    r"|^[*_]*+(?:(?:do|would) you|(?:shall|should) (?:I|we))\b[^\n:]{0,200}+:[*_]*+ *+$"
)
_NEEDS_THE_USER = Pattern(
    r"(?i)(?<!\b(?:no longer|not|nothing|never|n['’]t) )\b(?:"
    r"(?:needs?|requires?|awaits?|awaiting|wait(?:ing|s)? (?:for|on)) "
    r"(?:you|your|(?:an? |the )?(?:manual|human|physical|user['’]s))"
    r"|(?:must|has to|have to|needs? to|can only) be \w++ (?:manually|by hand|by you)"
    r"|you(?:['’]ll| will)? (?:need|have) to|only you can"
    r"|blocked (?:on|by|until)|(?:I|we)(?:['’]m|['’]re| am| are) (?:blocked|stuck)"
    r"|(?:remaining|remains|left|last|open)\b[^.\n]{0,30}"
    r"\bis (?:an? |the )?(?:manual|yours|for you)"
    r"|(?:stopping|stopped|pausing|paused)(?: here| there| now)?,? as (?:you )?(?:asked|requested)"
    r"|(?:cannot|can['’]t|unable to) (?:continue|proceed|go on)"
    r"|please (?:confirm|approve|choose|provide|tell|run|test|review|check|sign|log)"
    r"|I need (?!to )[^.\n]{1,60}? (?:from you|to (?:continue|proceed|go on))"
    r"|(?:let me know|tell me) (?:which|when|once|how|what|whether)"
    r")\b"
)


def turns_to_user(reply: str) -> bool:
    """Tell whether a reply ends by asking the user something or waiting for them to act."""
    ending = without_code(reply).rstrip()[-_ENDING:]
    lines = [line for line in ending.split("\n") if line.strip()]
    # A question is often followed by a list of choices, and that by one closing line.
    first = len(lines) - 1
    while first > 0 and (_LIST_ITEM.match(lines[first]) or _LIST_ITEM.match(lines[first - 1])):
        first -= 1
        if not _LIST_ITEM.match(lines[first]):
            break
    return bool(
        _QUESTION_MARK.search("\n".join(lines[first:]))
        or _QUESTION_TO_USER.search(ending)
        or _NEEDS_THE_USER.search(ending)
    )
