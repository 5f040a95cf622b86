"""Showing the part in which two statements differ, with a few tokens on each side."""

from tenterhook.base import text
from tenterhook.lean import tokens
from tenterhook.lean.declaration import Declaration

_AROUND = 5
_ANCHOR = 12  # This many equal tokens between two differences are left out.
_MAX_PARTS = 3
_MAX_LENGTH = 240

Range = tuple[int, int]


def differing(old: Declaration, new: Declaration) -> tuple[str, str]:
    """Return an excerpt of each statement."""
    old_spans, new_spans = (tokens.spans(side.source, *side.statement_range) for side in (old, new))
    was = [old.source.text[start:end] for start, end in old_spans]
    now = [new.source.text[start:end] for start, end in new_spans]
    parts = _differences(was, now)
    return (
        _excerpt(old, old_spans, [part[0] for part in parts]),
        _excerpt(new, new_spans, [part[1] for part in parts]),
    )


def _differences(old: list[str], new: list[str]) -> list[tuple[Range, Range]]:
    """Return the ranges that differ. The last ones are kept, as the conclusion matters most."""
    parts: list[tuple[Range, Range]] = []
    old_end, new_end = len(old), len(new)
    starts = {tuple(old[at - _ANCHOR : at]): at for at in range(_ANCHOR, len(old) + 1)}
    while len(parts) < _MAX_PARTS:
        while old_end and new_end and old[old_end - 1] == new[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        if not old_end and not new_end:
            break
        anchors = (
            (starts.get(tuple(new[at - _ANCHOR : at]), 0), at)
            for at in range(new_end, _ANCHOR - 1, -1)
        )
        old_start, new_start = next((pair for pair in anchors if 0 < pair[0] <= old_end), (0, 0))
        first, other = old_start, new_start
        while first < old_end and other < new_end and old[first] == new[other]:
            first, other = first + 1, other + 1
        parts.insert(0, ((first, old_end), (other, new_end)))
        old_end, new_end = old_start, new_start
    return parts or [((0, len(old)), (0, len(new)))]


def _excerpt(declaration: Declaration, spans: list[Range], parts: list[Range]) -> str:
    source, pieces = declaration.source, []
    shown = [(max(start - _AROUND, 0), min(end + _AROUND, len(spans))) for start, end in parts]
    for start, end in shown:
        # Between tokens the code has spaces where the text may have comments.
        written = "".join(
            " " * (number > start and first > spans[number - 1][1]) + source.text[first:last]
            for number, (first, last) in enumerate(spans[start:end], start)
        )
        room = _MAX_LENGTH // len(shown) // 2
        pieces.append(
            written if len(written) <= 2 * room else f"{written[:room]} … {written[-room:]}"
        )
    lead, tail = "… " * (shown[0][0] > 0), " …" * (shown[-1][1] < len(spans))
    return text.one_line(lead + " … ".join(pieces) + tail, 2 * _MAX_LENGTH)
