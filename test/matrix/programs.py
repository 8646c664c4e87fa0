"""The programs that the matrix builds."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from design import BUILDS, COMPILERS, Build

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent
RANDOM = TESTS / "random"
COROUTINES_PER_FILE = 25
FILES_PER_COMPILER = 2
#: The generator's features that a compiler gets wrong with no coroutine in sight.
MISCOMPILED = {
    # When an initialiser throws, it leaves a half-built list or aggregate undestroyed, and takes
    # the implicit constructor of a class template for noexcept. It calls operator new after the
    # arguments of the constructor.
    "gcc8": ["aggregates", "arrays", "initializer-lists", "members", "new", "structured-bindings"],
    # See docs/compilers.md.
    "gcc15": ["structured-bindings"],
}


@dataclass(frozen=True)
class Program:
    name: str
    #: The last has `main`.
    sources: Sequence[Path]
    flags: Sequence[str] = ()
    builds: Sequence[Build] = tuple(BUILDS)
    newest: str = "c++20"
    #: Flags that only the reference needs.
    native_flags: Sequence[str] = ()


def lowering_test(source: Path) -> Program | None:
    """Reads what a test needs from its first `%check-lowered`, and from its `MATRIX:` lines."""
    text = source.read_text()
    script = "\n".join(re.findall(r"RUN:(.*)", text)).replace("\\\n", " ")
    check = re.search(r"%check-lowered(.*?) %s\b([^|&>\n]*)", script)
    if not check:
        return None
    flags = check[2].replace("%S", shlex.quote(str(source.parent)))
    flags = flags.replace("%inputs", shlex.quote(str(TESTS / "Inputs"))).replace("%cflags", "")
    standard = min(re.findall(r"--cxx '[^']*-std=(c\+\+\d+)", check[1]), default="c++17")
    unfit = {word for line in re.findall(r"MATRIX: not ([^:]*):", text) for word in line.split()}
    if standard > "c++17":
        unfit |= {"c++17", "gcc8"}
    if standard > "c++20":
        unfit |= {name for name in COMPILERS if name not in {"gcc15", "clang22"}}
    builds = [build for build in BUILDS if unfit.isdisjoint(build)]
    native = re.search(r"--native '%clangxx -std=[^\s']+([^']*)'", check[1])
    return Program(
        source.stem,
        [source],
        shlex.split(flags),
        builds,
        max(standard, "c++20"),
        native_flags=native[1].split() if native else (),
    )


def lowering_tests() -> Iterator[Program]:
    return filter(None, map(lowering_test, sorted((TESTS / "lowering").glob("*.cpp"))))


def own_programs() -> Iterator[Program]:
    inputs = HERE / "Inputs"
    yield Program("bare", [inputs / "bare.cpp"])
    yield Program("two_files", [inputs / "callee.cpp", inputs / "caller.cpp"])


def random_program(compiler: str, seed: int, folder: Path) -> Program:
    """Writes some of the campaign's coroutines, and their support, as one file."""
    options = ["--print", f"--seed={seed}", f"--coroutines={COROUTINES_PER_FILE}"]
    if compiler in MISCOMPILED:
        options += ["--without", *MISCOMPILED[compiler]]
    cases = subprocess.check_output([sys.executable, RANDOM / "campaign.py", *options], text=True)
    support = [f'#include "{file.name}"\n' for file in sorted((RANDOM / "Inputs").glob("*.cpp"))]
    source = folder / f"random_{seed}.cpp"
    source.write_text("".join([cases, *support]))
    builds = [build for build in BUILDS if build.compiler == compiler]
    return Program(source.stem, [source], [f"-I{RANDOM / 'Inputs'}"], builds)


def random_programs(round_number: int, folder: Path) -> Iterator[Program]:
    compilers = [*COMPILERS] * FILES_PER_COMPILER
    for number, compiler in enumerate(compilers, start=round_number * len(compilers)):
        yield random_program(compiler, 100_000 + 100 * number, folder)
