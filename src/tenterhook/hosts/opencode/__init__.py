"""OpenCode: its plugin, and the server that answers that plugin."""
