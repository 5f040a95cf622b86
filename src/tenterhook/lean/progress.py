"""Whether a proof that was open already has lost finished work to a hole.

It is a loss to replace proof text with a hole, or to reopen a branch that was closed. It is not a
loss to refine a hole, or to change or drop the steps that lead up to one.
"""

from tenterhook.base.patterns import Pattern
from tenterhook.lean.holes import WORDS

_TOKEN = Pattern(r"[\w'!?]++|\S")
_FOLDED = Pattern(r"^refine\b.*?[⟨(,] ?by ")
_WORD = Pattern(r"\w")
_HOLE = Pattern(r"(?<![\w'.])(?:sorry|sorryAx|admit)(?![\w'!?])")
_FILLER = frozenset((*WORDS, "by", "exact", "all_goals", "try", "_", "false", "true"))
_STARTS_BRANCH = ("·", ". ", "| ", "case ", "next ")
_STARTS_FACT = ("have", "obtain ", "replace ")
# These name a value, an instance or a proof that exists already.
_BINDS = Pattern(r"(?:letI?|set|haveI)\s|(?:obtain|have|replace)\s[^:]*+:=(?!\s*+(?:by\b|$))")


def has_finished_text(body: str) -> bool:
    """Tell whether an open proof is more than bare holes."""
    return bool(_proof_words(_TOKEN.findall(body)))


def lost_hole_number(old: str, new: str) -> int | None:
    """Return which hole of the new proof, counted from 0, stands where finished text did."""
    old_tokens, new_tokens = _TOKEN.findall(old), _TOKEN.findall(new)
    head, old_middle, new_middle = _differing(old_tokens, new_tokens)
    if not _proof_words(old_tokens) or not (old_middle or new_middle):
        return None
    earlier = _holes(new_tokens[:head])
    if new_middle == ["stop"] and not old_middle and _proof_words(old_tokens[head:]):
        return earlier
    old_items, new_items = _items(old_middle), _items(new_middle)
    if len(old_items) != len(new_items):
        old_items, new_items = [old_middle], [new_middle]
    for was, now in zip(old_items, new_items, strict=True):
        _, was, changed = _differing(was, now)
        if _proof_words(was) and not _holes(was) and _holes(changed) and not _proof_words(changed):
            return earlier
        earlier += _holes(now)
    # If only holes are left, a lost `have` counts as a lost branch.
    fact = "F" if _proof_words(new_tokens) else "D"
    # A branch may have been folded into a step, as in `refine ⟨by simp, ?_⟩`.
    folded = [
        (step, "D" if role == "S" and _FOLDED.search(step) else role)
        for step, role in _outline(new, fact)
    ]
    return _abandoned_branch(_outline(old, fact), folded)


def _differing(old: list[str], new: list[str]) -> tuple[int, list[str], list[str]]:
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    tail = next((index for index in range(most - head) if old[~index] != new[~index]), most - head)
    return head, old[head : len(old) - tail], new[head : len(new) - tail]


def _items(tokens: list[str]) -> list[list[str]]:
    return [item.split() for item in " ".join(tokens).split(",")]


def _proof_words(tokens: list[str]) -> list[str]:
    return [token for token in tokens if token[0].isalnum() and token not in _FILLER]


def _holes(tokens: list[str]) -> int:
    return sum(token in WORDS for token in tokens)


def _outline(body: str, fact: str) -> list[tuple[str, str]]:
    """Return each step with its role: H has a hole, D closes a branch, S is a step on the way.

    A step that proves a `have` gets the role given as `fact`.
    """
    steps = _steps(_lines(body))
    outline = []
    fact_indent = None
    for number, (indent, step) in enumerate(steps):
        if fact_indent is None or indent <= fact_indent:
            fact_indent = indent if step.startswith(_STARTS_FACT) else None
        following = steps[number + 1][0] if number + 1 < len(steps) else -1
        has_own_proof = step.startswith(_STARTS_BRANCH) or (number > 0 and _gives_proof(step))
        closes = following < indent + has_own_proof and not step.endswith(("by", "=>", "with"))
        done = "D" if fact_indent is None else fact
        role = "H" if _has_hole(step) else done if closes and _WORD.search(step) else "S"
        outline.append((_label(step) if role == done else step, role))
    return outline


