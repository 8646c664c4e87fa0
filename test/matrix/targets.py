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
    #: Whether it also runs bare.cpp, which has many constructs and throws.
    has_exceptions: bool = True
    levels: Sequence[str] = ("-O0", "-O2", "-Os")


TARGETS = {
    "gcc7": Target([str(CACHE / "gcc7/bin/x86_64-conda-linux-gnu-g++")]),
    "aarch64": Target(
        [str(CACHE / "aarch64/bin/aarch64-conda-linux-gnu-g++"), "-static"], ["qemu-aarch64"]
    ),
    "mingw": Target(["x86_64-w64-mingw32-g++-posix", "-static"], ["wine"]),
    "wasm": Target(WASM, NODE, has_exceptions=False),
    # The simulator copies the serial port to its standard error. At -O0 LLVM runs out of registers.
    "avr": Target(
        AVR, ["sh", "-c", 'exec simavr -m atmega328p -f 16000000 "$0" 2>&1'], has_exceptions=False, levels=("-O2", "-Os")
    ),
}


def output_of(build: Sequence[str | Path], runner: Sequence[str], folder: Path) -> str:
    program = folder / "program.exe"
    run(*build, "-o", program)
    return run("timeout", "120", *runner, program).replace("\r\n", "\n")


def faults_of(decoro: Path, target: Target, level: str, bare: str, folder: Path) -> Iterator[str]:
    build = decoro, "--launch", *target.compiler, "-std=c++17", level
    programs = {"target.cpp": EXPECTED} | ({"bare.cpp": bare} if target.has_exceptions else {})
    for source, expected in programs.items():
        try:
            actual = output_of([*build, INPUTS / source], target.runner, folder)
            if expected not in actual:
                yield f"{source} prints:\n{actual}"
        except Failure as failure:
            yield str(failure)


def overflows_natively(folder: Path) -> bool:
    """The README says that Clang's own coroutines do, in WebAssembly."""
    try:
        output_of([*WASM, "-std=c++20", "-O2", INPUTS / "target.cpp"], NODE, folder)
    except Failure as failure:
        return "Maximum call stack size exceeded" in str(failure)
    return False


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
            if name == "wasm":
                overflows = overflows_natively(folder)
                print(f"wasm, native: {'overflows the stack' if overflows else 'FAILED to overflow'}")
                failures += not overflows
    print(f"{failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
