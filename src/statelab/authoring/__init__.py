"""Finding lab folders, loading them, and checking them. Built-in and added labs are alike."""
