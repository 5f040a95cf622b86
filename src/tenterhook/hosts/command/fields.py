"""Fields that the payloads of several hosts have in common."""

from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import events
from tenterhook.system import paths
from tenterhook.system.request import Request


def working_folder(payload: JsonObject, request: Request) -> str:
    """Return the payload's `cwd`, or the request's own folder if that is of no use."""
    cwd = get_text(payload, "cwd")
    is_folder = cwd.startswith("/") and paths.is_possible(cwd)
    return paths.normalize(cwd) if is_folder else request.working_folder()


def path_in(fields: JsonObject, key: str, folder: str, request: Request) -> str:
    """Return a field as an absolute path, or nothing if no file could have it."""
    path = get_text(fields, key)
    path = path and paths.normalize(paths.join(folder, request.expand_home(path)))
    return path if paths.is_possible(path) else ""


def read_command(prompt: events.Prompt, sign: str = "/") -> None:
    """Fill in the command and the arguments of a user's prompt that starts with `sign`."""
    leading = prompt.text.lstrip()
    if prompt.from_user and leading.startswith(sign):
        word, *rest = leading.split(None, 1)
        prompt.command, prompt.arguments = word[1:], "".join(rest).strip()


def with_step(call: events.ToolCall) -> list[events.Event]:
    """Return a call's events in a host that reports no batches: each finished call is one."""
    if call.kind == events.BEFORE_TOOL:
        return [call]
    only_todos = call.tool == events.TODO
    return [call, events.Step(kind=events.STEP, session=call.session, only_todos=only_todos)]
