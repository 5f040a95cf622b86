"""What the hooks that keep an agent going have in common. None of them needs another to be on."""
