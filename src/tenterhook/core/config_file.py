"""Reading one config file, keeping its valid settings and reporting the others."""

from tenterhook.base import jsonio, text
from tenterhook.base.hints import Any
from tenterhook.base.jsonio import JsonObject
from tenterhook.base.record import Record
from tenterhook.core.declarations import HookTable
from tenterhook.core.fields import Boolean, Field, Item, ObjectList, TextList, TextTable
from tenterhook.system import checkouts, files, paths
from tenterhook.system.deadline import Budget, OverBudget
from tenterhook.system.request import Request

SIZE_LIMIT = 1 << 20
VALUE_LIMIT = 5000  # Keeps a project's file from using up the time that guards need.
_PROJECT_SECONDS = 0.3
SETTINGS: dict[str, Field] = {
    "disabled_hooks": TextList([], 'Hooks to turn off, or ["all"].'),
    "enabled_hooks": TextList([], "Hooks that no project's config can turn off."),
    "trusted_projects": TextList([], "Folders whose own config may set anything."),
    "trusted_commands": TextTable({}, "By folder, a fingerprint of the commands that you trusted."),
    "log": Boolean(True, "Keep a local log of what the hooks did."),
}
USER_ONLY = ("enabled_hooks", "trusted_projects", "trusted_commands", "log")


class Problem(Record):
    """Something in the config that was ignored."""

    source: str
    key: str
    what: str
    word: str = ""  # With `known`, for a suggestion. That is slow, so it is made only when shown.
    known: tuple[str, ...] = ()

    def describe(self) -> str:
        """Return the message for the user."""
        hint = text.suggestion(self.word, self.known) if self.known else ""
        place = f"{self.source}: {self.key}" if self.key else self.source
        return text.one_line(f"{place}: {self.what}{hint}", 600)


def known_hooks(
    names: list[str], registry: HookTable, source: str, key: str, problems: list[Problem]
) -> list[str]:
    """Return the hooks that a list names, in any letter case, and report unknown names.

    Except among the keys of `hooks`, a name may also be that of one entry, as `HOOK:NAME`.
    """
    found = []
    for name, written in {written.strip().lower(): written for written in names}.items():
        hook = registry.get(name.partition(":")[0])
        if name == "all":
            found += registry.names()
        elif hook and (hook.name == name or (hook.has_entries and key != "hooks")):
            found.append(name)
        elif name:
            what = f'no hook is named "{text.shorten(written, 100)}".'
            known = tuple(registry.names())
            problems.append(Problem(source=source, key=key, what=what, word=name, known=known))
    return found


