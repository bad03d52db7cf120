"""The decorator and the array types of compiled code."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

_OPTIONS: dict[str, Any] = {"cache": True, "fastmath": True, "nogil": True, "error_model": "numpy"}
_SOURCE = sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()[:8]


def compiled(function: Function) -> Function:
    """Compiled at its first call, and kept on disk."""
    return cast(Function, njit(**_OPTIONS)(_stamped(function)))


def compiled_for(signature: str) -> Callable[[Function], Function]:
    """For a function that is called with constants, for each of which Numba would otherwise compile it again."""
    return lambda function: njit(signature, **_OPTIONS)(_stamped(function))  # type: ignore[return-value]


def _stamped(function: Function) -> Function:
    """Numba notices a change only in a function's own file. With this name, one anywhere in the engine counts."""
    function.__qualname__ += f"_{_SOURCE}"
    return function
