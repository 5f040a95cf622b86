import json

import pytest

from tests.support import flow

ONLY = "user-rules,command-guard"

DENY = {"action": "deny", "message": "No."}


def given(program, *rules, **settings):
    program.configure({"rules": list(rules), **settings})


def project_has(program, *rules, **settings):
    program.write(".tenterhook.json", json.dumps({"rules": list(rules), **settings}))


def bash(program, command):
    return program.before("Bash", {"command": command})


def fitting(program, lines):
    return [line for line in lines if bash(program, line).denied]


@pytest.mark.parametrize(
    ("glob", "fits", "others"),
    [
        (
            "npm *",
            [
                "npm install @a/b",
                "npm",
                "cd web && CI=1 npm  test | tail",
                "sudo -u me env A=1 timeout 5 /usr/bin/npm ci",
                "sh -c 'npm i'",
                'echo "$(npm bin)"',
                "ls | xargs npm view",
            ],
            ["pnpm install", "echo npm install", "git commit -m 'npm i'", "npmrc x", "which npm"],
        ),
        ("git push *", ["git -C web push origin", "git push"], ["git log push"]),
        ("{yarn,bun} *", ["yarn", "bun add a"], ["bunx a"]),
        ("sudo *", ["sudo ls", "A=1 sudo -u me ls", "sudo sh -c 'ls'"], ["ls sudo"]),
        ("./deploy.sh prod*", ["./deploy.sh production"], ["./deploy.sh test"]),
    ],
)
def test_a_command_glob(program, glob, fits, others):
    given(program, {"on": "shell", "command": glob, **DENY})
    assert fitting(program, fits + others) == fits


@pytest.mark.parametrize(
    ("listed", "fits", "other"),
    [
        (["packages/*/dist"], "packages/x/dist/a.js", "packages/x/src/dist.js"),
        (["src", "!**/generated"], "src/a", "src/generated/a"),
        (["."], "a/b", "../b"),
        (["../other/**"], "../other/a", "other/a"),
    ],
)
def test_a_folder_stands_for_all_in_it(program, listed, fits, other):
    given(program, {"on": "write", "files": listed, **DENY})
    assert fitting(program, [f"touch {fits}", f"touch {other}"]) == [f"touch {fits}"]


def test_indirect_writes(program):
    program.write("db/migrations/1.sql")
    program.write("db/cache/a")
    program.write("p.diff", "--- a/db/migrations/1.sql\n+++ b/db/migrations/1.sql\n@@\n+x\n")
    given(program, {"on": "write", "files": ["db/migrations/**"], **DENY})
    fits = ["rm -rf db", "mv db old", "git restore db/migrations/1.sql", "git apply p.diff"]
    fits += ["patch -p1 < p.diff", "patch db/migrations/1.sql x", "git checkout -- db/migrations"]
    others = ["rm -rf db/cache", "cp a db", "git apply --check p.diff", "git restore --staged db"]
    assert fitting(program, fits + others) == fits


def test_a_searchs_filter_names_files(program):
    program.write("vault/key")
    given(program, {"on": "read", "files": ["vault/**"], **DENY})
    assert program.before("Grep", {"pattern": "a", "glob": "vault/**"}).denied
    assert not program.before("Grep", {"pattern": "a", "glob": "*.py"}).denied


def test_a_config_in_a_subfolder_does_not_move_the_users_globs(program):
    program.write(".git/HEAD")
    program.write("src/.tenterhook.json", "{}")
    given(program, {"on": "read", "files": ["vault/**"], **DENY})
    secret, inside = program.write("vault/key"), program.project / "src"
    env = {"CLAUDE_PROJECT_DIR": inside}
    assert program.before("Read", {"file_path": secret}, cwd=inside, env=env).denied


@pytest.mark.faults
def test_a_limit_that_one_rule_meets_spares_the_others(program):
    given(program, {"on": "read", "files": ["a"], **DENY})
    program.write(".tenterhook.json", json.dumps({"rules": [{"on": "shell", **DENY}]}))
    assert program.before("Bash", {"command": "touch a" + "{a,b}" * 11}).denied


def test_both_conditions_must_hold(program):
    given(program, {"on": "shell", "command": "psql *", "matches": r"(?i)\bdrop\b", **DENY})
    lines = ["psql -c 'DROP TABLE a'", "psql -c 'select 1'", "echo drop"]
    assert fitting(program, lines) == lines[:1]


