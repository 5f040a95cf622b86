"""The dotted keys of the config, and reading a value for one from the command line."""

from tenterhook.base import jsonc, jsonio, text
from tenterhook.base.errors import CommandError
from tenterhook.base.hints import Any
from tenterhook.base.record import Record
from tenterhook.core import fields
from tenterhook.core.config_file import SETTINGS
from tenterhook.hooks.table import REGISTRY


class Key(Record):
    """A top-level setting, or an option of a hook."""

    name: str
    field: fields.Field
    hook: str = ""

    @property
    def dotted(self) -> str:
        """Return the key as the user types it."""
        return f"hooks.{self.hook}.{self.name}" if self.hook else self.name


def top_level() -> dict[str, fields.Field]:
    """Return the fields of the keys that belong to no hook's options."""
    return SETTINGS | {hook.setting: hook.load().ENTRIES for hook in REGISTRY if hook.setting}


def known() -> dict[str, Key]:
    """Return every key, by its dotted name."""
    keys = [Key(name=name, field=field) for name, field in top_level().items()]
    for hook in REGISTRY:
        options = fields.fields_of(getattr(hook.load(), "Options", object))
        keys += [Key(name=name, field=field, hook=hook.name) for name, field in options.items()]
    return {key.dotted: key for key in keys}


def find(dotted: str) -> Key:
    """Return the key of that name, or raise CommandError with the nearest one."""
    keys = known()
    if dotted in keys:
        return keys[dotted]
    ending = [name for name in keys if name.endswith(f".{dotted}")]
    around = [name for name in keys if dotted.startswith((f"{name}.", f"{name}["))]
    inside = [name for name in keys if f".{dotted}." in f".{name}"]
    meant = ending or around or inside
    hint = f' Did you mean "{meant[0]}"?' if meant else text.suggestion(dotted, keys)
    raise CommandError(f'no key is named "{dotted}".{hint} See `tenterhook config`.')


def read_value(key: Key, typed: str) -> Any:  # noqa: ANN401
    """Return the value that was typed for a key, or raise CommandError if it does not fit."""
    field = key.field
    if typed != typed.encode(errors="replace").decode():
        raise CommandError(f"the value for {key.dotted} is not UTF-8. Nothing was changed.")
    value = _parsed(key, typed)
    if (isinstance(field, fields.TextList) and isinstance(value, str)) or (
        isinstance(field, fields.ObjectList) and isinstance(value, dict)
    ):
        value = [value]
    if field.accepts(value):
        return value
    place, expected = field.mistake(value)
    hint = text.suggestion(typed, field.choices)
    raise CommandError(f"{key.dotted}{place} must be {expected}.{hint} Nothing was changed.")


def _parsed(key: Key, typed: str) -> object:
    takes_text = isinstance(key.field, fields.Text | fields.TextList)
    # Most likely a list whose quotes the shell has eaten, which must not pass for one item.
    openers = {fields.Text: (), fields.TextList: ("[",)}.get(type(key.field), ("[", "{"))
    if typed.lstrip().startswith(openers):
        try:
            return jsonc.loads_commented(typed)
        except ValueError as error:
            raise CommandError(
                f"the value for {key.dotted} is not valid JSON ({error}). Nothing was changed; "
                "put its strings in double quotes, and all of it in single quotes."
            ) from None
    try:
        value = jsonio.loads(typed)
    except ValueError:
        return typed
    # As text, `true` and `3` are words like any other.
    return typed if takes_text and not isinstance(value, str | list | dict) else value
