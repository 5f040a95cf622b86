"""The files that offer our slash commands in a host, beside the user's own."""

from pathlib import PurePath

from tenterhook.base.hints import Mapping
from tenterhook.system import files
from tenterhook.system.plan import Plan, read, real

MARK = "# Written by tenterhook, which replaces this file on an upgrade."


def plan_files(
    plan: Plan, folder: PurePath, names: tuple[str, ...], wanted: Mapping[str, tuple[str, ...]]
) -> None:
    """Plan to make the `wanted` commands our only ones in a folder.

    `names` are the files of a command, with `{}` for its name. `wanted` has their texts.
    """
    ending = names[0].removeprefix("{}").partition("/")[0]
    listed = [entry for entry in files.list_folder(str(folder)) if entry.endswith(ending)]
    for command in dict.fromkeys([*wanted, *(entry.removesuffix(ending) for entry in listed)]):
        paths = [folder / name.replace("{}", command) for name in names]
        present = [path for path in paths if files.is_file(str(path))]
        others = [path for path in present if MARK.encode() not in (read(path) or b"")]
        if command not in wanted:
            for path in (path for path in present if path not in others):
                plan.write(path, None, is_users=False)
        elif others:
            plan.notes.append(
                f"{others[0]} is not ours and was left; the hook still acts on /{command}."
            )
        else:
            for path, content in zip(paths, wanted[command], strict=True):
                # Through a link, another host may have the same file. The last one decides.
                target = real(path)
                plan.changes = [other for other in plan.changes if other.target != target]
                plan.write(path, content.encode(), is_users=False)
