"""Times the tuning page at 960x640, from a slider's event until the browser begins the frame after the new picture.

The CPU time of the server and of all the browser's processes is given too, since a busy machine hardly changes that.
"""
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tune_page import GOLDFRAME, Browser

TARGET_MS = 50
ROUNDS = 60

TIME_CHANGES = """
    const [slider, rounds, done] = arguments;
    const stage = document.getElementById('stage');
    const idle = () => new Promise(resolve => new MutationObserver((_, observer) => {
        observer.disconnect();
        resolve();
    }).observe(stage, {attributeFilter: ['aria-busy']}));
    (async () => {
        const times = [];
        for (let round = 0; round < rounds; round++) {
            await new Promise(resolve => setTimeout(resolve, 40 + round % 17));
            const started = performance.now();
            slider.value = Number(slider.min) + (slider.max - slider.min) * (0.1 + round % 30 / 100);
            slider.dispatchEvent(new Event('input'));
            await idle();
            await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
            times.push(performance.now() - started);
        }
        done(times);
    })();"""


def cpu_ms(pid):
    """Of a process and those below it."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
    except OSError:
        return 0
    return sum(map(int, fields[11:15])) * 1000 / os.sysconf("SC_CLK_TCK") + sum(map(cpu_ms, children))


page = Browser()
missed = False
try:
    page.driver.set_window_size(1500, 1150)
    page.driver.set_script_timeout(300)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_call([GOLDFRAME, "render", "Show", "--set", "/size=[960,640]", "-o", "art.png"], cwd=folder)
        for effect, key in [("Waves3D", "amplitude"), ("Ripple3D", "amplitude"), ("ShakyTiles3D", "range")]:
            page.tune(folder, effect, "--image", "art.png")
            page.set("#scrub", 170)
            slider = page.find(f"[data-key$='/{key}'] [type=range]")
            processes = [page.server.pid, page.driver.service.process.pid]
            page.driver.execute_async_script(TIME_CHANGES, slider, ROUNDS // 4)
            before = list(map(cpu_ms, processes))
            times = page.driver.execute_async_script(TIME_CHANGES, slider, ROUNDS)
            server, browser = ((cpu_ms(pid) - start) / ROUNDS for pid, start in zip(processes, before))
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{effect:14} median {median:5.1f} ms, 95% within {high:5.1f} ms (target {TARGET_MS}); "
                  f"CPU: server {server:.1f} ms, browser {browser:.1f} ms")
            missed |= median > TARGET_MS
finally:
    page.close()
sys.exit(missed)
