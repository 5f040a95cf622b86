"""Finding what has changed the meaning of a statement whose words have not changed."""

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.lean import comparison, holes, macros, names, statements, terms, tokens
from tenterhook.lean.comparison import SameName
from tenterhook.lean.declaration import Declaration, declarations_in
from tenterhook.lean.project import Project, Resolver
from tenterhook.lean.source import VALUES, Source

_MAX_DEFINITIONS = 100
_PROOF_START = Pattern(r"(?<![\w'.])(?:by|termination_by|decreasing_by)(?![\w'])")
_PROOF_LAYOUT = Pattern(r"[(\[{⟨)\]}⟩,]|\n\s*+")
_MADE_INSTANCE = Pattern(r"attribute\s*+\[[^\]]{0,200}?\binstance\b[^\]]{0,200}+\]([^\n]*+)")
# All instances of such a class agree, so one more changes no meaning.
_PROPERTY = Pattern(r"(?:Decidable|Is[A-Z]|Fintype|Finite|Nonempty|Fact|NeZero|Repr|ToString)")
_DATA = Pattern(r"(?::=|⟨)\s*+(?!by\b|inferInstance|⟨|\{)")
_LITERAL_TYPES = ("Nat", "Prop")  # A statement has these without naming them.


class Meaning:
    """Compares what the statements of a project refer to, in two versions of it."""

    def __init__(self, before: Project, after: Project, same_name: SameName) -> None:
        self._before = before
        self._after = after
        self._same_name = same_name

    def change(self, old: Declaration, new: Declaration) -> str:
        """Return the first thing that makes a statement mean something else, if any does."""
        earlier, earlier_words = _definitions(old, self._before)
        later, words = _definitions(new, self._after)
        for definition in later:
            known = [other for other in earlier if other.name == definition.name]
            known += [other for other in earlier if self._same_name(other.name, definition.name)]
            if known and not self._is_same(known[0], definition):
                return f"{definition.kind} `{definition.name}` has changed"
            if not known and any(self._same_name(word, definition.name) for word in earlier_words):
                return f"the new {definition.kind} `{definition.name}` takes over a name in it"
        return next(self._new_readings(new, words), "")

    def _is_same(self, old: Declaration, new: Declaration) -> bool:
        if old.normalized == new.normalized:
            return True
        was = _as_term(old)
        if old.is_empty or not terms.tokens_in(was).isdisjoint(holes.WORDS if old.holes else ()):
            return True  # It was there to be filled in.
        return comparison.is_same_term(was, _as_term(new), self._same_name)

    def _new_readings(self, theorem: Declaration, words: set[str]) -> Iterator[str]:
        """Yield the instances and notations that are new, and apply to some words."""
        own = theorem.source
        imports = self._after.imports(own.path)
        changed = [path for path in imports if self._before.text(path) != self._after.text(path)]
        was = [self._before.source(path) for path in (own.path, *changed)]
        was += map(self._before.source, set(self._before.imports(own.path)).difference(imports))
        instances = [instance for source in was for instance in source.cached(_instances)]
        notations = {
            notation.text for source in was for notation in source.cached(macros.notations)
        }
        for source in (own, *map(self._after.source, changed)):
            limit = theorem.start if source is own else len(source.code)
            for notation in source.cached(macros.notations):
                is_used = bool(notation.signs) and words.issuperset(notation.signs)
                if notation.start < limit and is_used and notation.text not in notations:
                    yield f"the notation `{' '.join(notation.signs)}` is defined anew"
            for instance in source.cached(_instances):
                is_relevant = instance.start < limit and _may_apply(instance, words)
                if is_relevant and not any(self._is_same(old, instance) for old in instances):
                    about = source.text[slice(*instance.statement_range)].strip().removeprefix(":")
                    yield f"the instance `{text.one_line(about, 80)}` is new or has changed"


def _definitions(theorem: Declaration, project: Project) -> tuple[list[Declaration], set[str]]:
    """Return the definitions that a statement rests on, and every token in it and in them."""
    words: set[str] = set()
    found = {theorem.place}
    pending = [theorem]
    for user in pending:
        used = statements.of(user).tokens()
        if user is not theorem:
            used |= terms.tokens_in(_as_term(user))
        imports = project.imports(user.source.path)
        for notation in user.source.cached(macros.notations):
            if notation.signs and used.issuperset(notation.signs):
                used |= notation.expansion
        words |= used
        resolver = Resolver(user, project, imports)
        for name in sorted(filter(terms.is_name, used)):
            for other in resolver.resolve(name):
                if (
                    other.kind in VALUES
                    and other.place not in found
                    and len(found) <= _MAX_DEFINITIONS
                ):
                    found.add(other.place)
                    pending.append(other)
    return pending[1:], words


def _as_term(definition: Declaration) -> terms.Term:
    """Return a definition's binders, type and value, without the proofs inside it."""
    source, (start, end) = definition.source, definition.code_range
    written: list[str] = []
    is_built_by_tactics = definition.body.split()[:2] == [":=", "by"]
    while not is_built_by_tactics and (proof := _PROOF_START.search(source.code, start, end)):
        written += tokens.read(source, start, proof.start())
        start = _end_of_proof(source, proof.start(), end)
    written += tokens.read(source, start, end)
    if terms.is_too_large(written):
        return " ".join(written)
    items = tokens.nest(written)
    scope = terms.Scope()
    rest = next((at for at, item in enumerate(items) if isinstance(item, str)), len(items))
    binders = [(terms.BIND, "fun", own.variable, own.type) for own in scope.binders(items[:rest])]
    return ("", *binders, scope.term(items[rest:]))


def _end_of_proof(source: Source, start: int, limit: int) -> int:
    """Return the bracket or the line that ends a tactic block, or the comma in a tuple."""
    line = source.line_before(start)
    indent, depth = len(line) - len(line.lstrip()), 0
    is_in_tuple = line.count("⟨") > line.count("⟩")
    for found in _PROOF_LAYOUT.finditer(source.code, start, limit):
        sign = found[0]
        depth += (sign in "([{⟨") - (sign in ")]}⟩")
        is_outdented = sign[0] == "\n" and len(sign.rpartition("\n")[2]) <= indent
        if depth < 0 or (not depth and (is_outdented or (sign == "," and is_in_tuple))):
            return found.start()
    return limit


def _instances(source: Source) -> list[Declaration]:
    if not source.words.occurring(("instance",)):
        return []
    promoted = names.mentioned(" ".join(_MADE_INSTANCE.findall(source.code)))
    return [
        found
        for found in declarations_in(source)
        if found.kind == "instance"
        or (found.kind in VALUES and names.last_part(found.name) in promoted)
        or (found.kind in VALUES and "instance" in found.attributes)
    ]


def _may_apply(instance: Declaration, words: set[str]) -> bool:
    """Tell whether an instance brings data of its own, for types that a statement has."""
    claim = statements.of(instance).conclusion
    if not isinstance(claim, tuple) or claim[0] != terms.APPLY:
        return False
    if _PROPERTY.match(names.last_part(str(claim[1]))) or not _DATA.search(instance.body):
        return False
    about = filter(terms.is_name, terms.tokens_in(("", *claim[2:])))
    known = [word for word in (*words, *_LITERAL_TYPES) if terms.is_name(word)]
    return all(any(comparison.is_same_name(word, name) for word in known) for name in about)
