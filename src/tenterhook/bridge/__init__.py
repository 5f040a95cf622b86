"""Claude Code's command hooks: finding them in its settings, running them, reading their answers."""
