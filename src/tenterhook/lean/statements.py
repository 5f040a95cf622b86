"""A declaration's statement as hypotheses and a conclusion, with the variables that it takes in."""

from tenterhook.lean import sections, terms, tokens
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.scope import Binder, Scope, is_dependent_arrow
from tenterhook.lean.terms import Term

_BINDING_WORDS = ("fun", "let", "have", "if", "match")


class Statement:
    """What a declaration claims. `∀ n, p n → q n` has the same parts as `(n) (h : p n) : q n`."""

    def __init__(self, declaration: Declaration) -> None:
        source = declaration.source
        self._scope = scope = Scope()
        self.available: list[Binder] = []  # The section's variables, whether it uses them or not.
        named = self._read_sections(declaration)
        written = tokens.read(source, *declaration.statement_range)
        items = tokens.nest([":", f'"{written}'] if terms.is_too_large(written) else written)
        if items[:1] == ["."]:
            del items[:2]  # Its universes.
        colon = items.index(":") if ":" in items else len(items)
        self.own = scope.binders(items[:colon])
        self.conclusion = self._read_conclusion(items[colon + 1 :])
        self.names = scope.names
        included = self._included(named)
        self.binders = included + self.own
        # Which instances it takes in depends on where it stands, and changes with every move.
        self.plain_binders = [binder for binder in included if not binder.is_instance] + self.own

    def _read_sections(self, declaration: Declaration) -> set[int]:
        """Bind the section's variables, and return those that `include` names."""
        named: set[int] = set()
        for directive in sections.in_force(declaration.source, declaration.start):
            items, bound = directive.items, self._scope.bound
            if directive.keyword == "variable":
                # `variable {a}` only changes how an earlier variable is passed.
                groups = [item for item in items if not _is_redeclared(item, bound)]
                self.available += self._scope.binders(groups)
            elif directive.keyword != "open":
                listed = {bound[item] for item in items if isinstance(item, str) and item in bound}
                named = named | listed if directive.keyword == "include" else named - listed
        return named

    def _read_conclusion(self, items: list[tokens.Item]) -> Term:
        while True:
            if (
                len(items) == 1
                and isinstance(whole := items[0], tokens.Group)
                and whole.opener == "("
                and not _first_binder(whole.items)
            ):
                items = whole.items
            free = items[: _first_binder(items)]
            if items[:1] == ["∀"] and "," in items:
                end = items.index(",")
                self.own += self._scope.binders(items[1:end])
            elif is_dependent_arrow(items, 0):
                end = 1
                self.own += self._scope.binders(items[:end])
            elif "→" in free and "↔" not in free:
                end = items.index("→")
                self.own.append(self._scope.bind("_", self._scope.term(items[:end])))
            else:
                return self._scope.term(items)
            items = items[end + 1 :]

    def _included(self, named: set[int]) -> list[Binder]:
        """Lean takes in what is mentioned or named, and each instance that is only about those."""
        used = named | terms.variables_in((self.conclusion, *(own.type for own in self.own)))
        for binder in reversed(self.available):
            if binder.variable in used:
                used |= terms.variables_in(binder.type)
        unused = {binder.variable for binder in self.available} - used
        for binder in self.available:
            if binder.is_instance and unused.isdisjoint(terms.variables_in(binder.type)):
                unused.discard(binder.variable)
        return [binder for binder in self.available if binder.variable not in unused]

    def tokens(self) -> set[str]:
        """Return the constants and signs that it mentions."""
        return terms.tokens_in(("", self.conclusion, *(binder.type for binder in self.binders)))

    @property
    def is_absurd(self) -> bool:
        """Whether it claims `False`, or any proposition at all, from no hypothesis."""
        is_any = any(binder.variable == self.conclusion for binder in self.binders)
        sorts = all(binder.type in ("Prop", "Sort", "Type") for binder in self.own)
        return sorts and (is_any or self.conclusion == "False")


def _first_binder(items: list[tokens.Item]) -> int:
    """Return where something begins that takes in all the rest, such as `∃!`."""
    signs = ((at, item) for at, item in enumerate(items) if isinstance(item, str))
    return next((at for at, sign in signs if sign[0] in "∀∃" or sign in _BINDING_WORDS), len(items))


def _is_redeclared(item: tokens.Item, bound: dict[str, int]) -> bool:
    return isinstance(item, str) or (
        item.opener != "[" and all(name in bound for name in item.items)
    )


def of(declaration: Declaration) -> Statement:
    """Return a declaration's statement, which is read only once."""
    return declaration.source.cached_at(declaration.start, Statement, declaration)
