"""What people and models write: prompts, replies, READMEs, versions and searches."""

from functools import cache
from pathlib import Path

import regex

from tenterhook.base import prose
from tenterhook.core.command_files import Command
from tenterhook.core.events import ApiFailure
from tenterhook.forge import creation, findings
from tenterhook.hooks.auto_slash_command import slash_commands
from tenterhook.hooks.auto_update_checker import versions
from tenterhook.hooks.directory_readme_injector import outline
from tenterhook.hooks.directory_readme_injector import readme as readmes
from tenterhook.hooks.keyword_detector import modes
from tenterhook.hooks.ralph_loop import loop_request
from tenterhook.hooks.ralph_loop.promise import is_declared
from tenterhook.hooks.think_mode import thinking
from tenterhook.hosts.claude_code import commands as claude_commands
from tenterhook.hosts.opencode import commands as opencode_commands
from tenterhook.session import failures, replies
from tenterhook.system import runtime, sqlite, sqlite_write
from tests.fuzz.catalogue import target

_MODES = {"ultrawork", "search"}


def _asked_for(text):
    words = prose.own_words(text)
    assert all(new in (old, prose.HIDDEN) for old, new in zip(text, words, strict=True))
    found = modes.tagged(words, _MODES) + modes.untagged(words, _MODES)
    assert _MODES.issuperset(found)
    found += ["think"] * thinking.asks_for(["think hard", "ultrathink"], words)
    for call in slash_commands.calls(text):
        assert text[call.start : call.end] == f"/{call.name}"
        found.append(call.name)
    return found


@target(
    "base.prose hooks.keyword_detector.modes hooks.think_mode.thinking",
    "prompts/test_prose.py",
    pumps=("⟦[search]\n⟧", "⟦think hard⟧", "⟦/a\n⟧", "⟦[search]⟧(", "⟦<code>⟧"),
)
def prompt(text):
    _asked_for(text)
    if "~~~" not in text:
        assert _asked_for(f"~~~\n{text}\n~~~") == []


@target(
    "hosts.claude_code.commands hosts.opencode.commands",
    "hooks/test_auto_slash_command.py",
    pumps=(("⟦$1 ⟧$2", "a b"), ("$1", "⟦\"a '⟧")),
)
def command_template(template, given):
    given = given[:200] if template.count("$") > 20 else given
    for fill in (claude_commands.fill, opencode_commands.fill):
        filled = fill(Command(template=template, settings={"arguments": "a b"}), given, "", "")
        assert filled.startswith(template.partition("$")[0].rstrip("\\").strip())
        # What the user typed is never taken for a place itself.
        assert fill(Command(template="<$ARGUMENTS>", settings={}), given, "", "") == f"<{given}>"


@target(
    "hooks.ralph_loop.loop_request",
    "continuation/test_reading.py",
    pumps=("a⟦ --verify x⟧", "⟦1--max-iterations⟧>", "⟦“”\t⟧"),
)
def loop_arguments(text):
    try:
        request = loop_request.parse(text, 10, "DONE")
    except ValueError as error:
        assert type(error) is ValueError
        assert "int()" not in str(error)
        return
    assert request.task
    assert 1 <= request.max_iterations <= loop_request.MAX_ITERATIONS
    assert not request.verify or regex.search(r"(?i)[\p{Pd}−ー]verify", text)
    # A promise that is accepted can be kept.
    assert is_declared(f"<promise>{request.promise}</promise>", request.promise)


@target(
    "session.replies session.failures",
    "continuation/test_reading.py",
    pumps=("⟦<promise>⟧", "⟦```\n⟧", "⟦- a\n⟧"),
)
def reply(text):
    replies.turns_to_user(text)
    assert is_declared(f"<promise>DONE</promise>\n{text}", "done")
    if "~~~" not in text:
        assert not is_declared(f"~~~\n{text}\n<promise>DONE</promise>\n~~~", "DONE")
    failure = ApiFailure(message=text, label="", status=0)
    assert failures.classify(failure)
    for number in (failures.stated_limit(failure), failures.stated_size(failure)):
        assert 0 <= number < 10**9


@target(
    "hooks.directory_readme_injector.readme hooks.directory_readme_injector.outline",
    "hooks/test_directory_readme_injector.py",
    pumps=("⟦[![a](b)⟧",),
)
def readme(text):
    plain = readmes.plain(text)
    letters = iter(text)
    assert all(letter in letters for letter in plain), "it only ever removes"
    assert "\n\n\n" not in plain
    assert len(outline.outline(plain, "a/README.md")) < 1200


@target(
    "hooks.auto_update_checker.versions",
    "updates/test_versions.py",
    examples=[('[{"tag_name": "v1.2.0", "draft": false}, "1.3.0rc1"]', "1.0.0-a")],
    pumps=(('[⟦"1.2.3",⟧"1.0"]', "1.0"),),
)
def version(one, other):
    first, second = versions.clean(one), versions.clean(other)
    assert versions.clean(first) == first
    assert not (versions.is_newer(first, second) and versions.is_newer(second, first))
    assert not first or versions.is_newer(first, "")
    try:
        newest = versions.newest_in(one.encode(), second)
    except ValueError:
        return
    assert versions.clean(newest) == newest


@cache
def _knowledge(home):
    path = str(home / "knowledge.db")
    sqlite_write.create(path, runtime.read_resource(creation.KNOWLEDGE_SCHEMA).decode())
    with sqlite_write.Writer(path, 60) as database:
        row = {"finding_type": "failure", "title": "Needle in ν ≤ 2τ", "description": "100% a_b"}
        database.insert("findings", row)
    return path


@target("forge.findings", "forge/test_search.py", pumps=(("⟦a№ ⟧", ""), ('⟦"⟧', "")))
def mk_query(query, domain):
    # An argument of a command cannot hold a NUL.
    query, domain = query.replace("\0", ""), domain.replace("\0", "")
    with sqlite.Reader(_knowledge(Path.home()), 60) as database:
        findings.search(database, query, domain)
        findings.about_problem(database, query)
        assert findings.search(database, f"needle {query}", ""), "no word is an operator"
        is_there = any(query.lower() in it for it in ("needle in ν ≤ 2τ", "100% a_b"))
        assert not query.isascii() or bool(findings.failures(database, query)) == is_there
