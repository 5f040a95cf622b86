"""Where a host may make an edit whose old text is not in the file exactly once.

Hosts ignore white space, case, curly quotes and written-out escapes, and OpenCode also takes a
block whose first and last lines fit. Their rules change, so this finds every place that may be
meant.
"""

from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern

Span = tuple[int, int]

_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_IGNORED = Pattern(r"(?:\\++[ntr]?|\s)++")
_UNICODE_ESCAPE = Pattern(r"\\u([0-9a-fA-F]{4})")
_MAX_BLOCKS = 200
_LEAST_SIMILARITY = 0.4  # Well under OpenCode's 0.65, which it measures in another way.
_NEAR_TIE = 0.05


def exact_spans(old: str, text: str) -> Iterator[Span]:
    """Yield each exact occurrence of `old`."""
    start = text.find(old)
    while start >= 0:
        yield start, start + len(old)
        start = text.find(old, start + len(old))


def spans(old: str, text: str) -> Iterator[Span]:
    """Yield the matches of `old` after normalising, or else blocks with the same outer lines."""
    found = False
    for span in _normalized_matches(old, text):
        found = True
        yield span
    if not found:
        yield from _similar_blocks(old, text)


def _normalize(text: str) -> str:
    for curly, straight in _QUOTES.items():
        text = text.replace(curly, straight)
    # Offsets must stay, and the small form of this one letter is two characters.
    return _IGNORED.replace(text, "").replace("İ", "i").lower()


def _normalized_matches(old: str, text: str) -> Iterator[Span]:
    decoded = _UNICODE_ESCAPE.replace(old, lambda match: chr(int(match[1], 16)))
    encoded = "".join(letter if letter.isascii() else f"\\u{ord(letter):04x}" for letter in old)
    normalized = _normalize(text)
    for wanted in filter(None, dict.fromkeys(map(_normalize, (old, decoded, encoded)))):
        for start, end in _original_spans(exact_spans(wanted, normalized), text):
            line_start = text.rfind("\n", 0, start) + 1
            # An edit that brings its own indentation replaces the file's.
            is_indented = old[0] in " \t" and not text[line_start:start].strip()
            yield line_start if is_indented else start, end


def _original_spans(found_spans: Iterator[Span], text: str) -> Iterator[Span]:
    """Map ascending spans of the normalised text back to the original text, in one pass."""
    gaps = _IGNORED.finditer(text)
    gap, skipped = next(gaps, None), 0
    for first, end in found_spans:
        offsets = []
        for offset in (first, end - 1):
            while gap and gap.start() <= offset + skipped:
                skipped += gap.end() - gap.start()
                gap = next(gaps, None)
            offsets.append(offset + skipped)
        yield offsets[0], offsets[1] + 1


def _similar_blocks(old: str, text: str) -> list[Span]:
    wanted = [line.strip() for line in old.removesuffix("\n").split("\n")]
    if len(wanted) < 3:
        return []
    lines = text.split("\n")
    stripped = [line.strip() for line in lines]
    slack = max(1, len(wanted) // 4)
    scored: list[tuple[float, int, int]] = []
    ends = (after for after, line in enumerate(stripped, 1) if line == wanted[-1])
    end = next(ends, 0)
    for first, line in enumerate(stripped):
        while 0 < end < first + 3:
            end = next(ends, 0)
        if not end or len(scored) == _MAX_BLOCKS:
            break
        if line == wanted[0] and abs(end - first - len(wanted)) <= slack:
            scored.append((_similarity(wanted[1:-1], stripped[first + 1 : end - 1]), first, end))
    scored.sort(reverse=True)
    return [
        (sum(map(len, lines[:first])) + first, sum(map(len, lines[:end])) + end - 1)
        for score, first, end in scored
        if score >= max(_LEAST_SIMILARITY, scored[0][0] - _NEAR_TIE)
    ]


def _similarity(wanted: list[str], found: list[str]) -> float:
    from difflib import SequenceMatcher

    pairs = list(zip(wanted, found, strict=False))
    return sum(SequenceMatcher(None, *pair, autojunk=False).ratio() for pair in pairs) / len(pairs)
