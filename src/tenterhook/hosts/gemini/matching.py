"""What `replace` makes of a file that does not hold the old text exactly.

The host tries whole lines without their margins, then words with any space between them, then
lines of which a tenth may differ. The new text gets the indentation of the place that was found.
"""

from tenterhook.base.hints import Iterator
from tenterhook.core.events import Replacement
from tenterhook.edits.patches import LineFinder

Place = tuple[int, int, str]  # Where a match starts and ends, and what follows the new text.

_SIGNS = "():[]{}><="  # Each is a word by itself.
_SHORTEST_FUZZY = 10
_HOSTS_EFFORT = 400_000_000  # Beyond lines times the old text's length squared, it does not try.
_TOLERANCE = _COST_OF_SPACE = 0.1
_MAX_COMPARED = 400_000  # Characters. The check after the call covers what is left.


def outcome(content: str, edit: Replacement) -> str | None:
    """Return the new text, or None if the host finds no place or too many."""
    pieces = content.split("\n")
    lines = [f"{piece}\n" for piece in pieces[:-1]] + pieces[-1:] * bool(pieces[-1])
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    places = (
        list(_by_lines(lines, starts, edit))
        or list(_by_words(content, starts, edit.old))
        or _by_likeness(lines, starts, edit.old)
    )
    if not places or (len(places) > 1 and not edit.everywhere):
        return None
    parts, done = [], 0
    for start, end, ending in places:
        parts += [content[done:start], _indented(edit.new, _margin(content[start:end])), ending]
        done = end
    result = "".join(parts) + content[done:]
    return result.removesuffix("\n") + "\n" * content.endswith("\n")


def _by_lines(lines: list[str], starts: list[int], edit: Replacement) -> Iterator[Place]:
    wanted = [line.strip() for line in edit.old.split("\n")]
    finder = LineFinder(lines, (str.strip,))
    has_ending = not edit.new or ("\n" in edit.new and not edit.new.rpartition("\n")[2].strip())
    free = 0
    while (first := finder.find(wanted, free)) >= 0:
        free = first + len(wanted)
        ends_line = lines[free - 1].endswith("\n") and not has_ending
        yield starts[first], starts[free], "\n" * ends_line


def _by_words(content: str, starts: list[int], old: str) -> Iterator[Place]:
    for sign in _SIGNS:
        old = old.replace(sign, f" {sign} ")
    words = old.split()
    # Searching the text without its spaces finds the few lines that are worth a try.
    solid, wanted = "".join(content.split()), "".join(words)
    line_starts, offset = {}, 0
    for line, start in zip(content.split("\n"), starts, strict=False):
        line_starts[offset] = start
        offset += len("".join(line.split()))
    found = solid.find(wanted) if words else -1
    while found >= 0:
        end = found in line_starts and _after_words(content, line_starts[found], words)
        if end:
            yield line_starts[found], end, ""
        found = solid.find(wanted, found + (len(wanted) if end else 1))


def _after_words(content: str, position: int, words: list[str]) -> int:
    while content[position : position + 1] in (" ", "\t"):
        position += 1
    for number, word in enumerate(words):
        while number and content[position : position + 1].isspace():
            position += 1
        if not content.startswith(word, position):
            return 0
        position += len(word)
    return position


def _by_likeness(lines: list[str], starts: list[int], old: str) -> list[Place]:
    if len(old) < _SHORTEST_FUZZY or len(lines) * len(old) ** 2 > _HOSTS_EFFORT:
        return []
    wanted = [line.rstrip() for line in old.removesuffix("\n").split("\n")]
    count, chosen = len(wanted), list[int]()
    for _, first in sorted(_scores([line.rstrip() for line in lines], wanted)):
        if all(abs(first - other) >= count for other in chosen):
            chosen.append(first)
    return [
        (starts[first], starts[first + count], "\n" * lines[first + count - 1].endswith("\n"))
        for first in sorted(chosen)
    ]


def _scores(lines: list[str], wanted: list[str]) -> Iterator[tuple[float, int]]:
    """Yield the distance and the first line of each block that is near enough."""
    block = "\n".join(wanted)
    solid, allowed, budget = "".join(block.split()), _TOLERANCE * len(block), _MAX_COMPARED
    counts = [(letter, solid.count(letter)) for letter in set(solid)]
    for first in range(len(lines) - len(wanted) + 1):
        found = "\n".join(lines[first : first + len(wanted)])
        found_solid = "".join(found.split())
        if (
            abs(len(found) - len(block)) > len(block)
            or abs(len(found_solid) - len(solid)) > allowed
        ):
            continue
        # Each letter that is lacking takes an edit, and counting is far quicker than comparing.
        if sum(max(0, count - found_solid.count(letter)) for letter, count in counts) > allowed:
            continue
        if (budget := budget - len(found)) < 0:
            return
        if (edits := _distance(solid, found_solid)) <= allowed:
            score = edits + (_distance(block, found) - edits) * _COST_OF_SPACE
            if score <= allowed:
                yield score, first


def _distance(one: str, other: str) -> int:
    """Return the Levenshtein distance, by Myers's method: a column of the table is two integers."""
    if not one:
        return len(other)
    places: dict[str, int] = {}
    for position, letter in enumerate(one):
        places[letter] = places.get(letter, 0) | 1 << position
    whole, last = (1 << len(one)) - 1, 1 << len(one) - 1
    rises, falls, distance = whole, 0, len(one)
    for letter in other:
        equal = places.get(letter, 0)
        level = (((equal & rises) + rises) ^ rises) | equal | falls
        grows, shrinks = falls | ~(level | rises), rises & level
        distance += bool(grows & last) - bool(shrinks & last)
        grows = grows << 1 | 1
        rises, falls = (shrinks << 1 | ~(level | grows)) & whole, grows & level & whole
    return distance


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indented(new: str, margin: str) -> str:
    own = _margin(new)
    return "\n".join(
        margin + (line[len(own) :] if line.startswith(own) else line.lstrip())
        if line.strip()
        else ""
        for line in new.split("\n")
    )
