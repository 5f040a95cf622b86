"""The `variable`, `include`, `omit` and `open` commands that are in force at a place in a file."""

from tenterhook.base.patterns import Pattern
from tenterhook.base.record import Record
from tenterhook.lean import names, tokens
from tenterhook.lean.source import SCOPES, Source

_DIRECTIVE = Pattern(r"(?m)(?:^ *+|(?<= in ))(variable|include|omit|open)(?![\w'.!?])")
# The lines that go on with a command: those that are indented further or start with a binder.
_NEXT_LINE = Pattern(r"\n(?:\s*+(?<=\n *)(?![(\[{⦃])|\Z)")
_SCOPE_PARTS = Pattern(r"\w++[ \t]++(\S++)")


class Directive(Record):
    """One such command, and the part of the file that it applies to."""

    keyword: str
    start: int
    end: int  # Of its own text.
    until: int
    items: list[tokens.Item]


def in_force(source: Source, offset: int) -> list[Directive]:
    """Return the commands that apply to a declaration, in order."""
    return [found for found in source.cached(_read) if found.start < offset < found.until]


def namespaces_at(source: Source, offset: int) -> list[str]:
    """Return each prefix, with its dot, that may be left out of a name. The innermost is first."""
    parts = names.as_in_code(source.namespace_at(offset)).split(".")
    around = ["".join(f"{part}." for part in parts[:size]) for size in range(len(parts))][::-1]
    opened = opened_at(source, offset)
    return around + [f"{prefix}{name}." for name in opened for prefix in around]


def opened_at(source: Source, offset: int) -> list[str]:
    """Return the namespaces that are open."""
    return [
        item
        for found in in_force(source, offset)
        if found.keyword == "open" and found.items[:1] != ["scoped"]
        for item in found.items
        if isinstance(item, str)
    ]


def namespaces_in(source: Source) -> set[str]:
    """Return each part of every namespace that a file opens or enters, wherever it does."""
    entered = (
        source.namespace_at(at) for at, _ in source.commands(0, len(source.code), ("namespace",))
    )
    opened = (
        str(item)
        for found in source.cached(_read)
        if found.keyword == "open"
        for item in found.items
    )
    return set(".".join((*entered, *opened)).split("."))


def written_variables(source: Source, offset: int) -> list[str]:
    """Return each binder of the `variable` commands that apply, and each `include`, as written."""
    written = []
    for found in in_force(source, offset):
        code = " ".join(source.code[found.start : found.end].split())
        if found.keyword == "variable":
            written += _binders(code.removeprefix("variable"))
        elif found.keyword == "include":
            written.append(code)
    return written


def _binders(code: str) -> list[str]:
    found, start, depth = [], 0, 0
    for at, letter in enumerate(code):
        depth += (letter in "([{⦃") - (letter in ")]}⦄")
        if not depth and letter in ")]}⦄":
            found.append(code[start : at + 1].strip())
            start = at + 1
    return found


def _read(source: Source) -> list[Directive]:
    if not source.words.occurring(("variable", "include", "open")):
        return []
    marks = [(found.start(1), found[1]) for found in _DIRECTIVE.finditer(source.code)]
    marks += source.commands(0, len(source.code), SCOPES)
    directives: list[Directive] = []
    scopes: list[list[Directive]] = [[]]
    for at, keyword in sorted(marks):
        if keyword not in SCOPES:
            directives.append(_directive(source, keyword, at))
            scopes[-1].append(directives[-1])
            continue
        name = _SCOPE_PARTS.match(source.code, at)
        for _ in range(name[1].count(".") + 1 if name else 1):
            if keyword != "end":
                scopes.append([])
            elif len(scopes) > 1:
                for closed in scopes.pop():
                    closed.until = min(closed.until, at)
    return directives


def _directive(source: Source, keyword: str, at: int) -> Directive:
    code, start = source.code, at + len(keyword)
    end = source.command_from(start)
    column = len(source.line_before(at))
    for line in _NEXT_LINE.finditer(code, start, end):
        if line.end() - code.rfind("\n", 0, line.end()) - 1 <= column:
            end = line.start()
            break
    items = tokens.nest(tokens.read(source, start, end))
    until = len(code)
    if "∈" in items:  # As `in` is read. It ties the command to the next declaration.
        items = items[: items.index("∈")]
        until = source.command_from(start) + 1
    return Directive(keyword=keyword, start=at, end=end, until=until, items=items)
