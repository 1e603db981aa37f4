"""Turn the figures of a textbook into tactile graphics."""

from importlib import import_module
from typing import TYPE_CHECKING

from tacbatch.errors import InputError, MissingDependencyError, TacbatchError

if TYPE_CHECKING:
    from tacbatch.job.batch import render
    from tacbatch.job.scan import scan
    from tacbatch.job.signoff import approve, reject
    from tacbatch.job.single import check, draw

__all__ = [
    "InputError",
    "MissingDependencyError",
    "TacbatchError",
    "approve",
    "check",
    "draw",
    "reject",
    "render",
    "scan",
]

# Each loads when first used, so that `scan` and `--help` start at once.
_MODULES = {
    "render": "batch",
    "scan": "scan",
    "approve": "signoff",
    "reject": "signoff",
    "check": "single",
    "draw": "single",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"tacbatch.job.{_MODULES[name]}"), name)
