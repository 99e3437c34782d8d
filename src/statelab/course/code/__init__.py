"""Run an answer to a code challenge. Nothing here is reached unless someone asks for that."""
