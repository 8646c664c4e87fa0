"""Builds and runs cases, natively and lowered, and compares their traces."""

import os
import re
import resource
import shlex
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grammar import Case
from traces import difference

INPUTS = Path(__file__).resolve().parent / "Inputs"
# In seconds. A wrong lowering may loop for ever.
RUN_LIMIT, BUILD_LIMIT = 60, 1200
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
GCC_SANITIZER_FLAGS = (
    # GCC 12 raises false alarms over aggregates in an arm of `?:`. The objects check this too.
    "-fno-sanitize-address-use-after-scope",
    # These two halve the code to compile.
    "-fsanitize-undefined-trap-on-error",
    "--param=asan-instrumentation-with-call-threshold=0",
)
CLANG_FLAGS = ("-ferror-limit=0", "-fno-crash-diagnostics")
# decoro's options for the first and the second lowered build, which files take in turn. So each
# coroutine is lowered with and without each option, and each build meets both.
OPTION_PAIRS = (
    (("--tracked",), ("--no-shortcuts",)),
    (("--tracked", "--no-shortcuts"), ()),
)
DIAGNOSTIC = re.compile(
    r"(program\.(?:h|cpp)):(\d+):\d+: +(?:error|required from|note: in inst|in the coroutine)"
)
ASAN_OPTIONS = "detect_stack_use_after_return=1:symbolize=0"
ENVIRONMENT = {**os.environ, "LC_ALL": "C", "ASAN_OPTIONS": ASAN_OPTIONS}


@dataclass(frozen=True)
class Build:
    name: str
    compiler: tuple[str, ...]
    lowered: bool
    side: int = 0  # In a pair of OPTION_PAIRS.


@dataclass(frozen=True)
class Tools:
    decoro: str
    clang: str = "clang++-22"
    gcc: str = "g++"
    cxx23: bool = False
    custom: tuple[str, ...] = ()  # The compiler and flags of the build of that name.
    options: tuple[str, ...] | None = None  # decoro's, in place of OPTION_PAIRS.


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
    return f"\nint main(int, char **arguments) {{\n  skip(arguments + 1);\n{calls}}}\n"


