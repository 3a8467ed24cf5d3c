"""Compiling a loop with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from naql.core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# The install folder may be read-only.
numba.config.CACHE_DIR = numba.config.CACHE_DIR or str(cache_folder() / "kernels")  # type: ignore[attr-defined]


def kernel(function: Function) -> Function:
    """Compile at first call, and keep the result on disk.

    numba's cache sees changes only in a kernel's own file, so a kernel calls no kernel from another file.
    """
    try:
        compiled = numba.njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # numba found no folder that it can write to
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, compiled)
