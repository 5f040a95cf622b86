"""Claude Code's command hooks: finding them, running them and reading their answers."""
