"""Getting the model onto this machine. Its folder appears whole or not at all."""

import io
import shutil
from pathlib import Path
from typing import Any

from naql.core.errors import InputError, ModelUnavailableError
from naql.core.folders import cache_folder
from naql.core.progress import announce

REPOSITORY = "sentence-transformers/LaBSE"
REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"

_WAYS_OUT = (
    "Connect and run `naql setup` (offline: `naql setup --from FOLDER`, with a copy of the model), "
    "or pass --lexical to compare words only."
)


def model_folder() -> Path:
    return cache_folder() / f"labse-{REVISION[:8]}-int8"


def is_ready() -> bool:
    return (model_folder() / "model.bin").exists()


def install(source: Path | None = None) -> None:
    """Make the model folder from `source`, or else from a download."""
    from filelock import FileLock

    target = model_folder()
    draft = target.with_name(target.name + ".draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(target.name + ".lock")):
            if is_ready():
                return
            for leftover in (draft, target):
                shutil.rmtree(leftover, ignore_errors=True)
            try:
                _prepare(source or _download(), draft)
                draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ModelUnavailableError(
            f"the meaning model could not be saved in {target.parent}: {error.strerror or error}. "
            f"NAQL_CACHE names another place. {_WAYS_OUT}"
        ) from error


def _prepare(source: Path, draft: Path) -> None:
    from safetensors import SafetensorError

    from naql.semantic.conversion import SOURCE_FILES, convert
    from naql.semantic.encoder import Encoder

    prepared = next(
        (path for path in (source, source / model_folder().name) if (path / "model.bin").exists()), None
    )
    missing = [name for name in SOURCE_FILES if not (source / name).exists()]
    if missing and not prepared:
        raise InputError(f"{source}: not a copy of {REPOSITORY} ({missing[0]} is missing)")
    try:
        if prepared:
            shutil.copytree(prepared, draft, copy_function=shutil.copyfile)
        else:
            draft.mkdir()
            convert(source, draft)
        is_labse = Encoder(draft).gives_known_vector()
    except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
        raise ModelUnavailableError(
            f"{source}: the model's files are damaged ({error}). {_WAYS_OUT}"
        ) from error
    if not is_labse:
        raise ModelUnavailableError(f"{source}: this is not {REPOSITORY} at {REVISION[:8]}. {_WAYS_OUT}")


def _download() -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    from naql.semantic.conversion import SOURCE_FILES

    class Megabytes(tqdm):
        """Hands the download's progress to whichever interface is watching."""

        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 2**27:
                announce("Downloading LaBSE (MB)", int(self.n) >> 20, int(self.total) >> 20)

    try:
        paths = [
            hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=Megabytes)
            for name in SOURCE_FILES
        ]
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        raise ModelUnavailableError(
            f"the meaning model ({REPOSITORY}, 1.9 GB) is not on this machine and could not be downloaded "
            f"({type(error).__name__}). {_WAYS_OUT}"
        ) from error
    return Path(paths[0]).parent
