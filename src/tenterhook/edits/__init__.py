"""Why a passage of text does not match a file."""
