"""The host, project and config that a command typed in a shell applies to."""

import argparse
import sys

from tenterhook.core.config import Config
from tenterhook.core.context import Context
from tenterhook.core.events import Session
from tenterhook.core.host import Host
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.table import COMMAND_HOSTS, DEFAULT, HOSTS, HostEntry
from tenterhook.system.deadline import WORKING_SECONDS, Deadline
from tenterhook.system.request import PROCESS

ALL = "all"


def add_host_flag(
    parser: argparse.ArgumentParser, *, default: str = DEFAULT.name, takes_all: bool = False
) -> None:
    """Give a command its `--host`."""
    choices = [*HOSTS, ALL] if takes_all else list(HOSTS)
    parser.add_argument("--host", choices=choices, default=default, help=f"default: {default}")


def chosen_hosts(name: str) -> list[HostEntry]:
    """Return the host that `--host` names, or all of them."""
    return list(HOSTS.values()) if name == ALL else [HOSTS[name]]


def calling_host() -> Host:
    """Return the host whose variables name a project, as in its agent's shell, or the default."""
    hosts = (HOSTS[name].adapter().host(PROCESS) for name in COMMAND_HOSTS)
    return next((host for host in hosts if host.is_caller()), DEFAULT.adapter().host(PROCESS))


def current_context() -> Context:
    """Return the context of the working folder, outside any session."""
    session = Session(cwd=PROCESS.working_folder())
    return Context(calling_host(), session, REGISTRY, Deadline(WORKING_SECONDS))


def problems(config: Config) -> list[str]:
    """Return a message for everything in the config that is ignored."""
    config.check_all()
    return list(dict.fromkeys(problem.describe() for problem in config.problems))


def warn_of_problems(config: Config) -> None:
    """Print those messages on standard error."""
    for message in problems(config):
        print(f"tenterhook: {message}", file=sys.stderr)
