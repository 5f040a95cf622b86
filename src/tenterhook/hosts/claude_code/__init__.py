"""Claude Code, which starts one process per event and talks JSON over stdio."""
