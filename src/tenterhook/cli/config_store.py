"""Which config file a command changes, and saving it with a backup."""

import codecs
from pathlib import PurePath

from tenterhook.base import text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Callable
from tenterhook.cli import config_edit
from tenterhook.core import project
from tenterhook.core.config import Config, user_config_path
from tenterhook.core.config_file import SIZE_LIMIT
from tenterhook.core.state import state_folder
from tenterhook.system import locks, paths
from tenterhook.system.plan import Plan, read, real
from tenterhook.system.request import PROCESS


def project_file(config: Config) -> str:
    """Return where the project's config is or would be."""
    return f"{config.top}/{project.CONFIG_NAME}"


def chosen_file(config: Config, in_project: bool) -> str:
    """Return the user's config or, with `--project`, the project's."""
    if not in_project:
        return user_config_path(PROCESS)
    path = project_file(config)
    if not real(path).is_relative_to(real(config.top)):
        raise CommandError(f"{path} links to a file outside the project. Nothing was changed.")
    return path


def edit(path: str, change: Callable[[str], str]) -> bool:
    """Pass a config's text through `change`, and tell whether that changed it."""
    if not path:
        raise CommandError("HOME is not set, so there is no place for your config.")
    with locks.one_at_a_time(paths.parent(path)):
        saved = read(PurePath(path)) or b""
        source = text.decode(saved)
        try:
            changed = change(source)
            if changed == source:
                return False
            config_edit.parse(changed)
            content = codecs.BOM_UTF8 * saved.startswith(codecs.BOM_UTF8) + changed.encode()
            if len(content) > max(SIZE_LIMIT, len(saved)):
                raise ValueError(f"it would be over the limit of {SIZE_LIMIT >> 20} MiB")
        except (ValueError, RecursionError) as error:
            raise CommandError(
                f"{path}: {error}. Nothing was changed; correct it and try again."
            ) from None
        plan = Plan(state_folder(PROCESS))
        plan.write(PurePath(path), content)
        with locks.uninterrupted():
            plan.apply()
    return True
