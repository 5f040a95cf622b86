"""Cutting code into tokens, in one spelling, and nesting them by their brackets."""

from __future__ import annotations

from tenterhook.base.patterns import Pattern
from tenterhook.lean import names
from tenterhook.lean.source import Source

_MARK = r"[ᵃ-ᵪᶜ-ᶿ²³¹⁰-₎ₐ-ₜˡ-ˣ']"
_TOKEN = Pattern(
    r'"++|answer ?\(|ℝ≥0∞?+|(?:Type|Sort)(?:\*| ++(?:(?:_|[uvw][\w\']*+)(?![\w.])|\([^()]*+\)))'
    rf"|\.?+{names.NAME.source}|\.?+\d++(?:\.\d++)?+"
    r"|<->|->|=>|<=|>=|/\\|\\/|//|:=|<\|(?!>)|∃!|[!#]\["
    rf"|[→≃↪](?:[+*]|{_MARK})*+|[^\s()\[\]{{}}⟨⟩⦃⦄]{_MARK}*+|\S"
)
ANSWER = "answer("  # With `sorry` inside, it is a placeholder in a statement, by convention.
_SPELLINGS = {
    "->": "→", "<->": "↔", "/\\": "∧", "\\/": "∨", "<=": "≤", ">=": "≥", "=>": "↦", "λ": "fun",
    "forall": "∀", "Π": "∀", "exists": "∃", "$": "<|", "in": "∈", "letI": "let", "haveI": "have",
    "ℕ": "Nat", "ℤ": "Int", "ℚ": "Rat", "ℝ": "Real", "ℂ": "Complex", "ℝ≥0": "NNReal",
    "ℝ≥0∞": "ENNReal", "answer (": ANSWER,
}  # fmt: skip
_OPENERS, _CLOSERS = (*"([{⟨⦃", "![", "#[", ANSWER), tuple(")]}⟩⦄")
_DEEPEST = 30  # Deeper brackets stay plain tokens, so that nothing recurses without end.


class Group:
    """What stands between a pair of brackets."""

    __slots__ = ("opener", "items")

    def __init__(self, opener: str, items: list[Item]) -> None:
        self.opener = opener
        self.items = items


Item = str | Group


def spans(source: Source, start: int, end: int) -> list[tuple[int, int]]:
    """Return where each token of a range starts and ends."""
    return [token.span() for token in _TOKEN.finditer(source.code, start, end)]


def read(source: Source, start: int, end: int) -> list[str]:
    """Return the tokens of a range. Universes are left out, and literals keep their text."""
    found = []
    for match in _TOKEN.engine.finditer(source.code, start, end):
        token = match[0]
        if token[0] == '"':
            token = '"' + source.text[match.start() : match.end()]
        elif token.startswith(("Type*", "Type ", "Sort*", "Sort ")):
            token = token[:4]
        found.append(_SPELLINGS.get(token) or names.plain(token) or "_")
    return found


def nest(tokens: list[str]) -> list[Item]:
    """Return the tokens with each pair of brackets made a group."""
    levels: list[list[Item]] = [[]]
    too_deep = 0
    for token in tokens:
        if token in _OPENERS and len(levels) <= _DEEPEST:
            group = Group(token, [])
            levels[-1].append(group)
            levels.append(group.items)
        elif token in _CLOSERS and not too_deep and len(levels) > 1:
            levels.pop()
        else:
            too_deep = max(too_deep + (token in _OPENERS) - (token in _CLOSERS), 0)
            levels[-1].append(token)
    return levels[0]
