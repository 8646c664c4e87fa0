#!/usr/bin/env python3
"""Compares random coroutines, lowered by decoro, with Clang's own. See docs/trust.md."""

import argparse
import shlex
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from builds import Bench, Failure, Tools, program
from grammar import CXX23, FEATURES, Case, generate
from shrink import Shrinker

CASES_PER_FILE = 100


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--decoro", default="decoro", help="the program under test")
    add("--clang", default=Tools.clang, help="compiles the native coroutines")
    add("--gcc", default=Tools.gcc, help="compiles the lowered ones")
    add("--c++23", dest="cxx23", action="store_true", help="go past C++17; needs GCC 15")
    add("--seed", type=int, default=0, help="of the first case; the rest count up from it")
    add("--coroutines", type=int, default=1000, help="how many to check, at least")
    add("--size", type=int, default=6, help="the mean number of constructs in a case")
    add(
        "--without",
        nargs="+",
        default=[],
        choices=sorted(FEATURES),
        metavar="FEATURE",
        help="leave out some of: %(choices)s",
    )
    add("--failures", type=int, default=1, help="stop after this many")
    add("--no-shrink", action="store_true", help="show failing cases as they were generated")
    add(
        "--builds",
        nargs="+",
        default=["sanitized", "optimized"],
        choices=["sanitized", "optimized", "clang", "native-sanitized", "native-optimized"],
        metavar="BUILD",
        help="what to compare with the native build: %(choices)s; by default the first two",
    )
    add("--cxx", help="a compiler and its flags, for one lowered build in place of --builds")
    add("--options", help="decoro's, as in --options=--tracked; by default they take turns")
    add("--print", action="store_true", help="write the programs out, and run nothing")
    return parser.parse_args()


def batches(arguments: argparse.Namespace) -> Iterator[list[Case]]:
    features = frozenset(FEATURES).difference(arguments.without)
    features |= {CXX23} if arguments.cxx23 else set()
    seeds, remaining = count(arguments.seed), arguments.coroutines
    while remaining > 0:
        batch: list[Case] = []
        while remaining > 0 and len(batch) < CASES_PER_FILE:
            batch.append(generate(next(seeds), features, arguments.size))
            remaining -= batch[-1].coroutines
        yield batch


def report(bench: Bench, cases: list[Case], failure: Failure, shrink: bool) -> Case:
    """Prints a program that shows the failure, and returns the case that it came from."""
    shrinker = Shrinker(bench, failure)
    culprit = shrinker.isolate(cases)
    shown = shrinker.shrink(culprit) if shrink else culprit
    explanation = "\n".join(str(shrinker.failure).splitlines()[:25])
    print(textwrap.indent(f"FAILED: {culprit.name}, {explanation}", "// "))
    if failure.build.lowered:
        print(f"// --options={shlex.quote(shlex.join(bench.options(failure.build)))}")
    print(program([shown]), flush=True)
    return culprit


def run(bench: Bench, arguments: argparse.Namespace) -> int:
    """Returns the number of failures."""
    builds = [bench.builds[name] for name in (["custom"] if arguments.cxx else arguments.builds)]
    passed = failures = 0
    for turn, cases in enumerate(batches(arguments)):
        bench.turn = turn
        found = bench.check(cases, builds)
        while found:
            failure = found.pop(0)
            cases.remove(report(bench, cases, failure, not arguments.no_shrink))
            failures += 1
            if failures == arguments.failures:
                return failures
            if not failure.suspect:  # It may have hidden others.
                found = bench.check(cases, builds)
        passed += sum(case.coroutines for case in cases)
        print(f"{passed} coroutines agree", file=sys.stderr, flush=True)
    print(f"{passed} coroutines agree over {bench.runs} runs, {failures} failed")
    for step, milliseconds in bench.milliseconds.items():
        print(f"{milliseconds / 1000:8.1f} s  {step}")
    return failures


def main() -> int:
    arguments = parse_arguments()
    if arguments.print:
        print(program([case for cases in batches(arguments) for case in cases]), end="")
        return 0
    with tempfile.TemporaryDirectory() as directory:
        tools = Tools(
            arguments.decoro,
            arguments.clang,
            arguments.gcc,
            arguments.cxx23,
            custom=tuple(shlex.split(arguments.cxx or "")),
            options=None if arguments.options is None else tuple(shlex.split(arguments.options)),
        )
        bench = Bench(Path(directory), tools)
        return 1 if run(bench, arguments) else 0


if __name__ == "__main__":
    sys.exit(main())
