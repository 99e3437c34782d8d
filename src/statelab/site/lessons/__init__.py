"""Lessons: their Markdown, their links, and their figures with every run drawn ahead of time."""
