"""What earlier releases wrote still opens whole. Add samples; never change one that is here."""

import importlib
import json
import pkgutil
import re

import pytest

import tenterhook
from tenterhook.base import text
from tenterhook.core.fields import fields_of
from tenterhook.core.state import AGENT, PROJECT, SESSION, USER, State
from tenterhook.system import journal
from tests.support import flow, formats, workday

FOLDERS = {AGENT: "sessions", SESSION: "sessions", PROJECT: "projects", USER: "user"}


def topics():
    for module in pkgutil.walk_packages(tenterhook.__path__, "tenterhook."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    found, pending = [], [State]
    while pending:
        found += (below := pending.pop().__subclasses__())
        pending += below
    return [topic for topic in found if topic.__module__.startswith("tenterhook.")]


def topic_of(sample):
    return re.split("[.@]", sample.name)[0]


TOPICS = {topic.topic: topic for topic in topics()}
SAMPLES = sorted(
    path
    for path in formats.FORMATS.glob("state-*/**/*.jsonl")
    if path.name not in ("log.jsonl", "touched.jsonl")
)


def test_every_topic_has_a_sample_and_a_name_of_its_own():
    assert set(map(topic_of, SAMPLES)) == set(TOPICS)
    assert len(TOPICS) == len(topics())


@pytest.mark.parametrize("sample", SAMPLES, ids=topic_of)
def test_a_topic_opens_whole(sample):
    topic, stored = TOPICS[topic_of(sample)], json.loads(journal.read(str(sample)))["data"]
    opened = topic(str(sample))
    assert FOLDERS[topic.scope] in sample.parts
    assert stored
    assert {name: getattr(opened, name) for name in fields_of(topic) if name in stored} == stored


def test_fingerprints_do_not_change():
    assert text.digest("/project") == "6e2fa9c565b17c44"


def test_a_session_goes_on_from_its_state(furnished, sample_state):
    restored = flow.start(furnished, "compact").model
    for kept in ("Make it faster", "ITERATION 3/20", "Port the parser", "Write the docs", "A.lean"):
        assert kept in restored
    furnished.write("B.lean", "theorem kept : 1 = 1 := by\n  sorry\n")
    assert "`kept`" in furnished.after("Bash", {"command": "make"}).model
    furnished.write("C.lean", workday.PROOF.replace("swap", "granted_swap"))
    assert not furnished.before("Edit", workday.sorry_edit(furnished, "C.lean")).denied
    told = furnished.prompt("/allow-sorry swap").user
    assert "was scheduled" in told


def test_the_log(program, sample_state):
    lines = (formats.STATE / "log.jsonl").read_text().splitlines()
    calls = [hook for line in lines for hook in json.loads(line)["hooks"]]
    (fault,) = [hook["fault"] for hook in calls if "fault" in hook]
    shown = program.run("log", "--json").json["entries"]
    assert ("lean-validator", fault) in [(it["hook"], it["fault"]) for it in shown]
    assert any("Deny" in it["actions"] for it in shown)


def test_the_config_and_the_update_cache(program, sample_state):
    formats.restore(program, "config-1.json", program.home / ".config/tenterhook/config.json")
    report = program.run("config", "--json").json
    assert (report["problems"], report["trusted"]) == ([], True)
    assert "Review before" in program.prompt("[review] think hard", session_id="new").model
    assert "1/20" in program.prompt("/ralph-loop a --verify 'make test'", session_id="new").user
    # The sample's URL is no web address, so a refresh makes no request.
    assert "99.0.0 is available" in flow.start(program, "startup", session_id="new").user


def test_a_config_with_trusted_commands(program):
    user = program.home / ".config/tenterhook/config.json"
    formats.restore(program, "config-1-commands/user.json", user)
    formats.restore(program, "config-1-commands/project.json", ".tenterhook.json")
    assert program.run("config", "--json").json["problems"] == []
    assert "from the project" in flow.start(program, "startup").model
    assert "pnpm" in program.before("Bash", {"command": "npm i"}).denied


def test_an_installation_is_undone(program):
    home = program.home = program.home.with_name("user")  # The sample has its paths unquoted.
    formats.restore(program, "install-1/receipt.json", program.state / "install/receipt.json")
    settings = formats.restore(program, "install-1/settings.json", home / ".claude/settings.json")
    made = [
        formats.restore(program, "install-1/claude.json", home / ".claude.json"),
        formats.restore(
            program, "install-1/ralph-loop.md", home / ".claude/commands/ralph-loop.md"
        ),
        program.write(home / ".local/bin/tenterhook"),
    ]
    assert program.run("uninstall").code == 0
    assert settings.read_text() == '{\n    "model": "opus"\n}\n'
    assert [path for path in made if path.exists()] == []
