"""One version of a project's files: which of them a file imports, and what a name refers to."""

from tenterhook.base.hints import Callable, Iterable, Iterator
from tenterhook.base.patterns import Pattern
from tenterhook.lean import holes, names, sections
from tenterhook.lean.declaration import Declaration, named
from tenterhook.lean.source import Source, declared_parts
from tenterhook.system import files, paths

# A file's text, or None if it is absent or may not be read.
Reader = Callable[[str], str | None]

MAX_IMPORTS = 300

_MAX_IMPORTED_SIZE = 6 << 20
_MAX_NAMESAKES = 200
_IMPORT = Pattern(rf"import ++(?:all ++)?+({names.NAME.source})")
_COMMON_FIELD = 8  # Many types have a field this short, such as `symm` or `comp`.


class Project:
    """Files are read only once they are imported, and lexed only once they may declare a name."""

    def __init__(
        self, sources: Iterable[Source] = (), root: str = "", read: Reader = lambda _: None
    ) -> None:
        """`sources` take the place of what `read` would give. Imports stay within `root`."""
        self._sources = {source.path: source for source in sources}
        self._texts: dict[str, str | None] = {
            path: source.text for path, source in self._sources.items()
        }
        self.given = list(self._sources)
        self.root = root
        self._read = read
        self._folders: dict[tuple[str, str], str] = {}
        self._direct: dict[str, list[str]] = {}
        self._imports: dict[str, list[str]] = {}
        self._parts: dict[str, set[str]] = {}
        self._named: dict[tuple[str, str], list[Declaration]] = {}

    def text(self, path: str) -> str:
        """Return a file's text, which is empty if there is none."""
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path] or ""

    def source(self, path: str) -> Source:
        """Return a file, lexed."""
        if path not in self._sources:
            self._sources[path] = Source(self.text(path), path)
        return self._sources[path]

    def imports(self, path: str) -> list[str]:
        """Return the project's files that one imports, directly or not, the nearest first."""
        if path not in self._imports:
            found, size = {path: None}, 0
            pending = [path]
            for importer in pending:
                for other in self._imported_by(importer):
                    if (
                        other not in found
                        and len(found) <= MAX_IMPORTS
                        and size < _MAX_IMPORTED_SIZE
                    ):
                        found[other] = None
                        pending.append(other)
                        size += len(self.text(other))
            self._imports[path] = pending[1:]
        return self._imports[path]

    def imports_with_holes(self, path: str) -> list[str]:
        """Return those imports that may have a hole, or import one that may."""
        imports = self.imports(path)
        reaching = {other for other in imports if holes.might_have_hole(self.text(other))}
        while more := {
            other
            for other in imports
            if other not in reaching and not reaching.isdisjoint(self._imported_by(other))
        }:
            reaching |= more
        return [other for other in imports if other in reaching]

    def _imported_by(self, path: str) -> list[str]:
        if path not in self._direct:
            modules = _IMPORT.findall(self.text(path))[:MAX_IMPORTS] if self.root else []
            found = (self._locate(module, paths.parent(path)) for module in modules)
            self._direct[path] = list(filter(None, found))
        return self._direct[path]

    def _locate(self, module: str, near: str) -> str:
        """A module's path starts at the nearest folder that has its first part."""
        parts = [names.plain(part) for part in names.parts_of(module)]
        if (near, parts[0]) not in self._folders:
            around = (above for above in paths.ancestors(near) if paths.is_inside(above, self.root))
            tops = (f"{folder.rstrip('/')}/{parts[0]}" for folder in around)
            top = next(
                (top for top in tops if files.exists(top) or files.exists(f"{top}.lean")), ""
            )
            self._folders[near, parts[0]] = top
        top = self._folders[near, parts[0]]
        return top and paths.normalize("/".join([top, *parts[1:]]) + ".lean")

    def named(self, short: str, own: Source, imports: list[str]) -> Iterator[Declaration]:
        """Yield the declarations of a file and some of its imports that end in a part."""
        yield from self._named_in(own, short)
        for path in imports:
            if path not in self._parts:
                if short not in self.text(path):
                    continue
                self._parts[path] = declared_parts(self.text(path))
            if short in self._parts[path]:
                yield from self._named_in(self.source(path), short)

    def _named_in(self, source: Source, short: str) -> list[Declaration]:
        if (source.path, short) not in self._named:
            found = zip(range(_MAX_NAMESAKES), named(source, short), strict=False)
            self._named[source.path, short] = [declaration for _, declaration in found]
        return self._named[source.path, short]


class Resolver:
    """Looks up the names in one declaration, as Lean would from where it stands."""

    def __init__(
        self, user: Declaration, project: Project, imports: list[str], *, any_field: bool = False
    ) -> None:
        """With `any_field`, `h.foo` is taken for every `T.foo`."""
        self._user = user
        self._any_field = any_field
        self._project = project
        self._imports = imports
        self._prefixes: list[str] = []
        self._mentioned: set[str] = set()

    def resolve(self, written: str) -> list[Declaration]:
        """Return what a name or `.field` refers to: a declaration, and one for each field."""
        parts = written.split(".")[:16]
        found: list[Declaration] = []
        size = len(parts) if parts[0] else 0
        while size and not (found := self._constant(parts[:size])):
            size -= 1
        # What follows a name in capitals that is not known here is a part of that name.
        if found or not parts[0][:1].isupper() or len(parts[0]) <= 2:
            found += [field for part in parts[max(size, 1) :] for field in self._fields(part)]
        return found

    def _candidates(self, short: str) -> list[Declaration]:
        user = self._user
        return [
            other
            for other in self._project.named(short, user.source, self._imports)
            if other.source.path != user.source.path
            or other.start < user.start
            or (other.start > user.start and user.source.cached(_has_mutual))
        ]

    def _constant(self, parts: list[str]) -> list[Declaration]:
        if not (candidates := self._candidates(parts[-1])):
            return []
        user, written = self._user, ".".join(parts)
        if not self._prefixes:
            own = names.as_in_code(user.name).split(".")[:-1]
            self._prefixes = [
                "".join(f"{part}." for part in own[:size]) for size in range(len(own), 0, -1)
            ]
            self._prefixes += sections.namespaces_at(user.source, user.start)
        meant = (
            [written[7:]]
            if parts[0] == "_root_"
            else [f"{prefix}{written}" for prefix in self._prefixes]
        )
        by_name = {names.as_in_code(other.name): other for other in candidates[::-1]}
        return [by_name[name] for name in meant if name in by_name][:1]

    def _fields(self, short: str) -> list[Declaration]:
        """Types are not known, so `h.foo` is `T.foo` if `T` is in sight or `foo` is rare."""
        candidates = [other for other in self._candidates(short) if "." in other.name]
        if self._any_field or not candidates or len(short) > _COMMON_FIELD or "_" in short:
            return candidates
        if not self._mentioned:
            user, code = self._user, self._user.source.code
            around = [
                code[found.start : found.end]
                for found in sections.in_force(user.source, user.start)
                if found.keyword == "variable"
            ]
            words = names.mentioned(" ".join([names.as_in_code(user.name), user.code, *around]))
            self._mentioned = set(".".join(words).split("."))
        return [
            other
            for other in candidates
            if names.as_in_code(other.name).split(".")[-2] in self._mentioned
        ]


def _has_mutual(source: Source) -> bool:
    """Only in a `mutual` block can a declaration use a later one."""
    return "mutual" in source.code and bool(source.commands(0, len(source.code), ("mutual",)))
