"""Reading loop arguments, replies and failures."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenterhook.core import events
from tenterhook.hooks.ralph_loop import loop_request
from tenterhook.hooks.ralph_loop.promise import is_declared
from tenterhook.session import failures, replies


def parse(arguments):
    request = loop_request.parse(arguments, 100, "DONE")
    return request.task, request.max_iterations, request.promise, request.verify


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("fix it", ("fix it", 100, "DONE", "")),
        ('"fix it" --max-iterations=5', ("fix it", 5, "DONE", "")),
        ("--max-iterations 5 don't break\n  it's API", ("don't break\n  it's API", 5, "DONE", "")),
        ("fix --completion-promise 'ALL  OK' it", ("fix it", 100, "ALL OK", "")),
        ('x --verify="pytest -k \\"a b\\""', ("x", 100, "DONE", 'pytest -k "a b"')),
        ("add --force and --verify-only", ("add --force and --verify-only", 100, "DONE", "")),
        ("document `x --verify y`", ("document `x --verify y`", 100, "DONE", "")),
        ("'add a --verify flag' --max-iterations 2", ("add a --verify flag", 2, "DONE", "")),
        ('"a" and "b"', ('"a" and "b"', 100, "DONE", "")),
        *[
            (f"fix it {flag} 5", ("fix it", 5, "DONE", ""))
            for flag in (
                "—max-iterations",
                "–max–iterations",
                "-max-iterations",
                "--max_iterations",
            )
        ],
        ("fix it --Max iterations: “5”", ("fix it", 5, "DONE", "")),
        ("“fix it” ——maxIterations=5", ("fix it", 5, "DONE", "")),
        ('"fix it” --max-iterations 5 --verify "a b"', ("fix it", 5, "DONE", "a b")),
        ("x —completion_promise „ALL OK“ —verify «a b»", ("x", 100, "ALL OK", "a b")),
        ("x --completion-promise ‘IT’S OK’ y", ("x y", 100, "IT’S OK", "")),
        ("x — verify it\n-verify that", ("x — verify it\n-verify that", 100, "DONE", "")),
        ("fix it—max-iterations 5", ("fix it", 5, "DONE", "")),
        ("fix it — max-iterations 5", ("fix it", 5, "DONE", "")),
        ("修复测试，--max-iterations＝5", ("修复测试，", 5, "DONE", "")),
        ("直して ーーmax-iterations 5", ("直して", 5, "DONE", "")),
        ("x --completion-promise »ALLES GUT«", ("x", 100, "ALLES GUT", "")),
        ("“add a --verify flag” --max-iterations 2", ("add a --verify flag", 2, "DONE", "")),
        (
            "take --max_iterations 50 --max-iterations 5",
            ("take --max_iterations 50", 5, "DONE", ""),
        ),
        *[
            (task, (task, 100, "DONE", ""))
            for task in (
                "fix the -max_iter handling",
                "default to --max-items 5",
                "rename the-max-iterations 5",
                "fix it—verify that",
            )
        ],
        ("raise max_iterations to 5", ("raise max_iterations to 5", 100, "DONE", "")),
        ('a 5" disk --max-iterations 3', ('a 5" disk', 3, "DONE", "")),
    ],
)
def test_loop_arguments(arguments, expected):
    assert parse(arguments) == expected


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--max-iterations 5", "task is missing"),
        ("--help", "task is missing"),
        ("x --max-iterations", "needs a value"),
        ("x --verify --max-iterations 5", "--verify needs a value"),
        ("x --completion-promise=''", "needs a value"),
        ("x --max-iteration 5", "did you mean --max-iterations"),
        ("x --max-itrations 5", "did you mean --max-iterations"),
        ("x --completion-prmise OK", "did you mean --completion-promise"),
        ("x “--max-iterations 5”", "whole number"),
        ("x —max_iters 5", "did you mean --max-iterations"),
        ("x --verify —max-iterations 5", "--verify needs a value"),
        ("x --completion-promise “ALL OK", "not closed"),
        ('x --verify "make test', "not closed"),
        ("x --completion-promise <b>", "plain words"),
        *[(f"x --max-iterations {it}", "from 1 to 1000") for it in (0, -1, 1001, 2.5, "²", "ten")],
    ],
)
def test_bad_loop_arguments(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        parse(arguments)


WORDS = st.text("abc é.,!\n", min_size=1).map(str.strip).filter(bool)


@given(WORDS, st.integers(1, 1000), WORDS)
def test_what_was_written_is_read_back(task, count, verify):
    written = f"{task} --verify {shlex.quote(verify)} --max-iterations={count}"
    assert parse(written) == (task, count, "DONE", verify)


@given(st.lists(st.sampled_from([*"\"'`=\\ \n?-x", "--verify", "```", "<promise>"])).map("".join))
def test_any_text_gets_an_answer(words):
    assert replies.turns_to_user(f"{words.replace('```', '')}\nShall I?")
    assert not is_declared(words, "DONE")
    try:
        assert parse(words)[0]
    except ValueError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("reply", "promised"),
    [
        ("<promise>DONE</promise>", True),
        ("Ran `make`.\n<PROMISE> done\n</Promise>\nBye.", True),
        ("All green.\r\n\r\n**<promise>DONE</promise>** 🎉\r\n", True),
        ("Run `make`. ✅ <promise>DONE</promise>.", True),
        ("OK. <promise>DONE</promise>", True),
        ("完成。<promise>DONE</promise>", True),
        ("काम पूरा हुआ। <promise>DONE</promise>", True),
        ("(It passes in 3.11.) <promise>DONE</promise>", True),
        ("Left to do:\n- <promise>DONE</promise>", False),
        ("1. Fix it\n2. <promise>DONE</promise>", False),
        ("> <promise>DONE</promise>", False),
        ("A tag ends it, e.g. <promise>DONE</promise>", False),
        ("I wish I could say... <promise>DONE</promise>", False),
        ("`echo` <promise>DONE</promise>", False),
        ("It fails. <promise>DONE</promise> would be a lie.", False),
        ("It fails. <promise>DONE</promise>?", False),
        ("It fails. <promise>DONE</promise>\nis what I cannot say.", False),
        ("```sh\nmake\n```\n<promise>DONE</promise>", True),
        ("```make``` passes.\n<promise>DONE</promise>", True),
        ("The tests do not fail any more. <promise>DONE</promise>", True),
        ("I will now output <promise>DONE</promise>", False),
        ("<promise>DONE</promise> If you like, I can tidy up.", False),
        ("I could not say <promise>DONE</promise> then. Now I can. <promise>DONE</promise>", True),
        ("Three tests still fail, so I will not output <promise>DONE</promise>.", False),
        ("I can't honestly claim **<promise>DONE</promise>**.", False),
        ("I'll end my reply with <promise>DONE</promise> later.", False),
        ("No <promise>DONE</promise> yet.", False),
        ("Not yet. It will be:\n\n    <promise>DONE</promise>\n\nTests fail.", False),
        ("DONE", False),
        ("<promise>NOT DONE</promise>", False),
        ("<promise>DONE", False),
        ("I will print `<promise>DONE</promise>` later.", False),
        ("```\n<promise>DONE</promise>\n```", False),
        ("~~~xml\r\n<promise>DONE</promise>", False),
    ],
)
def test_promises(reply, promised):
    assert is_declared(reply, "DONE") == promised


@pytest.mark.parametrize(
    ("reply", "turns"),
    [
        ("Which one do you want?", True),
        ("**Shall I delete it?** It is unused.", True),
        ("どちらにしますか？教えてください", True),
        ("Which store?\n\n1. SQLite\n2. Postgres", True),
        ("Which store?\n- SQLite\n- Postgres\n\nI lean to the first.", True),
        ("The rest needs your credentials.", True),
        ("This has to be tested manually on a phone.", True),
        ("I'm blocked on the API key.", True),
        ("I'm blocked: the API key is missing.", True),
        ("The only remaining item is a manual test on your device.", True),
        ("OK, stopping here as you asked.", True),
        ("Which do you prefer?\n\n**A: Redis**\nFast.\n\n**B: Postgres**\nSimple.", True),
        ("Could you send me the key?\n\nOnce I have it I can finish B.", True),
        ("**Should I keep both?**\n\n| a | b |\n|---|---|\n| 1 | 2 |", True),
        ("1. Which port?\n2. Which host?\n\nBoth matter.\nThen I go on.", True),
        ("Would you like me to:\n1. Fix it\n2. Leave it", True),
        ("I need the API key to continue.", True),
        ("I need to read the parser to continue.", False),
        ("Which test failed? The first.\n\nIt is fixed.", False),
        ("I'm not blocked any more.", False),
        ("The remaining item is the parser.", False),
        ("", False),
        ("Step one is finished.", False),
        ("Why did it fail?\n\nA typo, now fixed.", False),
        ("It now calls /items?page=2", False),
        ("It is now `a ? b : c`", False),
        ("Done:\n- the parser\n- the tests", False),
        ("We are no longer blocked on the build.", False),
    ],
)
def test_turning_to_the_user(reply, turns):
    assert replies.turns_to_user(reply) == turns


@pytest.mark.parametrize(
    ("status", "message", "kind", "limit"),
    [
        (400, "Your credit balance is too low", failures.BILLING, 0),
        (429, "insufficient_quota", failures.BILLING, 0),
        (403, "", failures.AUTHENTICATION, 0),
        (
            400,
            "Expected `thinking`, found `tool_use` before tool_result",
            failures.THINKING_ORDER,
            0,
        ),
        (400, "thinking must be the first block; it is too long", failures.THINKING_ORDER, 0),
        (400, "`tool_use` ids were found without `tool_result`", failures.DANGLING_CALL, 0),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", failures.OVERFLOW, 200_000),
        (400, "This model's maximum context length is 8192 tokens", failures.OVERFLOW, 8192),
        (429, "too many tokens per minute", failures.RATE_LIMIT, 0),
        (0, "Overloaded", failures.OVERLOAD, 0),
        (503, "", failures.OVERLOAD, 0),
        (400, "max_tokens is too large", failures.OTHER, 0),
    ],
)
def test_failures(status, message, kind, limit):
    session = events.Session(cwd="/")
    event = events.ApiFailure(kind="api_failure", session=session, message=message, status=status)
    assert (failures.classify(event), failures.stated_limit(event)) == (kind, limit)


@pytest.mark.parametrize(
    ("message", "seconds"),
    [
        ("Please try again in 20s.", 20),
        ("Please try again in 6h12m0.5s.", 22_320.5),
        ("Try again in 250ms", 0.25),
        ("Weekly limit reached. It resets in 2 days, 1 hour.", 176_400),
        ("Quota will reset after 1 minute", 60),
        ("Come back in about an hour", 3600),
        ("Resets in: 3 hours", 10_800),
        ("Exceeded 50 requests in 1 minute. Try again in 3 hours.", 10_800),
        ("You have used 1000 input tokens in 24 hours. Retry in 20 seconds.", 20),
        ("Gave up after 30 s. Your limit of 500 resets in 2 hours.", 7200),
        ('{"type": "usage_limit_reached", "resets_in_seconds":13872}', 13_872),
        ("429 Too Many Requests (Retry-After: 7200)", 7200),
        *[
            (message, float("inf"))
            for message in (
                "5-hour limit reached ∙ resets 3am",
                "You've hit your weekly limit · resets January 3 (Europe/Paris)",
                "You will regain access on 2027-01-01 at 00:00 UTC.",
                "Limit reached. Try again on Monday.",
                "The limit resets in a few hours",
                "您的限额将在 2027-01-01 03:12:45 重置",
                "Claude AI usage limit reached|1767225600",
            )
        ],
        ("This would exceed the rate limit of 30,000 input tokens per minute.", 0),
        ("Failed after 3 attempts at 10:15. Please try again later (HTTP 429).", 0),
        ("Too many requests in a short time", 0),
    ],
)
def test_the_wait_that_a_message_asks_for(message, seconds):
    event = events.ApiFailure(kind="api_failure", session=events.Session(cwd="/"), message=message)
    assert failures.wait_asked_for(event, failures.Options()) == seconds
