"""A model on disk: one safetensors file, so that opening it runs no code."""

import json
import os
from dataclasses import asdict
from os import PathLike
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from naql.core.errors import InputError
from naql.lab.siamese.design import Design
from naql.lab.siamese.judge import Judge
from naql.lab.siamese.scores import Scores
from naql.semantic.model import MODEL_STAMP

_KEY = "naql-siamese"


def destination(place: str | PathLike[str]) -> Path:
    """The file that `save_judge` would write. Ask before training, so that no work is lost."""
    path = _file(place)
    if path.exists() and not _description(path):
        raise InputError(f"{path} exists and is not a model of naql's: choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write in {path.parent}")
    return path


def save_judge(judge: Judge, place: str | PathLike[str]) -> Path:
    path = destination(place)
    description = {
        "design": asdict(judge.design),
        "threshold": judge.threshold,
        "validation": judge.validation,
        "languages": judge.languages,
        "translator": judge.translator,
        "embeddings": MODEL_STAMP,
    }
    path.write_bytes(save(judge.weights, {_KEY: json.dumps(description)}))
    return path


def load_judge(place: str | PathLike[str]) -> Judge:
    path = _file(place)
    if not path.exists():
        raise InputError(f"{path}: no such file")
    try:
        described = json.loads(_description(path))
        if described["embeddings"] != MODEL_STAMP:
            raise InputError(f"{path} was trained on another version of the static table: train it again")
        with safe_open(path, "numpy") as file:
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (it is no dict)
        return Judge(
            Design(**described["design"]),
            weights,
            float(described["threshold"]),
            Scores(*described["validation"]),
            tuple(described["languages"]),
            described["translator"],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a model that `naql siamese train` wrote, or is damaged") from error


def _file(place: str | PathLike[str]) -> Path:
    return Path(place, "model.safetensors") if Path(place).is_dir() else Path(place)


def _description(path: Path) -> str:
    try:
        with safe_open(path, "numpy") as file:
            return (file.metadata() or {}).get(_KEY, "")
    except (OSError, SafetensorError):
        return ""
