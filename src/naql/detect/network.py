"""The small fitted models that judge evidence. They ship as plain numbers, from `scripts/fit_acceptance.py`."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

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


@cache
def network(name: Literal["sentence-pair", "passage"]) -> Network:
    return Network.from_numbers(json.loads((files("naql.detect") / f"data/{name}.json").read_bytes()))
