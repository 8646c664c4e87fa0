"""Builds programs in many ways, lowered, and compares each with Clang's own coroutines.

docs/testing.md describes the design.
"""

import argparse
import difflib
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from design import BUILDS, Build, covering, pairs_in, values_in
from programs import HERE, TESTS, Program, lowering_tests, own_programs, random_programs

Plan = list[tuple[Program, list[Build]]]

NATIVE = "clang++-22", "-DNATIVE"
SHARED = "-shared", "-fPIC", "-fvisibility=hidden"
# A wrong lowering may loop, or allocate, for ever.
LIMITS = "timeout", "60", "prlimit", f"--as={2 << 30}", f"--stack={1 << 20}"
#: The selection has one build of one in so many tests of lowering and random programs.
SELECTED_ONE_IN = 3


class Failure(Exception):
    pass


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        lines = done.stderr.splitlines()
        first = next((number for number, line in enumerate(lines) if "error" in line), 0)
        words = shlex.join(map(str, command))
        raise Failure("\n".join([f"exit status {done.returncode}: {words}", *lines[first:][:20]]))
    return done.stdout


class Checker:
    """Checks the builds of one program, in a folder of its own."""

    def __init__(self, decoro: Path, program: Program, folder: Path) -> None:
        self.decoro, self.program, self.folder = decoro, program, folder
        self.flags = ["-w", "-pthread", f"-I{TESTS / 'Inputs'}", *program.flags]
        self._native: dict[tuple[str, ...], str] = {}

    def check(self, build: Build) -> None:
        actual = self._lowered(build)
        # Few programs print anything else on another platform, so that is built only on demand.
        if self._difference(self._expected("-m64"), actual) and (
            difference := self._difference(self._expected(*build.platform_flags()), actual)
        ):
            raise Failure(difference)

    def _expected(self, *platform: str) -> str:
        if platform not in self._native:
            native, standard = self.folder / "native", f"-std={self.program.newest}"
            flags = *platform, *self.program.native_flags, *self.flags
            run(*NATIVE, standard, *flags, *self.program.sources, "-o", native)
            self._native[platform] = run(*LIMITS, native)
        if not self._native[platform]:
            raise Failure("the native program prints nothing")
        return self._native[platform]

    def _lowered(self, build: Build) -> str:
        compiler = build.command(self.program.newest)
        switches = ["--no-shortcuts"] if build.lowering == "plain" else []
        lower = [str(self.decoro), *switches, "--launch", *compiler, *self.flags]
        executable = self.folder / "lowered"
        # GCC 8 has std::filesystem in a library of its own.
        link = ["-lstdc++fs"] if build.compiler == "gcc8" else []
        if build.linkage == "static":
            run(*lower, *self.program.sources, *link, "-o", executable)
            return run(*LIMITS, executable)

        libraries: list[Path] = []
        for source in self.program.sources:
            library = self.folder / f"lib{source.stem}.so"
            gate = [HERE / "Inputs" / "gate.cpp"] if source == self.program.sources[-1] else []
            run(*lower, *SHARED, source, *gate, *libraries, *link, "-o", library)
            libraries.append(library)
        run(*compiler, "-w", HERE / "Inputs" / "host.cpp", libraries[-1], "-o", executable)
        return run(*LIMITS, executable)

    @staticmethod
    def _difference(expected: str, actual: str) -> str:
        lines = expected.split("\n"), actual.split("\n")
        return "\n".join(islice(difflib.unified_diff(*lines, "native", "lowered", lineterm=""), 30))


def make_plan(arguments: argparse.Namespace, scratch: Path) -> Plan:
    def builds_of(program: Program) -> list[Build]:
        fitting = [build for build in program.builds if set(arguments.having) <= set(build)]
        return covering(fitting, f"{program.name} {arguments.seed}")

    plan = [(program, builds_of(program)) for program in own_programs()]
    for program in (*lowering_tests(), *random_programs(arguments.seed, scratch)):
        builds = builds_of(program)
        if arguments.selection and builds:
            turn, skipped = divmod(zlib.crc32(program.name.encode()), SELECTED_ONE_IN)
            builds = [] if skipped else [builds[turn % len(builds)]]
        plan.append((program, builds))
    named = tuple(arguments.programs) or ""
    return [
        (program, builds) for program, builds in plan if builds and program.name.startswith(named)
    ]


def coverage(plan: Plan) -> Iterator[str]:
    builds = [build for _, each in plan for build in each]
    yield f"{len(builds)} builds of {len(plan)} programs"
    yield f"values left out: {' '.join(sorted(values_in(BUILDS) - values_in(builds))) or 'none'}"
    pairs = sorted(map("/".join, pairs_in(BUILDS) - pairs_in(builds)))
    yield f"pairs left out: {' '.join(pairs) if 0 < len(pairs) < 10 else len(pairs) or 'none'}"


def count_failures(decoro: Path, program: Program, builds: Sequence[Build], scratch: Path) -> int:
    (scratch / program.name).mkdir()
    checker, failures = Checker(decoro, program, scratch / program.name), 0
    for build in builds:
        try:
            checker.check(build)
        except Failure as failure:
            failures += 1
            print(f"FAILED {program.name}: {build}\n{failure}\n", flush=True)
    print(f"{program.name}: {len(builds) - failures} of {len(builds)} agree", flush=True)
    return failures


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev matrix", description=__doc__)
    add = parser.add_argument
    add("programs", nargs="*", help="only those whose names start so")
    add("--decoro", type=Path, required=True, help="the program under test")
    add("--selection", action="store_true", help="the few builds that `./dev test` runs")
    add(
        "--with",
        dest="having",
        action="append",
        default=[],
        choices=sorted(values_in(BUILDS)),
        metavar="VALUE",
        help="only builds that have this: %(choices)s",
    )
    add("--seed", type=int, default=0, help="draws other builds, and other random programs")
    add("--list", action="store_true", help="print the builds, and run nothing")
    add("-j", "--jobs", type=int, default=os.cpu_count(), help="how many to run at once")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        plan = make_plan(arguments, scratch)
        if not plan:
            sys.exit("no build fits those names and values")
        if arguments.list:
            for program, builds in plan:
                print(*(f"{program.name}: {build}" for build in builds), sep="\n")
            print(*coverage(plan), sep="\n")
            return 0
        # The random programs take longest, so they start first.
        with ThreadPoolExecutor(arguments.jobs) as pool:
            jobs = [
                pool.submit(count_failures, arguments.decoro, program, builds, scratch)
                for program, builds in reversed(plan)
            ]
        failures = sum(job.result() for job in jobs)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(*coverage(plan), sep="\n")
    print(f"{failures} failed, in {usage.ru_utime + usage.ru_stime:.0f} s of CPU time")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
