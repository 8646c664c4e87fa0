"""Keeps `step` and `next` out of the runtime, and adds `break-resume`.

gdb's `skip` steps over a call with all that it calls, and does nothing on a return. So it serves
only the parts of the runtime that never run the user's code, and hooks step through the rest.
"""

from typing import Any

import gdb
from decoro_stack import file_of, frame_argument, function_block, is_runtime

SKIPPED_FILES = ("debug/*.h", "core/frame.h", "speed/pool.h", "speed/request.h")
SKIPPED_FUNCTIONS = r"^decoro::(slot|detail::reference_slot)<.*>::(operator[*-]|get|storage|bind)"
NEAREST = 64
QUIET = "suppress-cli-notifications"


def is_stopped() -> bool:
    thread = gdb.selected_thread()
    return bool(thread and thread.is_stopped())


def nearest_frames() -> list[gdb.Frame]:
    frames = [gdb.newest_frame()]
    while len(frames) < NEAREST and (older := frames[-1].older()):
        frames.append(older)
    return frames


def is_dispatching(frame: gdb.Frame) -> bool:
    """Whether a body is on its first line, where it binds its names and jumps to its label."""
    if not frame_argument(frame):
        return False
    block, place = function_block(frame), frame.find_sal()
    assert block is not None
    lines = {each.line for each in place.symtab.linetable() if block.start <= each.pc < block.end}
    return bool(place.line == min(lines - {0}, default=0) and len(lines - {0}) > 1)


class Stepper:
    def __init__(self) -> None:
        self.is_busy = False
        self._interruption = ""  # What gdb would have said of a stop that was no step's own.
        self._silenced_in: gdb.Frame | None = None
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._on_exit)
        gdb.events.before_prompt.connect(self._speak)  # An error skips the hook after a command.

    def _on_stop(self, event: Any) -> None:
        if isinstance(event, gdb.SignalEvent):
            self._interruption = f"Program received signal {event.stop_signal}."
        elif isinstance(event, gdb.BreakpointEvent):
            self._interruption = f"Breakpoint {event.breakpoints[0].number}."

    def _on_exit(self, _: Any) -> None:
        self._interruption = "The program has exited."

    def _speak(self) -> None:
        if self._silenced_in is not None:
            self._silenced_in = None
            gdb.execute(f"set {QUIET} off")

    def before(self) -> None:
        """A step inside a coroutine may end in the runtime, whose names are not worth printing."""
        if self.is_busy:
            return
        self._interruption = ""
        if is_stopped() and any(map(is_runtime, nearest_frames())) and not gdb.parameter(QUIET):
            self._silenced_in = gdb.selected_frame()
            gdb.execute(f"set {QUIET} on")

    def after(self, enters_calls: bool) -> None:
        if self.is_busy:
            return
        start = self._silenced_in
        self._speak()
        said = self._interruption if start is None else ""
        if self.leave_runtime(enters_calls) or start is not None:
            if self._interruption != said:
                print(self._interruption)
            if is_stopped():
                show_place(is_new_function=start is None or start != gdb.selected_frame())

    def _run(self, command: str) -> bool:
        gdb.execute(f"with {QUIET} on -- {command}", to_string=True)
        return is_stopped() and not self._interruption

    def leave_runtime(self, enters_calls: bool) -> bool:
        """Goes on to the user's code, or else only to a body or a resumer. Says if it moved."""
        if self._interruption or not is_stopped() or not is_runtime(gdb.newest_frame()):
            return False
        self.is_busy = True
        try:
            callers = nearest_frames()
            while self._run("step"):
                frame = gdb.newest_frame()
                if is_runtime(frame):
                    continue
                if frame_argument(frame) or frame in callers:
                    self._land()
                    break
                if (enters_calls and "/c++/" not in file_of(frame)) or not self._run("finish"):
                    break
        finally:
            self.is_busy = False
        return True

    def _land(self) -> None:
        if is_dispatching(gdb.newest_frame()):
            self._run("next")

    def land(self) -> None:
        """From the top of a body to where the resume goes on."""
        self.is_busy, self._interruption = True, ""
        try:
            self._land()
        finally:
            self.is_busy = False
        if is_stopped():
            show_place(is_new_function=True)


def show_place(is_new_function: bool) -> None:
    """As gdb does after a step, but with the name that a backtrace gives a body."""
    heading, *line = gdb.execute("frame", to_string=True).splitlines()
    if frame_argument(gdb.selected_frame()):
        heading = gdb.execute("backtrace -hide 1", to_string=True).splitlines()[0]
    if is_new_function:
        print(heading.removeprefix("#0").lstrip())
    print(*line, sep="\n")
    gdb.execute("display")


class ResumeBreakpoint(gdb.Breakpoint):
    """The first line of a coroutine is that of its call, of its frame struct and of its body."""

    def stop(self) -> bool:
        return not stepper.is_busy and frame_argument(gdb.newest_frame()) is not None


class BreakResume(gdb.Command):
    """Stop each time that a lowered coroutine starts or resumes.

    Usage: break-resume FUNCTION
           break-resume FILE:LINE
    LINE is that of the coroutine's name, or of a lambda's opening bracket."""

    def __init__(self) -> None:
        super().__init__("break-resume", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            raise gdb.GdbError("usage: break-resume FUNCTION, or break-resume FILE:LINE")
        try:
            places = gdb.decode_line(argument)[1] or ()
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        heads = {(each.symtab.fullname(), each.line) for each in places if each.symtab}
        if not heads:
            raise gdb.GdbError(f"There is no debug information for {argument}: build with -g.")
        for file, line in sorted(heads):
            made = ResumeBreakpoint(source=file, line=line)
            made.commands = (
                "silent\n"
                f'printf "\\nBreakpoint {made.number}, "\n'
                f"python __import__('sys').modules['{__name__}'].stepper.land()\n"
            )


stepper = Stepper()


def install() -> None:
    BreakResume()
    for pattern in SKIPPED_FILES:
        gdb.execute(f"skip -gfile */include/decoro/{pattern}", to_string=True)
    gdb.execute(f"skip -rfunction {SKIPPED_FUNCTIONS}", to_string=True)
    own = f"python __import__('sys').modules['{__name__}'].stepper"
    for command, enters_calls in (("step", True), ("next", False)):
        gdb.execute(f"define hook-{command}\n{own}.before()\nend")
        gdb.execute(f"define hookpost-{command}\n{own}.after({enters_calls})\nend")
