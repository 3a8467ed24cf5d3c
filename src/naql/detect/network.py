"""The small models that judge evidence: plain numbers, fitted by `scripts/fit_acceptance.py`."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from naql.core.arrays import Floats


class Network(NamedTuple):
    """One hidden layer."""

    weights: Floats
    biases: Floats
    output_weights: Floats
    output_bias: Floats

    @classmethod
    def from_numbers(cls, numbers: dict[str, Any]) -> "Network":
        return cls(*(np.array(numbers[name]) for name in cls._fields))

    def log_odds(self, features: Floats) -> Floats:
        return np.tanh(features @ self.weights + self.biases) @ self.output_weights + self.output_bias


class Networks(NamedTuple):
    passage: Network
    sentence_pair: Network


@cache
def shipped_networks() -> Networks:
    paths = (files("naql.detect") / f"data/{name}.json" for name in ("passage", "sentence-pair"))
    return Networks(*(Network.from_numbers(json.loads(path.read_bytes())) for path in paths))
