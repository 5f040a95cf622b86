"""The parts of lean-validator that join what `lean` finds in a change to what a session knows."""
