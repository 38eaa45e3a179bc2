"""compare_transitions.py GOLDFRAME RECORDINGS: holds the transitions' templates to Cocos2d-x 3.17's own classes.

Each template is given the recording's two scenes in place of its pictures. It must then draw the recorded pictures, and
every frame of the recording's scene up to the moment when the engine would swap scenes.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

goldframe = sys.argv[1]
names = {name.lower(): name for name in subprocess.check_output([goldframe, "list", "--names"], text=True).split()}


def run(*words):
    return subprocess.check_output([goldframe, *words])


def named_nodes(nodes):
    for node in nodes:
        yield node.get("name"), node
        yield from named_nodes(node.get("children", []))


def expand(case, folder):
    recorded = json.loads((case / "scene.json").read_text().replace("../images", str(case.parent / "images")))
    kind, *backward = case.name.split("-")[2:]
    run("init", names["transition" + kind], folder, "--engine", "3.17", "--set", f"/size={recorded['size']}",
        *(["--set", "backward=true"] if backward else []))
    scene = json.loads((folder / "scene.json").read_text())
    ours, theirs = dict(named_nodes(scene["nodes"])), dict(named_nodes(recorded["nodes"]))
    for name in ("outgoing", "incoming"):
        ours[name]["children"] = theirs[name]["children"]
    (folder / "scene.json").write_text(json.dumps(scene))
    return recorded["capture"]


cases = sorted(Path(sys.argv[2]).resolve().glob("control-transition-*"))
assert cases, "no recordings were found"
for case in cases:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for frame in expand(case, folder):
            run("render", folder, "--frames", str(frame), "-o", folder / "frame.png")
            run("diff", case / f"{frame:04}.png", folder / "frame.png", "--max-diff", "1")
        frames = [run("render", scene, "--frames", "0-59", "-o", "-") for scene in (case, folder)]
        assert frames[0] == frames[1], f"{case.name}: the template draws other frames"
    print(f"  PASS  {case.name}")
