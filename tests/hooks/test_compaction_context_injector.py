from tests.support.flow import MACHINE_TURN, configure, start, step, write_todos

ONLY = "compaction-context-injector"


def test_the_summariser_gets_plain_text_that_invents_no_rules(program):
    printed = program.send("PreCompact", trigger="auto").stdout
    assert printed.startswith("Keep in the summary") and "add none of your own" in printed


def test_restores_requests_todos_files_and_the_loop(program):
    program.only += ",ralph-loop"
    program.prompt("Use tabs.\nNever touch vendor/.")
    program.prompt("/ralph-loop port the parser --max-iterations 7")
    write_todos(program, "completed", "pending")
    program.after("Write", {"file_path": program.project / "src/a.py", "content": ""})
    restored = start(program, "compact").model
    assert "> Use tabs.\n> Never touch vendor/.\n" in restored
    assert "ITERATION 1/7" in restored and "Task: port the parser" in restored
    assert "- item 2 (pending)" in restored and "item 1" not in restored
    assert "Files edited (1): src/a.py" in restored
    assert step(program).silent and program.prompt("go on").silent


def test_only_the_users_own_words_are_restored(program):
    for prompt in ("fix it", "fix it", MACHINE_TURN, "/stop-continuation", " "):
        program.prompt(prompt)
    program.prompt("a subagent's brief", agent_id="a1")
    program.prompt("another session's", session_id="other")
    assert start(program, "compact").model.endswith("some may be done:\n> fix it")


def test_near_misses(program):
    assert start(program, "compact").silent
    program.prompt("fix it")
    assert all(start(program, source).silent for source in ("startup", "resume", "clear"))
    assert start(program, "compact", agent_id="a1").silent


def test_the_copy_is_bounded_and_keeps_the_first_and_last_request(program):
    configure(program, ONLY, max_characters=2000)
    write_todos(program, *["pending"] * 200)
    for number in range(14):
        program.prompt(f"begin {number}" + "\nlog line" * 5000 + f" end {number}")
    restored = start(program, "compact").model
    assert len(restored) < 2100 and "12 after the first are left out" in restored
    assert all(it in restored for it in ("begin 0", "end 0", "begin 13", "end 13", "item 1 "))