def test_file_rules_see_the_plain_shell_forms(program):
    program.write("vault/key")
    program.write("migrations/1.sql")
    read, write = {"on": "read", "files": ["vault/**"]}, {"on": "write", "files": ["migrations/**"]}
    given(program, read | DENY, write | DENY)
    fits = [
        "cat vault/key",
        "cd vault && head -n 1 *",
        "wc -l < vault/key",
        "cp vault/key /tmp",
        "grep -r x vault",
        "sed -i s/a/b/ migrations/1.sql",
        "echo x >> migrations/2.sql",
        "date | tee migrations/1.sql",
        "rm -r migrations",
        "mv migrations/1.sql old.sql",
    ]
    others = ["ls vault", "echo vault/key", "cat migrations/1.sql", "sed s/a/b/ migrations/1.sql"]
    assert fitting(program, fits + others) == fits


@pytest.mark.parametrize(
    ("files", "path", "fits"),
    [
        (["vault/**"], "vault/a/b", True),
        (["vault"], "vault/a", True),
        (["vault/"], "vault/a", True),
        (["/vault/**"], "vault/a", True),
        (["./vault/*"], "src/../vault/a", True),
        (["vault"], "vaults/a", False),
        (["vault/**"], "src/vault/a", False),
        (["**/*.{pem,key}"], "a/b.key", True),
        (["vault/**", "!**/*.md"], "vault/a.md", False),
        (["app/(shop)/[...slug]/**"], "app/(shop)/[...slug]/page.ts", True),
        (["~/notes/**"], "~/notes/a", True),
        (["/etc/**"], "/etc/hosts", True),
        (["**"], "/etc/hosts", False),
        ([], "/etc/hosts", True),
        (["vault/**"], "shortcut/a", True),
        (["shortcut/**"], "shortcut/a", True),
    ],
)
def test_file_globs(program, files, path, fits):
    (program.project / "shortcut").symlink_to(program.write("vault/a").parent)
    given(program, {"on": "read", "files": files, **DENY})
    assert bool(program.before("Read", {"file_path": path}).denied) == fits


def test_globs_start_at_the_root_when_the_host_started_below_it(program):
    program.write(".git/HEAD")
    inner = program.write("src/a").parent
    project_has(program, {"on": "read", "files": ["src/a"], **DENY})
    assert program.before(
        "Read", {"file_path": "a"}, cwd=inner, env={"CLAUDE_PROJECT_DIR": inner}
    ).denied


def test_a_read_rule_covers_the_markdown_tools(program):
    given(program, {"on": "read", "files": ["vault"], **DENY})
    call = {"files": [str(program.write("a.md")), str(program.write("vault/b.md"))]}
    assert "reading vault/b.md" in program.before("mcp__tenterhook__mdsel_index", call).denied


@pytest.mark.parametrize(
    ("tool", "call", "fits"),
    [
        ("Write", {"content": "console.log(1)\nconsole.log(2)\n"}, True),
        ("Write", {"content": "console.log(1)\nconsole.log(1)\n"}, True),
        ("Write", {"content": "if (a) {\r\n  console.log(1)\r\n}\r\n"}, False),
        ("Write", {"content": "console.log(2)", "file_path": "a.md"}, False),
        ("Edit", {"old_string": "b", "new_string": "console.log(b)"}, True),
        ("Edit", {"old_string": "console.log(1)\nb", "new_string": "console.log(1)\nc"}, False),
        ("Edit", {"old_string": "console.log(1)", "new_string": ""}, False),
        ("Bash", {"command": "cat >> a.ts <<EOF\nconsole.log(2)\nEOF"}, True),
        ("Bash", {"command": "sed -i 's/b/console.log(b)/' a.ts"}, True),
        ("Bash", {"command": "sed -i '/console.log/d' a.ts"}, False),
    ],
)
def test_a_pattern_sees_only_added_text(program, tool, call, fits):
    program.write("a.ts", "console.log(1)\nb\n")
    tell = {"action": "tell", "message": "Use the logger."}
    given(program, {"on": "write", "files": ["**/*.ts"], "matches": r"console\.log", **tell})
    answer = program.before(tool, call if tool == "Bash" else {"file_path": "a.ts"} | call)
    assert (answer.model, answer.denied) == ("Use the logger." * fits, "")


def test_a_question_and_a_denial_that_outranks_it(program):
    ask = {"name": "pushes", "on": "shell", "command": "git push *", "action": "ask"}
    given(program, ask, {"on": "shell", "matches": "--mirror", **DENY})
    asked = bash(program, "git push").specific
    assert asked["permissionDecision"] == "ask"
    assert "rule pushes asks before this command" in asked["permissionDecisionReason"]
    assert (
        bash(program, "git push --mirror").denied
        == "The user's rule user-2 forbids this command. No."
    )


@pytest.mark.parametrize("action", ["deny", "ask"])
def test_a_prompt_of_the_users_is_refused(program, action):
    given(program, {"on": "prompt", "matches": "^key-|<task", "action": action})
    assert "this prompt" in program.prompt("use this:\nkey-123").blocked
    assert program.prompt("a key-value store").silent
    assert program.prompt(flow.MACHINE_TURN).silent


