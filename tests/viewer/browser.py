"""Headless Chromium, driven over its DevTools pipe with real clicks and keys."""

import base64
import io
import json
import os
import subprocess
import time

import numpy as np
from PIL import Image

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--window-size=900,1000"),
    # Frames stay in the page's process, where the page's session can read them.
    "--disable-features=IsolateSandboxedIframes",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
PATIENCE = 120


class Browser:
    def __init__(self, program, profile):
        # It reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *FLAGS]
        self.process = subprocess.Popen(
            [*command, f"--user-data-dir={profile}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.events, self._unread, self._session, self._calls = [], b"", {}, 0
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self._read()).get("id") != self._calls:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        self.wait(lambda: self.value("document.readyState") == "complete")

    def frames(self):
        """The contexts of the page's iframes, for `value`."""
        children = self.call("Page.getFrameTree")["frameTree"]["childFrames"]
        worlds = [self.call("Page.createIsolatedWorld", frameId=c["frame"]["id"]) for c in children]
        return [{"contextId": world["executionContextId"]} for world in worlds]

    def value(self, script, **context):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, **context)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.complaints()
            time.sleep(0.01)

    def press(self, *keys):
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def click(self, selector):
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

    def canvas(self, **context):
        address = self.value("document.querySelector('canvas').toDataURL()", **context)
        return np.array(_image(address.partition(",")[2]))

    def screenshot(self):
        return _image(self.call("Page.captureScreenshot")["data"])

    def complaints(self):
        """Errors, and requests for anything but the page itself."""
        requests = [e for e in self.events if e["method"] == "Network.requestWillBeSent"]
        addresses = [request["params"]["request"]["url"] for request in requests[1:]]
        errors = ("Runtime.exceptionThrown", "Log.entryAdded")
        return [address for address in addresses if not address.startswith("data:")] + [
            event for event in self.events if event["method"] in errors
        ]

    def close(self):
        self.process.stdin.close()  # It quits when its pipe is closed.
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def _read(self):
        while b"\0" not in self._unread:
            more = self.process.stdout.read1()
            assert more, "the browser has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)


def _image(encoded):
    return Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB")
