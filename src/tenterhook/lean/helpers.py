"""Following a proof through the lemmas that it uses, to those that are open."""

from tenterhook.base.hints import Callable, Iterable, Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.lean import holes, macros, names
from tenterhook.lean.declaration import Declaration
from tenterhook.lean.project import Project, Resolver
from tenterhook.lean.source import Source

_MAX_READ = 600
_MAX_STEPS = 100_000
_REFERENCE = Pattern(rf"\.?+{names.NAME.source}")
_BINDING = Pattern(
    r"(?<![\w'.])(?:have|let|set|obtain|r?intros?|fun|λ|with|rename_i|choose|suffices|(?:fun)?ext"
    r"|by_cases|by_contra!?)((?:[ ⟨⟩(),|]++|(?!using\b)[\w']++)*+)(?![\[.])"
)
_ARM = Pattern(r"\| *+[\w.]++([\w' ]*+)=>")
# `have h := h x` hides a lemma, but only after using it. `simp [-h]` does not use it.
_SPECIALISED = Pattern(r"have ([\w']++) := (?=\1(?![\w']))")
_ERASED = Pattern(r"(?<=[\[,] ?)-[\w'.]++(?=[,\]])")
_BINDER = Pattern(r"[({⦃\[]([^:(){}\[\]]*+):(?!=)")

Place = tuple[str, int]


class Helpers:
    """Follows references through a file and its imports. It reads a limited number of lemmas."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._steps_left = _MAX_STEPS
        self._imports: dict[str, list[str]] = {}
        self._may_name: dict[tuple[str, str], bool] = {}
        self._used: dict[Place, list[Declaration]] = {}
        self._open: dict[Place, bool] = {}

    def may_reach_hole(self, source: Source) -> bool:
        """Prefilter: tell whether a file or one of its imports may have a hole."""
        return bool(source.words.occurring(holes.STEMS) or self._imports_of(source))

    def _imports_of(self, source: Source) -> list[str]:
        if source.path not in self._imports:
            self._imports[source.path] = self._project.imports_with_holes(source.path)
        return self._imports[source.path]

    def may_name_any(self, words: Iterable[str], source: Source) -> bool:
        """Prefilter: tell whether some words of code may name a declaration of the project."""
        for word in words:
            if (key := (source.path, word)) not in self._may_name:
                parts = ".".join(names.mentioned(word)).split(".")
                imports = self._imports_of(source)
                self._may_name[key] = any(
                    any(self._project.named(part, source, imports)) for part in parts
                )
            if self._may_name[key]:
                return True
        return False

    def open_behind(self, user: Declaration) -> Iterator[Declaration]:
        """Yield the open declarations that one rests on, the nearest first."""
        return self._open_among(self._uses(user), {user.place})

    def newly_open_behind(
        self, new: Declaration, old: Declaration, earlier_name: Callable[[Declaration], str]
    ) -> Iterator[Declaration]:
        """Yield those that the proof's earlier version did not lead to, under any spelling."""
        earlier = set(".".join(names.mentioned(old.code)).split("."))
        imports = self._imports_of(new.source)
        kept = [used for used in self._uses(new) if _short(earlier_name(used)) in earlier]
        if len(kept) == len(self._uses(new)):
            return iter(())
        kept += [
            known for part in earlier for known in self._project.named(part, new.source, imports)
        ]
        visited = {new.place}
        for _ in self._open_among(kept, visited):
            pass
        return self._open_among(self._uses(new), visited)

    def _open_among(self, start: list[Declaration], visited: set[Place]) -> Iterator[Declaration]:
        pending = list(start)
        for helper in pending:
            if helper.place not in visited and self._steps_left > 0:
                self._steps_left -= 1
                visited.add(helper.place)
                if self._is_open(helper):
                    yield helper
                elif helper.place in self._used or len(self._used) < _MAX_READ:
                    pending += self._uses(helper)

    def _uses(self, user: Declaration) -> list[Declaration]:
        if user.place not in self._used:
            resolver = Resolver(user, self._project, self._imports_of(user.source))
            found = (used for name in _references(user) for used in resolver.resolve(name))
            self._used[user.place] = list(found)
        return self._used[user.place]

    def _is_open(self, helper: Declaration) -> bool:
        if helper.place not in self._open:
            calls = macros.macros_in(helper.code, helper.source.cached(macros.open_macros))
            self._open[helper.place] = bool(helper.is_open or calls)
        return self._open[helper.place]


def _short(name: str) -> str:
    return names.as_in_code(names.last_part(name))


def _references(user: Declaration) -> list[str]:
    """Return the names that a declaration uses. Of its own variables only the fields are left."""
    code = _ERASED.replace(user.code, "")
    header = user.source.code[slice(*user.statement_range)]
    binders = _BINDING.findall(_SPECIALISED.replace(code, "")) + _ARM.findall(code)
    bound = names.mentioned(" ".join(binders + _BINDER.findall(header)))
    written = names.plain(" ".join(_REFERENCE.findall(" ".join(set(code.split()))))).split()
    split = (name.partition(".") for name in written)
    return sorted(
        {dot + rest if first in bound else first + dot + rest for first, dot, rest in split} - {""}
    )
