"""Puts the rig together, checks its clips against Blender's own vertices, and writes the file."""
import functools
import json
import os
from contextlib import ExitStack
from typing import Any, Optional

import bpy
from mathutils import Matrix, Vector

from .animation import Clip, Moment, bake_clips
from .bones import Place, add_armature, bind_body, place_of, posed_frame, tail_of
from .common import TOLERANCE, Body, Bone, ExportError, Json, Warn, changed, is_close, numbers
from .meshes import read_body


def write_place(place: Place, beside: Optional[Json] = None) -> Json:
    """Its rotation is on the same side as that of `beside`."""
    offset, rotation, scale = place
    turn = [rotation.x, rotation.y, rotation.z, rotation.w]
    if beside and sum(a * b for a, b in zip(turn, beside["rotation"])) < 0:
        turn = [-c for c in turn]
    scale = [1 if abs(c - 1) < 2e-6 else c for c in scale]
    return {"offset": numbers(offset), "rotation": numbers(turn), "scale": numbers(scale)}


def check_vertices(body: Body, skins: dict[Bone, Any], moment: Moment, extent: float, when: str) -> None:
    for index, shown in moment.vertices[body.owner.name].items():
        position, influences = body.positions[index], body.influences[index]
        skinned = sum((w * (skins[bone] @ position) for bone, w in influences.items()), Vector())
        miss = ((skinned if influences else position) - shown).length
        if miss > TOLERANCE * extent + 1e-6 * shown.length:
            others = [f'"{m.name}"' for m in body.owner.modifiers if m.show_viewport and m.type != "ARMATURE"]
            cause = (f"a modifier that is animated or follows the Armature ({', '.join(others)}); apply it, or move it "
                     "above" if others else "the mesh moving apart from its armature; parent it to the armature")
            raise ExportError(f'bones cannot express how "{body.owner.name}" moves: {when}, vertex {index} would be '
                              f"off by {miss:.3g}. The likely cause is {cause}")


def differs(a: list[float], b: list[float]) -> bool:
    return any(abs(x - y) > 1e-6 * max(1, abs(x)) for x, y in zip(a, b))


def shortened(keys: list[Json], rest: Json) -> list[Json]:
    """Leaves out what never leaves its rest value; and all keys but one, if the bone holds still."""
    used = [name for name in rest if any(differs(key[name], rest[name]) for key in keys)]
    moves = any(differs(key[name], keys[0][name]) for key in keys for name in used)
    return [{name: key[name] for name in ["time"] + used} for key in (keys if moves else keys[:1])]


def write_clip(clip: Clip, rests: dict[Bone, Json], bodies: list[Body], warn: Warn) -> Json:
    """Each bone is placed from its parent as that is written, so the check sees the frames that goldframe will."""
    render, extent = bpy.context.scene.render, extent_of(bodies)
    times = numbers([(m.frame - clip.moments[0].frame) * render.fps_base / render.fps for m in clip.moments])
    weighted = {bone for body in bodies for influences in body.influences for bone in influences}
    tracks: dict[Bone, list[Json]] = {bone: [] for bone in rests}
    for time, moment in zip(times, clip.moments):
        when = f'on frame {moment.frame:g} of "{clip.name}"'
        frames: dict[Bone, Any] = {}
        for bone, keys in tracks.items():
            tail, shown = tail_of(bone.parent, frames), posed_frame(bone, moment)
            place = place_of(bone, tail, shown, moment)
            frames[bone] = tail @ Matrix.LocRotScale(*place)
            keys.append({"time": time, **write_place(place, keys[-1] if keys else rests[bone])})
            if is_close(frames[bone], shown, size=3):
                continue
            if bone in weighted or not bodies:
                raise ExportError(f'bone "{bone.name}" is sheared {when}, which a rig cannot express; the usual causes '
                                  "are an Inherit Scale other than Full, or a constraint under non-uniform scale")
            warn(f'bone "{bone.name}", which moves no vertex, is written without its shear')
        skins = {bone: frames[bone] @ bone.bind.inverted() for bone in weighted}
        for body in bodies:
            check_vertices(body, skins, moment, extent, when)
    return {"name": clip.name, "length": times[-1],
            "keys": {bone.name: shortened(keys, rests[bone]) for bone, keys in tracks.items()}}


