"""One module per hook, named as the hook is, and the table that lists them."""
