"""Doctests are collected from the source, where the networks cannot be imported without torch."""

from importlib.util import find_spec

collect_ignore = [] if find_spec("torch") else ["src/sonocline/neural", "tests/neural"]
