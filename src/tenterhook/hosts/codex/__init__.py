"""Codex CLI: its payloads and answers, its settings, and the installer."""