def program(cases: Sequence[Case]) -> str:
    return definitions(cases) + main(cases)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    """A directory in which programs are built, with the support code built once for each build."""

    def __init__(self, directory: Path, tools: Tools) -> None:
        self.directory, self.decoro = directory, tools.decoro
        self.standard = "-std=c++23" if tools.cxx23 else "-std=c++17"
        self.source = directory / "program.cpp"
        self.tools = tools
        self.turn = 0  # Which of OPTION_PAIRS is in use.
        self.milliseconds: Counter[str] = Counter()  # Of CPU, by build and step.
        self.runs = 0
        clang = tools.clang, "-std=c++23" if tools.cxx23 else "-std=c++20", "-DNATIVE"
        gcc = tools.gcc, self.standard, "-fno-coroutines"
        self.native = Build("native", clang, lowered=False)
        builds = (
            Build("sanitized", (*gcc, *SANITIZERS, *GCC_SANITIZER_FLAGS), lowered=True),
            Build("optimized", (*gcc, "-O2"), lowered=True, side=1),
            Build("clang", (tools.clang, self.standard, *CLANG_FLAGS), lowered=True),
            Build("custom", tools.custom, lowered=True),
            Build("native-sanitized", (*clang, *SANITIZERS), lowered=False),
            Build("native-optimized", (*clang, "-O2"), lowered=False),
        )
        self.builds = {build.name: build for build in builds}
        self._support: dict[Build, Path] = {}

    def check(self, cases: Sequence[Case], builds: Sequence[Build]) -> list[Failure]:
        """One failure for each case that does not leave the native trace in all of `builds`."""
        self._write(cases)
        try:
            for build in (*builds, self.native):
                self._link(build)
        except Failure as failure:
            blamed = self._blame(failure)
            rest = [case for case in cases if case.name not in blamed]
            if not blamed:
                return [failure]
            return [*blamed.values(), *(self.check(rest, builds) if rest else [])]

        failures: dict[str | None, Failure] = {}
        expected = self._traces(self.native, failures)
        for build in builds:
            actual = self._traces(build, failures)
            for name, trace in expected.items():
                if details := difference(trace, actual.get(name, "")):
                    failures.setdefault(name, Failure(build, "compare", details, name))
        self.runs += sum(trace.count("\n-- abandon") for trace in expected.values())
        return list(failures.values())

    def options(self, build: Build) -> tuple[str, ...]:
        if self.tools.options is not None:
            return self.tools.options
        return OPTION_PAIRS[self.turn % len(OPTION_PAIRS)][build.side]

    def lowered(self, cases: Sequence[Case]) -> str:
        self._write(cases)
        return self._lower(self.builds["sanitized"], self.source).read_text()

    def _write(self, cases: Sequence[Case]) -> None:
        """Puts the first half of the cases in a header."""
        half = len(cases) // 2
        self.source.with_suffix(".h").write_text(definitions(cases[:half]))
        self.source.write_text('#include "program.h"\n' + definitions(cases[half:]) + main(cases))

    @cached_property
    def _cflags(self) -> list[str]:
        return shlex.split(subprocess.check_output([self.decoro, "--cflags"], text=True))

    def _call(self, build: Build, step: str, *command: str | Path) -> tuple[str, Failure | None]:
        before = children_seconds()
        limit = RUN_LIMIT if step == "run" else BUILD_LIMIT
        done = subprocess.run(
            ["timeout", "--foreground", str(limit), *command],
            capture_output=True,
            text=True,
            errors="replace",
            env=ENVIRONMENT,
            check=False,
        )
        account = step if step == "lower" else f"{build.name} {step}"
        self.milliseconds[account] += round(1000 * (children_seconds() - before))
        failure = Failure(build, step, f"exit status {done.returncode}\n{done.stderr}")
        return done.stdout, failure if done.returncode != 0 else None

    def _require(self, build: Build, step: str, *command: str | Path) -> None:
        if failure := self._call(build, step, *command)[1]:
            raise failure

    def _blame(self, failure: Failure) -> dict[str, Failure]:
        """Shares a compiler's diagnostics out among the cases that they point into."""
        blamed: dict[str, Failure] = {}
        for place in DIAGNOSTIC.finditer(failure.details):
            lines = (self.directory / place[1]).read_text().splitlines()[: int(place[2])]
            for name in re.findall(r"^namespace (\w+)", "\n".join(lines), re.MULTILINE)[-1:]:
                details = failure.details[place.start() :]
                blamed.setdefault(name, Failure(failure.build, failure.step, details, name))
        return blamed

    def _lower(self, build: Build, source: Path) -> Path:
        output = source.with_suffix(".lowered.cpp")
        options, flags = self.options(build), [self.standard, "-ferror-limit=0"]
        if build.name == "custom":
            options, flags = (*options, f"--compiler={build.compiler[0]}"), [*build.compiler[1:]]
        flags += "-w", f"-I{INPUTS}"
        self._require(build, "lower", self.decoro, source, "-o", output, *options, "--", *flags)
        return output

    def _compile(self, build: Build, *arguments: str | Path) -> None:
        cflags = self._cflags if build.lowered else []
        self._require(build, "compile", *build.compiler, "-w", "-pthread", *arguments, *cflags)

    def _precompiled(self, build: Build) -> Path:
        """The standard headers, which take longer to compile than a shrinking case does."""
        header = self.directory / f"standard.{build.name}.h"
        if not header.exists():
            text = "".join(file.read_text() for file in sorted(INPUTS.glob("*.h")))
            header.write_text("".join(re.findall(r"^#include <.*\n", text, re.MULTILINE)))
            self._compile(build, "-x", "c++-header", header, "-o", f"{header}.gch")
        return header

    def _support_object(self, build: Build) -> Path:
        if build not in self._support:
            source = self.directory / "support.cpp"
            source.write_text(
                "".join(f'#include "{p.name}"\n' for p in sorted(INPUTS.glob("*.cpp")))
            )
            output = self.directory / f"support.{build.name}.o"
            source = self._lower(build, source) if build.lowered else source
            self._compile(build, f"-I{INPUTS}", "-O1", "-c", source, "-o", output)
            self._support[build] = output
        return self._support[build]

    def _link(self, build: Build) -> None:
        source = self._lower(build, self.source) if build.lowered else self.source
        support = self._support_object(build)
        headers = "-include", self._precompiled(build), f"-I{INPUTS}"
        self._compile(build, *headers, source, support, "-o", self.directory / build.name)

    def _traces(self, build: Build, failures: dict[str | None, Failure]) -> dict[str, str]:
        """Runs the program. After a crash, which goes into `failures`, it runs the other cases."""
        traces: dict[str, str] = {}
        while True:
            output, failure = self._call(build, "run", self.directory / build.name, *traces)
            name = None
            for part in f"\n{output}".split("\n== ")[1:]:
                name = part.partition("\n")[0]
                traces[name] = traces.get(name, "") + part.rstrip() + "\n-- "
            if not failure:
                return traces
            # A leak shows only as the program ends, and may be any case's.
            failure.suspect = None if "LeakSanitizer" in failure.details else name
            failures.setdefault(failure.suspect, failure)
            if not failure.suspect:
                return traces
