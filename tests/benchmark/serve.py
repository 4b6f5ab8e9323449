"""The benchmark's rows for geodesic-serve, measured on loopback from a Chromium that shares the machine with it."""

import contextlib
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "serve"))

from chromium import Chromium, Tab
from serving import Client, serving

VIEWERS = 20
SETTLING = 1.2  # seconds for the camera's glide to end

# From a drag to the moment that the browser shows the first frame in which the picture has moved. A simulated wheel
# would not do: Chromium stamps it, and then holds it until the page has been drawn again.
WATCH = """window.delay = new Promise(resolve => {
  const video = document.querySelector("video");
  const context = new OffscreenCanvas(32, 18).getContext("2d", {willReadFrequently: true});
  const look = () => (context.drawImage(video, 0, 0, 32, 18), context.getImageData(0, 0, 32, 18).data);
  const before = look();
  const onFrame = start => (_, frame) => {
    const change = look().reduce((sum, value, i) => sum + Math.abs(value - before[i]), 0) / before.length;
    if (change > 2) resolve(frame.expectedDisplayTime - start);
    else video.requestVideoFrameCallback(onFrame(start));
  };
  addEventListener("pointermove", event => video.requestVideoFrameCallback(onFrame(event.timeStamp)), {once: true});
}); 0"""

# Viewers with connections and decoders of their own, in one page that has nothing else to do.
CROWD = """(async () => {
  history.replaceState(null, "", "/");
  const {Link} = await import("/static/link.js"), on = new Proxy({}, {get: () => () => {}});
  window.decoded = async link => !link.peer ? 0 :
    [...(await link.peer.getStats()).values()].reduce((sum, each) => sum + (each.framesDecoded || 0), 0);
  window.crowd = [];
  window.join = async () => {
    const link = new Link(on), start = performance.now();
    crowd.push(link);
    while (!await decoded(link)) await new Promise(resolve => setTimeout(resolve, 20));
    return performance.now() - start;
  };
})()"""


@contextlib.contextmanager
def browser():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, Chromium.running(Path(folder)) as chromium:
        yield chromium


def megabytes(server):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1000


def latency(seconds):
    """The default look, at rest so that only input changes it, and at the size that the server settles on."""
    with serving("--camera", "motion=none", "time-scale=0") as server, browser() as chromium, Client(server) as client:
        tab = Tab(chromium, server.link, (960, 540))
        tab.until("document.body.matches('.live.steerable')")
        tab.mouse("Pressed", 400, 300, clickCount=1)
        time.sleep(15 * seconds)
        delays, since = [], len(client.messages)
        for turn in range(max(round(20 * seconds), 2)):
            time.sleep(SETTLING + random.random() / 30)
            tab.run(WATCH)
            tab.mouse("Moved", 400, 300 if turn % 2 else 400, buttons=1)
            delays.append(tab.run("delay"))
        statuses = [message for message in client.messages[since:] if message["type"] == "status"]
    width, height = sorted(status["size"] for status in statuses)[len(statuses) // 2]
    rate, median = np.mean([status["rate"] for status in statuses]), np.median(delays)
    yield "Served: the size that it picks", f"{width}x{height} at {rate:.1f} fps", "28 fps", rate >= 28
    yield (
        "Served: from a drag to the displayed frame",
        f"median {median:.0f} ms, longest {max(delays):.0f} ms",
        "100 ms",
        median < 100,
    )


def crowd(seconds):
    def decoded():
        return np.array(tab.run("Promise.all(crowd.map(decoded))"))

    def replace_all():
        for _ in range(VIEWERS):
            tab.run("crowd.shift().close(); join()")

    options = "--size", "256x144", "--rate", "15", "--tracer", "quality=draft", "--viewers", str(2 * VIEWERS)
    with serving(*options) as server, browser() as chromium:
        tab = Tab(chromium, f"{server.link}static/page.css")
        tab.run(CROWD)
        waits = [tab.run("join()") for _ in range(VIEWERS)]
        yield (
            "Served: from joining to the first frame",
            f"median {np.median(waits):.0f} ms",
            "1000 ms",
            np.median(waits) < 1000,
        )

        time.sleep(20 * seconds)
        early, before, span = megabytes(server), decoded(), 60 * seconds
        time.sleep(span)
        growth, slowest = megabytes(server) - early, (decoded() - before).min() / span
        figure = f"{early:.0f} MB, growing by {growth:.1f} MB in {span:.0f} s; the slowest decodes {slowest:.1f} fps"
        yield f"Served: {VIEWERS} viewers at 256x144 and 15 fps", figure, "2 MB of growth", growth < 2

        replace_all()
        early = megabytes(server)
        for _ in range(3):
            replace_all()
        growth = megabytes(server) - early
        yield f"Served: growth as {3 * VIEWERS} more come and go", f"{growth:.1f} MB", "10 MB", growth < 10


def rows(seconds):
    """What was measured, the figure, the target and whether it is met."""
    yield from latency(seconds)
    yield from crowd(seconds)
