"""Causes of failure that several formats share."""

DAMAGED = "the file is damaged. Ask for a new copy"
CUT_SHORT = "the file is truncated: its end is missing. Ask for a new copy"
LOCKED = "the file is locked with a password. Ask for a copy without one"
EMPTY = "the file is empty"
