"""Runs a program built natively and lowered, and fails unless both print the same.

The output must also match the CHECK lines of the source, if it has any, and goes on to standard
output. Flags after the source go to every build. The first compiler also builds what decoro writes
without its shortcuts, where that differs.
"""

import argparse
import difflib
import re
import shlex
import subprocess
import sys
from pathlib import Path

NATIVE = "clang++-22 -std=c++20"
LOWERED = "g++ -std=c++17 -fsanitize=address,undefined -fno-sanitize-recover=all"
# The same checks, in less code to compile.
ASAN_BY_CALLS = "--param=asan-instrumentation-with-call-threshold=0"
INPUTS = Path(__file__).resolve().parents[1] / "Inputs"


def run(*command: str, text: str = "") -> str:
    """Returns what the command prints; ends the check if it fails."""
    done = subprocess.run(
        command, input=text.encode(), stdout=subprocess.PIPE, timeout=600, check=False
    )
    printed = done.stdout.decode(errors="backslashreplace")
    if done.returncode:
        sys.exit(f"{printed}exit status {done.returncode}: {shlex.join(command)}")
    return printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decoro", required=True)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--native", default=NATIVE, help="the compiler of the original")
    parser.add_argument("--cxx", action="append", help="a compiler of the lowered file")
    parser.add_argument("source")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    args = parser.parse_args()

    args.scratch.mkdir(parents=True, exist_ok=True)
    lowered, program = str(args.scratch / "lowered.cpp"), str(args.scratch / "program")
    flags = [f"-I{INPUTS}", *args.flags]
    cflags = shlex.split(run(args.decoro, "--cflags"))

    run(*shlex.split(args.native), args.source, *flags, "-pthread", "-o", program)
    expected = run(program)
    if not expected:
        sys.exit("the native program prints nothing, so there is nothing to compare")
    if re.search(rb"\bCHECK(-[A-Z0-9-]+)?:", Path(args.source).read_bytes()):
        run("FileCheck", args.source, text=expected)

    compilers = args.cxx or [LOWERED]
    rounds: list[tuple[str, list[str]]] = [(compiler, []) for compiler in compilers]
    checked = set()
    for compiler, switches in [(compilers[0], ["--no-shortcuts"]), *rounds]:
        cxx = shlex.split(compiler)
        run(args.decoro, *switches, args.source, "-o", lowered, "--", *cxx[1:], *flags)
        build = compiler, Path(lowered).read_bytes()
        if build in checked:
            continue
        checked.add(build)
        if "-fsanitize=address" in compiler and "clang" not in cxx[0]:
            cxx.append(ASAN_BY_CALLS)
        run(*cxx, *cflags, lowered, *flags, "-pthread", "-o", program)
        actual = run(program)
        if actual != expected:
            lines = expected.splitlines(keepends=True), actual.splitlines(keepends=True)
            title = " ".join(["lowered", *switches, "for", compiler])
            sys.exit("".join(difflib.unified_diff(*lines, "native", title)))
    sys.stdout.write(expected)


if __name__ == "__main__":
    main()
