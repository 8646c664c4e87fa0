"""Runs commands and measures what they cost."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

Command = Sequence[str | Path]
#: The cost of each figure that one run of a command gives.
Measure = Callable[[Command], list[float]]


@dataclass
class Run:
    output: str
    cpu_seconds: float
    peak_megabytes: float


def run(command: Command) -> Run:
    """Runs a command, and ends the benchmark if it fails. The costs include its children's."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{output}exit status {process.returncode}: {shlex.join(map(str, command))}")
    return Run(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_turn(measure: Measure, commands: Sequence[Command], rounds: int) -> list[list[float]]:
    """Each command's median figures. They take turns, so that a change of load hits all alike."""
    table = [[measure(command) for command in commands] for _ in range(rounds)]
    return [
        [median(samples) for samples in zip(*runs, strict=True)]
        for runs in zip(*table, strict=True)
    ]


def seconds_and_megabytes(command: Command) -> list[float]:
    done = run(command)
    return [done.cpu_seconds, done.peak_megabytes]


def milliseconds(command: Command) -> list[float]:
    return [1000 * run(command).cpu_seconds]


def printed_figures(command: Command) -> list[float]:
    return [float(word) for word in run(command).output.split()]


def nanoseconds_per_operation(workload: Command) -> list[float]:
    """The cost with coroutines, and by hand."""
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        flags = ["--benchmark_min_time=0.05", f"--benchmark_out={report}"]
        subprocess.run([*workload, *flags], capture_output=True, check=True)
        return [result["cpu_time"] for result in json.loads(report.read_text())["benchmarks"]]


def callgrind(command: Command, *options: str) -> tuple[str, list[int]]:
    """What the command prints, and the instructions in each dump. The dump at exit comes first."""
    with TemporaryDirectory() as scratch:
        tool = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={scratch}/dump"]
        output = run([*tool, *options, *command]).output
        dumps = "".join(dump.read_text() for dump in sorted(Path(scratch).iterdir()))
    return output, [int(total) for total in re.findall(r"^totals: (\d+)", dumps, re.MULTILINE)]


def million_instructions(command: Command) -> list[float]:
    """Those of the command and its children."""
    with TemporaryDirectory() as scratch:
        tool = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
        run([*tool, f"--cachegrind-out-file={scratch}/%p", f"--log-file={scratch}/log", *command])
        dumps = "".join(dump.read_text() for dump in Path(scratch).iterdir())
    return [sum(map(int, re.findall(r"^summary: (\d+)", dumps, re.MULTILINE))) / 1e6]


def instructions_per_operation(workload: Command) -> list[float]:
    """The cost with coroutines, and by hand."""
    around = ["--zero-before=counted", "--dump-after=counted"]
    operations, (_, *calls) = callgrind([*workload, "--count"], *around)
    return [total / int(operations) for total in calls]
