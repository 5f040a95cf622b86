"""Which files a line prints, checked against what a real shell prints."""

import subprocess

import pytest

from tenterhook.shell import prefilter, reads

TEXT = "".join(f"line{number}.\n" for number in range(1, 31))
PRINTING = [
    "cat a",
    "cat -n -- 'a' 2>/dev/null",
    "cat < a",
    "cd sub && cat b",
    "ls >/dev/null; cat sub/*",
    "F=a; cat $F",
    "cat ~/a missing",
    "bash -c 'cat a'",
    "for f in a; do cat $f; done",
    "sed -n '1,200p' a",
    "sed -n 3p a",
    "sed -n '2,4p;6,7p; 28,$p' a",
    "sed -n -e 1,2p -e 9,+2p a",
    "sed 5q a",
    "nl -ba a | sed -n '10,20p'",
    "sed -n 4,9p a | nl -ba -v 4",
    "head a",
    "head -5 a",
    "head -n -25 a",
    "head -c 14 a",
    "tail -n 3 a",
    "tail -n 0 a",
    "tail -n +25 a | head -2",
    "grep -c 'x)|y' a; cat a 2>&1",
]
NOT_PRINTING = [
    "cat a | wc -l",
    "cat a | grep line3",
    "cat a | head -3 | sort",
    "cat a > copy",
    "cat a &>> copy",
    "head a | cat 1> copy",
    "cat > a <<'E'\ncat a\nE",
    "x=$(cat a; true)",
    "wc -l <(cat a)",
    "echo `bash -c 'cat a'` | wc",
    "(cat a; echo) | wc",
    "{ cat a; echo; } > copy",
    "for f in a; do cat $f; echo; done | wc",
    "sed -i 1d a",
    "sed -n '/line3/p' a",
    "sed s/a/b/ a",
    "echo cat a",
    "git log | head -n a",
    "cat sub missing $UNKNOWN",
]


@pytest.fixture
def printed_by(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("a", "sub/b"):
        (tmp_path / name).write_text(TEXT)
    return lambda line: reads.printed_by(line, {"PWD": str(tmp_path), "HOME": str(tmp_path)})


@pytest.mark.parametrize("line", PRINTING)
def test_the_lines_are_those_that_the_shell_prints(printed_by, tmp_path, line):
    (read,) = printed_by(line)
    env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    shown = subprocess.run(["bash", "-c", line], cwd=tmp_path, env=env, capture_output=True).stdout
    assert read.printed(TEXT.encode()).split() == [it for it in shown.split() if b"line" in it]
    assert prefilter.may_print_files(line)


@pytest.mark.parametrize("line", NOT_PRINTING)
def test_other_uses_are_no_reads(printed_by, line):
    assert printed_by(line) == []


@pytest.mark.parametrize(
    "line", ["sed -n '/line2/,/line9/p' a", "head -n $N a", "cat a" + "|head" * 9]
)
def test_a_part_of_unknown_size(printed_by, line):
    assert [read.printed(TEXT.encode()) for read in printed_by(line)] == [b""]


def test_the_limits(printed_by, tmp_path):
    for number in range(1100):
        (tmp_path / f"sub/{number}").touch()
    assert len(printed_by(f"cat {' '.join(f'sub/{it}' for it in range(50))}")) == reads.MAX_FILES
    assert [read.path for read in printed_by("cat a sub/*")] == [str(tmp_path / "a")]
    assert not prefilter.may_print_files("cat a" + " " * 5000)
