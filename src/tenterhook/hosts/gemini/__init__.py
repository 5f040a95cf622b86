"""Gemini CLI: its payloads, answers, transcript and settings."""
