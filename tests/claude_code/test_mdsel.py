import json

import pytest

from tests.hooks.test_mdsel_reminder import REMINDER
from tests.support import claude_host, git
from tests.support.claude_host import say, tool

pytestmark = [pytest.mark.host, pytest.mark.oldest_too]

INDEX = "mcp__plugin_tenterhook_mdsel__mdsel_index"
SELECT = "mcp__plugin_tenterhook_mdsel__mdsel_select"


def tool_results(result):
    """What the model got back from each call, in order."""
    messages = [it["content"] for it in result.bodies()[-1]["messages"]]
    blocks = [block for content in messages if isinstance(content, list) for block in content]
    return [block for block in blocks if block["type"] == "tool_result"]


def test_read_reminder_index_select_edit(program, claude):
    source = "# Guide\n\n" + "word " * 300 + "\n\n## Ports\n\nThe port is 8080.\n\n## Other\n"
    path = str(program.write("guide.md", source))
    turns = [
        tool("Read", file_path=path, limit=3),
        tool(INDEX, files=[path]),
        tool(SELECT, selector="h2.0", files=[path]),
        tool("Read", file_path=path, offset=5, limit=3),
        tool("Edit", file_path=path, old_string="The port is 8080.", new_string="The port is 90."),
        say("done"),
    ]
    result = claude("go", turns, allowed_tools=["Read", "Edit", INDEX, SELECT])
    offered = {it["name"]: it for it in result.bodies()[0]["tools"]}
    assert "index first" in offered[INDEX]["description"]
    assert not offered[SELECT].get("defer_loading")
    assert json.dumps(REMINDER)[1:-1] in json.dumps(result.bodies()[1])
    _, index, section, read, _ = (json.dumps(it["content"]) for it in tool_results(result))
    assert "h2.0 Ports (L5-7, 6w)" in index
    assert r"heading:h2.0 (L5-7, 6w):\n## Ports\n\nThe port is 8080." in section
    assert r"7\tThe port is 8080." in read
    assert (program.project / "guide.md").read_text() == source.replace("8080", "90")


def test_a_file_denied_to_read_is_denied_to_the_tools(program, claude):
    program.write(".claude/settings.json", '{"permissions": {"deny": ["Read(./private/**)"]}}')
    path = str(program.write("private/plan.md", "# The hidden plan\n"))
    turns = [tool("Read", file_path=path), tool(SELECT, selector="*", files=[path]), say("done")]
    result = claude("go", turns, allowed_tools=["Read", SELECT])
    assert [it.get("is_error") for it in tool_results(result)] == [True, True]
    assert result.model_saw("permission rules restrict this file")
    assert not result.model_saw("The hidden plan")


def test_the_largest_answer_reaches_the_model_whole(program, claude):
    text = ("word " * 15 + "\n") * 520
    path = str(program.write("big.md", f"# Fits\n\n{text}The end.\n\n# Too large\n\n{text * 2}"))
    turns = [tool(SELECT, selector=it, files=[path]) for it in ("h1.0", "h1.1")]
    result = claude("go", [*turns, say("done")], allowed_tools=[SELECT])
    assert result.model_saw(f"{text}The end.")
    assert result.model_saw("Narrow it")


BLOCK_OUTSIDE = {"blockReadsOutsideWorkingDirectories": True}
# Where the session starts, the repository's local permissions, and the file: whether it is refused.
RULES = {
    "from a subfolder": ("project/web", {"deny": ["Read(plan.md)"]}, "project/web/plan.md", True),
    "from a worktree": ("worktree", {"deny": ["Read(/plan.md)"]}, "worktree/plan.md", True),
    "a tool glob": ("project", {"deny": ["Rea*"]}, "project/plan.md", True),
    "another tool's glob": ("project", {"deny": ["Web*"]}, "project/plan.md", False),
    "a glob with a path": ("project", {"deny": ["Rea*(plan.md)"]}, "project/plan.md", False),
    "outside": ("project", BLOCK_OUTSIDE, "notes/plan.md", True),
    "inside": ("project", BLOCK_OUTSIDE, "project/plan.md", False),
    "an added folder": (
        "project",
        BLOCK_OUTSIDE | {"additionalDirectories": ["../notes"]},
        "notes/plan.md",
        False,
    ),
}


@pytest.mark.parametrize(("start", "rules", "file", "refused"), RULES.values(), ids=RULES)
def test_the_tools_refuse_what_read_does(
    program, plugin, claude_binary, start, rules, file, refused
):
    top = git.worktree(program).parent
    program.write(".claude/settings.local.json", json.dumps({"permissions": rules}))
    path = str(program.write(top / file, "# The hidden plan\n"))
    turns = [tool("Read", file_path=path), tool(SELECT, selector="*", files=[path]), say("done")]
    options = {"home": program.home, "plugin_dir": plugin, "binary": claude_binary}
    result = claude_host.run(top / start, "go", turns, allowed_tools=["Read", SELECT], **options)
    read, selected = (bool(it.get("is_error")) for it in tool_results(result))
    assert selected == refused
    # The oldest version does not know that setting yet.
    assert read == refused or (claude_binary == claude_host.OLDEST and rules == BLOCK_OUTSIDE)


def test_an_added_extension_needs_no_new_install_and_a_read_starts_one_hook(program, claude_binary):
    assert program.run("install").code == 0
    options = {"extra_extensions": [".mdx"], "ranged_reads": False, "tell_user": False}
    program.configure({"hooks": {"mdsel-reminder": options}})
    names = ("a.py", "a.qmd", "a.mdx", "a.md")
    reads = [{"file_path": str(program.write(name, "word\n" * 300))} for name in names]
    turns = [tool("Read", **read) for read in [*reads, reads[3] | {"limit": 3}]]
    result = claude_host.run(program.project, "go", turns, home=program.home, binary=claude_binary)
    counts = [json.dumps(body).count(json.dumps(REMINDER)[1:-1]) for body in result.bodies()]
    assert counts == [0, 0, 0, 1, 2, 2]
    assert not result.user_saw(REMINDER)
    started = [line for line in result.output if line.get("subtype") == "hook_started"]
    assert sum(line["hook_event"] == "PreToolUse" for line in started) == len(turns)
