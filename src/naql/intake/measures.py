"""Lengths as CSS and OpenDocument write them."""

import re

_POINTS = {"pt": 1.0, "px": 0.75, "in": 72.0, "cm": 28.35, "mm": 2.835, "pc": 12.0, "em": 12.0, "rem": 12.0}


def points(length: str | None, default: float = 0.0) -> float:
    found = re.fullmatch(r"(\d*\.?\d+)([a-z]*)", length or "")
    if found and (found[2] in _POINTS or not float(found[1])):
        return float(found[1]) * _POINTS.get(found[2], 1.0)
    return default
