"""Runs the GoogleTest program with the other tests, so that there is one report."""

from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
params: dict[str, str] = globals()["lit_config"].params

build = Path(params.get("build", Path(__file__).resolve().parents[2] / "build")).resolve()

config.name = "decoro-unit"
config.test_format = lit.formats.GoogleTest(".", "-unit-tests")
config.test_source_root = str(build / "bin")
config.test_exec_root = str(build / "test")
