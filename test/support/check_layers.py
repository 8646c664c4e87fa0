"""Checks who may include whom among the folders of lib/, directly or through other headers."""

import re
import sys
from pathlib import Path

# What each folder may reach besides itself and compat. A subfolder with no row has its parent's.
ANALYSIS = {"source", "find", "machine", "analysis", "clang"}
LOWER = ANALYSIS | {"spell", "lower", "lower/keep", "lower/preserve"}
WALK = LOWER | {"lower/expressions", "lower/statements"}
VIEWS = {"source", "find", "machine", "emit", "assemble", "clang"}
LAYERS = {
    "compat": {"clang"},
    "source": {"clang"},
    "find": {"source", "clang"},
    "machine": {"source"},
    "analysis": ANALYSIS,
    "spell": ANALYSIS,
    "lower": WALK,
    "lower/expressions": WALK,
    "lower/statements": WALK,
    "lower/keep": LOWER,
    "lower/preserve": LOWER,
    "emit": {"source", "machine"},
    "assemble": {"source", "find", "clang"},
    "warn": {"source", "find", "clang"},
    "explain": VIEWS | ANALYSIS,
    "dump": WALK | {"emit"},
    "driver": WALK | VIEWS | {"explain", "warn", "dump"},
}

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def layer_of(path: Path) -> str | None:
    if path.parts[0] == "clang":
        return "clang"
    return next((str(folder) for folder in path.parents if str(folder) in LAYERS), None)


def includes_of(root: Path, file: Path) -> list[Path]:
    """Each as a path from the root, also if it is written as one from the file's own folder."""
    found = []
    for name in INCLUDE.findall((root / file).read_text()):
        beside = (root / file.parent / name).resolve()
        is_beside = beside.is_file() and beside.is_relative_to(root)
        found.append(beside.relative_to(root) if is_beside else Path(name))
    return found


def faults_of(includes: dict[Path, list[Path]], file: Path) -> list[str]:
    own = layer_of(file)
    if own is None:
        return [f"{file}: its folder has no place among the layers"]
    faults = []
    seen = {file}
    chains = [[file]]
    for chain in chains:
        for header in includes.get(chain[-1], []):
            if header in seen:
                continue
            seen.add(header)
            layer = layer_of(header)
            if layer in (None, own, "compat") or layer in LAYERS[own]:
                chains.append([*chain, header])
            else:
                way = " -> ".join(map(str, [*chain, header]))
                faults.append(f"{way}: {own}/ may not include {layer}/")
    return faults


def main() -> int:
    root = Path(sys.argv[1]).resolve()
    files = [
        path.relative_to(root)
        for path in sorted(root.glob("*/**/*"))
        if path.suffix in (".h", ".cpp")
    ]
    includes = {file: includes_of(root, file) for file in files}
    faults = [fault for file in files for fault in faults_of(includes, file)]
    print(*faults, f"{len(files)} files, {len(faults)} faults", sep="\n")
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main())
