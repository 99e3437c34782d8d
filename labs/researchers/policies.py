"""Merge functions. Each returns what a key holds after a branch has written to it."""

from collections.abc import Callable

MergeFunction = Callable[[list[str], list[str]], list[str]]


def overwrite(stored: list[str], written: list[str]) -> list[str]:
    return written


def reducer(stored: list[str], written: list[str]) -> list[str]:
    return stored + written
