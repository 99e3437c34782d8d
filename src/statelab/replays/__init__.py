"""Replay files: the format, and loading, verifying and comparing them."""
