"""Files that people keep: config, rules with their globs and front matter, and permissions."""

import json
from fnmatch import fnmatchcase
from pathlib import Path

from tenterhook.base import front_matter as matter
from tenterhook.base import globs, jsonc, jsonio, text
from tenterhook.cli import config_edit
from tenterhook.core import fields
from tenterhook.core.config import Config
from tenterhook.hooks.claude_code_hooks import conditions, verdicts
from tenterhook.hooks.claude_code_hooks import settings as hook_settings
from tenterhook.hooks.rules_injector import rules
from tenterhook.hooks.table import REGISTRY
from tenterhook.hosts.claude_code import permissions as claude_permissions
from tenterhook.system import json_input
from tenterhook.system.process import Finished
from tenterhook.system.request import PROCESS
from tests.fuzz.catalogue import target

_OPTIONS = {it.name: fields.fields_of(getattr(it.load(), "Options", object)) for it in REGISTRY}
_CONFIGS = [
    json.dumps(
        {"disabled_hooks": [hook], "hooks": {hook: {k: v.default for k, v in known.items()}}}
    )
    for hook, known in _OPTIONS.items()
]
_COMMENTED = '// a\n{"trusted_projects": ["/a", /* b */ "/b",], "log": false, // c\n}'
_LONGEST_PATH = 200  # Matching takes the product of the two lengths, and a real path is short.


@target(
    "base.jsonc base.text cli.config_edit",
    "core/test_config.py cli/test_config_command.py",
    examples=(_COMMENTED, '{"a": "\\ud83d\\ude00 \\\\ud800", "b": [1.5e3, null]}'),
    pumps=("⟦/*⟧", "[⟦1,⟧]", "⟦, ⟧", '{"trusted_projects": [⟦"/a№",⟧]}'),
)
def json_with_comments(source):
    plain = jsonc.blank_extras(source)
    assert all(new in (old, " ") for old, new in zip(source, plain, strict=True))
    try:
        value = jsonc.loads_commented(source)
    except ValueError as error:
        assert 1 <= int(str(error).split(":")[0].removeprefix("line ")) <= source.count("\n") + 1
        return
    assert jsonc.loads_commented(f"/* , */{source}\n// ]") == value
    assert json_input.parse_forgivingly(f"\ufeff{plain}".encode("utf-16-le")) == value
    key = "trusted_projects"
    if isinstance(value, dict) and isinstance(listed := value.get(key, []), list):
        added = config_edit.add(source, key, "\x7f")
        wanted = listed if "\x7f" in listed else [*listed, "\x7f"]
        assert jsonc.loads_commented(added) == value | {key: wanted}
        removed = config_edit.remove(added, key, lambda it: it in ("\x7f", "/a"))
        left = [it for it in listed if it not in ("\x7f", "/a")]
        assert jsonc.loads_commented(removed) == value | {key: left}
    for key in [*value, "\x7f"][-3:] if isinstance(value, dict) else ():
        assert jsonc.loads_commented(config_edit.put(source, key, [1], [])) == value | {key: [1]}
        others = {name: value[name] for name in value if name != key}
        assert jsonc.loads_commented(config_edit.drop(source, key, [])) == others


@target(
    "core.config core.config_file core.fields base.jsonc base.text",
    form="json",
    examples=(*_CONFIGS, _COMMENTED),
    pumps=('{⟦"k№": 1,⟧}', '{"disabled_hooks": [⟦"all",⟧]}'),
)
def config(data):
    project = Path.home() / "project"
    project.mkdir(exist_ok=True)
    (project / ".tenterhook.json").write_bytes(data)
    found = Config(REGISTRY, str(project), PROCESS)
    assert not found.trusted
    assert found.log
    for hook in REGISTRY:
        assert not (hook.guard and hook.name in found.disabled)
        if hook.name not in found.project.hooks:
            continue
        for name, (value, _) in found.chosen(hook).items():
            field = _OPTIONS[hook.name][name]
            assert field.accepts(value)
            assert field.project != fields.NEEDS_TRUST or value == field.default
            assert field.project != fields.LOWER_ONLY or value <= field.default
    assert all(problem.describe().isprintable() for problem in found.problems[:2])


@target("base.text", "core/test_input.py", form="bytes", pumps=("⟦é⟧", "⟦\ufeff⟧"))
def encodings(data):
    decoded = text.decode(data)
    line = text.one_line(decoded, 40)
    assert line.isprintable()
    assert len(line) <= 40
    for encoding in ("utf-8-sig", "utf-16"):
        assert text.decode(f"# {decoded}".encode(encoding)) == f"# {decoded}"


