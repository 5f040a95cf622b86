"""What keeps Codex from running our hooks: a lack of trust, or a setting."""

from tenterhook.base.hints import Iterator
from tenterhook.core.config import Config
from tenterhook.hosts.codex import settings, trust
from tenterhook.hosts.setup import settings_file
from tenterhook.hosts.setup.command_hosts import entries
from tenterhook.hosts.setup.command_hosts.layout import Layout
from tenterhook.hosts.setup.findings import Finding, broken
from tenterhook.system import files


def find(layout: Layout, scope: str, config: Config) -> Iterator[Finding]:
    """Yield a finding for each."""
    records = trust.user_config(config.request)
    is_trusted = trust.trusts_project(config.root, records)
    yield from _switches(config, with_project=is_trusted)
    path = str(layout.places(scope, config).hooks)
    if scope != "user":
        if not is_trusted:
            what = "Codex does not trust this project, so it loads nothing of ours from .codex."
            yield broken(what, "Start `codex` here and trust the folder.")
        written, path = path, f"{trust.hooks_folder(config.root)}/hooks.json"
        if path != written and b"tenterhook" not in files.read_part(path, 0, files.SOURCE_LIMIT):
            yield broken(f"In a worktree Codex takes its hooks from {path}.", "Install there too.")
            return
    ours = [it for it in trust.entries(path, records) if entries.is_ours(layout, it.handler)]
    waiting = [entry.event for entry in ours if not entry.is_trusted()]
    if waiting or not ours:
        which = "our hooks" if len(waiting) == len(ours) else f"our hook for {', '.join(waiting)}"
        yield broken(
            f"Codex skips {which} in {path} until you give your trust.",
            "Start `codex` and trust them when it asks, or later in `/hooks`.",
        )
    if off := [entry.event for entry in ours if not entry.is_enabled()]:
        what = f"Our hook for {', '.join(off)} is switched off in Codex."
        yield broken(what, "Switch it on in `/hooks`.")


def _switches(config: Config, *, with_project: bool) -> Iterator[Finding]:
    own = settings.config_files(config.root, config.request)
    required = f"{settings.MANAGED_FOLDER}/requirements.toml"
    layers = [f"{settings.MANAGED_FOLDER}/config.toml", *(own if with_project else own[:1])]
    chosen = [
        (path, key, value)
        for path in (*layers, f"{settings.MANAGED_FOLDER}/managed_config.toml", required)
        for key in ("codex_hooks", "hooks")
        if (value := settings_file.find(settings.toml(path, key), "features", key)) is not None
    ]
    for path, key, value in chosen[-1:]:
        if value is False:
            yield broken(f"features.{key} is false in {path}, so no hook runs.", "Remove that.")
    if settings.toml(required).get("allow_managed_hooks_only") is True:
        what = f"allow_managed_hooks_only is set in {required}, so our hooks do not run."
        yield broken(what, "Ask your administrator.")
