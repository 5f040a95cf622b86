"""The macros and notations of a file: how each is written, and which expand to a hole."""

from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.lean import names, tokens
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.source import MACROS, Source, Span

_HOLE_NAMES = frozenset(("sorry", "sorryAx", "admit", "admitGoal", "mkSorry", "mkLabeledSorry"))
_STOPS = Pattern(r"\|\s*+stop\b")
_ATOM = Pattern(r'"\s*+([^"\s]++)')
_RULE = Pattern(r"\|\s*+`\((?:\s*+\w++\s*+\|)?\s*+([^\s()$]++)")
_NOT_FOR_TERMS = Pattern(r":\s*+(?:tactic|command|conv)\s*+\Z|`\((?:tactic|command|conv)\|")
_PATTERN = Pattern(r"\|\s*+`\((?:term\|)?+([^\n]{0,300}?)\)\s*+=>")
_ANTIQUOTATION = Pattern(r"\$[\w']++(?::\w++)?+")
_QUOTED = Pattern(r'"++')
_DEEPEST_MACRO = 8


def open_macros(source: Source) -> dict[str, int]:
    """Return the token and the offset of each macro or notation that expands to a hole."""
    rules = []
    for keyword, start, end in _definitions(source):
        if keyword.endswith("_rules"):
            found = list(_RULE.finditer(source.quoting_code, start, end))
        else:
            quote = source.code.find('"', start, end)
            found = [atom] if quote >= 0 and (atom := _ATOM.match(source.text, quote, end)) else []
        limits = [*(rule.start() for rule in found[1:]), end]
        for rule, limit in zip(found, limits, strict=False):
            # A command that follows, such as `#check`, is no part of the expansion.
            expansion = source.quoting_code[rule.end() : limit].partition("\n#")[0]
            words = {names.last_part(name) for name in names.mentioned(expansion)}
            rules.append(
                (rule[1], start, words | ({"sorry"} if _STOPS.search(expansion) else set()))
            )
    macros: dict[str, int] = {}
    for _ in range(_DEEPEST_MACRO):
        tainted = _HOLE_NAMES.union(macros)
        macros |= {token: start for token, start, words in rules if not words.isdisjoint(tainted)}
    return {token: start for token, start in macros.items() if token not in ("sorry", "admit")}


def macros_in(code: str, macros: dict[str, int]) -> set[str]:
    """Return those of the macros that some code calls."""
    if not macros:
        return set()
    words = names.mentioned(code).union(code.split())
    return {word for word in words if word in macros}


class Notation(Record):
    """A notation or a macro for terms."""

    start: int
    signs: tuple[str, ...]  # The tokens by which it is written.
    expansion: frozenset[str]
    text: str  # All of it, without layout.


def notations(source: Source) -> list[Notation]:
    """Return those of a file."""
    found = []
    for keyword, start, limit in _definitions(source):
        end = Declaration(source, keyword, start, limit).code_range[1]
        code = source.quoting_code[start:end]
        head, _, expansion = code.partition("=>")
        if _NOT_FOR_TERMS.search(head):
            continue
        if keyword.endswith("_rules"):
            written = [_ANTIQUOTATION.replace(rule, " ") for rule in _PATTERN.findall(code)]
        else:
            atoms = _QUOTED.finditer(source.code, start, start + len(head))
            written = [" ".join(source.text[atom.start() + 1 : atom.end() - 1] for atom in atoms)]
        whole = "".join(" ".join([*written, code.removeprefix(keyword)]).replace('"', "").split())
        found += [
            Notation(
                start=start,
                signs=_signs(pattern),
                expansion=frozenset(_signs(expansion)),
                text=whole,
            )
            for pattern in written
        ]
    return found


def _signs(code: str) -> tuple[str, ...]:
    read = tokens.read(Source(code), 0, len(code))
    return tuple(token for token in read if token not in "()[]{}⟨⟩,:;")


def _definitions(source: Source) -> list[Span]:
    stems = source.words.occurring(("macro", "elab", "notation", "fix"))
    keywords = tuple(keyword for keyword in MACROS if any(stem in keyword for stem in stems))
    found = source.commands(0, len(source.code), keywords)
    return [(keyword, start, source.command_from(start + 1)) for start, keyword in found]
