"""Resumes a session that a rate limit or a server error has cut short.

When: a request fails and the host's own retries have run out. Loops and todo nudges pause. After
a rate limit or a server error the hook waits, twice as long each time, and starts a new turn, up
to `max_attempts` times in a row. A new prompt, an interrupt or `tenterhook stop` cancels the wait.
It never resumes after an authentication or billing failure, or a limit that resets in hours.
"""

from tenterhook.core.actions import Actions, Resume, TellUser
from tenterhook.core.context import Context
from tenterhook.core.events import ApiFailure, Event, Prompt
from tenterhook.core.history import History
from tenterhook.hooks.session_recovery import history_repair
from tenterhook.session import failures, pauses
from tenterhook.session.failures import Options as Options


def on_api_failure(event: ApiFailure, options: Options, context: Context) -> Actions:
    """Resume, where waiting can help."""
    if event.session.agent:
        return
    cause, allowed = failures.classify(event), failures.attempts_allowed(event, context)
    with context.state(failures.Recovery) as recovery:
        delay = _delay(event, cause, recovery.attempts, options)
        resumes = recovery.attempts < allowed
        recovery.attempts += resumes
        recovery.cause = cause
        recovery.resume_at = resume_at = context.now + delay if resumes else 0

    def still_wanted() -> bool:
        is_current = context.state(failures.Recovery).resume_at == resume_at
        return is_current and not pauses.stopped_by_user(context)

    if cause == failures.THINKING_ORDER:
        history_repair.plan_thinking(context)
    elif cause == failures.DANGLING_CALL:
        history_repair.plan_calls(event.message, context)
    if resumes:
        attempt = f"attempt {recovery.attempts} of {allowed}"
        # Where the answer itself resumes, this would be shown only once the wait is over.
        if event.kind not in context.host.echoed_kinds:
            yield TellUser(text=f"tenterhook: resuming in {delay:.0f} s after {cause} ({attempt}).")
        yield Resume(
            prompt=f"The last request failed after {cause}. Carry on from where you were.",
            delay=delay,
            still_wanted=still_wanted,
        )
    elif cause != failures.OVERFLOW:
        yield TellUser(text=f"tenterhook: not resuming after {cause}. Send a prompt to go on.")


def _delay(event: ApiFailure, cause: str, attempts: int, options: Options) -> float:
    if cause not in (failures.RATE_LIMIT, failures.OVERLOAD):
        return 0
    doubled = options.first_delay_seconds * (1 << min(attempts, 8))
    return min(max(doubled, failures.wait_asked_for(event, options)), options.max_delay_seconds)


def on_history(event: History, options: Options, context: Context) -> Actions:
    """Leave out what the provider has objected to."""
    return history_repair.patches(event, context)


def on_prompt(event: Prompt, options: Options, context: Context) -> Actions:
    """Cancel any wait: a turn has begun. Only the user's prompt restarts the count."""
    recovery = context.state(failures.Recovery)
    if event.session.agent or not recovery.attempts:
        return
    due = 0 < recovery.resume_at <= context.now
    with recovery:
        recovery.resume_at = 0
        if event.from_user:
            recovery.reset()
    if due and not event.from_user:
        attempt = f"attempt {recovery.attempts} of {options.max_attempts}"
        yield TellUser(text=f"tenterhook: resumed after {recovery.cause} ({attempt}).")


def on_stop(event: Event, options: Options, context: Context) -> None:
    """The model has answered or the session is over, so cancel any wait and restart the count."""
    recovery = context.state(failures.Recovery)
    if recovery.attempts and not event.session.agent:
        with recovery:
            recovery.reset()


on_step = on_interrupt = on_session_end = on_stop
