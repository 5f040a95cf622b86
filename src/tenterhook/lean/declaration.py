"""One declaration: its name, its statement, its body and its holes."""

from __future__ import annotations

from tenterhook.base.patterns import Pattern
from tenterhook.lean import names
from tenterhook.lean.holes import find_holes
from tenterhook.lean.lexer import LITERAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tenterhook.lean.holes import Hole
    from tenterhook.lean.source import Source

THEOREMS = ("theorem", "lemma")
MODIFIERS = (
    "private", "protected", "public", "meta", "noncomputable", "partial", "unsafe", "nonrec",
    "local", "scoped",
)  # fmt: skip

_BEFORE_NAME = Pattern(r"\s*+(?:(?:inductive|abbrev)\s++|\(\s*+priority\s*+:=[^)]*+\)\s*+)?")
# These words may also stand inside a proof, so they end it only when indented no deeper.
_OTHER_COMMAND = Pattern(
    r"\n( *+)(?:\#(?:check|eval|print|reduce|guard|synth|exit|lint|help|find|simp|norm_num|where)"
    r"|(?:variable|universe|attribute|export|import|omit|include|alias|(?:builtin_)?initialize"
    r"|(?:builtin_)?d?simproc(?:_decl)?|run_cmd|run_elab|run_meta|unif_hint|grind_pattern"
    r"|declare_\w++|register_\w++|add_decl_doc|proof_wanted)(?![\w'.!?]|\s*+:?=))"
)
_LEADS_IN = ("open", "set_option", "deriving", "unseal", "seal", *MODIFIERS)
_HEADER_TOKEN = Pattern(
    r"\([^()\[\]{}⟨⟩]*+\)|:=|[(\[{⟨⦃)\]}⟩⦄]|(?<=\s)\|(?=\s)"
    r"|(?<![\w'.«])(?:let|have|letI|haveI|where|match|fun(?=\s*+\|))(?![\w'!?])"
)
_PLACEHOLDER = Pattern(r"(?<=\banswer ?\(\s{0,40})sorry\s{0,40}[):]")
_LITERALS = Pattern(r'"++')


class Declaration:
    """A declaration of a source. Offsets are the source's; all but the name is worked out late."""

    def __init__(self, source: Source, kind: str, start: int, limit: int) -> None:
        """`start` is the offset of the keyword, and `limit` that of the next one."""
        self.source = source
        self.kind = kind
        self.start = start
        self.end = _end_of_command(source, start, limit)
        self.name = ""  # In full; empty for an example and for most instances.
        self._named_to = start + len(kind)
        self._body = self._trimmed = -1
        self._essences: dict[int, str] = {}
        self._holes: list[Hole] | None = None
        gap = kind != "example" and _BEFORE_NAME.match(source.code, self._named_to, self.end)
        if gap and (name := names.NAME.match(source.code, gap.end(), self.end)):
            self._named_to = name.end()
            written = names.plain(source.text[name.start() : name.end()])
            if written.startswith("_root_."):
                self.name = written.removeprefix("_root_.")
            else:
                self.name = source.namespace_at(start) + written

    @property
    def holes(self) -> list[Hole]:
        """Its holes. `answer(sorry)` in the statement is a placeholder by convention, not one."""
        if self._holes is None:
            code, start = self.source.code, self._named_to
            self._holes = [
                (start + at, word)
                for at, word in find_holes(code[start : self.end])
                if not (_PLACEHOLDER.match(code, start + at) and start + at < self.body_start)
            ]
        return self._holes

    @property
    def finished(self) -> bool:
        """Whether it has a proof or a value, without a hole."""
        return self.kind != "axiom" and not self.holes

    @property
    def body_start(self) -> int:
        """Where the statement ends: at `:=`, at `where`, or at the first match arm."""
        if self._body < 0:
            self._body = _find_body(self.source.code, self._named_to, self.end)
        return self._body

    @property
    def statement(self) -> str:
        """Its binders and type, without comments or layout."""
        return self._essence(min(self.body_start, self._text_end()))

    @property
    def essence(self) -> str:
        """Everything after its name, without comments or layout."""
        return self._essence(self._text_end())

    @property
    def body(self) -> str:
        """The code of its proof or value."""
        return self.source.code[self.body_start : self._text_end()]

    @property
    def code(self) -> str:
        """The code after its name."""
        return self.source.code[self._named_to : self._text_end()]

    def _text_end(self) -> int:
        """Leave out the last lines where they lead in the next command."""
        if self._trimmed >= 0:
            return self._trimmed
        code = self.source.code
        floor = self.holes[-1][0] if self.holes else self._named_to
        end = self.end
        while (newline := code.rfind("\n", floor, end)) >= 0:
            line = code[newline:end].strip()
            if line and not line.startswith("@[") and line.split(None, 1)[0] not in _LEADS_IN:
                break
            end = newline
        self._trimmed = end
        return end

    def _essence(self, end: int) -> str:
        if end not in self._essences:
            code = self.source.code[self._named_to : end]
            if LITERAL in code:
                text = self.source.text[self._named_to : end]
                code = _LITERALS.replace(code, lambda run: text[run.start() : run.end()])
            self._essences[end] = "".join(code.split())
        return self._essences[end]


def _end_of_command(source: Source, start: int, limit: int) -> int:
    for other in _OTHER_COMMAND.finditer(source.code, start, limit):
        line = source.line_before(start)
        if len(other[1]) <= len(line) - len(line.lstrip()):
            return other.start()
    return limit


def _find_body(code: str, start: int, end: int) -> int:
    depth = bindings = 0
    arm = end
    matching = False
    for token in _HEADER_TOKEN.finditer(code, start, end):
        word = token[0]
        if word in "([{⟨⦃":
            depth += 1
        elif word in ")]}⟩⦄":
            depth = max(depth - 1, 0)
        elif depth or word[0] == "(":
            continue
        elif word == "where" or (word == ":=" and not bindings):
            return token.start()
        elif word == "|":
            if not matching and not bindings:
                return token.start()
            arm = min(arm, token.start())
        elif word in ("match", "fun"):
            matching = True
        else:
            bindings += -1 if word == ":=" else 1
    return arm
