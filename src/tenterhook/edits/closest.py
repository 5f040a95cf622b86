"""Finding the passage of a file that comes closest to a text which is not in it."""

from __future__ import annotations

from itertools import accumulate

from tenterhook.base.patterns import Pattern

_LOOK_ALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff")
_WORD = Pattern(r"\w{2,}+")
_LEAST_LIKENESS = 0.6
_MOST_CANDIDATES = 20
_COMPARED = 300  # Characters of a line; comparing takes quadratic time.


def plain_marks(text: str) -> str:
    """Turn typographic quotes and dashes into ASCII, and drop characters of no width."""
    return text if text.isascii() else text.translate(_LOOK_ALIKES)


def squeeze(text: str) -> str:
    """Drop from a text all that the eye may pass over."""
    return "".join(plain_marks(text).lower().split())


def locate(lines: list[str], wanted: list[str]) -> range | None:
    """Return the indexes of the lines most like the wanted ones, if any are alike."""
    keys, wanted_keys = list(map(squeeze, lines)), list(map(squeeze, wanted))
    if not any(wanted_keys):
        return None
    if found := _same_letters(keys, "".join(wanted_keys)):
        return found
    start = _most_shared_lines(keys, wanted_keys)
    if start is None:
        start = _likest_line(lines, wanted)
    return None if start is None else range(max(start, 0), min(start + len(wanted), len(lines)))


def _same_letters(keys: list[str], wanted: str) -> range | None:
    start = "".join(keys).find(wanted)
    if start < 0:
        return None
    from bisect import bisect_left, bisect_right

    ends = list(accumulate(map(len, keys)))
    return range(bisect_right(ends, start), bisect_left(ends, start + len(wanted)) + 1)


def _most_shared_lines(keys: list[str], wanted: list[str]) -> int | None:
    """Let each line that is in both texts vote for a start; braces and the like have no vote."""
    places = {key: index for index, key in reversed(list(enumerate(wanted))) if len(key) > 3}
    votes: dict[int, int] = {}
    for index, key in enumerate(keys):
        if key in places:
            start = index - places[key]
            votes[start] = votes.get(start, 0) + len(key)
    best = max(votes, key=votes.__getitem__, default=None)
    return best if best is not None and votes[best] * 5 >= sum(map(len, wanted[:20])) else None


def _likest_line(lines: list[str], wanted: list[str]) -> int | None:
    from difflib import SequenceMatcher

    longest = max(wanted, key=lambda line: len(line.strip()))
    target = longest.strip()[:_COMPARED]
    # The halves of words find a line in which the only word is misspelt.
    words = sorted(set(_WORD.findall(target)), key=lambda word: (-len(word), word))[:8]
    clues = [half for it in words for half in (it[: len(it) // 2 + 1], it[len(it) // 2 - 1 :])]
    scores: dict[int, int] = {}
    for clue in clues:
        for index in [index for index, line in enumerate(lines) if clue in line]:
            scores[index] = scores.get(index, 0) + len(clue)

    def likeness(index: int) -> float:
        line = lines[index].strip()[:_COMPARED]
        matcher = SequenceMatcher(None, target, line, autojunk=False)
        shared = sum(block.size for block in matcher.get_matching_blocks() if block.size > 2)
        # The wanted text may be only a part of the line.
        return max(matcher.ratio(), 0.8 * shared / len(target))

    candidates = sorted(scores, key=lambda index: (-scores[index], index))[:_MOST_CANDIDATES]
    best = max(candidates, key=likeness, default=None)
    if best is None or likeness(best) < _LEAST_LIKENESS:
        return None
    return best - wanted.index(longest)
