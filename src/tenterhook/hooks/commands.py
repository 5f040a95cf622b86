"""The slash commands that hooks act on, for hosts to offer to the user."""

from tenterhook.core.registry import SlashCommand

COMMANDS = (
    SlashCommand(
        name="allow-sorry",
        description="Let the agent reopen proved Lean declarations in this session",
        hint="NAME|GLOB",
        template="For this session I allow replacing the proof of these with sorry: $ARGUMENTS",
    ),
    SlashCommand(
        name="ralph-loop",
        description="Keep the agent on one task until it declares it finished",
        hint="TASK [--max-iterations N] [--completion-promise TEXT] [--verify CMD]",
        template="Work on this until it is finished: $ARGUMENTS",
    ),
    SlashCommand(
        name="cancel-ralph",
        description="End this session's ralph loop",
        template="I have ended the loop. Confirm that in one line and wait for me.",
    ),
    SlashCommand(
        name="stop-continuation",
        description="Halt every kind of automatic continuation until your next prompt",
        template="I have halted automatic continuation. Confirm that in one line and wait for me.",
    ),
)
