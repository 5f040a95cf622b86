"""Whether an agent's reply declares its task finished. Only the tag's place counts, not wording."""

from tenterhook.base.patterns import Pattern
from tenterhook.base.prose import without_code

_PROMISE = Pattern(r"(?i)<promise>([^<]*+)</promise>")
_NEARBY = 200
# Emphasis, a full stop and emoji may stand around the tag.
_ORNAMENT = r"[\p{Zs}\t\r*_.!。！\p{So}\p{Mn}]"
# Four spaces or a tab start indented code.
_STARTS_LINE = Pattern(rf"(?:\A|\n(?! {{4}}|\t))(?:#++ )?{_ORNAMENT}*+\Z")
_ENDS_LINE = Pattern(rf"{_ORNAMENT}*+(?:\n|\Z)")
_ENDS_REPLY = Pattern(rf"(?:{_ORNAMENT}|\n)*+\Z")
# The dot of a list's number, of "e.g." or of an ellipsis does not finish a sentence.
_FOLLOWS_SENTENCE = Pattern(
    r"(?m)\p{Sentence_Terminal}(?<!(?:^[\t *(]*+(?:\d++|[A-Za-z])|\b\w\.\w|\.).)(?!\.)"
    rf"""[*_)"'”’」）]*+{_ORNAMENT}{{0,{_NEARBY}}}+\Z"""
)


def unescaped(reply: str) -> str:
    """Return a reply with `<`, `>` and `&` for the entities that a model may have copied."""
    return reply.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def is_declared(reply: str, promise: str, *, anywhere: bool = False) -> bool:
    """Tell whether the tag has a line of its own, or ends the reply after a finished sentence."""
    prose = without_code(reply, "code")
    for start, end in _tags(prose, promise):
        before = prose[max(start - _NEARBY, 0) : start]
        if (
            anywhere
            or (_ENDS_LINE.match(prose, end) and _STARTS_LINE.search(before))
            or (_ENDS_REPLY.match(prose, end) and _FOLLOWS_SENTENCE.search(before))
        ):
            return True
    return False


def is_mentioned(reply: str, promise: str) -> bool:
    """Tell whether a reply has the tag at all, even in code."""
    return bool(_tags(reply, promise))


def _tags(reply: str, promise: str) -> list[tuple[int, int]]:
    """Find the tagged promise, in any case and spacing."""
    wanted = promise.casefold().split()
    return [tag.span() for tag in _PROMISE.finditer(reply) if tag[1].casefold().split() == wanted]
