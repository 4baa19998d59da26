"""The system's Firefox and WebKit, which Playwright cannot drive. Debian has no geckodriver for Selenium either."""

import contextlib
import json
import os
import signal
import subprocess
import time

import websocket

from tests.programs import firefox, webkit_driver
from tests.support import fetch, free_port, wait_for


class Engine:
    """A subclass has `open(url)`, `act(actions)` with WebDriver's actions, and `evaluate(expression)`."""

    def launch(self, command, folder):
        env = os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        with (folder / "browser.log").open("wb") as log:
            self.process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)

    def close(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait()

    def until(self, expression):
        deadline = time.monotonic() + 90
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def drag(self, start, end):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 100} for x, y in (start, end)]
        steps = [moves[0], {"type": "pointerDown", "button": 0}, moves[1], {"type": "pointerUp", "button": 0}]
        self.act([{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, key, times):
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.act([{"type": "key", "id": "keyboard", "actions": steps * times}])


class Firefox(Engine):
    """Through WebDriver BiDi, which it speaks itself."""

    program = staticmethod(firefox)

    def start(self, folder):
        port = str(free_port())
        size = ["--width", "1366", "--height", "850"]
        self.launch([firefox(), "--headless", "--profile", folder, "--remote-debugging-port", port, *size], folder)
        options = {"suppress_origin": True, "timeout": 90, "http_no_proxy": ["127.0.0.1"]}
        self.socket = wait_for(lambda: websocket.create_connection(f"ws://127.0.0.1:{port}/session", **options))
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def act(self, actions):
        self.send("input.performActions", context=self.context, actions=actions)

    def evaluate(self, expression):
        script, target = f"JSON.stringify(({expression}) ?? null)", {"context": self.context}
        answer = self.send("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])


class WebKit(Engine):
    """Through its WebDriver, on a virtual screen."""

    program = staticmethod(webkit_driver)

    def start(self, folder):
        port = free_port()
        self.launch(["xvfb-run", "-a", "-s", "-screen 0 1366x850x24", webkit_driver(), f"--port={port}"], folder)
        self.address = f"http://127.0.0.1:{port}"
        wait_for(lambda: fetch(f"{self.address}/status"))
        self.address += f"/session/{self.send('session', capabilities={})['sessionId']}"
        self.send("window/rect", width=1366, height=850)

    def send(self, command, **body):
        return json.loads(fetch(f"{self.address}/{command}", data=json.dumps(body).encode()))["value"]

    def open(self, url):
        self.send("url", url=url)

    def act(self, actions):
        self.send("actions", actions=actions)

    def evaluate(self, expression):
        return self.send("execute/sync", script=f"return ({expression})", args=[])
