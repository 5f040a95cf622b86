"""A Lean file, split into commands lazily, only where a caller looks."""

from __future__ import annotations

from tenterhook.base.hints import Any, Callable, Iterator, TypeVar
from tenterhook.base.patterns import Pattern
from tenterhook.lean import lexer, names
from tenterhook.lean.holes import STEMS
from tenterhook.lean.word_filter import WordFilter

Value = TypeVar("Value")
Part = TypeVar("Part")
Command = tuple[int, str]  # The offset of its keyword, and the keyword.
Span = tuple[str, int, int]  # Its keyword, where it starts and where the next one does.

THEOREMS = ("theorem", "lemma")
MODIFIERS = (
    "private", "protected", "public", "meta", "noncomputable", "partial", "unsafe", "nonrec",
    "local", "scoped",
)  # fmt: skip
DECLARATIONS = (
    "theorem", "lemma", "def", "abbrev", "instance", "example", "opaque", "axiom", "structure",
    "class", "inductive", "coinductive", "irreducible_def", "alias",
)  # fmt: skip
MACROS = (
    "macro", "macro_rules", "elab", "elab_rules", "notation", "notation3", "prefix", "postfix",
    "infix", "infixl", "infixr",
)  # fmt: skip
SCOPES = ("namespace", "section", "mutual", "end")
TYPES = ("structure", "class", "inductive", "coinductive")
VALUES = ("def", "abbrev", "opaque", "irreducible_def", *TYPES)
_COMMANDS = (*DECLARATIONS, *MACROS, *SCOPES, "syntax")
_AMBIGUOUS = ("lemma", "alias", "instance", "inductive", "coinductive", "abbrev", "class", "macro")
_SCOPE_NAME = Pattern(r"(?:namespace\s++|(?:section|end)[ \t]++)([^\s()\[\]@#]++)")
# One pattern each: the engine finds a literal prefix many times faster than a choice of them.
_NAMED = {
    kind: Pattern(rf"{kind}\s++([^\s:(\[{{⦃]++)") for kind in DECLARATIONS if kind != "example"
}
_ALIASED = Pattern(rf"(?:{names.NAME.source}|⟨[^⟩]*+⟩)\s*+:=")
_UNFINISHED = (*STEMS, "axiom")
_NEAR = 256
_LONGEST_KEYWORD = max(map(len, _COMMANDS))
_LONGEST_NAMESPACE = 512


def declared_parts(text: str) -> set[str]:
    """Prefilter: return the last part of each name that a text may declare. Nothing is lexed."""
    written = (name for pattern in _NAMED.values() for name in pattern.findall(text))
    return set(map(_short, written))


def _short(written: str) -> str:
    return written.rstrip(".").rpartition(".")[2].strip("«»")


