"""Files that tell an agent how to work in a project: AGENTS.md, READMEs and rules."""
