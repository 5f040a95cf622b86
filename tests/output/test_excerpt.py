import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.hooks.tool_output_truncator import errors
from tenterhook.hooks.tool_output_truncator.excerpt import excerpt

LINES = {
    "error: no such file": True,
    "src/a.c:3:1: error: expected ';'": True,
    "error[E0308]: mismatched types": True,
    "\x1b[31mERROR\x1b[0m boom": True,
    "ValueError: bad": True,
    "FAILED tests/test_a.py::test_b": True,
    "--- FAIL: TestA": True,
    "npm ERR! code 1": True,
    "Traceback (most recent call last):": True,
    "thread 'main' panicked at a.rs": True,
    "not ok 3 - adds": True,
    "Segmentation fault": True,
    "x" * 5000 + " fatal: bad object " + "x" * 5000: True,
    "10 passed, 0 failed": False,
    "errors: 0": False,
    "no errors found": False,
    "tests/test_errors.py::test_failure PASSED": False,
    "compiling src/error.rs": False,
    "cc -Werror a.c": False,
    "default terrain": False,
}


@pytest.mark.parametrize(("line", "is_error"), LINES.items(), ids=[it[:40] for it in LINES])
def test_error_lines(line, is_error):
    data = f"one\n{line}\nthree".encode()
    assert [number for number, _ in errors.find(data, 0, len(data), 5)] == [2] * is_error


# What each runner prints for a test that passes, and for one that fails.
RUNNERS = {
    "go": ("=== RUN   Test/{0}\n    --- PASS: Test/{0} (0.00s)", "    --- FAIL: Test/sum (0.00s)"),
    "pytest": ("a.py::test[{}] PASSED       [  1%]", "a.py::test[sum] FAILED       [ 70%]"),
    "unittest": ("{} ... ok", "sum ... FAIL"),
    "jest": ("  \x1b[32m✓\x1b[39m {} (3 ms)", "  \x1b[31m✕\x1b[39m sum"),
    "vitest": (" ✓ a.test.js > {} 1ms", " × a.test.js > sum 27ms"),
    "node": ("✔ {} (0.1ms)", "✖ sum (0.4ms)"),
    "TAP": ("# Subtest: {0}\nok 9 - {0}", "not ok 10 - sum"),
    "cargo": ("test a::{} ... ok", "test a::sum ... FAILED"),
    "dotnet": ("  Passed App.{} [1 ms]", "  Failed App.sum [< 1 ms]"),
    "ctest": (
        "  Start 1: {0}\n1/9 Test #1: {0} ....   Passed    0.00 sec",
        "Test #2: sum ..***Failed",
    ),
}


PREFIXES = ["", "@shop/web:test: ", "web-1  | ", "[0] ", "ci\tRun\t2026-01-02T03:04:05.67Z "]
PREFIXES += ["packages/web test: ", "#12 {}.45 ", "[pod/web-5d/app] ", "12:00:0{} web.1  | "]
PREFIXES += ["\x1b[36mapps/errors test\x1b[0m: ", "#7 {}.1 packages/web test: "]


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize(("passing", "failing"), RUNNERS.values(), ids=RUNNERS)
def test_a_passing_test_is_no_error_whatever_its_name(passing, failing, prefix):
    names = ["returns error", "handles TypeError: null", "prints FAIL twice", "ERROR is logged"]
    lines = "\n".join([*map(passing.format, names), failing]).split("\n")
    data = "\n".join(prefix.format(at) + line for at, line in enumerate(lines)).encode()
    ((number, line),) = errors.find(data, 0, len(data), 30)
    assert (number, "sum" in line) == (data.count(b"\n") + 1, True)


def test_the_labels_of_programs_that_write_at_once():
    lines = ["ok 1 - prints FAILED", "not ok 2 - sum"]
    data = "\n".join(f"libs/{name} test: {line}" for line in lines for name in "ab").encode()
    assert [number for number, _ in errors.find(data, 0, len(data), 9)] == [3, 4]


@pytest.mark.parametrize(
    "output",
    [
        "error: OK was expected\nerror: OK is missing",
        "a.py::test[a: ok] FAILED\na.py::test[a: ok too] FAILED",
        "parses key: ok ... FAIL\nparses list: ok ... FAIL",
    ],
)
def test_what_is_no_label_hides_no_failure(output):
    assert len(errors.find(output.encode(), 0, len(output), 9)) == 2


@pytest.mark.parametrize(
    "line",
    [
        "npm error code E404",
        "make: *** [all] Error 1",
        "  3:1  error  x is not defined",
        "tests/a.py:3: AssertionError",
    ],
)
def test_a_tools_report_is_more_than_a_mention(line):
    assert errors.find(line.encode(), 0, len(line), 5, mentions=False) == [(1, line)]


def test_failures_come_first_and_mere_mentions_last():
    data = b"an error page\nerror: job 1 lost\nerror: job 2 lost\nFAIL: Test1\nFAIL: Test2\n"

    def numbers(**flags):
        return [number for number, _ in errors.find(data, 0, len(data), 9, **flags)]

    assert numbers() == [4, 5, 2, 1]
    assert numbers(mentions=False) == [4, 5, 2]
    assert numbers(ranked=False) == [1, 2, 3, 4, 5]


def test_errors_are_numbered_across_chunks_and_not_repeated():
    data = (b"fine\n" * 300_000 + b"error: a\nerror: a\n") * 2 + b"error: b\nerror: c\n"
    assert errors.find(data, 5, len(data), 2) == [(300_001, "error: a"), (600_005, "error: b")]


@given(st.lists(st.text("ab", max_size=3), min_size=1), st.integers(0, 4), st.integers(0, 4))
def test_each_line_is_shown_once_or_counted(lines, head, tail):
    data = "".join(f"{line}\n" for line in lines).encode()
    end = len(lines) - tail
    if end > head:
        lines = [*lines[:head], f"[... lines {head + 1} to {end} left out ...]", *lines[end:]]
    assert excerpt(data, head=head, tail=tail, most_errors=5, room=9000) == "\n".join(lines)


@given(st.lists(st.integers(0, 3000), min_size=1, max_size=9), st.integers(1, 60))
def test_the_size_is_bounded_and_characters_stay_whole(widths, repeats):
    lines = [f"error {width} " + "😀" * width for width in widths] * repeats
    shown = excerpt("\n".join(lines).encode(), head=100, tail=100, most_errors=30, room=4000)
    assert len(shown.encode()) < 4500
    assert "\ufffd" not in shown
