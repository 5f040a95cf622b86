"""What a user's prompt asks for: modes, more thought and slash commands."""
