"""A compiler launcher for CMake's unity file, which lets sources have private names in common.

GCC spends five seconds on Clang's headers in each translation unit, and a fraction of one on the
source. So the sources are compiled together, and those that fail are tried again without the rest.
Only a source that fails by itself is an error.
"""

import subprocess
import sys
from pathlib import Path

command = sys.argv[1:]
unity = command[-1]
output = command[command.index("-o") + 1]
objects: list[str] = []


def build(sources: list[str]) -> None:
    batch = f"{output}.{len(objects)}"
    Path(f"{batch}.cpp").write_text("".join(f'#include "{source}"\n' for source in sources))
    changed = {unity: f"{batch}.cpp", output: f"{batch}.o"}
    # GCC would take each source for a header, in which a private type is a mistake.
    words = [changed.get(word, word) for word in command] + ["-Wno-subobject-linkage"]
    result = subprocess.run(words, stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode == 0:
        objects.append(f"{batch}.o")
        return
    if len(sources) == 1:
        sys.exit(result.stderr)
    errors = {line.split(":")[0] for line in result.stderr.splitlines() if " error: " in line}
    later = [source for source in sources if source in errors]
    if len(later) in (0, len(sources)):
        later = sources[len(sources) // 2 :]
    build([source for source in sources if source not in later])
    build(later)


if Path(unity).parent.name == "Unity":
    lines = Path(unity).read_text().splitlines()
    build([line.split('"')[1] for line in lines if line.startswith("#include")])
    command = ["ld", "-r", "-o", output, *objects]
sys.exit(subprocess.run(command, check=False).returncode)
