"""Finding what has changed the meaning of a statement whose words have not changed."""

from tenterhook.base import text
from tenterhook.base.hints import Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.lean import comparison, macros, names, sections, statements, terms, tokens
from tenterhook.lean.comparison import SameName
from tenterhook.lean.declaration import Declaration, declarations_in
from tenterhook.lean.definitions import value_of
from tenterhook.lean.project import Project, Resolver
from tenterhook.lean.source import VALUES, Source

_MAX_DEFINITIONS = 100
_MADE_INSTANCE = Pattern(r"attribute\s*+\[[^\]]{0,200}?\binstance\b[^\]]{0,200}+\]([^\n]*+)")
# One more instance of such a class changes no meaning.
_PROPERTY = Pattern(
    r"Decidable|Is[A-Z]|Fintype|Finite|Non(?:empty|trivial)|Inhabited|Fact|NeZero|Repr|ToString"
)
_DATA = Pattern(r"(?::=|⟨|=>)\s*+(?!by\b|inferInstance\b|⟨|\{)")
# The classes that give signs and numerals their meaning.
_BEHIND_SIGNS = Pattern(
    r"^(?:H?(?:Add|Sub|S?Mul|Div|Mod|Pow)|Neg|Inv|L[ET]|Dvd|Zero|One|OfNat|Membership|HasSubset"
    r"|Union|Inter|Norm|Dist|Coe\w*)$|(?:Cast|[Oo]rder|Monoid|Group|[Rr]ing|Field)$"
)
_NUMBERS = ("Nat", "Int", "Rat", "Real", "Complex")
_LITERAL_TYPES = ("Nat", "Prop")  # A statement has these without naming them.


class _Reading:
    """What a statement rests on, in one version of a project."""

    def __init__(self, theorem: Declaration, version: "_Version", near: list[Source]) -> None:
        """Notations and instances are looked for in the `near` files only."""
        self.words: set[str] = set()  # Every token of the statement and of its definitions.
        self.definitions: list[Declaration] = []
        self.instances: list[Declaration] = []
        self.notations: list[macros.Notation] = []
        self._version = version
        self._seen = {theorem.place}
        limits = {
            source: theorem.start if source is theorem.source else len(source.code)
            for source in near
        }
        self._unused = [
            notation
            for source, limit in limits.items()
            for notation in source.cached(macros.notations)
            if notation.signs and notation.start < limit
        ]
        written = tokens.read(theorem.source, *theorem.statement_range)
        claim = statements.of(theorem)
        self._follow(
            theorem, claim.tokens() | {sign for sign in written if not terms.is_name(sign)}
        )
        visible = (
            found
            for source, limit in limits.items()
            for found in source.cached(_instances)
            if found.start < limit
        )
        # Before the instances add their own words.
        self.parts = set(".".join((*self.words, *_LITERAL_TYPES)).split("."))
        self.instances = [instance for instance in visible if _is_about(instance, self.parts)]
        for instance in self.instances[:_MAX_DEFINITIONS]:
            self._follow(instance, version.tokens_of(instance))

    def _follow(self, start: Declaration, used: set[str]) -> None:
        pending = [(start, used)]
        for user, own in pending:
            used = own
            for notation in [found for found in self._unused if own.issuperset(found.signs)]:
                self._unused.remove(notation)
                self.notations.append(notation)
                used = used | notation.expansion
            self.words |= used
            for other in self._version.resolve(user, used):
                if other.place not in self._seen and len(self.definitions) < _MAX_DEFINITIONS:
                    self._seen.add(other.place)
                    self.definitions.append(other)
                    pending.append((other, self._version.tokens_of(other)))


