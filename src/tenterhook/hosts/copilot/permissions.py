"""Which files Copilot CLI lets the agent read. Its command-line flags cannot be seen from here."""

from tenterhook.base.jsonio import get_object, get_texts
from tenterhook.hosts.copilot import places, settings
from tenterhook.system import paths
from tenterhook.system.request import Request


def is_open(path: str, request: Request) -> bool:
    """Tell whether a file is under the folder that the host runs in, or that of its session."""
    folders = [request.working_folder()]
    if session_id := request.getenv("COPILOT_AGENT_SESSION_ID"):
        folders.append(paths.parent(places.transcript(session_id, request)))
    return any(paths.is_inside(paths.resolve(path), paths.resolve(folder)) for folder in folders)


def is_denied(path: str, project: str, request: Request) -> bool:
    """Tell whether `deniedPaths` covers a file. A flag can turn the sandbox on, so it counts."""
    for layer in settings.layers(project, request):
        policy = get_object(get_object(layer, "sandbox"), "userPolicy")
        for entry in filter(None, get_texts(get_object(policy, "filesystem"), "deniedPaths")):
            denied = paths.resolve(paths.join(project, request.expand_home(entry)))
            if paths.is_inside(paths.resolve(path), denied):
                return True
    return False
