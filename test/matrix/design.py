"""The ways to build a program, and a few of them for each program that cover all values."""

import os
import random
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

CACHE = Path(os.environ.get("DECORO_CACHE", Path.home() / ".cache" / "decoro"))
COMPILERS = {
    "gcc8": str(CACHE / "gcc8/bin/x86_64-conda-linux-gnu-g++"),
    "gcc12": "g++",
    "gcc15": str(CACHE / "gcc15/bin/x86_64-conda-linux-gnu-g++"),
    "clang14": "clang++-14",
    "clang22": "clang++-22",
}


class Build(NamedTuple):
    compiler: str
    language: str
    level: str
    library: str
    target: str
    linkage: str
    lowering: str

    def __str__(self) -> str:
        return " ".join(self)

    def exists(self) -> bool:
        """Whether the toolchains that `./dev matrix` installs can do this."""
        return not (
            (self.compiler, self.language) in {("gcc8", "c++20-on"), ("clang14", "c++20-off")}
            or (self.library == "libc++" and (self.compiler, self.target) != ("clang22", "m64"))
            or (self.target == "m32" and self.compiler in {"gcc8", "gcc15"})
        )

    def platform_flags(self) -> list[str]:
        """Those that may change what a right program prints."""
        return [f"-{self.target}", *(["-stdlib=libc++"] if self.library == "libc++" else [])]

    def command(self, newest: str) -> list[str]:
        """The compiler and its flags. `newest` is the standard that stands for C++20."""
        old = self.compiler == "gcc8"
        flags = [f"-std={'c++17' if self.language == 'c++17' else 'c++2a' if old else newest}"]
        if self.language == "c++20-off" and not old:
            flags += ["-fno-coroutines"]
        if self.level != "lto":
            flags += [f"-{self.level}"]
        else:
            flags += ["-O2", "-flto", *(["-fuse-ld=lld"] if "clang" in self.compiler else [])]
        return [COMPILERS[self.compiler], *flags, *self.platform_flags()]


#: "on" and "off" are the compiler's own coroutines. "shared" makes a library of each file, with
#: hidden visibility. "plain" is decoro's --no-shortcuts.
VALUES = (
    tuple(COMPILERS),
    ("c++17", "c++20-on", "c++20-off"),
    ("O0", "O2", "Os", "lto"),
    ("libstdc++", "libc++"),
    ("m64", "m32"),
    ("static", "shared"),
    ("shortcuts", "plain"),
)
BUILDS = [build for build in map(Build._make, product(*VALUES)) if build.exists()]


def values_in(builds: Iterable[Build]) -> set[str]:
    return {value for build in builds for value in build}


def pairs_in(builds: Iterable[Build]) -> set[tuple[str, str]]:
    return {pair for build in builds for pair in combinations(build, 2)}


def covering(builds: Sequence[Build], seed: str) -> list[Build]:
    """One of `builds` for each compiler, with as many of their values as so few can have.

    Each program has a seed of its own, so together they also cover the pairs of values, and a new
    program changes nothing for the others.
    """
    chance = random.Random(seed)
    choices = [[build for build in builds if build.compiler == name] for name in COMPILERS]
    draws = ([chance.choice(each) for each in choices if each] for _ in range(500))
    return max(draws, key=lambda draw: len(values_in(draw)))
