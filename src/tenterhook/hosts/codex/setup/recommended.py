"""What `--recommended` sets in `config.toml`, and what is lost without it."""

from tenterhook.base.hints import Iterator
from tenterhook.core import fields
from tenterhook.core.config import Config
from tenterhook.hooks import non_interactive_env
from tenterhook.hosts.codex import settings
from tenterhook.hosts.setup.command_hosts.layout import SERVER, Setting
from tenterhook.hosts.setup.findings import Finding, warning
from tenterhook.hosts.setup.settings_file import find

_PLAN_TOOL = ("tools", "update_plan", "enabled")
_VARIABLES = ("shell_environment_policy", "set")
_SHELL_HOOK = "non-interactive-env"


def wanted(config: Config) -> list[Setting]:
    """Return the settings."""
    return [
        Setting(keys=_PLAN_TOOL, value=True),
        *(
            Setting(keys=("mcp_servers", SERVER, "tools", tool, "approval_mode"), value="approve")
            for tool in ("mdsel_index", "mdsel_select")
        ),
        *(Setting(keys=(*_VARIABLES, name), value=it) for name, it in _variables(config).items()),
    ]


def missing(scope: str, config: Config) -> Iterator[Finding]:
    """Yield a warning for each hook that lacks a setting in Codex's files."""
    layers = [settings.toml(path) for path in settings.config_files(config.root, config.request)]

    def is_set(*keys: str) -> bool:
        return any(find(layer, *keys) is not None for layer in layers)

    fix = f"Run `tenterhook install --host codex --scope {scope} --recommended`."
    if "todo-continuation-enforcer" not in config.disabled and not is_set(*_PLAN_TOOL):
        yield warning("Codex offers no plan tool, so todo-continuation-enforcer is idle.", fix)
    switches = [find(layer, "mcp_servers", SERVER, "enabled") for layer in layers]
    if False in switches and "mdsel-reminder" not in config.disabled:
        what = f"The {SERVER} server is switched off in Codex, but mdsel-reminder names its tools."
        yield warning(what, "Remove its `enabled = false` from config.toml, or disable that hook.")
    if not all(is_set(*_VARIABLES, name) for name in _variables(config)):
        yield warning(f"Codex's shell lacks the variables of {_SHELL_HOOK}.", fix)


def _variables(config: Config) -> dict[str, str]:
    """Only the user's own options count: the setting outlasts a project, and any trust in it."""
    user, declared = config.user, non_interactive_env.Options
    if user and _SHELL_HOOK in user.hook_names("disabled_hooks"):
        return {}
    chosen = user.options(_SHELL_HOOK, fields.fields_of(declared), is_part=False) if user else {}
    variables = non_interactive_env.variables(fields.filled(declared, chosen))
    return {name: value for name, value in variables.items() if name != "PATH"}
