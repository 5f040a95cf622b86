"""What fuzzing has found. Growth in time is checked by `make fuzz`, from each target's pumps."""

import pytest

from tenterhook.base.errors import CommandError
from tenterhook.hooks.claude_code_hooks import settings
from tenterhook.hooks.comment_checker import restating, scan
from tenterhook.hooks.non_interactive_env import interactive
from tenterhook.hosts.setup.toml_file import TomlFile
from tenterhook.markdown import selection
from tenterhook.markdown.document import Document
from tenterhook.shell import programs, tmux_commands, words
from tenterhook.system.request import PROCESS


def selected(selector, source):
    return [it.content() for it in selection.select([selector], [Document(source)]).matches]


def test_a_title_that_begins_with_a_mark_can_be_selected():
    source = "# Load\n## # of requests\nMany.\n"
    assert selected('"# of requests"', source) == ["## # of requests\nMany.\n"]
    assert selected('"## # of requests"', source) == ["## # of requests\nMany.\n"]
    assert selected('"# Load"', source) == [source]
    assert selected('"## Load"', source) == []


def test_a_string_right_after_a_long_one_hides_its_marks():
    assert scan.comments_in('x = """a""""b # c"', "python") == []
    assert [it.lines for it in scan.comments_in('x = """a"""" # c', "toml")] == [[" c"]]


def test_capitals_before_a_word_of_an_identifier_are_a_word():
    assert restating.words_of("parseHTTPResponse") == ["parse", "http", "response"]


@pytest.mark.parametrize(
    "matcher", ["a{99999999999}", "a{%s}" % ("9" * 5000), "(" * 2000], ids=["big", "long", "deep"]
)
def test_a_matcher_that_cannot_be_compiled_matches_nothing(matcher):
    assert not settings.matches(matcher, "Bash")


def test_expansions_cannot_multiply_a_line():
    line = f"a={'x' * 1000}; echo {'$a' * 1000}"
    expanded = words.split(line, {})[-1].words[1]
    assert expanded.startswith("x" * 1000)
    assert expanded.endswith(words.UNKNOWN)
    assert len(expanded) < 5 * len(line)


def test_a_long_folder_is_still_expanded_in_a_short_line():
    folder = "/deep" * 500
    [request] = tmux_commands.new_sessions("tmux -S $PWD/s new -d", folder, PROCESS)
    assert request.socket == f"{folder}/s"


def test_programs_do_not_each_get_a_copy_of_a_long_prefix():
    many = " ".join(f"a{number}=1" for number in range(500))
    for line in (f"export {many}; a; b", f"{many} sh -c 'a; b'", "sudo " * 500 + "sh -c 'a; b'"):
        sizes = [len(it.variables) + len(it.wrappers) for it in programs.started_by(line)]
        assert len(sizes) == 2
        assert max(sizes) <= 100
    assert list(interactive.find(f"export {many}; export EDITOR=true; crontab -e")) == []


@pytest.mark.parametrize("source", ["a = " + "1" * 5000, "a." * 2000 + "a = 1"], ids=len)
def test_toml_past_pythons_own_limits_is_refused_by_name(tmp_path, source):
    (tmp_path / "config.toml").write_text(source)

    def change():
        file = TomlFile(tmp_path / "config.toml")
        file.content["b"] = 1
        file.render()

    with pytest.raises(CommandError, match=r"config\.toml"):
        change()
