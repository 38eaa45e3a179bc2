"""Exports a Blender scene's meshes, bones and actions as a goldframe rig.

As an add-on it stands under File > Export. Headless:

    blender -b IN.blend --python goldframe_export.py -- OUT.gfrig

Every clip is baked frame by frame, and is then checked against Blender's own vertices. What a rig cannot express is
refused with its cause.
"""
import os
import sys
import traceback
from importlib.util import find_spec
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

bl_info = {
    "name": "goldframe rig (.gfrig)",
    "description": "Export meshes, bones and baked actions for goldframe",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export",
    "category": "Import-Export",
}


def require(module: str, cure: str) -> None:
    if find_spec(module):
        return
    if __name__ != "__main__":
        raise ImportError(cure)
    print(f"goldframe_export: {cure}", file=sys.stderr)
    sys.exit(2)  # after an exception, Blender would exit 0


# Debian's Blender runs on the first Python in PATH, such as pyenv's, which does not look where Debian puts NumPy.
sys.path.append("/usr/lib/python3/dist-packages")
require("numpy", "this Blender has no NumPy; install python3-numpy")

# From here to the next blank line, `make` puts the package's own text, so that the add-on is one file.
sys.path.append(os.path.dirname(os.path.realpath(__file__)))
require("goldframe_rig", "this file needs the folder goldframe_rig beside it; build/goldframe_export.py works alone")
from goldframe_rig.common import ExportError  # noqa: E402
from goldframe_rig.rig import export  # noqa: E402


class ExportRig(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Export the visible meshes, their bones and every action as a goldframe rig"""

    bl_idname = "export_scene.gfrig"
    bl_label = "Export goldframe rig"
    filename_ext = ".gfrig"

    def warn(self, text: str) -> None:
        self.report({"WARNING"}, text)

    def execute(self, context: Any) -> set[str]:
        try:
            export(self.filepath, self.warn)
        except ExportError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def add_to_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportRig.bl_idname, text="goldframe rig (.gfrig)")


def register() -> None:
    bpy.utils.register_class(ExportRig)
    bpy.types.TOPBAR_MT_file_export.append(add_to_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(add_to_menu)
    bpy.utils.unregister_class(ExportRig)


def main(arguments: list[str]) -> int:
    def say(text: str) -> None:
        print(f"goldframe_export: {bpy.data.filepath or 'no file'}: {text}", file=sys.stderr)

    if len(arguments) != 1 or arguments[0].startswith("-") or arguments[0].lower().endswith(".blend"):
        say("usage: blender -b IN.blend --python goldframe_export.py -- OUT.gfrig")
        return 2
    try:
        export(arguments[0], lambda text: say(f"warning: {text}"))
    except ExportError as error:
        say(str(error))
        return 2
    except Exception:  # Blender would print it, and then exit 0
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    if bpy.app.background:
        sys.exit(main(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else []))
    register()
