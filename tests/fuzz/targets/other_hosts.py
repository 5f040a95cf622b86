"""What Codex, Gemini CLI and Copilot CLI send and write. As in `hosts`, no hook runs."""

import contextlib
from pathlib import Path

from tenterhook.base.errors import CommandError
from tenterhook.core import events
from tenterhook.core.registry import Registry
from tenterhook.edits import loose_patches, strict_patches
from tenterhook.hosts.command import newer_toml, stdin
from tenterhook.hosts.gemini import matching
from tenterhook.hosts.setup.toml_file import TomlFile
from tenterhook.hosts.table import HOSTS
from tenterhook.shell import reads
from tenterhook.system.request import PROCESS
from tests.fuzz.catalogue import target
from tests.fuzz.targets.hosts import FILE, PATCH, assert_types, patch_between


def _event(host, data):
    """Decode a payload whose transcript is the same text, so that both are varied."""
    try:
        fields = stdin.parse_event(data)
    except (ValueError, stdin.BadCallError):
        return
    transcript = Path.home() / "transcript.jsonl"
    transcript.write_bytes(data.replace(b"\n", b""))
    fields |= {"transcript_path": str(transcript), "timestamp": ""}
    with contextlib.suppress(CommandError):  # No hook has a use for it.
        for handled in HOSTS[host].adapter().dry_run(fields, Registry([]), PROCESS):
            for happened in handled.happened:
                assert happened.session.cwd.startswith("/")
                assert_types(happened)
                assert_types(happened.session)
                assert all(it.path.startswith("/") for it in getattr(happened, "changes", ()))
                assert handled.context.host.tokens_used(happened.session) >= 0


@target("hosts.codex hosts.command edits.patch_runs", "data/payloads/codex/*", form="json")
def codex_event(data):
    _event("codex", data)


@target("hosts.gemini hosts.command", "data/payloads/gemini/*", form="json")
def gemini_event(data):
    _event("gemini", data)


@target("hosts.copilot hosts.command edits.patch_runs", "data/payloads/copilot/*", form="json")
def copilot_event(data):
    _event("copilot", data)


@target(
    "edits.strict_patches edits.loose_patches",
    examples=[(FILE, PATCH.format("@@ one\n-two\n+2\n three\n")), (FILE, "one\n2\nthree\n")],
    pumps=(
        ("⟦line №\n⟧", PATCH.format("⟦@@\n-line №\n+\n⟧")),
        ("⟦ line №\n⟧", PATCH.format("⟦@@ line №\n+\n⟧")),
        ("⟦a\n⟧", PATCH.format("@@\n⟦-a\n⟧-b\n*** End of File\n")),
    ),
)
def strict_patch(original, text):
    for dialect in (strict_patches, loose_patches):
        for section in dialect.parse(text)[:5]:
            with contextlib.suppress(strict_patches.MismatchError):
                dialect.applied(section, original)
        if len(original) + len(text) > 1000 or "\r" in original + text:
            continue
        # A patch made of the difference between two texts turns one into the other.
        old, new = ([f".{line}." for line in it.split("\n")] for it in (original, text))
        [section] = dialect.parse(patch_between(old, new))
        assert dialect.applied(section, "\n".join(old) + "\n") == "\n".join(new) + "\n"


@target(
    "hosts.gemini.matching",
    examples=[(FILE, "two \nthree", "2"), ("def f(a):\n    return a\n", "def f (a) :", "")],
    pumps=(("⟦a line\n⟧", "⟦a line\n⟧b", ""), ("⟦a ⟧", "⟦a  ⟧b", ""), ("⟦ a\n⟧", "a", "b")),
)
def gemini_replacement(content, old, new):
    if old:
        result = matching.outcome(content, events.Replacement(old=old, new=new))
        assert not result or result.endswith("\n") or not content.endswith("\n")


@target(
    "shell.reads",
    "shell/test_reads.py",
    pumps=("cat a⟦|head -3⟧", "⟦cat a;⟧", "sed -n '⟦1,2p;⟧' a", "⟦cat a|⟧cat"),
)
def shell_read(line):
    for word, _, cuts in reads.named_by(line, {"PWD": "/"}):
        assert len(reads.Read(path=word, cuts=cuts).printed(FILE.encode())) <= len(FILE)


@target(
    "hosts.setup.toml_file hosts.setup.toml_layout hosts.command.newer_toml",
    "codex/test_toml.py",
    pumps=("⟦a№ = 1\n⟧", "⟦[t№]\n⟧", "a = [⟦1,⟧]", "⟦# a\n⟧"),
)
def toml_settings(source):
    """A key is added, or the file is refused. Nothing else changes."""
    path = Path.home() / "config.toml"
    path.write_bytes(source.encode())
    with contextlib.suppress(CommandError):
        file = TomlFile(path)
        file.at("mcp_servers", "mdsel")["command"] = "a"
        assert newer_toml.loads(file.render().decode().lstrip("\ufeff")) == file.content
