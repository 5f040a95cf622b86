"""Reading whether the user has let Codex run a hook. Only Codex ever writes that."""

from tenterhook.base import jsonio
from tenterhook.base.hints import Iterator
from tenterhook.base.jsonio import JsonObject, get_object, get_objects, get_text
from tenterhook.base.record import Record
from tenterhook.hosts.codex import settings
from tenterhook.system import checkouts, json_input, paths
from tenterhook.system.request import Request

_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop", "Interrupt")


class Entry(Record):
    """A command hook in one of Codex's files, and the user's record of it."""

    event: str
    group: JsonObject
    handler: JsonObject
    record: JsonObject

    def is_enabled(self) -> bool:
        """Tell whether the user has not switched it off."""
        return self.record.get("enabled") is not False

    def is_trusted(self) -> bool:
        """Tell whether the user has consented to it as it is now."""
        return self.record.get("trusted_hash") == self.fingerprint()

    def fingerprint(self) -> str:
        """Return the hash that Codex makes: of the entry with its defaults, as sorted JSON."""
        import hashlib

        usual, most = (1, 3) if self.event in ("SessionEnd", "Interrupt") else (600, 1 << 64)
        handler = {"async": False, "timeout": usual}
        known = ("additionalContextLimit", "async", "command", "statusMessage", "timeout", "type")
        handler |= {key: self.handler[key] for key in known if self.handler.get(key) is not None}
        handler["timeout"] = min(max(jsonio.get_integer(handler, "timeout"), 1), most)
        identity = {"event_name": _label(self.event), "hooks": [dict(sorted(handler.items()))]}
        if self.group.get("matcher") is not None and self.event not in _WITHOUT_MATCHER:
            identity["matcher"] = self.group["matcher"]
        return f"sha256:{hashlib.sha256(jsonio.dumps(identity)).hexdigest()}"


def user_config(request: Request) -> JsonObject:
    """Return the content of the file that holds the records."""
    return settings.toml(f"{settings.home_folder(request)}/config.toml")


def entries(path: str, config: JsonObject) -> Iterator[Entry]:
    """Yield the hooks of a `hooks.json` or a `config.toml`, with their records in a config."""
    is_toml = path.endswith(".toml")
    content = settings.toml(path, "hooks") if is_toml else json_input.read_object(path) or {}
    by_event, records = (
        get_object(content, "hooks"),
        get_object(get_object(config, "hooks"), "state"),
    )
    for event in by_event:
        for group_at, group in enumerate(get_objects(by_event, event)):
            for at, handler in enumerate(get_objects(group, "hooks")):
                record = get_object(records, f"{path}:{_label(event)}:{group_at}:{at}")
                yield Entry(event=event, group=group, handler=handler, record=record)


def hooks_folder(folder: str) -> str:
    """Return where Codex looks for a folder's hooks. A worktree gets its main checkout's."""
    top = settings.up_to_root(folder)[0]
    return f"{checkouts.main_checkout(top) or top}{folder[len(top) :]}/.codex"


def trusts_project(folder: str, config: JsonObject) -> bool:
    """Tell whether Codex loads a folder's own settings."""
    projects = get_object(config, "projects")
    for place in (folder, settings.up_to_root(folder)[0], checkouts.repository_root(folder)):
        for form in (paths.resolve(place), place):
            if level := get_text(get_object(projects, form), "trust_level"):
                return level == "trusted"
    return False


def _label(event: str) -> str:
    return "".join(f"_{it.lower()}" if it.isupper() else it for it in event).lstrip("_")