def write_bone(bone: Bone, rest: Json) -> Json:
    place = {name: value for name, value in rest.items() if value != [1, 1, 1] or name != "scale"}
    parent = bone.parent.name if bone.parent else None
    return {"name": bone.name, "parent": parent, "length": numbers([bone.length])[0], **place}


def extent_of(bodies: list[Body]) -> float:
    axes = zip(*(position for body in bodies for position in body.positions))
    return float(max((max(axis) - min(axis) for axis in axes), default=0.0))


def assemble(bodies: list[Body], binds: dict[Any, Any], warn: Warn) -> Json:
    """`binds` has each armature's matrix at rest."""
    armatures = list(binds)
    clips = bake_clips(bodies, armatures)
    moments = [moment for clip in clips for moment in clip.moments]
    bones: dict[str, Bone] = {}
    by_armature = {armature: add_armature(bones, armature, bind, moments) for armature, bind in binds.items()}
    for body in bodies:
        bind_body(bones, body, by_armature.get(body.armature, {}), moments)
    frames = {bone: bone.bind for bone in bones.values()}
    rests = {bone: write_place(place_of(bone, tail_of(bone.parent, frames), bone.bind)) for bone in frames}
    written = [(clip, write_clip(clip, rests, bodies, warn)) for clip in clips]
    return {
        "format": "gfrig",
        "version": 1,
        "bones": [write_bone(bone, rest) for bone, rest in rests.items()],
        "meshes": [mesh for body in bodies for mesh in body.meshes],
        "clips": [text for clip, text in written
                  if clip.is_action or any(len(keys[0]) > 1 for keys in text["keys"].values())],
    }


def read_rest(warn: Warn) -> tuple[list[Body], dict[Any, Any]]:
    """The meshes and the armatures' matrices, with every bone at rest: what hangs from a bone must be there too."""
    shown = [owner for owner in bpy.context.scene.objects if owner.visible_get() and not owner.hide_render]
    with ExitStack() as undo:
        for data in bpy.data.armatures:
            undo.enter_context(changed(data, pose_position="REST"))
        bodies = [read_body(owner, warn) for owner in shown if owner.type == "MESH"]
        bodies = [body for body in bodies if body.meshes]
        graph = bpy.context.evaluated_depsgraph_get()
        instancers = {instance.parent.name for instance in graph.object_instances if instance.is_instance}
        for owner in shown:
            if owner.type in ("CURVE", "SURFACE", "META", "FONT") or owner.name in instancers:
                warn(f'"{owner.name}" is left out, or its instances are; convert it to a plain mesh to export it')
        used = [body.armature for body in bodies] + [body.owner.parent for body in bodies] + shown
        binds = {owner: owner.evaluated_get(graph).matrix_world.copy()
                 for owner in used if owner and owner.type == "ARMATURE"}
    return bodies, binds


def read_scene(warn: Warn) -> Json:
    scene = bpy.context.scene
    with ExitStack() as undo:
        if bpy.context.mode.startswith("EDIT"):
            bpy.ops.object.mode_set(mode="OBJECT")
            undo.callback(bpy.ops.object.mode_set, mode="EDIT")
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        scene.frame_set(scene.frame_current)
        bodies, binds = read_rest(warn)
        if not bodies and not binds:
            raise ExportError("the scene has no visible mesh or armature")
        for armature in binds:
            undo.enter_context(changed(armature.data, pose_position="POSE"))
        rig = assemble(bodies, binds, warn)
    return rig


def layout(value: Any, indent: str = "") -> str:
    """JSON with one bone, vertex, face or key on each line, so that a changed export makes a readable diff."""
    def is_table(item: Any) -> bool:
        if isinstance(item, dict):
            return any(is_table(member) for member in item.values())
        return isinstance(item, list) and bool(item) and isinstance(item[0], (list, dict))

    if not is_table(value):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + layout(item, inner) for item in value) + f"\n{indent}]"
    return "{\n" + ",\n".join(f"{inner}{layout(k)}: {layout(v, inner)}" for k, v in value.items()) + f"\n{indent}}}"


def export(path: str, warn: Warn) -> None:
    """Writes the current scene. A failure leaves any older file whole, and no warning is given twice."""
    text = layout(read_scene(functools.cache(warn))) + "\n"
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(temporary, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
        os.replace(temporary, path)
    except OSError as error:
        if os.path.exists(temporary):
            os.remove(temporary)
        raise ExportError(f'cannot write "{path}": {error.strerror}') from error
