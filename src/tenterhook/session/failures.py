"""Telling failed requests apart, and the record of the attempts to resume after them."""

from tenterhook.base.patterns import Pattern
from tenterhook.core.context import Context
from tenterhook.core.events import ApiFailure
from tenterhook.core.fields import (
    LOWER_ONLY,
    NEEDS_TRUST,
    Boolean,
    Integer,
    Number,
    SharedOptions,
    Text,
)
from tenterhook.core.host import EDIT_HISTORY, RESUME
from tenterhook.core.state import State
from tenterhook.session import pauses

# Kinds of failure, worded to follow "after".
BILLING = "a billing problem"
AUTHENTICATION = "an authentication failure"
THINKING_ORDER = "a misplaced thinking block"
DANGLING_CALL = "a tool call without a result"
OVERFLOW = "a full context window"
RATE_LIMIT = "a rate limit"
OVERLOAD = "a server error"
OTHER = "an API error"

OVERFLOW_LABEL = "context_overflow"  # For a request that the host itself would not send.

_FULL_PERCENT = 95
_LONGEST_MESSAGE = 4000
# The first that fits wins: a spent quota comes as a 429, and a thinking error may name tools.
_SIGNATURES: tuple[tuple[str, tuple[str | int, ...], Pattern], ...] = (
    (
        BILLING,
        ("billing_error", 402),
        Pattern(
            r"(?i)credit balance|insufficient[_ ](?:quota|credits?|funds|balance)"
            r"|billing[_ ](?:error|details|hard limit)|payment required|spend(?:ing)? limit"
        ),
    ),
    (
        AUTHENTICATION,
        ("authentication_failed", 401, 403),
        Pattern(r"(?i)authentication_error|permission_error|invalid (?:x-)?api[ -]key"),
    ),
    (
        THINKING_ORDER,
        (),
        Pattern(
            r"(?is)\A(?=.*thinking).*(?:first block|must start with|final block"
            r"|expected\W++(?:redacted_)?thinking|thinking is disabled|invalid\W++signature)"
        ),
    ),
    (DANGLING_CALL, (), Pattern(r"(?s)\A(?=.*tool_use).*tool_result")),
    (
        OVERFLOW,
        (OVERFLOW_LABEL,),
        Pattern(
            r"(?i)(?:prompt|input) is too long|context_length_exceeded|maximum context length"
            r"|exceeds? (?:the )?(?:model's )?context (?:window|limit)|ContextOverflow"
            r"|input token count (?:\S++ )?exceeds"
        ),
    ),
    (RATE_LIMIT, ("rate_limit", 429), Pattern(r"(?i)\brate[_ ]limit|too many requests")),
    (
        OVERLOAD,
        ("server_error", "overloaded", 408, 500, 502, 503, 504, 529),
        Pattern(r"(?i)\boverloaded|service unavailable"),
    ),
)
_STATED_LIMIT = Pattern(
    r"(?i)tokens > (\d{4,9}) maximum|(?:maximum context length is |tokens allowed \(?)(\d{4,9})\b"
)
_STATED_SIZE = Pattern(r"(?i)\b(\d{4,9}) tokens >|(?:requested|resulted in) (\d{4,9}) tokens")
_SECONDS_IN = {
    "ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60,
    "minute": 60, "h": 3600, "hr": 3600, "hour": 3600, "d": 86_400, "day": 86_400,
    "week": 604_800, "month": 2_592_000,
}  # fmt: skip
_STATED_WAIT = Pattern(
    # In "50 requests in 1 minute", the time is the limit's window and not a wait.
    r"(?i)\b(?:(?<!\d (?:[a-z]{1,12} )?(?!resets)[a-z]{3,12}s )in|after|wait):? (?:about |~)?"
    rf"(?:(?P<count>\d{{1,9}}+(?:\.\d++)?|an?(?= )) ?(?P<unit>{'|'.join(_SECONDS_IN)})s?"
    r"(?![a-z]),? ?)++"
)
# A header or a field of the response, quoted in the message.
_STATED_SECONDS = Pattern(
    r"""(?i)(?:retry[-_]after|resets?_in_seconds)["']?[:=] ?["']?(\d{1,9}+)(?![\w-])"""
)
# A time of day, a date or a Unix time: only a limit that lasts is given one.
_STATED_TIME = Pattern(
    r"(?i)\b(?:resets?|again|until|access)\b[^.\n]{0,30}?(?:\d:\d\d|\d ?[ap]m\b|\d{4}-\d\d-"
    r"|\b(?:tomorrow|midnight|next (?:week|month)|[a-z]{3,6}day|(?-i:[A-Z][a-z]{2,8}) \d\d?)\b)"
    r"|\|\d{10}\b|\d:\d\d ?重置|\b(?:resets?|again) in [a-z ]{3,12} (?:hours|days)\b"
)


