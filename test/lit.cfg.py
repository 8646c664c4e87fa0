"""Configures lit for every folder of test/. docs/testing.md lists what it defines."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
params: dict[str, str] = globals()["lit_config"].params

tests = Path(__file__).resolve().parent
root = tests.parent
build = Path(params.get("build", root / "build")).resolve()
decoro = Path(params.get("decoro", build / "bin" / "decoro")).resolve()
llvm = Path(params.get("llvm", "/usr/lib/llvm-22/bin"))
cache = Path(os.environ.get("DECORO_CACHE", Path.home() / ".cache" / "decoro"))

config.name = "decoro"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".cu", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test" / "lit")
config.environment["PATH"] = os.pathsep.join([os.environ["PATH"], str(llvm)])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["DECORO_CACHE"] = str(cache)


def quoted(*words: object) -> str:
    return shlex.join(str(word) for word in words)


def substitute(name: str, text: str) -> None:
    config.substitutions.append((name + r"(?![\w-])", text.replace("\\", "\\\\")))


# The runtime's own tests run without the command.
include = root / "runtime" / "include"
cflags = quoted("-isystem", include, "-isystem", include / "decoro" / "compat")
if decoro.exists():
    cflags = subprocess.check_output([decoro, "--cflags"], text=True).strip()
    libraries = subprocess.check_output(["ldd", decoro], text=True)
    release = re.findall(r"libclang-cpp\.so\.(\d+)", libraries)[0]
    substitute("%llvm-release", release)
    if release != "19":  # Clang 19 drops [[clang::coro_await_elidable]].
        config.available_features.add("await-elidable")

checker = quoted(sys.executable, tests / "support" / "check_lowered.py", "--decoro", decoro)
substitute("%check-lowered", f"{checker} --scratch %t.check")
substitute("%decoro", quoted(decoro))
substitute("%cflags", cflags)
substitute("%cxx", "g++")
substitute("%gxx", "g++")
substitute("%inputs", quoted(tests / "Inputs"))
substitute("%clangxx", "clang++-22")
substitute("%sanitize", "-fsanitize=address,undefined -fno-sanitize-recover=all")
substitute("%python", quoted(sys.executable))
substitute("%root", quoted(root))
substitute("%build", quoted(build))

for name in ("gcc8", "gcc15"):
    for compiler in (cache / name / "bin").glob("*-conda-linux-gnu-g++"):
        substitute(f"%{name}", quoted(compiler))
        config.available_features.add(name)

if (cmake := cache / "cmake" / "bin" / "cmake").exists():
    substitute("%new-cmake", quoted(cmake))
    config.available_features.add("new-cmake")

PROGRAMS = {
    "arm-none-eabi": "arm-none-eabi-g++",
    "ccache": "ccache",
    "chromium": "chromium",
    "clang-tidy": "clang-tidy-22",
    "clangd": "clangd-22",
    "distcc": "distccd",
    "dot": "dot",
    "gdb": "gdb",
    "meson": "meson",
    "mingw": "x86_64-w64-mingw32-g++-posix",
    "nvcc": "nvcc",
    "qemu": "qemu-system-arm",
    "qt": "qmake",
    "valgrind": "valgrind",
    "verilator": "verilator",
    "wine": "wine",
}
config.available_features.update(name for name, tool in PROGRAMS.items() if shutil.which(tool))
