"""From an outcome to the fields that the plugin carries out."""

from tenterhook.base import text
from tenterhook.base.jsonio import JsonObject, get_text
from tenterhook.core import actions, events, history
from tenterhook.core.runs import Outcome
from tenterhook.hosts.opencode.host import OpenCode

_HIGH_VARIANT = "high"  # A model that has no such variant ignores it.


def join(*texts: str) -> str:
    """Return the texts that are not empty, as paragraphs."""
    return "\n\n".join(filter(None, texts))


def add(
    answer: JsonObject, outcome: Outcome, event: events.Event, message: JsonObject, host: OpenCode
) -> None:
    """Add what the hooks asked for to an answer."""
    _extend(answer, "model", outcome.for_model)
    _extend(answer, "user", outcome.for_user)
    for action in outcome.actions:
        if isinstance(action, actions.Deny):
            _extend(answer, "deny", action.reason)
        elif isinstance(action, actions.KeepGoing):
            if isinstance(event, events.Stop) and not event.final:
                _extend(answer, "prompt", action.prompt)
        elif isinstance(action, (actions.ReplaceOutput, actions.ReplacePrompt)):
            answer["replace"] = action.text
        elif isinstance(action, actions.SetVariables):
            path = get_text(message, "path") or host.request.getenv("PATH")
            _set_variables(answer.setdefault("variables", {}), action, path)
        elif isinstance(action, actions.Notify):
            title, body = text.one_line(action.title, 200), text.one_line(action.text, 200)
            answer |= {"notify": {"title": title, "text": body}} if body else {}
            answer |= {"bell": True} if action.bell else {}
        elif isinstance(action, actions.Compact):
            answer["compact"] = {"resume": action.resume}
        elif isinstance(action, actions.RaiseEffort):
            if outcome.added_by(action) is not None:
                answer["variant"] = _HIGH_VARIANT
        elif isinstance(action, history.Patch):
            answer.setdefault("patches", []).append(patch(action))


def patch(action: history.Patch) -> JsonObject:
    """Return a change to the outgoing history as the plugin takes it."""
    if isinstance(action, history.Append):
        return {"op": "append", "id": action.id, "text": action.text}
    if isinstance(action, history.Rewrite):
        details = {"text": action.text, "keep": action.keep, "arguments": action.arguments}
        return {"op": "rewrite", "id": action.id, **details}
    return {"op": "drop", "id": action.id}


def _extend(answer: JsonObject, key: str, more: str) -> None:
    if more:
        answer[key] = join(answer.get(key, ""), more)


def _set_variables(variables: dict[str, str], action: actions.SetVariables, path: str) -> None:
    variables.update(action.variables)
    if action.first_on_path or action.add_to_path:
        present = variables.get("PATH") or path
        folders = f"{action.first_on_path}:{present}:{action.add_to_path}".split(":")
        variables["PATH"] = ":".join(dict.fromkeys(filter(None, folders)))
