"""Merging two changes to one text, line by line."""

Hunk = tuple[int, int, list[str]]  # The lines that it replaces, from and to, and what with.


def merge(base: str, winner: str, other: str) -> str:
    """Return a text with the changes of two versions of it. On a shared line, one wins."""
    if base == other:
        return winner
    lines = base.split("\n")
    won = _hunks(lines, winner.split("\n"))
    taken = {line for start, end, _ in won for line in range(start, end)}
    kept = [
        (start, end, new)
        for start, end, new in _hunks(lines, other.split("\n"))
        if taken.isdisjoint(range(start, end))
    ]
    merged, done = [], 0
    for start, end, new in sorted(kept + won, key=lambda hunk: hunk[:2]):
        merged += lines[done:start] + new
        done = max(done, end)
    return "\n".join(merged + lines[done:])


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    from difflib import SequenceMatcher

    hunks: list[Hunk] = []
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "replace":
            # Line for line as far as that goes, so that a conflict takes in no neighbour.
            paired = min(end - start, last - first) - 1
            hunks += [(start + at, start + at + 1, [new[first + at]]) for at in range(paired)]
            start, first = start + paired, first + paired
        if tag != "equal":
            hunks.append((start, end, new[first:last]))
    return hunks