class Options(SharedOptions):
    """When and how often a session is resumed."""

    section = "session-recovery"
    max_attempts = Integer(
        5, "Resume at most this many times in a row.", project=LOWER_ONLY, high=8
    )
    first_delay_seconds = Number(15, "Wait this long before the first attempt.", high=900)
    max_delay_seconds = Number(
        300,
        "Never wait longer. If the API asks for more, the session is not resumed.",
        project=LOWER_ONLY,
        high=900,
    )
    read_reset_time = Boolean(
        True,
        "Take the wait from the error's message too. A time of day counts as too long a wait.",
        project=NEEDS_TRUST,
    )


class Recovery(State):
    """The attempts since the model last answered."""

    topic = "recovery"
    attempts = Integer(0)
    cause = Text("")
    resume_at = Number(0)  # Zero when no attempt is waiting.


def classify(event: ApiFailure) -> str:
    """Return the kind of a failure, from the host's label, the HTTP status and the message."""
    message = event.message[:_LONGEST_MESSAGE]
    for kind, codes, wording in _SIGNATURES:
        if event.label in codes or event.status in codes or wording.search(message):
            return kind
    return OTHER


def is_full(used: int, limit: int) -> bool:
    """Tell whether a conversation leaves so little room that ordinary requests will not fit."""
    return 0 < limit * _FULL_PERCENT <= used * 100


def stated_limit(event: ApiFailure) -> int:
    """Return the context size that an overflow's message names, or zero."""
    return _stated(_STATED_LIMIT, event)


def stated_size(event: ApiFailure) -> int:
    """Return the size of the request that an overflow's message names, or zero."""
    return _stated(_STATED_SIZE, event)


def _stated(figure: Pattern, event: ApiFailure) -> int:
    found = figure.search(event.message[:_LONGEST_MESSAGE])
    return int(found[1] or found[2]) if found else 0


def wait_asked_for(event: ApiFailure, options: Options) -> float:
    """Return the seconds until the API will take another request, or zero if it does not say."""
    if event.retry_after or not options.read_reset_time:
        return event.retry_after
    message = event.message[:_LONGEST_MESSAGE]
    waits = [float(seconds) for seconds in _STATED_SECONDS.findall(message)]
    for wait in _STATED_WAIT.finditer(message):
        counts = [1 if count.isalpha() else float(count) for count in wait.captures("count")]
        units = [_SECONDS_IN[unit.casefold()] for unit in wait.captures("unit")]
        waits.append(sum(count * unit for count, unit in zip(counts, units, strict=True)))
    if waits:
        return max(waits)
    return float("inf") if _STATED_TIME.search(message) else 0


def attempts_allowed(event: ApiFailure, context: Context) -> int:
    """Return how often in a row session-recovery may resume after a failure like this one."""
    is_off = Options.section in context.config.disabled or not context.host.can(RESUME)
    if is_off or pauses.stopped_by_user(context):
        return 0
    options, kind = context.config.shared(Options), classify(event)
    most = options.max_attempts
    if kind in (RATE_LIMIT, OVERLOAD):
        return most if wait_asked_for(event, options) <= options.max_delay_seconds else 0
    repairable = kind in (THINKING_ORDER, DANGLING_CALL) and context.host.can(EDIT_HISTORY)
    return min(most, 1) if repairable else 0


def will_resume(event: ApiFailure, context: Context) -> bool:
    """Tell whether session-recovery resumes after this failure, whether or not it has run yet."""
    recovery, allowed = context.state(Recovery), attempts_allowed(event, context)
    return recovery.attempts < allowed or (allowed > 0 and recovery.resume_at > context.now)
