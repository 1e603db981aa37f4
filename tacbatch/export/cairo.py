"""Loads the Cairo library, which draws bitmaps."""

from types import ModuleType

from tacbatch.errors import MissingDependencyError


def require_renderer() -> ModuleType:
    try:
        import cairocffi
    except OSError:
        raise MissingDependencyError(
            "Drawing bitmaps needs the Cairo library: install it with `apt install libcairo2` or "
            "`brew install cairo`."
        ) from None
    return cairocffi
