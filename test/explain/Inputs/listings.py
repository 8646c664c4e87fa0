"""Regenerates the listings of the manual, and fails if any has changed.

A code block after `<!-- listing: KIND [ARGUMENT] -->` is made from docs/examples/tutorial.cpp:

    source NAME    a coroutine or a struct as it is written
    lowered NAME   a coroutine as it is lowered
    nested NAME    the same, with its callees nested
    explain NAME   what --explain prints of it
    output         what the lowered program prints, when built with no optimisation
"""

import argparse
import difflib
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
EXAMPLE = ROOT / "docs" / "examples" / "tutorial.cpp"
LISTING = re.compile(r"(<!-- listing: (\w+) ?(\S*) -->\n```\w*\n).*?^```$", re.S | re.M)


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=EXAMPLE.parent, text=True)


class Listings:
    def __init__(self, decoro: str) -> None:
        self._decoro = decoro
        self._coroutines = self._explained()

    def _explained(self, *options: str) -> dict[str, Any]:
        report = json.loads(output_of(self._decoro, "--explain=json", *options, EXAMPLE.name))
        return {each["name"]: each for each in report["coroutines"]}

    def source(self, name: str) -> str:
        if name in self._coroutines:
            return "".join(line + "\n" for line in self._coroutines[name]["source"])
        return str(re.findall(rf"^struct {name} {{$.*?^}};\n", EXAMPLE.read_text(), re.S | re.M)[0])

    def lowered(self, name: str, *options: str) -> str:
        return "".join(line["text"] + "\n" for line in self._explained(*options)[name]["lowered"])

    def nested(self, name: str) -> str:
        return self.lowered(name, "--nest=Task")

    def explain(self, name: str) -> str:
        return output_of(self._decoro, "--explain", f"--coroutine={name}", EXAMPLE.name)

    def output(self, _: str) -> str:
        flags = shlex.split(output_of(self._decoro, "--cflags"))
        with TemporaryDirectory() as folder:
            output_of(self._decoro, EXAMPLE.name, "-o", f"{folder}/out.cpp")
            output_of("g++", "-std=c++17", *flags, f"{folder}/out.cpp", "-o", f"{folder}/out")
            return output_of(f"{folder}/out")

    def block(self, found: re.Match[str]) -> str:
        return f"{found[1]}{getattr(self, found[2])(found[3])}```"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decoro", type=Path)
    parser.add_argument("--update", action="store_true", help="rewrite the pages")
    arguments = parser.parse_args()
    listings = Listings(str(arguments.decoro.resolve()))
    stale = False
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        old = page.read_text()
        new, count = LISTING.subn(listings.block, old)
        if count:
            print(f"{page.name}: {count} listings")
        if new != old and arguments.update:
            page.write_text(new)
        elif new != old:
            stale = True
            sys.stderr.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True)))
    if stale:
        sys.exit(f"To renew them: python3 {sys.argv[0]} {arguments.decoro} --update")


main()
