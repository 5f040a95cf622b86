"""The main modules that Nuitka compiles, one for each kind of build."""
