"""Finding the holes in lexed code: `sorry`, `sorryAx`, and the tactics that expand to them."""

from tenterhook.base.patterns import Pattern
from tenterhook.lean.names import CONTINUES, STARTS, ends_identifier, find_word

Hole = tuple[int, str]  # Its offset and its word.

_TACTICS = ("admit", "stop", "impossible")
WORDS = ("sorry", "sorryAx", *_TACTICS)
STEMS = ("sorry", *_TACTICS)  # Code without any of these has no hole.
_LAYOUT = Pattern(
    r"\n\s*+|[(\[{⟨⦃)\]}⟩⦄]|(?<![\w'.«`])"
    rf"(?:by\??|decreasing_by|finally|{'|'.join(_TACTICS)})(?![\w'!?»]|\.\w)"
)
_NEXT_TOKEN = Pattern(r"\s*+")
_ALWAYS_BEFORE_TACTIC = Pattern(
    r"(?<=(?:\b(?:by\??|decreasing_(?:by|with)|finally|try|all_goals|any_goals|focus|repeat1?'?"
    r"|classical|unhygienic|show_term|with_(?:reducible|unfolding|implicit)\w{0,14}"
    r"|fail_if_no_progress|iterate(?: \d{1,9})?"
    r"|(?:(?:fun_)?(?:induction|cases)|mvcgen)\s(?:[^\n;]{0,200}\s)?with)"
    r"|<;>|(?<!\()[·•]|\s\.)\s{0,200})"
)
_MAYBE_BEFORE_TACTIC = Pattern(
    r"(?<=(?:[\n;({|]|=>|\b(?:in|then|else)|<;> ?\[[^\]]{0,200})\s{0,200})"
)
_FOLLOWER = {
    "admit": Pattern(r"[ \t]*+(?:[\n;)⟩\]},|]|<;>|else\b|\Z)"),
    "stop": Pattern(r"\s*+(?:[^\W\d]|[·.({]|\Z)|[ \t]*+[\n;)⟩]"),
    "impossible": Pattern(r"(?:\s*+(?:[+-]\w++|\([^()]{0,200}+\))){0,9}+\s++by\b"),
}
_FIELD_OR_BINDING = Pattern(r"\s*+(?::|←|<-)")
_NEAR = 4096


def might_have_hole(code: str) -> bool:
    """Prefilter: tell whether code contains any of the words, even inside another."""
    return any(map(code.__contains__, STEMS))


def find_holes(code: str) -> list[Hole]:
    """Return the holes of one declaration's code, in order."""
    holes: list[Hole] = []
    if "sorry" in code:
        holes += [(at, "sorry") for at in find_word(code, "sorry", 0, len(code))]
        holes += [(at, "sorryAx") for at in _axiom_uses(code)]
    if any(map(code.__contains__, _TACTICS)) and ("by" in code or "finally" in code):
        holes += _tactic_holes(code)
    holes.sort()
    return holes


def _axiom_uses(code: str) -> list[int]:
    found = []
    at = -1
    while (at := code.find("sorryAx", at + 1)) >= 0:
        start = at - code.endswith("«", 0, at)
        if code.endswith("_root_.", 0, start):
            start -= len("_root_.")
        qualified = code.endswith((".", "`"), 0, start) or ends_identifier(code, start)
        if not qualified and code[at + 7 : at + 8] not in CONTINUES:
            found.append(at)
    return found


def _tactic_holes(code: str) -> list[Hole]:
    """Find the words as tactics. They are legal variable names too, so layout decides."""
    certain: list[Hole] = []
    possible: list[Hole] = []
    variables = set()
    # For each open bracket None; for each `by`, its line's indent and its first tactic's column.
    nesting: list[tuple[int, int] | None] = []
    blocks = line_start = indent = 0
    for token in _LAYOUT.finditer(code):
        word, at = token[0], token.start()
        if word[0] == "\n":
            line_start = at + word.rfind("\n") + 1
            indent = token.end() - line_start
            while nesting and (block := nesting[-1]) and indent <= block[0] and indent < block[1]:
                nesting.pop()
                blocks -= 1
        elif word in "([{⟨⦃":
            nesting.append(None)
        elif word in ")]}⟩⦄":
            while nesting and nesting.pop():
                blocks -= 1
        elif code[at - 1 : at] in STARTS or (word == "finally" and not _is_after_where(code, at)):
            continue
        elif word not in _TACTICS:
            nesting.append((indent, _next_column(code, token.end(), line_start)))
            blocks += 1
        elif not blocks or not _could_be_tactic(code, word, token.end()):
            variables.add(word)
        elif _ALWAYS_BEFORE_TACTIC.match(code, at) or (
            at - line_start == indent and (block := nesting[-1]) and block[1] == indent
        ):
            certain.append((at, word))
        elif _MAYBE_BEFORE_TACTIC.match(code, at):
            possible.append((at, word))
        else:
            variables.add(word)
    return certain + [hole for hole in possible if hole[1] not in variables]


def _is_after_where(code: str, at: int) -> bool:
    """Tell `where … finally`, which takes tactics, from the `try … finally` of programs."""
    near = max(at - _NEAR, 0)
    return code.rfind("where", near, at) > code.rfind("try", near, at)


def _next_column(code: str, start: int, line_start: int) -> int:
    gap = _NEXT_TOKEN.match(code, start)
    end = gap.end() if gap else start
    return end - max(line_start, code.rfind("\n", start, end) + 1)


def _could_be_tactic(code: str, word: str, end: int) -> bool:
    return bool(_FOLLOWER[word].match(code, end)) and not _FIELD_OR_BINDING.match(code, end)