@target(
    "base.globs",
    "base/test_globs.py",
    examples=[("src/**/*.{ts,tsx}", "src/a/b.ts"), ("+(a|!(b*)).[ch]", "aa.c")],
    pumps=[(it, "a/a/aaaa.b") for it in ("⟦!⟧*", "⟦./⟧*", "⟦!(a)⟧", "⟦{a,⟧⟦}⟧", "⟦[⟧]", "⟦**/⟧*")],
)
def glob(pattern, path):
    path = "/".join(it for it in path[:_LONGEST_PATH].split("/") if it.strip(".")) or "a"
    found = globs.matches(pattern, path)
    assert globs.matches(globs.escape(path), path)
    assert not globs.matches(globs.escape(path), f"{path}x")
    if pattern and pattern[0] not in "!(" and path not in (pattern, f"!{pattern}"):
        assert globs.matches(f"!{pattern}", path) != found
    if len(pattern) < 40 and not set(pattern) - set("abc.*?") and "/" not in path:
        assert found == fnmatchcase(path, pattern)


@target(
    "base.front_matter hooks.rules_injector.rules hooks.rules_injector.matching",
    "base/test_front_matter.py hooks/test_rules_injector.py",
    pumps=("---\nglobs: ⟦a,⟧\n---", "---\nglobs:\n⟦  - a # b\n⟧---", "---\n⟦k№: 1\n⟧---"),
)
def front_matter(source):
    source = source.replace("\r", "")
    settings, body = matter.split(source)
    assert source.endswith(body)
    assert matter.split(source.replace("\n", "\r\n")) == (settings, body)
    assert all(key.isalnum() and all(matter.as_list(value)) for key, value in settings.items())
    for rule in (".cursor/rules/a.mdc", ".github/instructions/a.md", ".claude/rules/a.md"):
        listed = rules.scope(rule, source)
        assert rules.matching_glob(listed, ["src/a.ts"], rule) in ("", *listed)


@target(
    "hosts.claude_code.permissions hosts.opencode.permissions",
    "claude_code/test_permissions.py base/test_globs.py",
    examples=[("./secrets/**\n!a.md", "secrets/a.md"), ("*.env", "a/.env"), ("~/a?", "ab")],
    pumps=(("⟦*a⟧", "aaaa/b"), ("⟦a№\n⟧", "a/b")),
)
def permissions(patterns, path):
    path = "/".join(it for it in path[:_LONGEST_PATH].split("/") if it.strip(".")) or "a"
    home = Path.home().resolve()
    (home / ".claude").mkdir(exist_ok=True)

    def may_read(*denied):
        content = {"permissions": {"deny": [f"Read({it})" for it in denied]}}
        (home / ".claude/settings.json").write_bytes(jsonio.dumps(content))
        return claude_permissions.may_read(f"{home}/project/{path}", f"{home}/project", PROCESS)

    listed = patterns.split("\n")[:2000]
    may_read(*listed)
    # A rule that spells out the file holds, whatever comes before it.
    if set(path).isdisjoint("*?[]\\") and not path.endswith(" "):
        assert not may_read(*listed, f"~/project/{path}")
    found = globs.wildcard(listed[0], path)
    if len(listed[0]) < 40:
        assert found == fnmatchcase(path, listed[0].replace("[", "[[]"))


@target(
    "hooks.claude_code_hooks.settings hooks.claude_code_hooks.verdicts",
    form="json",
    examples=(
        '{"hooks": {"PreToolUse": [{"matcher": "Bash|Edit", "hooks": [{"type": "command",'
        ' "command": "a", "args": ["b"], "timeout": 5, "if": "Bash(git *)"}]},'
        ' {"matcher": "^B.{1,3}(h)$", "hooks": [{"type": "command", "command": "tenterhook"}]}]}}',
        '{"decision": "block", "reason": "a", "continue": false, "hookSpecificOutput":'
        ' {"permissionDecision": "ask", "updatedInput": {"command": "b"}}}',
    ),
    pumps=('{"hooks": {"PreToolUse": [{"matcher": "⟦(⟧"}, {"matcher": "a{⟦9⟧}"}]}}',),
)
def user_hooks(data):
    """Settings and answers are only read: no command is run."""
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": "/project"}
    done = Finished(code=0, output=data)
    verdict = verdicts.read_verdict(done, "check", call | {"tool_input": {"command": "git add"}})
    assert all(isinstance(value, str) for value in vars(verdict).values())
    try:
        content = jsonio.loads(data)
    except ValueError:
        return
    source = hook_settings.Source(content=content if isinstance(content, dict) else {})
    for command in hook_settings.commands(source, "PreToolUse", "Bash"):
        assert command.command.strip() not in ("", "tenterhook")
        assert command.seconds >= 0
        for given in ({"command": "git add"}, {"file_path": "/project/a.ts"}):
            conditions.fits(command.condition, call | {"tool_input": given}, PROCESS)
