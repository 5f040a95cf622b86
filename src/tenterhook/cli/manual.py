"""A hook's manual entry, from its docstring, its declarations and each host's notes."""

import functools
import tomllib

from tenterhook.base.hints import Iterable
from tenterhook.base.record import Record
from tenterhook.core import fields
from tenterhook.core.host import Host
from tenterhook.core.registry import Hook
from tenterhook.hosts.table import HOSTS, HostEntry
from tenterhook.system import runtime
from tenterhook.system.request import PROCESS


class Entry(Record):
    """What a hook does."""

    name: str
    summary: str
    paragraphs: list[str]
    roles: dict[str, str]  # By the host's name on the command line.
    options: dict[str, fields.Field]


def entry(hook: Hook, hosts: Iterable[HostEntry] = ()) -> Entry:
    """Return a hook's entry, for some hosts or all."""
    module = hook.load()
    summary, *paragraphs = (" ".join(part.split()) for part in (module.__doc__ or "").split("\n\n"))
    roles = {}
    for host in hosts or HOSTS.values():
        roles[host.name] = _role(hook, host.adapter().host(PROCESS))
        if note := notes(host).get(hook.name):
            paragraphs.append(f"{host.title}: {roles[host.name]}. {' '.join(note.split())}")
    options = fields.fields_of(getattr(module, "Options", object))
    return Entry(
        name=hook.name, summary=summary, paragraphs=paragraphs, roles=roles, options=options
    )


def _role(hook: Hook, host: Host) -> str:
    if not hook.on_host(host):
        return "left to the host"
    return "advises" if hook.only_advises(host) else "acts"


@functools.cache
def notes(host: HostEntry) -> dict[str, str]:
    """Return what is particular to a host, by hook."""
    return tomllib.loads(runtime.read_resource(f"hosts/{host.folder}/hook_notes.toml").decode())
