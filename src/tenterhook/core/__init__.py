"""The engine: events, actions, the registry, dispatch, config and state. It knows no host."""
