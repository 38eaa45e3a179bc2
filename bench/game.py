"""game.py GOLDFRAME DEMO-GAME

What `check` of a game costs beside the game's own run on llvmpipe, and whether its memory grows with the length.
The game's own run has Mesa's defaults, a warm shader cache, and an X server that is already up. CPU time includes the
X server's, on both sides.
"""
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHORT, LONG = 60, 600
DRAWERS: dict[str, list[str]] = {"goldframe": [], "Mesa": ["--driver"]}
ROUNDS = int(os.environ.get("ROUNDS", "3"))


class Cost(NamedTuple):
    wall: float
    cpu: float


def cpu_seconds(server: int) -> float:
    """Of the X server, and of the children that have ended."""
    ticks = Path(f"/proc/{server}/stat").read_text().split()[13:15]
    times = os.times()
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + times.children_user + times.children_system


def measure(command: list[str], env: dict[str, str]) -> Cost:
    server = int(Path(f"/tmp/.X{env['DISPLAY'][1:]}-lock").read_text())
    before, began = cpu_seconds(server), time.monotonic()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return Cost(time.monotonic() - began, cpu_seconds(server) - before)


def peak_kilobytes(command: list[str]) -> int:
    """Of goldframe itself. The system's own count would give that of the game, which is larger."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1])
            time.sleep(0.02)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def record(goldframe: str, case: str, length: int, game: list[str], *flags: str) -> list[str]:
    subprocess.run([goldframe, "record", case, "--length", str(length), *flags, "--", *game], check=True,
                   stdout=subprocess.DEVNULL)
    return [goldframe, "check", case]


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def race(row: str, check: list[str], own: list[str], env: dict[str, str]) -> None:
    measure(own, env)
    pairs = [(measure(own, env), measure(check, env)) for _ in range(ROUNDS)]
    alone, checked = (median([pair[side] for pair in pairs]) for side in (0, 1))
    print(f"| {row} | {alone.cpu:.2f} s | {checked.cpu:.2f} s | {checked.cpu / alone.cpu:.2f} | "
          f"{checked.wall / alone.wall:.2f} |", flush=True)


def main() -> None:
    goldframe, demo = sys.argv[1:]
    sprites = ["love", str(Path(__file__).with_name("sprites"))]
    games = [("`demo/game.c`, 480×320", [demo], (SHORT, LONG)),
             ("300 sprites in LÖVE, 800×600", sprites, (SHORT, LONG)),
             ("the same, 1920×1080", [*sprites, "large"], (LONG,))]
    print("| game | frames | drawn by | CPU time alone | CPU time of `check` | ratio | ratio on the wall |\n"
          "| --- | ---: | --- | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        # xvfb-run makes the cookie, and keeps the server up for as long as its command reads.
        holder = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24 -noreset", "sh", "-c",
                  'echo "$DISPLAY"; echo "$XAUTHORITY"; cat']
        with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            env = dict(os.environ, DISPLAY=server.stdout.readline().strip(),
                       XAUTHORITY=server.stdout.readline().strip(), HOME=folder, LIBGL_ALWAYS_SOFTWARE="1",
                       SDL_VIDEODRIVER="x11")
            for name, game, lengths in games:
                for length, (drawer, flags) in itertools.product(lengths, DRAWERS.items()):
                    check = record(goldframe, f"{folder}/case", length, game, *flags)
                    race(f"{name} | {length} | {drawer}", check, [*game, str(length)], env)
        for drawer, flags in DRAWERS.items():
            few, many = (peak_kilobytes(record(goldframe, f"{folder}/case", length, [demo], *flags)) / 1024
                         for length in (LONG // 2, 5 * LONG))
            print(f"Drawn by {drawer}, goldframe's memory is {few:.1f} MB for {LONG // 2} frames of the demo, and "
                  f"{many:.1f} MB for {5 * LONG}.")


if __name__ == "__main__":
    main()
