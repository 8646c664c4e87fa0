"""Runs a generator and a million task transfers on other processors, systems and compilers."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from design import CACHE
from programs import HERE
from run import Failure, run

INPUTS = HERE / "Inputs"
EXPECTED = "squares 338350, odd 500000 and 15"

GCC7 = str(CACHE / "gcc7/bin/x86_64-conda-linux-gnu-g++")
WASM = "clang++-22", "--target=wasm32-wasi", "-fno-exceptions"
NODE = "node", "--no-warnings", str(INPUTS / "wasi.mjs")
# No C++ library is packaged for AVR. The few headers that the runtime needs suit any processor.
HEADERS = "/usr/include/newlib/c++/12.2.1"
AVR = (
    *("clang++-22", "--target=avr", "-mmcu=atmega328p", "-fno-exceptions"),
    *("-isystem", HEADERS, "-isystem", f"{HEADERS}/arm-none-eabi", str(INPUTS / "avr.cpp")),
)


@dataclass(frozen=True)
class Target:
    compiler: Sequence[str]
    runner: Sequence[str] = ()
    #: Whether it also runs bare.cpp, which has many constructs, exceptions and a pack among them.
    runs_bare: bool = True
    levels: Sequence[str] = ("-O0", "-O2", "-Os")


TARGETS = {
    "gcc7": Target([GCC7], runs_bare=False),
    "aarch64": Target(
        [str(CACHE / "aarch64/bin/aarch64-conda-linux-gnu-g++"), "-static"], ["qemu-aarch64"]
    ),
    "mingw": Target(["x86_64-w64-mingw32-g++-posix", "-static"], ["wine"]),
    "wasm": Target(WASM, NODE, runs_bare=False),
    # The simulator copies the serial port to its standard error. At -O0 LLVM runs out of registers.
    "avr": Target(
        AVR,
        ["sh", "-c", 'exec simavr -m atmega328p -f 16000000 "$0" 2>&1'],
        runs_bare=False,
        levels=("-O2", "-Os"),
    ),
}


def output_of(build: Sequence[str | Path], runner: Sequence[str], folder: Path) -> str:
    program = folder / "program.exe"
    run(*build, "-o", program)
    return run("timeout", "120", *runner, program).replace("\r\n", "\n")


def faults_of(decoro: Path, target: Target, level: str, bare: str, folder: Path) -> Iterator[str]:
    build: list[str | Path] = [decoro, "--launch", *target.compiler, "-std=c++17", level]
    programs = {"target.cpp": EXPECTED} | ({"bare.cpp": bare} if target.runs_bare else {})
    for source, expected in programs.items():
        try:
            actual = output_of([*build, INPUTS / source], target.runner, folder)
            if expected not in actual:
                yield f"{source} prints:\n{actual}"
        except Failure as failure:
            yield str(failure)


def fails_with(
    message: str, build: Sequence[str | Path], runner: Sequence[str], folder: Path
) -> bool:
    try:
        output_of(build, runner, folder)
    except Failure as failure:
        return message in str(failure)
    return False


def known_failures(decoro: Path, name: str, folder: Path) -> Iterator[tuple[str, bool]]:
    """What the manual says does not work, and whether that is so."""
    if name == "wasm":
        native = *WASM, "-std=c++20", "-O2", INPUTS / "target.cpp"
        overflows = fails_with("Maximum call stack size exceeded", native, NODE, folder)
        yield "Clang's own coroutines overflow the stack", overflows
    if name == "gcc7":
        lowered = decoro, "--launch", GCC7, INPUTS / "pack.cpp"
        yield "a parameter pack is refused", fails_with("needs GCC 8", lowered, [], folder)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev targets", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these: {', '.join(TARGETS)}")
    parser.add_argument("--decoro", type=Path, required=True, help="the program under test")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    os.environ.update(WINEPREFIX=str(CACHE / "wine"), WINEDEBUG="-all")

    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bare = output_of(["clang++-22", "-std=c++20", INPUTS / "bare.cpp"], [], folder)
        for name in arguments.names or TARGETS:
            for level in TARGETS[name].levels:
                faults = list(faults_of(arguments.decoro, TARGETS[name], level, bare, folder))
                print(f"{name} {level}: {'FAILED' if faults else 'right'}", *faults, sep="\n")
                failures += len(faults)
            for claim, holds in known_failures(arguments.decoro, name, folder):
                print(f"{name}, {claim}: {'right' if holds else 'FAILED'}")
                failures += not holds
    print(f"{failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
