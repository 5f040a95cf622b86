import json
import os

import pytest

from tests.support.instructions import deny, set_options, touch

ONLY = "rules-injector"
BODY = "Prefer const. 🙂"
CURSOR = ".cursor/rules/ts.mdc"
COPILOT = ".github/instructions/ts.instructions.md"


def rule(settings, body=BODY):
    return f"---\n{settings}\n---\n{body}\n"


TYPESCRIPT = rule("globs: **/*.ts")
CASES = {
    "Cursor": (CURSOR, rule("description: x\nglobs: *.md,src/*.ts\nalwaysApply: false"), True),
    "Copilot": (COPILOT, rule('applyTo: "**/*.py, **/*.{ts,tsx}"'), True),
    "paths": (CURSOR, rule("paths:\n  - 'lib/**'\n  - src/**"), True),
    "always": (CURSOR, rule("globs: *.py\nalwaysApply: true"), True),
    "Copilot's main file": (".github/copilot-instructions.md", BODY, True),
    "Cursor's old file": (".cursorrules", BODY, True),
    "in a group": (".cursor/rules/web/deep/ts.md", TYPESCRIPT, True),
    "in a subfolder, from there": (f"src/{CURSOR}", rule("globs: *.ts"), True),
    "in a subfolder, from the root": (f"src/{CURSOR}", rule("globs: src/*.ts"), True),
    "folder with slashes": (CURSOR, rule("globs: /src/"), True),
    "only an exclusion": (CURSOR, rule("globs: '!lib/**'"), True),
    "BOM and CRLF": (CURSOR, "\ufeff" + TYPESCRIPT.replace("\n", "\r\n"), True),
    "UTF-16": (CURSOR, TYPESCRIPT.encode("utf-16"), True),
    "letter case and spaces": (".cursor/rules/TS.MDC", rule(" AlwaysApply : True "), True),
    "Claude's, of a kind it does not load": (".claude/rules/ts.mdc", BODY, True),
    "Claude's own": (".claude/rules/ts.md", TYPESCRIPT, False),
    "other files": (CURSOR, rule("globs: **/*.py"), False),
    "a star stays in its folder": (CURSOR, rule("globs: *.ts"), False),
    "excluded": (CURSOR, rule('globs: ["**/*.ts", "!src/a.*"]'), False),
    "on request only": (CURSOR, rule("description: x\nglobs:\nalwaysApply: false"), False),
    "no front matter": (CURSOR, BODY, False),
    "no body": (CURSOR, rule("alwaysApply: true", ""), False),
    "not named as Copilot's": (".github/instructions/ts.md", TYPESCRIPT, False),
    "macOS leftover": (".cursor/rules/._ts.mdc", TYPESCRIPT, False),
    "another folder's": (f"lib/{CURSOR}", rule("alwaysApply: true"), False),
    "above the project": (f"../{CURSOR}", rule("alwaysApply: true"), False),
    "the user's": ("../my home/.claude/rules/ts.mdc", TYPESCRIPT, False),
    "a dependency's": (".cursor/rules/node_modules/ts.mdc", TYPESCRIPT, False),
}


@pytest.mark.parametrize(("name", "content", "fires"), CASES.values(), ids=CASES)
def test_table(program, name, content, fires):
    program.write(name, content)
    program.write("src/package.json", "{}")
    told = touch(program, "src/a.ts")
    assert told.endswith(f", from {name}:\n\n{BODY}") if fires else told == ""


def test_nearest_first_with_the_reason(program):
    program.write(CURSOR, rule("globs: **/*.ts", "Outer."))
    program.write(f"src/{CURSOR}", rule("alwaysApply: true", "Inner."))
    assert touch(program, "src/.hidden/a.ts", "Edit") == (
        f"Rule for files under src/, from src/{CURSOR}:\n\nInner.\n\n"
        f"Rule for files that match **/*.ts, from {CURSOR}:\n\nOuter."
    )


