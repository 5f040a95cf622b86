"""Reading Lean 4 source as text: its declarations, their holes, and what a change loses."""