class ConfigFile:
    """The valid part of the user's config or, with `inside` as its root, of a project's."""

    def __init__(
        self, path: str, registry: HookTable, problems: list[Problem], inside: str
    ) -> None:
        self.path = path
        self._registry = registry
        self._problems = problems
        self.settings: JsonObject = {}
        self.hooks: dict[str, JsonObject] = {}
        self.lists: dict[str, list[Any]] = {}  # Their items are checked when a hook reads them.
        for key, value in (self._parse_in_time(inside) if inside else self._parse()).items():
            if key == "hooks":
                self._read_hooks(value)
            elif key in registry.settings:
                self._read_list(key, value)
            elif inside and key in USER_ONLY:
                self._note(key, "only your own config can set this, so it was ignored.")
            elif key != "$schema" and self._validate(
                key, key, value, SETTINGS, also=("hooks", *registry.settings)
            ):
                self.settings[key] = value
        self.log: bool = self.settings.get("log", True)

    def _parse_in_time(self, inside: str) -> JsonObject:
        """Parse a project's file under a time limit, so that the guards still have time to run."""
        try:
            with Budget(_PROJECT_SECONDS):
                # The file lies in that very folder, so only a link can lead out of it.
                is_plain = not paths.link_target(self.path)
                if is_plain or paths.is_inside(paths.resolve(self.path), paths.resolve(inside)):
                    return self._parse()
            reason = "it links to a file outside the project, or through too many links"
        except OverBudget:
            reason = f"reading it takes over {_PROJECT_SECONDS} s"
        self._note("", f"ignored, because {reason}.")
        return {}

    def _parse(self) -> JsonObject:
        try:
            content = _loads(files.read_text(self.path, SIZE_LIMIT))
        except (OSError, ValueError) as error:
            self._note("", f"ignored, because it cannot be read ({error}).")
            return {}
        if not isinstance(content, dict):
            self._note("", "ignored, because it is not a JSON object.")
        elif _has_too_many_values(content):
            self._note("", f"ignored, because it is over the limit of {VALUE_LIMIT:,} values.")
        else:
            return content
        return {}

    def _read_list(self, key: str, items: object) -> None:
        if not isinstance(items, list):
            self._note(key, "must be a list of objects, so it was ignored.")
        elif items:
            self.lists[key] = items

    def _read_hooks(self, sections: object) -> None:
        if not isinstance(sections, dict):
            self._note("hooks", "must be an object of options by hook name.")
            return
        for written, section in {key.strip().lower(): sections[key] for key in sections}.items():
            for name in known_hooks([written], self._registry, self.path, "hooks", self._problems):
                if isinstance(section, dict):
                    self.hooks[name] = section
                else:
                    what = "must be an object of options. To turn a hook off, use disabled_hooks."
                    self._note(f"hooks.{written}", what)

    def _validate(
        self,
        key: str,
        name: str,
        value: object,
        known: dict[str, Field],
        also: tuple[str, ...] = (),
    ) -> bool:
        if name not in known:
            self._note(key, "unknown key, ignored.", name, (*known, *also))
        elif not known[name].accepts(value):
            field = known[name]
            word = value if isinstance(value, str) else ""
            place, expected = field.mistake(value)
            lost = f"all of {name}" if place else "it"
            what = f"must be {expected}, so {lost} was ignored."
            self._note(key + place, what, word, field.choices)
        else:
            return True
        return False

    def _note(self, key: str, what: str, word: str = "", known: tuple[str, ...] = ()) -> None:
        self._problems.append(Problem(source=self.path, key=key, what=what, word=word, known=known))

    def note_untrusted(self, key: str, forbidden: str) -> None:
        """Note a setting that was ignored because the project is not trusted."""
        allow = "To allow it, run `tenterhook config trust` in the project."
        self._note(key, f"ignored, because a project must be trusted to {forbidden}. {allow}")

    def hook_names(self, key: str) -> list[str]:
        """Return the hooks that `disabled_hooks` or `enabled_hooks` names."""
        listed = self.settings.get(key, [])
        return known_hooks(listed, self._registry, self.path, key, self._problems)

    def options(self, hook: str, declared: dict[str, Field], *, is_part: bool) -> JsonObject:
        """Return a hook's valid options. With `is_part`, undeclared ones are skipped silently."""
        return {
            name: value
            for name, value in self.hooks.get(hook, {}).items()
            if name in declared or not is_part
            if self._validate(f"hooks.{hook}.{name}", name, value, declared)
        }

    def items(self, key: str, field: ObjectList[Item]) -> list[tuple[int, Item]]:
        """Return the valid items of a top-level list, each with its index."""
        valid = []
        for index, given in enumerate(self.lists.get(key, ())):
            place, expected = field.mistake_in_item(given)
            if expected:
                what = f"must be {expected}, so this entry was ignored."
                self._note(f"{key}[{index}]{place}", what)
            else:
                valid.append((index, field.read_item(given)))
        return valid

    def trusted_commands(self, root: str, request: Request) -> list[str]:
        """Return the fingerprints that it has for a project, and for its main checkout."""
        folders = (paths.resolve(root), checkouts.main_checkout(root))
        return [
            fingerprint
            for folder, fingerprint in self.settings.get("trusted_commands", {}).items()
            if paths.resolve(request.expand_home(folder)) in folders
        ]

    def trusts(self, root: str, request: Request) -> bool:
        """Tell whether the file lists a project, or the checkout of which it is a worktree."""
        listed = [request.expand_home(path) for path in self.settings.get("trusted_projects", [])]
        trusted = [paths.resolve(path) for path in listed if path.startswith("/")]
        return bool(trusted) and (
            paths.resolve(root) in trusted or checkouts.main_checkout(root) in trusted
        )


def _has_too_many_values(content: JsonObject) -> bool:
    values: list[object] = [content]
    for value in values:
        if isinstance(value, (dict, list)):
            values += value.values() if isinstance(value, dict) else value
            if len(values) > VALUE_LIMIT + 1:
                return True
    return False


def _loads(source: str) -> object:
    try:
        return jsonio.loads(source)
    except ValueError:
        from tenterhook.base import jsonc

        plain = jsonc.blank_extras(source)
        return jsonc.loads_commented(plain) if plain.strip() else {}