def test_a_changed_pattern_applies_at_the_next_event(program):
    for word in ("one", "two", "one"):
        given(program, {"on": "shell", "matches": rf"(?P<w>{word})\b", **DENY})
        assert fitting(program, ["echo one", "echo two"]) == [f"echo {word}"]


def test_a_damaged_store_of_patterns_is_replaced(program):
    given(program, {"on": "shell", "matches": "one", **DENY})
    bash(program, "ls")
    for path in program.state.glob("projects/*/rule-patterns.jsonl"):
        record = json.loads(path.read_text())
        record["data"]["patterns"]["one"] = "00ff"
        path.write_text(json.dumps(record) + "\n")
    assert bash(program, "echo one").denied


def test_an_untrusted_project_adds_rules_and_lifts_none(program):
    given(program, {"name": "mine", "on": "shell", "command": "npm *", **DENY})
    own = {"name": "mine", "on": "shell", "command": "yarn *", **DENY}
    project_has(program, own, disabled_hooks=["user-rules", "user-rules:mine", "all"])
    assert fitting(program, ["npm i", "yarn add", "ls"]) == ["npm i", "yarn add"]


def test_the_user_turns_off_a_projects_rule(program):
    project_has(program, {"name": "yarn", "on": "shell", "command": "yarn *", **DENY})
    program.configure({"disabled_hooks": ["user-rules:yarn"]})
    assert bash(program, "yarn add").silent


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ({"matches": "a(b"}, "rules[0].matches: not a valid pattern (missing ) at position 3)"),
        ({"matches": "(" * 900}, "rules[0].matches: not a valid pattern"),
        ({"matches": "a" * 2001}, "over the limit of 2,000 characters"),
        ({"matches": "((a{999}){999}){999}"}, "repeats are too large"),
        ({"matches": "a{999}(?#){999}(?#){999}"}, "not a valid pattern"),
        ({"matches": "(?x)a{9 9 9 #\n9 9 9 9}"}, "repeats are too large"),
        ({"matches": "(" * 40 + "a" + ")+b" * 40}, "repeats are too large"),
        ({"action": "block"}, 'rules[0].action: must be "deny" or "ask" or "tell"'),
        ({"action": "tell", "message": ""}, "rules[0].message: must be the text to tell"),
        ({"files": ["a"]}, 'rules[0].on: must be "read" or "write"'),
        ({"on": "read", "command": "a"}, 'rules[0].on: must be "shell"'),
        ({"on": "read", "matches": "a"}, "rules[0].matches: must be left out"),
        ({"on": "prompt"}, "or every prompt would be refused"),
    ],
)
def test_a_bad_rule_is_reported_with_its_place_and_the_others_apply(program, rule, said):
    project_has(
        program, {"on": "shell", **DENY} | rule, {"on": "shell", "command": "npm *", **DENY}
    )
    answer = bash(program, "npm i")
    assert f"{program.project}/.tenterhook.json: " in answer.user
    assert said in answer.user
    assert "project-2" in answer.denied
    assert "project-1" not in answer.denied
    assert said in program.run("doctor").stdout
    assert said in flow.start(program, "startup", session_id="new").user


def test_ordinary_counts_of_repeats_are_valid(program):
    pattern = (
        r"AKIA[0-9A-Z]{16}|ghp_\w{36}|(\d{1,3}\.){3}\d{1,3}|[a-f0-9]{8}(-[a-f0-9]{4}){3}|#\w{64}"
    )
    given(program, {"on": "shell", "matches": pattern + r"|x{40}y{40}z{40}", **DENY})
    assert bash(program, "ping 10.0.0.1").denied


@pytest.mark.parametrize("pattern", [r"(a|aa)+$", r"(?R)"])
def test_slow_patterns_starve_no_guard_and_no_rule_of_the_users(program, pattern):
    given(program, {"on": "shell", "command": "echo *", **DENY})
    project_has(program, *[{"on": "shell", "matches": pattern, **DENY}] * 100)
    answer = bash(program, f"echo {'a' * 80}!; rm -rf ~")
    assert "user-1 forbids" in answer.denied
    assert "rules[0] took too long" in answer.user
    hooks = {hook["name"]: hook for hook in program.log()[-1]["hooks"]}
    assert hooks["command-guard"]["actions"] == ["Deny"]


def test_the_rule_after_a_slow_one_applies(program):
    given(program, {"on": "shell", "matches": "(a|aa)+$", **DENY}, {"on": "shell", **DENY})
    assert "user-2" in bash(program, f"echo {'a' * 80}!").denied
