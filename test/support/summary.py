"""Prints the totals of a run of lit, from the file that `lit -o` wrote."""

import json
import sys
from pathlib import Path

codes = [test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"]]
passed, skipped = codes.count("PASS"), codes.count("UNSUPPORTED")
print(f"{passed} passed, {len(codes) - passed - skipped} failed, {skipped} skipped")
