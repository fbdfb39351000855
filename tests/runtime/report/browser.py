"""Opens local files in headless Chromium, through the DevTools protocol on a pipe."""

import base64
import json
import os
import select
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # The sandbox does not start as root, which is how containers run tests.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
PATIENCE = 300


@dataclass
class Visit:
    """What a page did besides being shown."""

    complaints: list[str] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)


class Browser:
    def __init__(self, program: str) -> None:
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium takes commands on descriptor 3 and answers on 4.
        start = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program]
        self._process = subprocess.Popen(
            [*start, *FLAGS, f"--user-data-dir={self._profile.name}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._unread = b""
        self._calls = 0
        self._events: list[dict[str, Any]] = []
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self._call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self._call(f"{domain}.enable")
        self._call("Emulation.setDeviceMetricsOverride", width=980, height=800, deviceScaleFactor=1, mobile=False)

    def open(self, path: Path) -> Visit:
        self._events.clear()
        self._call("Page.navigate", url=path.as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self._events):
            self._events.append(self._receive())
        self.evaluate("new Promise(requestAnimationFrame)")
        visit = Visit()
        for event in self._events:
            if event["method"] in ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"):
                visit.complaints.append(json.dumps(event["params"])[:500])
            elif event["method"] == "Network.requestWillBeSent":
                url = event["params"]["request"]["url"]
                if url != path.as_uri() and not url.startswith("data:"):
                    visit.requests.append(url)
        return visit

    def evaluate(self, script: str) -> Any:
        answer = self._call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def screenshot(self, path: Path) -> None:
        height = min(self.evaluate("document.documentElement.scrollHeight"), 8000)
        clip = {"x": 0, "y": 0, "width": 980, "height": height, "scale": 1}
        image = self._call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        path.write_bytes(base64.b64decode(image["data"]))

    def close(self) -> None:
        self._session = {}
        self._send("Browser.close", {})
        self._process.communicate(timeout=PATIENCE)
        self._profile.cleanup()

    def _send(self, method: str, params: dict[str, Any]) -> None:
        assert self._process.stdin
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")

    def _call(self, method: str, **params: Any) -> Any:
        self._send(method, params)
        while (message := self._receive()).get("id") != self._calls:
            self._events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def _receive(self) -> Any:
        assert self._process.stdout
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self._process.stdout], [], [], PATIENCE)
            if not ready or not (more := os.read(self._process.stdout.fileno(), 1 << 20)):
                raise RuntimeError("Chromium stopped answering")
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)
