"""Takes docs/explain.png: the tutorial's page, as `total` awaits its first `fetch`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from browser import chromium

DOCS = Path(__file__).resolve().parents[3] / "docs"

with TemporaryDirectory() as folder, chromium() as browser:
    page = Path(folder) / "tutorial.html"
    command = [
        sys.argv[1],
        "--explain=html",
        "--run",
        f"{DOCS}/examples/tutorial.cpp",
        f"-o={page}",
    ]
    subprocess.run([*command, "--", "-DDECORO_TRACE_EVENTS=120"], check=True)
    browser.prefer("light")
    browser.open(page)
    browser.press(*"." * 29)
    assert browser.texts("#note") == ["total #4 awaits fetch #5."]
    browser.screenshot(DOCS / "explain.png")
