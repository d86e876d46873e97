"""Headless Chromium and Firefox, each driven through its own protocol, behind the same few methods."""

import base64
import json
import os
import re
import subprocess
from contextlib import ExitStack

from websockets.sync.client import connect

A4_CM = 21.0, 29.7


class Browser:
    """Files that the page saves go to `downloads`. `errors` and `requests` are those since the page was opened."""

    def __init__(self, folder):
        self.downloads, self.profile = folder / "downloads", folder / "profile"
        self.downloads.mkdir()
        self.profile.mkdir()
        self.events, self.stack = [], ExitStack()

    def start(self, command, **pipes):
        process = self.stack.enter_context(subprocess.Popen(command, **pipes))
        self.stack.callback(process.terminate)
        return process

    def send(self, method, **params):
        self.write({"id": 1, "method": method, "params": params})
        while (reply := self.receive()).get("id") is None:
            pass
        assert "error" not in reply and "exceptionDetails" not in reply["result"], reply
        return reply["result"]

    def receive(self):
        self.events.append(json.loads(self.read()))
        return self.events[-1]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def evaluate(self, expression):
        return json.loads(self.run(f"JSON.stringify(({expression}) ?? null)"))

    def each(self, selector, expression):
        """The expression for each element `e` that matches and is shown."""
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter(e => e.getClientRects().length)"
        return self.evaluate(f"{shown}.map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent.trim().replace(/\\s+/g, ' ')")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect()")

    def click(self, selector):
        self.run(
            f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center', inline: 'center'}})"
        )
        # Firefox misplaces a shape inside a picture, so the window is moved by where the shape really is.
        self.run(f"scrollBy(0, {self.boxes(selector)[0]['y']} - innerHeight / 2)")
        # Until the scrolled page is painted, Firefox aims a click at the old one.
        self.run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        box = self.boxes(selector)[0]
        self.click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def fill(self, selector, value):
        field = f"document.querySelector({json.dumps(selector)})"
        self.run(f"{field}.value = {json.dumps(value)}; {field}.dispatchEvent(new Event('input'))")

    def close(self):
        self.stack.close()


class Chromium(Browser):
    """Speaks the DevTools protocol on a pair of pipes."""

    programs = ("chromium", "chromium-browser")

    def launch(self, program):
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
        flags += " disable-component-update remote-debugging-pipe" + " no-sandbox" * (os.geteuid() == 0)
        command = [program, f"--user-data-dir={self.profile}", "--host-resolver-rules=MAP * ~NOTFOUND"]
        # Chromium expects the pipes as descriptors 3 and 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, *command, *(f"--{flag}" for flag in flags.split())]
        self.process = self.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.session, self.unread = {}, b""
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads), eventsEnabled=True)
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.send(f"{domain}.enable")

    def write(self, message):
        self.process.stdin.write(json.dumps(message | self.session).encode() + b"\0")
        self.process.stdin.flush()

    def read(self):
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium exited"
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        return text

    def open(self, path, width, height):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def run(self, script):
        return self.send("Runtime.evaluate", expression=script, awaitPromise=True)["result"].get("value")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def has_saved(self):
        return any(event["state"] == "completed" for event in self.seen("Browser.downloadProgress"))

    def pdf(self):
        width, height = (length / 2.54 for length in A4_CM)
        return base64.b64decode(self.send("Page.printToPDF", paperWidth=width, paperHeight=height)["data"])

    @property
    def errors(self):
        return self.seen("Log.entryAdded") + self.seen("Runtime.exceptionThrown")

    @property
    def requests(self):
        return [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]


class Firefox(Browser):
    """Speaks WebDriver BiDi on a local socket."""

    programs = ("firefox-esr", "firefox")

    def launch(self, program):
        preferences = {
            "network.dns.disabled": True,
            "network.proxy.type": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
            "browser.download.viewableInternally.enabledTypes": "",
        }
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
        (self.profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", self.profile, "--remote-debugging-port=0"]
        home = os.environ | {"HOME": str(self.profile)}
        process = self.start(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=home)
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://127\S+", line)))
        self.socket = self.stack.enter_context(connect(f"{address}/session", max_size=None, proxy=None))
        self.send("session.new", capabilities={})
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}
        events = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.downloadEnd"]
        self.send("session.subscribe", events=events, contexts=[self.tab["context"]])

    def write(self, message):
        self.socket.send(json.dumps(message))

    def read(self):
        return self.socket.recv(timeout=120)

    def open(self, path, width, height):
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height}, **self.tab)
        self.events.clear()
        self.send("browsingContext.navigate", url=path.as_uri(), wait="complete", **self.tab)

    def run(self, script):
        return self.send("script.evaluate", expression=script, target=self.tab, awaitPromise=True)["result"].get(
            "value"
        )

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": [{"type": "pointerMove", "x": x, "y": y}, *presses]}
        self.send("input.performActions", actions=[mouse], **self.tab)

    def has_saved(self):
        return bool(self.seen("browsingContext.downloadEnd"))

    def pdf(self):
        page = dict(zip(("width", "height"), A4_CM, strict=True))
        return base64.b64decode(self.send("browsingContext.print", page=page, **self.tab)["data"])

    @property
    def errors(self):
        return self.seen("log.entryAdded")

    @property
    def requests(self):
        return [event["request"]["url"] for event in self.seen("network.beforeRequestSent")]
