"""Generates random coroutine programs whose traces the C++ standard fixes."""

# Importing a module registers its rules.
from . import addresses, arguments, library, macros, nesting, templates  # noqa: F401
from .cases import Case, generate
from .scope import CXX23, FEATURES

__all__ = ["CXX23", "FEATURES", "Case", "generate"]
