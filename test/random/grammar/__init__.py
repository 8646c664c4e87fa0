"""Generates random coroutine programs whose traces the C++ standard fixes."""

from . import macros, templates  # noqa: F401  (Importing a module registers its rules.)
from .cases import Case, generate
from .scope import FEATURES

__all__ = ["FEATURES", "Case", "generate"]
