"""The guidance family's rows of the table."""

from tenterhook.core.events import (
    AFTER_TOOL,
    EDIT,
    INSTRUCTIONS_LOADED,
    PROMPT,
    READ,
    SESSION_START,
    WRITE,
)
from tenterhook.core.registry import Hook, On

ROWS: list[Hook] = [
    Hook("directory-agents-injector", On(AFTER_TOOL, READ, WRITE, EDIT), On(INSTRUCTIONS_LOADED)),
    Hook("directory-readme-injector", On(AFTER_TOOL, READ, WRITE, EDIT)),
    Hook("rules-injector", On(AFTER_TOOL, READ, WRITE, EDIT)),
    Hook("keyword-detector", On(PROMPT)),
    Hook("think-mode", On(PROMPT)),
    Hook("auto-slash-command", On(PROMPT)),
    Hook("auto-update-checker", On(SESSION_START)),
]