class _Version:
    """One version of a project. What a definition mentions is worked out only once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._tokens: dict[tuple[str, int], set[str]] = {}
        self._resolved: dict[tuple[tuple[str, int], int], list[Declaration]] = {}

    def tokens_of(self, definition: Declaration) -> set[str]:
        if definition.place not in self._tokens:
            self._tokens[definition.place] = terms.tokens_in(value_of(definition).term)
        return self._tokens[definition.place]

    def resolve(self, user: Declaration, used: set[str]) -> list[Declaration]:
        if (key := (user.place, len(used))) not in self._resolved:
            imports = self.project.imports(user.source.path)
            # A wrong guess at a field does no harm here, unless that definition has changed too.
            resolve = Resolver(user, self.project, imports, any_field=True).resolve
            found = (
                other for name in sorted(filter(terms.is_name, used)) for other in resolve(name)
            )
            self._resolved[key] = [other for other in found if other.kind in VALUES]
        return self._resolved[key]


class Meaning:
    """Compares what the statements of a project refer to, in two versions of it."""

    def __init__(self, before: Project, after: Project) -> None:
        self._before, self._after = _Version(before), _Version(after)

    def change(self, old: Declaration, new: Declaration, same_name: SameName) -> str:
        """Return the first thing that makes a statement mean something else, if any does."""
        before, after = self._before.project, self._after.project
        old_imports, new_imports = before.imports(old.source.path), after.imports(new.source.path)
        changed = {
            path for path in {*old_imports, *new_imports} if before.text(path) != after.text(path)
        }
        if not changed and old.source.text[: old.start] == new.source.text[: new.start]:
            return ""
        was = _Reading(
            old,
            self._before,
            [old.source, *(before.source(path) for path in old_imports if path in changed)],
        )
        now = _Reading(
            new,
            self._after,
            [new.source, *(after.source(path) for path in new_imports if path in changed)],
        )
        changes = (
            *_definition_changes(was, now, same_name),
            *_notation_changes(was, now),
            *_instance_changes(was, now, same_name),
            *_open_changes(old, new),
        )
        return changes[0] if changes else ""


def _definition_changes(was: _Reading, now: _Reading, same_name: SameName) -> Iterator[str]:
    by_name = {old.name: old for old in was.definitions}
    for new in now.definitions:
        moved = (old for old in was.definitions if same_name(old.name, new.name))
        if old := by_name.get(new.name) or next(moved, None):
            if not value_of(old).is_kept_in(value_of(new), same_name):
                yield f"{new.kind} `{new.name}` has changed"
        elif any(comparison.is_same_name(word, new.name) for word in was.words if word[0] != "."):
            yield f"the new {new.kind} `{new.name}` takes over a name in it"


def _notation_changes(was: _Reading, now: _Reading) -> Iterator[str]:
    known = {notation.text for notation in was.notations}
    for notation in now.notations:
        if notation.text not in known and was.words.issuperset(notation.signs):
            yield f"the notation `{' '.join(notation.signs)}` is defined anew"


def _instance_changes(was: _Reading, now: _Reading, same_name: SameName) -> Iterator[str]:
    kept = {old.normalized for old in was.instances} & {new.normalized for new in now.instances}
    gone = [old for old in was.instances if old.normalized not in kept][:_MAX_DEFINITIONS]
    for new in [new for new in now.instances if new.normalized not in kept][:_MAX_DEFINITIONS]:
        alike = [old for old in gone if comparison.covers(new, old, same_name)]
        gone = [old for old in gone if old not in alike]
        if any(value_of(old).is_kept_in(value_of(new), same_name) for old in alike):
            continue
        if alike or _may_take_over(new, now.parts):
            yield f"the instance `{_claim(new)}` {'has changed' if alike else 'is new'}"
    yield from (
        f"the instance `{_claim(old)}` is gone" for old in gone if _may_take_over(old, was.parts)
    )


def _open_changes(old: Declaration, new: Declaration) -> Iterator[str]:
    """Opening one more namespace can only make a name ambiguous, which is an error."""
    was, now = (set(sections.opened_at(side.source, side.start)) for side in (old, new))
    inside = new.source.namespace_at(new.start).split(".")
    if (closed := was.difference(now, inside)) and now - was:
        yield f"it is read with `{min(now - was)}` open in place of `{min(closed)}`"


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


def _class_and_types(instance: Declaration) -> tuple[str, set[str]]:
    claim = statements.of(instance).conclusion
    if not isinstance(claim, tuple):
        return str(claim), {str(claim)}
    about = filter(terms.is_name, terms.tokens_in(("", *claim[2:])))
    return str(claim[1:2] and claim[1]), set(about)


def _is_about(instance: Declaration, known: set[str]) -> bool:
    """Tell whether an instance is for types that a statement has."""
    _, types = instance.source.cached_at(instance.start, _class_and_types, instance)
    return known.issuperset(map(names.last_part, types))


def _may_take_over(instance: Declaration, parts: set[str]) -> bool:
    """Tell whether an instance brings data that a statement may get in place of some other."""
    of_class, types = instance.source.cached_at(instance.start, _class_and_types, instance)
    short = names.last_part(of_class)
    if _PROPERTY.match(short) or not _DATA.search(instance.body):
        return False
    # Numbers have every structure already, and an instance that overrides has to say so.
    is_forced = "priority" in instance.header or "local" in instance.source.line_before(
        instance.start
    )
    is_second = is_forced or (bool(types) and types.issubset(_NUMBERS))
    return is_second or bool(_BEHIND_SIGNS.search(short)) or short in parts


def _claim(instance: Declaration) -> str:
    written = instance.source.text[slice(*instance.statement_range)]
    return text.one_line(written.strip().removeprefix(":"), 80)
