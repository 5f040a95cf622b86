"""The parts of `tenterhook mk`."""
