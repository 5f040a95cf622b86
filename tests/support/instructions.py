"""Shared by the tests of the hooks that supply a project's files of instructions."""

import json


def touch(program, name, tool="Read", **fields):
    """Have the agent use a tool on a file, and return what the model is told."""
    path = program.project / name
    if not path.exists():
        program.write(name, "code\n")
    extra = {"Write": {"content": "code\n"}, "Edit": {"old_string": "a", "new_string": "b"}}
    return program.after(tool, {"file_path": path, **extra.get(tool, {})}, **fields).model


def set_options(program, **options):
    """Configure the one hook that the program runs."""
    program.configure({"hooks": {program.only: options}})


def deny(program, *rules):
    program.write(".claude/settings.json", json.dumps({"permissions": {"deny": rules}}))
