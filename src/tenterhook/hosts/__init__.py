"""One adapter per host: its payloads in, its answers out, and how to register with it."""
