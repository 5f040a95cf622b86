"""Samples of what earlier releases wrote, moved to a test's own home and project."""

from tenterhook.base.text import digest
from tests.support.program import DATA

FORMATS = DATA / "formats"
STATE = FORMATS / "state-1"


def moved(program, text):
    text = text.replace('"/project', f'"{program.project}')
    return text.replace("/home/user/", f"{program.home}/")


def restore(program, sample, path):
    return program.write(path, moved(program, (FORMATS / sample).read_text()))


def restore_state(program):
    for sample in filter(lambda path: path.is_file(), STATE.rglob("*")):
        name = str(sample.relative_to(STATE))
        for path in ("", "/B.lean"):
            name = name.replace(digest(f"/project{path}"), digest(f"{program.project}{path}"))
        restore(program, sample, program.state / name)