class Source:
    """The text of a file, which has LF line ends, and its code at the same offsets."""

    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.path = path
        # `unclosed` is where a comment or a literal begins that hides the rest of the file, or -1.
        self.quoting_code, self.unclosed = lexer.blank_text(text)
        self.code = lexer.blank_quotations(self.quoting_code)
        self.words = WordFilter(self.code)
        self._scopes: list[tuple[int, str]] | None = None
        self._by_name: dict[str, list[Command]] | None = None
        self._cache: dict[object, Any] = {}
        self._counted = (0, 1, 0)

    def cached(self, read: Callable[[Source], Value]) -> Value:
        """Return what a function makes of this source. It runs only once."""
        if read not in self._cache:
            self._cache[read] = read(self)
        value: Value = self._cache[read]
        return value

    def cached_at(self, offset: int, read: Callable[[Part], Value], part: Part) -> Value:
        """Return what a function makes of the part that starts at an offset. It runs only once."""
        if (read, offset) not in self._cache:
            self._cache[read, offset] = read(part)
        value: Value = self._cache[read, offset]
        return value

    def edited(self, text: str, start: int, end: int) -> Source | None:
        """Return the source of a text that differs only between two commands, lexing only that.

        Return None if the edit changes how later text is lexed, as an unclosed comment does.
        """
        if (start, end) == (0, len(self.text)):
            return Source(text, self.path)
        if self.unclosed >= 0 or "#doc" in self.text or "#doc" in text[start:]:
            return None
        shift = len(text) - len(self.text)
        # Include the first letter of the next keyword, to check that it is still code.
        middle = Source(text[start : end + shift + 1], self.path)
        is_spilling = middle.unclosed >= 0 or "`(" in middle.code
        if end < len(self.text) and (is_spilling or middle.code[-1] != self.code[end]):
            return None
        edited = Source("", self.path)
        edited.text = text
        edited.unclosed = middle.unclosed if middle.unclosed < 0 else start + middle.unclosed
        edited.quoting_code = "".join(
            (self.quoting_code[:start], middle.quoting_code, self.quoting_code[end + 1 :])
        )
        edited.code = edited.quoting_code
        if self.code is not self.quoting_code or middle.code is not middle.quoting_code:
            edited.code = "".join((self.code[:start], middle.code, self.code[end + 1 :]))
        edited.words = WordFilter(edited.code)
        if not self.commands(start, end, SCOPES) and not edited.commands(
            start, end + shift, SCOPES
        ):
            edited._scopes = [(at + shift * (at >= end), name) for at, name in self._all_scopes()]
        return edited

    def commands(
        self, start: int, end: int, keywords: tuple[str, ...] = _COMMANDS
    ) -> list[Command]:
        """Return the commands that begin in a range. They are found by keyword, not by layout."""
        code = self.code
        found: list[Command] = []
        for keyword in self._words_in(start, end + _LONGEST_KEYWORD).occurring(keywords):
            offsets = names.find_word(code, keyword, start, end)
            if keyword in _AMBIGUOUS:
                offsets = [at for at in offsets if self._begins_command(keyword, at)]
            # After a bar it is a constructor, which may have any name. Most start a line.
            found += [
                (at, keyword)
                for at in offsets
                if code[at - 1] == "\n" or not code.endswith(("|", "| "), 0, at)
            ]
        found.sort()
        return found

    def is_plainly_finished(self, start: int, end: int) -> bool:
        """Prefilter: tell, without parsing, that a range has neither a hole nor an axiom."""
        return not self._words_in(start, end).occurring(_UNFINISHED)

    def _words_in(self, start: int, end: int) -> WordFilter:
        is_whole = not start and end >= len(self.code)
        return self.words if is_whole else WordFilter(self.code[start:end])

    def _begins_command(self, keyword: str, at: int) -> bool:
        line = self.line_before(at)
        if line.rfind("[") > line.rfind("]"):
            return False  # An attribute.
        previous = line.split()[-1] if line.strip() else "in"
        if keyword not in ("lemma", "alias"):
            return previous not in ("class", "deriving")
        # Without Mathlib these are ordinary identifiers.
        following = self.code[at + len(keyword) : at + _NEAR].lstrip()
        leads = previous in ("in", *MODIFIERS) or previous.endswith("]")
        if keyword == "alias":
            return leads and bool(_ALIASED.match(following))
        return leads and (following[:1] in names.STARTS or following[:1] == "«")

    def line_before(self, offset: int) -> str:
        """Return the code between the start of its line and an offset, cut short if long."""
        return self.code[max(offset - _NEAR, 0) : offset].rpartition("\n")[2]

    def command_before(self, offset: int) -> int:
        """Return the start of the last command that begins before an offset, or zero."""
        step = _NEAR
        while offset > 0:
            if found := self.commands(max(offset - step, 0), offset):
                return found[-1][0]
            offset, step = offset - step, step * 2
        return 0

    def command_from(self, offset: int) -> int:
        """Return the start of the first command that begins at or after an offset, or the end."""
        step = _NEAR
        while offset < len(self.code):
            if found := self.commands(offset, offset + step):
                return found[0][0]
            offset, step = offset + step, step * 2
        return len(self.code)

    def spans(self, start: int, end: int, keywords: tuple[str, ...] = _COMMANDS) -> list[Span]:
        """Return the commands in a range that ends between two commands."""
        if not (found := self.commands(start, end, keywords)):
            return []
        starts, kinds = zip(*found, strict=True)
        return list(zip(kinds, starts, (*starts[1:], end), strict=True))

    def spans_named(self, short: str) -> Iterator[Span]:
        """Yield the declarations whose name ends in this part."""
        if self._by_name is None:
            self._by_name = {}
            for kind, pattern in _NAMED.items():
                for found in pattern.finditer(self.code):
                    self._by_name.setdefault(_short(found[1]), []).append((found.start(), kind))
        for start, kind in self._by_name.get(names.as_in_code(short), ()):
            if self.commands(start, start + 1, (kind,)):
                yield kind, start, self.command_from(start + 1)

    def namespace_at(self, offset: int) -> str:
        """Return what is put before a name that is declared at an offset, with its last dot."""
        if self._scopes == []:
            return ""
        scopes = self._all_scopes()
        low, high = 0, len(scopes)
        while low < high:
            middle = (low + high) // 2
            if scopes[middle][0] <= offset:
                low = middle + 1
            else:
                high = middle
        return scopes[low - 1][1] if low else ""

    def _all_scopes(self) -> list[tuple[int, str]]:
        if self._scopes is None:
            self._scopes = self._read_scopes() if self.words.occurring(("namespace",)) else []
        return self._scopes

    def _read_scopes(self) -> list[tuple[int, str]]:
        scopes = []
        stack = [""]
        for at, keyword in self.commands(0, len(self.code), SCOPES):
            name = _SCOPE_NAME.match(self.code, at)
            written = self.text[name.start(1) : name.end(1)] if name else ""
            parts = names.parts_of(names.printed(written))
            if keyword == "end":
                del stack[max(len(stack) - len(parts), 1) :]
            elif keyword == "namespace":
                for part in parts:
                    stack.append(f"{stack[-1]}{part}."[-_LONGEST_NAMESPACE:])
            else:
                stack += stack[-1:] * len(parts)
            scopes.append((at, stack[-1]))
        return scopes

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column, both from 1. It is fastest with ascending offsets."""
        counted, line, line_start = self._counted if offset >= self._counted[0] else (0, 1, 0)
        line += self.text.count("\n", counted, offset)
        line_start = max(line_start, self.text.rfind("\n", counted, offset) + 1)
        self._counted = offset, line, line_start
        return line, offset - line_start + 1
