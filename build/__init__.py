"""Everything that turns the package into downloads. Run each step as `python -m build.STEP`."""
