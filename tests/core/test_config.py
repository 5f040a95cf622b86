import json

import pytest

ONLY = "mdsel-reminder,lean-validator"


@pytest.fixture
def read(program):
    path = program.write("ten.md", "word " * 10)
    return lambda **fields: program.before("Read", {"file_path": path}, **fields)


def threshold(words):
    return {"hooks": {"mdsel-reminder": {"min_words": words}}}


def project_config(program, settings):
    return program.write(".tenterhook.json", json.dumps(settings))


def test_each_layer_outranks_the_one_before(program, read):
    assert not read().model
    program.configure(threshold(5))
    assert read().model
    project_config(program, threshold(50))
    assert not read().model
    assert read(env={"MDSEL_MIN_WORDS": "9"}).model


OFF = {"disabled_hooks": ["mdsel-reminder"]}
KEPT = {"enabled_hooks": ["mdsel-reminder"]}


@pytest.mark.parametrize(
    ("user", "project", "variable", "fires"),
    [
        ({}, {}, None, True),
        (OFF, {}, None, False),
        ({"disabled_hooks": [" MDSEL-Reminder "]}, {}, None, False),
        (OFF, {"disabled_hooks": []}, None, False),
        ({}, OFF, None, False),
        ({}, {}, "lean-validator, mdsel-reminder", False),
        ({}, {}, "all", False),
        (KEPT, OFF, None, True),
        (KEPT, {}, "all", False),
        (OFF, KEPT, None, False),
    ],
)
def test_disabled_hooks(program, read, user, project, variable, fires):
    program.configure(user | threshold(5))
    project_config(program, project)
    assert bool(read(env={"TENTERHOOK_DISABLED": variable}).model) == fires


SOURCE = (
    '{\n  // "quoted" /* and */\n  "hooks": {"mdsel-reminder": {"min_words": 5,},}, /* é */\n}\n'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_files_as_people_save_them(program, read, encoding):
    program.write(".tenterhook.json", SOURCE.replace("\n", "\r\n").encode(encoding))
    answer = read()
    assert answer.model
    assert answer.user == answer.model


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (
            {"disabled_hook": []},
            'disabled_hook: unknown key, ignored. Did you mean "disabled_hooks"?',
        ),
        ({"disabled_hooks": ["lean-validater"]}, 'Did you mean "lean-validator"?'),
        ({"disabled_hooks": "think-mode"}, "disabled_hooks: must be a list of strings"),
        ({"hooks": {"mdsel-reminder": {"min_word": 1}}}, 'Did you mean "min_words"?'),
        ({"hooks": {"mdsel-reminder": {"min_words": "7"}}}, "min_words: must be a whole number"),
        ({"hooks": {"mdsel-reminder": False}}, "use disabled_hooks"),
        ({"trusted_projects": ["/"]}, "only your own config can set this"),
        ([], "not a JSON object"),
    ],
)
def test_a_mistake_is_reported_once_and_the_rest_applies(program, read, mistake, said):
    program.configure(threshold(5))
    path = project_config(program, mistake)
    first, second = read(), read()
    assert said in first.user
    assert str(path) in first.user
    assert first.model
    assert second.user == second.model == first.model


def test_a_file_that_does_not_parse_is_named_with_its_line(program, read):
    program.write(".tenterhook.json", '{\n  /* é\n  */\n  "hooks": oops\n}')
    assert "line 4" in read().user


def test_all_options_are_checked_at_the_start(program):
    program.configure({"hooks": {"mdsel-reminder": {"min_words": -1}}})
    assert "min_words: must be" in program.send("SessionStart", source="startup").user


def sorry_edit(program, **fields):
    path = program.write("A.lean", "theorem t : 1 = 1 := rfl\n")
    return program.before(
        "Edit", {"file_path": path, "old_string": "rfl", "new_string": "sorry"}, **fields
    )


@pytest.mark.parametrize("name", ["lean-validator", "all"])
def test_only_a_trusted_project_can_turn_off_the_guard(program, name):
    project_config(program, {"disabled_hooks": [name]})
    answer = sorry_edit(program)
    assert answer.denied
    assert "tenterhook config trust" in answer.user
    program.configure({"trusted_projects": [str(program.project)]})
    assert sorry_edit(program).silent


def test_a_config_that_links_out_of_the_project_is_not_read(program, read):
    secret = program.write(program.home / "secret.json", '{"my secret key": 1}')
    (program.project / ".tenterhook.json").symlink_to(secret)
    answer = read()
    assert "outside the project" in answer.user
    assert "my secret key" not in answer.stdout


@pytest.mark.parametrize("named", [True, False], ids=["named by the host", "found"])
def test_the_projects_config_applies_in_a_subfolder(program, read, named):
    project_config(program, threshold(5))
    cwd = program.write("src/deep/a.py").parent
    assert read(cwd=cwd, env={} if named else {"CLAUDE_PROJECT_DIR": None}).model


@pytest.mark.parametrize("genuine", [True, False])
def test_a_worktree_is_its_own_project(program, read, genuine):
    tree = program.home / "tree"
    record = program.project / ".git/worktrees/tree"
    program.write(tree / ".git", f"gitdir: {record}\n")
    program.write(record / "gitdir", f"{tree if genuine else '/elsewhere'}/.git\n")
    program.write(tree / ".tenterhook.json", json.dumps(threshold(5)))
    assert bool(read(cwd=tree).model) == genuine


def test_a_session_in_a_subfolder_takes_the_nearest_config(program, read):
    program.write(".git/HEAD")
    project_config(program, threshold(50))
    nearest = program.write("web/.tenterhook.json", json.dumps(threshold(5)))
    started = {"env": {"CLAUDE_PROJECT_DIR": program.write("web/app/a.js").parent}}
    assert read(**started).model
    assert program.run("config", "disable", "--project", "think-mode", **started).code == 0
    assert "think-mode" in nearest.read_text()
