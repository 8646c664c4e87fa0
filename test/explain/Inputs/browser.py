"""Drives headless Chromium over the DevTools protocol, on a pair of pipes."""

import base64
import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}


class Browser:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self._commands, self._replies = commands, replies
        self._unread = b""
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1440, 900)

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            chunk = os.read(self._replies.fileno(), 1 << 20)
            if not chunk:
                raise EOFError("Chromium has gone")
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Any:
        command = {"id": 1, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        self._commands.flush()
        while "id" not in (reply := self._receive()):
            pass
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width: int, height: int, phone: bool = False) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)

    def prefer(self, scheme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)

    def open(self, page: Path, fragment: str = "") -> None:
        for url in ("about:blank", f"{page.resolve().as_uri()}#{fragment}"):
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.heard("Page.loadEventFired"):
                self._receive()

    def evaluate(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return list(self.evaluate(f"[...{found}].map(each => each.textContent)"))

    def box(self, selector: str, text: str = "", reveal: bool = False) -> dict[str, float]:
        """Where the first match of `selector` is that has `text` in it."""
        script = f"""{{
            const found = [...document.querySelectorAll({json.dumps(selector)})]
                .find(each => each.textContent.includes({json.dumps(text)}));
            const {{x, y, width, height}} = found.getBoundingClientRect();
            const isHit = found.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            if ({json.dumps(reveal)} && !isHit) found.scrollIntoView({{block: "center"}});
            found.getBoundingClientRect().toJSON() }}"""
        return dict(self.evaluate(script))

    def unseen(self, selector: str) -> list[str]:
        """The texts of the matches whose middles are scrolled away or covered."""
        script = f"""[...document.querySelectorAll({json.dumps(selector)})].filter(each => {{
            const {{x, y, width, height}} = each.getBoundingClientRect();
            return !each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }}).map(each => each.textContent)"""
        return list(self.evaluate(script))

    def _middle(self, selector: str, text: str) -> dict[str, float]:
        box = self.box(selector, text, reveal=True)
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def tap(self, selector: str, text: str = "") -> None:
        place = self._middle(selector, text)
        self.evaluate("tapped = new Promise(done => addEventListener('click', done)); 0")
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.call("Runtime.evaluate", expression="tapped", awaitPromise=True)

    def choose_file(self, button: str, path: Path) -> None:
        """Clicks the button, and answers the dialog that it opens."""
        self.call("Page.setInterceptFileChooserDialog", enabled=True)
        earlier = len(self.heard("Page.fileChooserOpened"))
        self.point_at(button, "", click=True)
        while len(dialogs := self.heard("Page.fileChooserOpened")) == earlier:
            self._receive()
        node = dialogs[-1]["backendNodeId"]
        self.call("DOM.setFileInputFiles", files=[str(path.resolve())], backendNodeId=node)

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 60
        while not self.evaluate(condition):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def point_at(self, selector: str, text: str, click: bool = False) -> None:
        """Moves the mouse to the first match of `selector` that has `text` in it."""
        place = self._middle(selector, text)
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, *keys: str) -> None:
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                code = KEY_CODES.get(key, 0)
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextmanager
def chromium() -> Iterator[Browser]:
    """No host name resolves, so nothing is fetched."""
    flags = ["--headless", "--disable-gpu", "--disable-dev-shm-usage"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []  # As root it has no sandbox.
    flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # It reads commands from descriptor 3, and replies on 4.
    script = 'exec chromium --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["sh", "-c", script, "sh", *flags, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            try:
                yield Browser(process.stdin, process.stdout)
            finally:
                process.terminate()
