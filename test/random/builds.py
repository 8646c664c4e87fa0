"""Builds and runs cases, natively and lowered, and compares their traces."""

import difflib
import os
import re
import resource
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from grammar import Case

INPUTS = Path(__file__).resolve().parent / "Inputs"
CPU_LIMIT_SECONDS = 120
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# GCC 12 raises false alarms over aggregates in an arm of `?:`. The objects check this themselves.
NO_SCOPE_CHECK = "-fno-sanitize-address-use-after-scope"
ASAN_OPTIONS = "detect_stack_use_after_return=1:symbolize=0"
ENVIRONMENT = {**os.environ, "LC_ALL": "C", "ASAN_OPTIONS": ASAN_OPTIONS}


@dataclass(frozen=True)
class Build:
    name: str
    compiler: tuple[str, ...]
    lowered: bool


@dataclass(frozen=True)
class Tools:
    decoro: str
    clang: str = "clang++-22"
    gcc: str = "g++"
    cxx23: bool = False


class Failure(Exception):
    def __init__(self, build: Build, step: str, details: str, suspect: str | None = None) -> None:
        super().__init__(f"{build.name}, {step}:\n{details}")
        self.build, self.step, self.details = build, step, details
        self.suspect = suspect  # The name of the case that seems to be at fault.

    @property
    def kind(self) -> tuple[str, str, str]:
        """What stays the same while a case shrinks: the first error, less its names and numbers."""
        error = re.search(r"(?:error|ERROR): (.*)", self.details)
        message = re.sub(r"'.*'|0x\w+|\d+", "", error[1]) if error else ""
        return self.build.name, self.step, message


def definitions(cases: Sequence[Case]) -> str:
    return "\n".join(['#include "driver.h"\n', *map(str, cases)])


def main(cases: Sequence[Case]) -> str:
    calls = "".join(f"  {case.name}::run();\n" for case in cases)
    return f"\nint main() {{\n{calls}}}\n"


def program(cases: Sequence[Case]) -> str:
    return definitions(cases) + main(cases)


def last_match(pattern: str, text: str) -> str | None:
    found = re.findall(pattern, text, re.MULTILINE)
    return found[-1] if found else None


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def limit_cpu() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))


class Bench:
    """A directory in which programs are built, with the support code built once for each build."""

    def __init__(self, directory: Path, tools: Tools) -> None:
        self.directory, self.decoro = directory, tools.decoro
        self.standard = "-std=c++23" if tools.cxx23 else "-std=c++17"
        self.source = directory / "program.cpp"
        self.output = directory / "program.lowered.cpp"
        self.milliseconds: Counter[str] = Counter()  # Of CPU, by build and step.
        self.runs = 0
        clang = tools.clang, "-std=c++23" if tools.cxx23 else "-std=c++20", "-DNATIVE"
        gcc = tools.gcc, self.standard, "-fno-coroutines"
        self.native = Build("native", clang, lowered=False)
        self.lowered = [
            Build("sanitized", (*gcc, *SANITIZERS, NO_SCOPE_CHECK), lowered=True),
            Build("optimized", (*gcc, "-O2"), lowered=True),
        ]
        self.controls = [
            Build("native-sanitized", (*clang, *SANITIZERS), lowered=False),
            Build("native-optimized", (*clang, "-O2"), lowered=False),
        ]
        self._support: dict[Build, Path] = {}

    def check(self, cases: Sequence[Case], builds: Sequence[Build]) -> None:
        """Raises Failure unless each of `builds` leaves the native trace."""
        self._write(cases)
        expected = self._trace(self.native, self.source)
        lowered = None
        for build in builds:
            source = self.source
            if build.lowered:
                source = lowered = lowered or self._lower(build, source)
            compare(build, expected, self._trace(build, source))
        self.runs += expected.count("\n-- ")

    def _write(self, cases: Sequence[Case]) -> None:
        """Puts the first half of the cases in a header."""
        half = len(cases) // 2
        self.source.with_suffix(".h").write_text(definitions(cases[:half]))
        self.source.write_text('#include "program.h"\n' + definitions(cases[half:]) + main(cases))

    @cached_property
    def _cflags(self) -> list[str]:
        return shlex.split(subprocess.check_output([self.decoro, "--cflags"], text=True))

    def _call(self, build: Build, step: str, *command: str | Path) -> str:
        before = children_seconds()
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            env=ENVIRONMENT,
            preexec_fn=limit_cpu,
            check=False,
        )
        account = step if step == "lower" else f"{build.name} {step}"
        self.milliseconds[account] += round(1000 * (children_seconds() - before))
        if done.returncode != 0:
            suspect = last_match(r"^== (\w+)", done.stdout) or self._case_named_in(done.stderr)
            raise Failure(build, step, f"exit status {done.returncode}\n{done.stderr}", suspect)
        return done.stdout

    def _case_named_in(self, diagnostics: str) -> str | None:
        location = re.search(r"(program\.(?:h|cpp)):(\d+):.*(error|required from)", diagnostics)
        if not location:
            return None
        lines = (self.directory / location[1]).read_text().splitlines()[: int(location[2])]
        return last_match(r"^namespace (\w+)", "\n".join(lines))

    def _lower(self, build: Build, source: Path) -> Path:
        output = source.with_suffix(".lowered.cpp")
        flags = self.standard, "-w", f"-I{INPUTS}"
        self._call(build, "lower", self.decoro, source, "-o", output, "--", *flags)
        return output

    def _compile(self, build: Build, *arguments: str | Path) -> None:
        cflags = self._cflags if build.lowered else []
        self._call(build, "compile", *build.compiler, *cflags, "-w", f"-I{INPUTS}", *arguments)

    def _support_object(self, build: Build) -> Path:
        if build not in self._support:
            source = self.directory / "support.cpp"
            source.write_text(
                "".join(f'#include "{p.name}"\n' for p in sorted(INPUTS.glob("*.cpp")))
            )
            output = self.directory / f"support.{build.name}.o"
            source = self._lower(build, source) if build.lowered else source
            self._compile(build, "-O1", "-c", source, "-o", output)
            self._support[build] = output
        return self._support[build]

    def _trace(self, build: Build, source: Path) -> str:
        executable = self.directory / build.name
        self._compile(build, source, self._support_object(build), "-o", executable)
        return self._call(build, "run", executable)


def compare(build: Build, expected: str, actual: str) -> None:
    """Raises Failure with the first run whose traces differ."""
    if expected == actual:
        return
    runs = zip(expected.split("\n-- "), [*actual.split("\n-- "), ""], strict=False)
    index, (wanted, got) = next((i, run) for i, run in enumerate(runs) if run[0] != run[1])
    suspect = last_match(r"^== (\w+)", "\n".join(expected.split("\n-- ")[:index]))
    diff = difflib.unified_diff(wanted.split("\n"), got.split("\n"), n=6, lineterm="")
    details = [wanted.partition("\n")[0], *islice(diff, 2, 60)]
    raise Failure(build, "compare", "\n".join(details), suspect)
