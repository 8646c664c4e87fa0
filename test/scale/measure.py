#!/usr/bin/env python3
"""Measures decoro on small and large programs, and fails if memory or output outgrows the input.

Times are printed and never judged. See docs/trust.md.
"""

import argparse
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from shapes import SHAPES

INPUTS = Path(__file__).resolve().parent / "Inputs"
SIZES = {
    "suspensions": (100, 1000),
    "late-locals": (100, 1000),
    "coroutines": (100, 1000),
    "named-lambdas": (2, 20),
    "awaited-lambdas": (2, 20),
    "generic-lambdas": (2, 20),
}
TOLERANCE = 1.5  # For ten times the size. Quadratic growth would need 10.
MEMORY_NOISE = 2 << 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int
    source: int
    output: int


def lower(decoro: str, source: Path) -> Cost:
    output = source.with_suffix(".lowered.cpp")
    command = [decoro, str(source), "-o", str(output), "--", "-std=c++17", f"-I{INPUTS}"]
    _, status, usage = os.wait4(os.posix_spawnp(decoro, command, os.environ), 0)
    if status != 0:
        sys.exit(f"decoro failed on {source.name}")
    sizes = source.stat().st_size, output.stat().st_size
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, *sizes)


def measure(decoro: str, shape: str, size: int, repeats: int) -> Cost:
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory) / f"{shape}.cpp"
        source.write_text(SHAPES[shape](size))
        return min((lower(decoro, source) for _ in range(repeats)), key=lambda cost: cost.seconds)


def outgrows(base: int, small: int, large: int, ratio: float, noise: int = 0) -> bool:
    return large - base > TOLERANCE * ratio * (max(small - base, 0) + noise)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decoro", default="decoro", help="the program under test")
    parser.add_argument("--repeats", type=int, default=5, help="keep the fastest of this many")
    arguments = parser.parse_args()

    def row(shape: str, size: int) -> Cost:
        cost = measure(arguments.decoro, shape, size, arguments.repeats)
        figures = f"{cost.source / 1e3:.1f} kB | {cost.output / 1e3:.1f} kB | {cost.seconds:.2f} s"
        print(f"| {shape} | {size} | {figures} | {cost.memory / 2**20:.0f} MiB |", flush=True)
        return cost

    print("| Shape | Size | Input | Output | CPU time | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    base = row("suspensions", 0)
    problems = []
    for shape, (few, many) in SIZES.items():
        small, large = row(shape, few), row(shape, many)
        ratio = (large.source - base.source) / (small.source - base.source)
        if outgrows(base.memory, small.memory, large.memory, ratio, MEMORY_NOISE):
            problems.append(f"error: memory outgrows the input for {shape}")
        if outgrows(base.output, small.output, large.output, ratio):
            problems.append(f"error: the output outgrows the input for {shape}")
    print(*problems, sep="\n", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
