"""What a shell command line runs, read without running it."""
