"""Running the program that a hook entry names, to see that it answers."""

from tenterhook import __version__
from tenterhook.base import jsonio, text
from tenterhook.core import events
from tenterhook.core.config import Config
from tenterhook.hosts.setup import program
from tenterhook.hosts.setup.findings import Finding, broken, ok, warning
from tenterhook.hosts.table import DEFAULT, HOSTS
from tenterhook.system import files, process
from tenterhook.system.request import Request

_SECONDS = 10


def locate(named: str, config: Config) -> str:
    """Return the program that a name or a path stands for, or an empty string."""
    if "/" not in named:
        return process.find_program(named, config.request)
    return named if process.is_program(named) else ""


def try_program(
    host: str, named: str, scope: str, config: Config, *, place: str, fix: str
) -> Finding:
    """Return what `doctor` says of a program that the settings of a host's scope name."""
    path = locate(named, config)
    if not path:
        return broken(f"{place}: {named} is missing or not executable.", fix)
    # The user's own PATH says what a bare name means.
    if skipped := program.not_run(path, scope if "/" in named else "user", config, place, fix):
        return skipped
    try:
        wrong = _wrong_answer(host, path, config.request)
        job = process.Job(argv=[path, "--version"], seconds=_SECONDS, folder="/")
        version = process.run(job, config.request).stdout.strip()
    except OSError as error:
        return broken(f"{place}: {path} cannot be started ({error.strerror}).", fix)
    if wrong:
        return broken(f"{place}: {path} {wrong}.", fix)
    if version != f"tenterhook {__version__}":
        return warning(f"{place}: {path} is {version}, and this is {__version__}.", fix)
    return ok(f"{place}: {path} answers sample events.")


def _wrong_answer(host: str, path: str, request: Request) -> str:
    """Send sample events in a scratch project with default settings; say how one went wrong."""
    argv = [path] if host == DEFAULT.name else [path, "hook", "--host", host]
    adapter = HOSTS[host].adapter()
    with files.scratch_folder() as scratch:
        variables = dict.fromkeys(("TENTERHOOK_STATE_DIR", "XDG_CONFIG_HOME"), scratch)
        variables |= {"TENTERHOOK_DISABLED": "claude-code-hooks", "MDSEL_MIN_WORDS": ""}
        variables |= {name: "" for name in request.environment if name.endswith("_PROJECT_DIR")}
        for calls, expected in _samples(scratch):
            for payload in (payload for call in calls for payload in adapter.samples(call)):
                job = process.Job(argv=argv, seconds=_SECONDS, folder=scratch, variables=variables)
                job.stdin = jsonio.dumps(payload)
                done = process.run(job, request)
                if done.code != 0 or expected in done.stdout:
                    break
            if done.code != 0 or expected not in done.stdout:
                said = text.one_line(done.stderr or done.stdout, 200) or "no output"
                wrongly = f"did not answer a sample {calls[0].name} rightly"
                return f"{wrongly} (exit code {done.code}: {said})"
    return ""


def _samples(scratch: str) -> list[tuple[list[events.ToolCall], str]]:
    """Write a project, and return the events of some calls with what an answer must hold."""
    session = events.Session(cwd=scratch, id="doctor")
    read, edit = (
        events.ToolCall(kind=events.BEFORE_TOOL, session=session, tool=tool, name="", arguments={})
        for tool in (events.READ, events.EDIT)
    )
    read.name, read.path = "Read", f"{scratch}/long.md"
    edit.name, edit.path = "Edit", f"{scratch}/Proof.lean"
    proof = "theorem same : 1 = 1 := rfl\n"
    loss = events.Replacement(old="rfl", new="sorry")
    edit.changes = (events.FileChange(path=edit.path, replacements=(loss,), original=proof),)
    files.append(read.path, b"word " * 500)
    files.append(edit.path, proof.encode())
    result = read.copy()
    result.kind = events.AFTER_TOOL
    return [([read, result], "mdsel_index"), ([edit], '"deny"')]