def _label(finished: str) -> str:
    """However a fact or a named case is proved, it is the same one."""
    if finished.startswith(_STARTS_FACT):
        return finished.partition(":=")[0]
    return finished.partition("=>")[0] if finished.startswith(("| ", "case ")) else finished


def _has_hole(line: str) -> bool:
    return bool(_HOLE.search(line)) or line == "stop"


def _steps(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Join each line with those indented under it, unless one has a hole.

    So a line of a finished part is never taken for its twin in an open one.
    """
    leads_to_hole = [False] * len(lines)
    lowest = 0  # The least indent since the next hole.
    for number in reversed(range(len(lines))):
        indent, line = lines[number]
        if _has_hole(line) or indent < lowest:
            leads_to_hole[number], lowest = True, indent
    steps: list[tuple[int, list[str]]] = []
    is_joining = False
    for number, (indent, line) in enumerate(lines):
        if is_joining and indent > steps[-1][0]:
            steps[-1][1].append(line)
        else:
            steps.append((indent, [line]))
            is_joining = number > 0 and not leads_to_hole[number]
    return [(indent, " ".join(joined)) for indent, joined in steps]


def _lines(body: str) -> list[tuple[int, str]]:
    """Return each line and its indent. A list of lemmas is one line, however it is wrapped."""
    lines: list[tuple[int, list[str]]] = []
    brackets = 0
    for line in body.split("\n"):
        if brackets and not _HOLE.search(line):
            lines[-1][1].extend(line.split())
        elif words := line.split():
            lines.append((len(line) - len(line.lstrip()), words))
        brackets = max(brackets + line.count("[") - line.count("]"), 0)
    return [(indent, " ".join(words)) for indent, words in lines]


def _gives_proof(line: str) -> bool:
    before, assigns, _ = line.partition(":=")
    is_argument = before.count("(") > before.count(")")
    return bool(assigns) and not is_argument and not _BINDS.match(line)


def _abandoned_branch(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> int | None:
    old_gaps = _gaps(old, new)
    earlier = 0
    for anchor, now in _gaps(new, old).items():
        was = old_gaps.get(anchor, "")
        if "H" in now and was.strip("H") and _gave_up(was, now):
            return earlier
        earlier += now.count("H")
    return None


def _gaps(lines: list[tuple[str, str]], others: list[tuple[str, str]]) -> dict[object, str]:
    """Return the roles of the lines after each finished line that both versions have."""
    shared: dict[str, int] = {}
    for line, role in others:
        shared[line] = shared.get(line, 0) + (role != "H")
    seen: dict[str, int] = {}
    roles: list[str] = []
    gaps: dict[object, list[str]] = {None: roles}
    for line, role in lines:
        seen[line] = seen.get(line, 0) + 1
        if role != "H" and seen[line] <= shared.get(line, 0):
            gaps[line, seen[line]] = roles = []
        else:
            roles.append(role)
    return {anchor: "".join(roles) for anchor, roles in gaps.items()}


def _gave_up(was: str, now: str) -> bool:
    old_ends, new_ends = was.replace("S", ""), now.replace("S", "")
    if len(old_ends) == len(new_ends):
        return any(old != "H" and new == "H" for old, new in zip(old_ends, new_ends, strict=True))
    if now.count("H") > was.count("H"):
        return len(new_ends) - now.count("H") < len(old_ends) - was.count("H")
    # A single hole may be an old one, beside a branch that a tactic now closes unseen.
    ends_open = old_ends.endswith("D") and new_ends.endswith("H") and now.count("H") > 1
    return ends_open or ("D" in was and not now.strip("H"))
