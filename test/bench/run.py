"""Builds the same programs natively and lowered, and compares them.

docs/performance.md describes the method and holds the figures.
"""

import argparse
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import measure
from measure import Command, in_turn, run

HERE = Path(__file__).resolve().parent
REAL = HERE.parent / "real" / "Inputs"
WORKLOADS = sorted(source.stem for source in (HERE / "workloads").glob("*.cpp"))
HIDDEN = sorted((HERE / "hidden").glob("*.cpp"))
ASIO = ["-DASIO_HAS_CO_AWAIT", "-DASIO_HAS_STD_COROUTINE"]
CLANG_COROUTINES = ["-Xclang", "-fcoroutines", "-w", "-D__cpp_impl_coroutine=201902L"]
BENCHMARK = ["-lbenchmark", "-pthread"]
BUILD_COST_STANDARD = "-std=c++20"


@dataclass
class Builder:
    """Builds programs with one compiler at -O2, natively or lowered."""

    compiler: str
    folder: Path
    standard: str
    decoro: Path | None = None
    extra_flags: Sequence[str] = ()

    def compile_command(self, source: Path, *flags: str | Path) -> Command:
        """Lowers `source`, if this builder lowers, and returns the command that compiles it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        common = [self.standard, "-O2", *self.extra_flags, *flags]
        if self.decoro:
            lowered = self.folder / source.name
            run([self.decoro, "--tracked", source, "-o", lowered, "--", *common])
            common += ["-iquote", source.parent]
            common += shlex.split(run([self.decoro, "--cflags"]).output)
            source = lowered
        return [self.compiler, *common, "-c", source, "-o", self.object_of(source)]

    def object_of(self, source: Path) -> Path:
        return self.folder / f"{source.stem}.o"

    def program(
        self, sources: Sequence[Path], flags: Command = (), link: Command = ("-pthread",)
    ) -> Path:
        for source in sources:
            run(self.compile_command(source, *flags))
        program = self.folder / sources[0].stem
        run([self.compiler, *map(self.object_of, sources), *link, "-o", program])
        return program


def builders(args: argparse.Namespace, compiler: str, standard: str = "") -> list[Builder]:
    """The native builder, then the lowering one.

    Both use one standard: libstdc++ inlines std::string's members in C++20, and not in C++17.
    """
    turn_on = CLANG_COROUTINES if "clang" in Path(compiler).name else ["-fcoroutines"]
    folder = args.scratch / Path(compiler).name
    standard = standard or f"-std={args.std}"
    if not standard.endswith("17"):
        turn_on = []
    marks = ["-DTASK_ATTRIBUTE=[[clang::coro_await_elidable]]", "-Wno-attributes"] * args.marked
    return [
        Builder(compiler, folder / "native", standard, None, [*turn_on, *marks]),
        Builder(
            compiler, folder / "lowered", standard, args.decoro, [*shlex.split(args.flags), *marks]
        ),
    ]


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))


def row(name: str, *cells: str | float) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {name:<40} |", *(f"{text:>10} |" for text in texts), flush=True)


def small(args: argparse.Namespace) -> None:
    """The small workloads, each beside its hand-written limit."""
    unit, cost = "nanoseconds", measure.nanoseconds_per_operation
    if args.instructions:
        unit, cost = "instructions", measure.instructions_per_operation
    for compiler in args.compiler:
        native, lowering = builders(args, compiler)
        run(native.compile_command(HERE / "main.cpp"))
        links: list[tuple[Builder, Command]] = []
        for builder in (native, lowering):
            for source in HIDDEN:
                run(builder.compile_command(source))
            objects = [native.object_of(HERE / "main.cpp"), *map(builder.object_of, HIDDEN)]
            links.append((builder, [*objects, *BENCHMARK]))
        title = f"{compiler}: {unit} for each operation"
        heading(title, "workload", "native", "lowered", "by hand", "speed-up")
        speed_ups = []
        for name in args.workload:
            source = HERE / "workloads" / f"{name}.cpp"
            programs = [[builder.program([source], link=link)] for builder, link in links]
            (before, by_hand), (after, _) = in_turn(cost, programs, args.rounds)
            speed_ups.append(before / after)
            row(name, before, after, by_hand, before / after)
        row("geometric mean", "", "", "", geometric_mean(speed_ups))


def echo_server(builder: Builder) -> Command:
    return [builder.program([REAL / "echo.cpp"], ASIO), "10000"]


def simulation(builder: Builder) -> Command:
    model = builder.folder.parent / "model"
    shutil.rmtree(model, ignore_errors=True)
    options = ["--cc", "--exe", "--main", "--timing"]
    run(["verilator", *options, "--Mdir", model, REAL / "testbench.sv"])
    runtime = Path(run(["verilator", "--getenv", "VERILATOR_ROOT"]).output.strip(), "include")
    sources = sorted(model.glob("*.cpp"))
    sources += [runtime / f"verilated{part}.cpp" for part in ("", "_timing", "_threads")]
    flags: Command = [f"-I{model}", "-isystem", runtime, "-DVL_TIME_CONTEXT", "-w"]
    return [builder.program(sources, flags), "+packets=50000"]


def real(args: argparse.Namespace) -> None:
    """Whole runs of the programs in test/real."""
    unit, cost = "milliseconds of CPU", measure.milliseconds
    if args.instructions:
        unit, cost = "millions of instructions", measure.million_instructions
    for compiler in args.compiler:
        heading(f"{compiler}: {unit}", "program", "native", "lowered", "speed-up")
        for name, build in (("Asio echo", echo_server), ("Verilator simulation", simulation)):
            commands = [build(builder) for builder in builders(args, compiler)]
            if len({run(command).output for command in commands}) > 1:
                raise SystemExit(f"{name} prints something else when it is lowered")
            (before,), (after,) = in_turn(cost, commands, args.rounds)
            row(name, before, after, before / after)


def frames(args: argparse.Namespace) -> None:
    """The size of each frame in frames.cpp."""
    pairs = [builders(args, compiler) for compiler in args.compiler]
    columns = [native for native, _ in pairs] + [pairs[0][1]]
    reports = [run([builder.program([HERE / "frames.cpp"])]).output for builder in columns]
    heading("Frames in bytes", "coroutine", *args.compiler, "lowered")
    for lines in zip(*(report.splitlines() for report in reports), strict=True):
        row(lines[0].partition(" ")[2], *(line.partition(" ")[0] for line in lines))


def build_cost(args: argparse.Namespace) -> None:
    """What lowering adds to a build. Both sides use C++20, whose headers are heavier."""
    units, cost = ["seconds of CPU", "peak megabytes"], measure.seconds_and_megabytes
    if args.instructions:
        units, cost = ["millions of instructions"], measure.million_instructions
    echo = REAL / "echo.cpp"
    parse: Command = ["clang++-22", "-fsyntax-only", BUILD_COST_STANDARD, *ASIO, echo]
    lower = [args.decoro, echo, "-o", args.scratch / "echo.cpp", "--", BUILD_COST_STANDARD, *ASIO]
    costs = in_turn(cost, [parse, lower], args.rounds)
    heading("Lowering the Asio echo server", "", "clang++", "decoro", "ratio")
    for name, before, after in zip(units, *costs, strict=True):
        row(name, before, after, after / before)

    heading(f"Compiling, in {units[0]}", "file", "original", "lowered", "ratio")
    for compiler in args.compiler:
        for source in (echo, HERE / "frames.cpp"):
            pair = builders(args, compiler, BUILD_COST_STANDARD)
            commands = [builder.compile_command(source, *ASIO) for builder in pair]
            (before, *_), (after, *_) = in_turn(cost, commands, args.rounds)
            row(f"{source.name}, {compiler}", before, after, after / before)


def schedule(args: argparse.Namespace) -> None:
    """<decoro/schedule.h>, lowered, beside coroutines that share a stack. Always timed."""
    for compiler in args.compiler:
        program = builders(args, compiler)[1].program([HERE / "schedule.cpp"])
        heading(f"{compiler}: schedulers", "for each coroutine", "ucontext", "decoro", "ratio")
        for live in args.live:
            kinds = ("ucontext", "routines")
            commands: list[Command] = [[program, kind, str(live)] for kind in kinds]
            costs = in_turn(measure.printed_figures, commands, min(args.rounds, 5))
            for name, before, after in zip(("resume and yield, ns", "bytes"), *costs, strict=True):
                row(f"{name}, {live:,} live", before, after, before / after)


SECTIONS = {
    "small": small,
    "real": real,
    "frames": frames,
    "build": build_cost,
    "schedule": schedule,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--decoro", type=Path, required=True, help="the command to measure")
    add("--section", nargs="+", choices=SECTIONS, default=SECTIONS, help="default: all")
    add("--workload", nargs="+", choices=WORKLOADS, default=WORKLOADS, help="default: all")
    add("--compiler", nargs="+", default=["g++", "clang++-22"], help="default: g++ clang++-22")
    add("--std", default="c++17", help="the standard of both builds; default: c++17")
    add("--flags", default="", help="more flags for the lowered builds, as in --flags=-DNAME")
    add("--marked", action="store_true", help="give the task type Clang's attribute, in both")
    add("--rounds", type=int, default=9, help="how many runs each median is taken of; default: 9")
    add("--live", nargs="+", type=int, default=[10**5, 10**6], help="how many routines to schedule")
    add("--instructions", action="store_true", help="count with Valgrind, in place of timing")
    add("--scratch", type=Path, default=HERE.parents[1] / "build" / "bench", help="where to build")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    for program in (args.decoro, *args.compiler):
        if not shutil.which(program):
            parser.error(f"cannot find {program}")
    if args.instructions:
        args.rounds = 1
    return args


def main() -> None:
    args = parse_arguments()
    args.scratch.mkdir(parents=True, exist_ok=True)
    for section in args.section:
        SECTIONS[section](args)


if __name__ == "__main__":
    main()
