"""Generates random coroutine programs whose traces the C++ standard fixes."""

from . import macros, templates  # noqa: F401  (Importing a module registers its rules.)
from .cases import Case, generate
from .scope import CXX23, FEATURES

__all__ = ["CXX23", "FEATURES", "Case", "generate"]
