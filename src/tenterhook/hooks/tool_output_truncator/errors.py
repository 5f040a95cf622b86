"""Finding the lines of an output that report a failure or an error."""

from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.hooks.tool_output_truncator import labels

# A search for plain bytes is many times faster than a pattern, which only confirms.
_FAILURE_KEYWORDS = tuple(
    word.encode() for word in ("FAIL", "Failed", "(fail)", "not ok", "panic", *"✕✖✗✘×●")
)
_KEYWORDS = (b"err", b"fail", b"fatal", b"panic", b"exception", b"traceback", b"fault", b"not ok")
# A runner puts its verdict at one end of the line, and the test's name may hold any word.
_STARTS_PASSED = (
    r"[\s\[=#-]{0,80}+(?:(?:ok|OK|PASS(?:ED)?|Passed|SKIP(?:PED)?|RUN|CONT|PAUSE|NAME|Subtest)\b"
    r"|Start ++\d|\(pass\)|[✓✔√]|gw\d++\][\s\d%\[\]]{0,20}+PASSED)"
)
_STARTS_FAILED = r"\s{0,80}+(?:not ok\b|\(fail\)|[✕✖✗✘×●] |panic: |Failed \S.*+(?<= \[[^\[\]]+\]))"
_PASSED = Pattern(
    rf"^{_STARTS_PASSED}"
    r"|(?:\.\.\. ?ok|\s(?:PASSED|Passed|SKIPPED|XFAIL))(?:[\s\d.%()\[\]]|m?s(?:ec)?){0,60}+$"
)
_FAILED = Pattern(
    r"(?<![\w/.-])(?<!\b0 )FAIL(?:ED|URE)?(?![\w/-]|\.\w|[:=] ?0\b)|\*\*\*Failed"
    rf"|^{_STARTS_FAILED}|\bpanicked at\b"
)
# An error as a program reports it, and not a sentence or a name that has the word.
_REPORTED = Pattern(
    r"(?i:error|exception|fatal)(?:\[\w++\]| [A-Z]++\d++)?:|\b(?:ERR(?:OR)?|FATAL)\b"
    r"|Traceback \(|Segmentation fault|\d fail(?:ed|ing)\b|\bnpm error |\] Error \d"
    r"|\d:\d++ ++error |:\d++: \w++(?<=Error|Exception)$"
)
_ERROR = Pattern(
    r"(?<![\w/.-])(?<!\b(?:0|[Nn]o|without) )"
    r"(?i:errors?|fail(?:ed|ures?|s)?|fatal|panic(?:ked)?|exception|traceback|segmentation fault)"
    r"(?![\w/-]|\.\w|[:=] ?0\b)"
    r"|[a-z](?:Error|Exception)(?::|$)|\bERR\b|^\s*+not ok\b|\b[1-9]\d*+ failing\b"
)
# Linters and diffs quote source code, in which a call only words a possible error.
_QUOTED_CALL = Pattern(r"""[+-]?\s++(?:(?:return|raise|throw|new) )*+[\w.:]++!?\(f?["'`]""")
# What stands before the first thing that counts only at the start of a line.
_LEAD = Pattern(
    rf"(?:{labels.POSSIBLE})??(?={_STARTS_PASSED}|{_STARTS_FAILED}|{_QUOTED_CALL.source})"
)
_NUMBER = Pattern(r"\d++")
_CHUNK = 1 << 20
_MAX_CANDIDATES = 50_000
_BEFORE, _AFTER = 100, 200

Line = tuple[int, str, str]  # Its offset, its text, and that without a label.


def find(
    data: bytes, start: int, end: int, most: int, *, ranked: bool = True, mentions: bool = True
) -> list[tuple[int, str]]:
    """Return the numbers and texts of different error lines between two offsets.

    When `ranked`, failures come first, then reported errors, then any `mentions` of an error, and
    passing tests are left out. Otherwise they are the first lines with such a word.
    """
    lines = _ranked(data, start, end, mentions=mentions) if ranked else _errors(data, start, end)
    found: dict[str, int] = {}
    while len(found) < most and (entry := next(lines, None)):
        found.setdefault(entry[1], entry[0])
    numbers, number, counted = {}, 1, 0
    for offset in sorted(found.values()):
        number, counted = number + data.count(b"\n", counted, offset), offset
        numbers[offset] = number
    return [(numbers[offset], line) for line, offset in found.items()]


def _errors(data: bytes, start: int, end: int) -> Iterator[Line]:
    for offset, line, own in _candidates(data, start, end, _KEYWORDS, fold=True):
        if _ERROR.search(own):
            yield offset, line, own


def _ranked(data: bytes, start: int, end: int, *, mentions: bool) -> Iterator[Line]:
    for offset, line, own in _candidates(data, start, end, _FAILURE_KEYWORDS, fold=False):
        if _FAILED.search(own) and not _PASSED.search(own):
            yield offset, line, own
    seen, mentioning = set(), []
    for offset, line, own in _errors(data, start, end):
        if _PASSED.search(own) or _QUOTED_CALL.match(own):
            continue
        # One message that is logged again and again, with other numbers, is shown once.
        if (shape := _NUMBER.replace(line, "0")) in seen:
            continue
        seen.add(shape)
        if _REPORTED.search(own):
            yield offset, line, own
        elif mentions:
            mentioning.append((offset, line, own))
    yield from mentioning


def _candidates(
    data: bytes, start: int, end: int, keywords: tuple[bytes, ...], *, fold: bool
) -> Iterator[Line]:
    """Yield each line with a keyword. A long line is cut around it."""
    left, known = _MAX_CANDIDATES, labels.Labels(data)
    while start < end and left > 0:
        stop = data.find(b"\n", start + _CHUNK, end)
        stop = end if stop < 0 else stop
        chunk = data[start:stop]
        lowered = chunk.lower() if fold else chunk
        spans: dict[int, tuple[int, int]] = {}
        for keyword in keywords:
            at = lowered.find(keyword)
            while at >= 0:
                begin = chunk.rfind(b"\n", 0, at) + 1
                finish = chunk.find(b"\n", at) + 1 or len(chunk)
                whole = finish - begin <= _BEFORE + _AFTER
                near = max(begin, at - _BEFORE), min(finish, at + _AFTER)
                spans.setdefault(begin, (begin, finish) if whole else near)
                at = lowered.find(keyword, finish)
        for begin, finish in sorted(spans.values()):
            line = labels.without_colour(chunk[begin:finish].decode("utf-8", "ignore").rstrip())
            yield start + begin, line, _without_label(line, start + begin, known)
        start, left = stop + 1, left - len(spans)


def _without_label(line: str, offset: int, known: labels.Labels) -> str:
    lead = found[0] if (found := _LEAD.match(line)) else ""
    # Many lines may start with `error: `, which is no label.
    if lead and not _ERROR.search(lead) and known.is_label(lead, offset):
        return line[len(lead) :]
    return line