def test_once_per_agent_and_again_after_compaction_or_a_change(program):
    program.write(CURSOR, TYPESCRIPT)
    assert [BODY in touch(program, it, "Write") for it in ("a.ts", "b.ts")] == [True, False]
    assert BODY in touch(program, "a.ts", agent_id="one")
    program.send("SessionStart", source="compact")
    assert BODY in touch(program, "a.ts")
    program.write(CURSOR, rule("globs: **/*.ts", "Prefer let."))
    assert "Prefer let." in touch(program, "a.ts")


def test_a_text_kept_for_several_tools_appears_once(program):
    program.write(CURSOR, TYPESCRIPT)
    program.write(COPILOT, rule("applyTo: '**/*.ts'"))
    program.write("CLAUDE.md", "Be brief.\n")
    program.write(".github/copilot-instructions.md", "Be brief.\n")
    first, second = touch(program, "a.ts"), touch(program, "a.ts")
    assert (first.count(BODY), "Be brief." in first, second) == (1, False, "")


def test_cached_globs_follow_the_file(program):
    def save(glob, name=CURSOR):
        os.utime(program.write(name, rule(f"globs: {glob}")), (1, 1))

    def cached():
        return next(program.state.glob("projects/*/rule-scopes.jsonl")).read_text().split("\n")[-2]

    save("*.py")
    save("*.rs", ".cursor/rules/gone.mdc")
    assert touch(program, "a.ts") == ""
    assert "*.py" in cached()
    assert BODY in touch(program, "a.py", session_id="other")
    (program.project / ".cursor/rules/gone.mdc").unlink()
    save("*.ts")
    assert BODY in touch(program, "a.ts")
    assert "gone.mdc" not in cached()
    assert touch(program, "a.ts", env={"TENTERHOOK_STATE_DIR": program.write("a file")}) == ""


def test_names_anywhere_on_request(program):
    program.write(CURSOR, rule("globs: *.ts"))
    set_options(program, match_file_names=True)
    assert BODY in touch(program, "src/a.ts")


def test_a_rule_that_the_agent_has_read_is_not_sent(program):
    program.write(CURSOR, TYPESCRIPT)
    assert [touch(program, CURSOR), touch(program, "a.ts")] == ["", ""]


def test_nothing_from_outside_or_forbidden_or_for_dependencies(program):
    outside = program.write("../outside/ts.mdc", TYPESCRIPT)
    folder = program.write(".cursor/rules/secret.mdc", TYPESCRIPT).parent
    links = {"a.mdc": outside, "shared": outside.parent, "loop": folder, "dead.mdc": "nowhere"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.mdc")
    assert touch(program, "node_modules/p/a.ts") == ""
    deny(program, "Read(secret.*)")
    assert touch(program, "a.ts") == ""
    deny(program)
    assert touch(program, "a.ts").count(BODY) == 1


def test_rules_in_many_subfolders(program):
    for number in range(1000):
        (program.project / f".cursor/rules/{number:04}").mkdir(parents=True)
    program.write(".cursor/rules/0999/ts.mdc", TYPESCRIPT)
    read = {"file_path": program.write("a.ts")}
    within = program.after("Read", read)
    assert (BODY in within.model, within.user) == (True, "")
    program.write(".cursor/rules/1000/ts.mdc", TYPESCRIPT)
    assert "first 1,000 subfolders of .cursor/rules" in program.after("Read", read).user
    assert program.after("Read", read).user == ""


def test_no_rule_is_sent_twice_however_many_the_agent_has(program):
    program.write(CURSOR, TYPESCRIPT)
    assert BODY in touch(program, "a.ts")
    record = program.state / "sessions/session-1/sent.jsonl"
    sent = json.loads(record.read_text().splitlines()[-1])
    sent["data"]["keys"] += [f"{number:016x}" for number in range(3000)]
    record.write_text(json.dumps(sent) + "\n")
    program.write(COPILOT, rule("applyTo: '**'", "One more."))
    assert "One more." in touch(program, "a.ts")
    assert touch(program, "a.ts") == ""
