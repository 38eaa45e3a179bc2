"""Plays each action frame by frame, and notes what Blender shows."""
import math
import re
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Iterator

import bpy
from mathutils import Matrix, Quaternion

from .common import Y_UP, Body, ExportError, changed, detached
from .meshes import shape_values

CHECKED_VERTICES = 500  # of each mesh on each frame; a larger mesh has different ones checked on each
NEUTRAL = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}


@dataclass
class Moment:
    """What Blender shows on one frame."""

    frame: float
    objects: dict[str, Any]
    poses: dict[tuple[str, str], Any]
    channels: dict[tuple[str, str], tuple[Any, Any]]  # a bone's keyed move and turn, as a matrix, and its keyed scale
    vertices: dict[str, dict[int, Any]]


@dataclass
class Clip:
    name: str
    moments: list[Moment]
    is_action: bool


def channels_of(bone: Any) -> tuple[Any, Any]:
    if bone.rotation_mode == "AXIS_ANGLE":
        turn = Quaternion(bone.rotation_axis_angle[1:], bone.rotation_axis_angle[0])
    else:
        turn = bone.rotation_quaternion.normalized() if bone.rotation_mode == "QUATERNION" else bone.rotation_euler
    return Matrix.LocRotScale(None if bone.bone.use_connect else bone.location, turn, None), bone.scale.copy()


def observe(frame: float, bodies: list[Body], armatures: list[Any]) -> Moment:
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    moment = Moment(frame, {}, {}, {}, {})
    for armature in armatures:
        evaluated = armature.evaluated_get(graph)
        moment.objects[armature.name] = evaluated.matrix_world.copy()
        for bone in evaluated.pose.bones:
            moment.poses[armature.name, bone.name] = bone.matrix.copy()
            moment.channels[armature.name, bone.name] = channels_of(bone)
    for body in bodies:
        name, evaluated = body.owner.name, body.owner.evaluated_get(graph)
        vertices, matrix = evaluated.data.vertices, Y_UP @ evaluated.matrix_world
        if shape_values(body.owner) != body.shapes:
            raise ExportError(f'the shape keys of "{name}" are animated, which a rig cannot express; export glTF')
        if len(vertices) != len(body.positions):
            raise ExportError(f'the modifiers of "{name}" change its number of vertices on frame {frame:g}')
        step = len(vertices) // CHECKED_VERTICES + 1
        moment.objects[name] = evaluated.matrix_world.copy()
        moment.vertices[name] = {i: matrix @ vertices[i].co for i in range(int(frame) % step, len(vertices), step)}
    return moment


def bake(start: float, end: float, bodies: list[Body], armatures: list[Any]) -> list[Moment]:
    scene = bpy.context.scene
    frames = [start + step for step in range(math.ceil(end - start - 1e-3))] + [end]
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        moments = [observe(frame, bodies, armatures) for frame in frames]
    return moments


def check_drivers() -> None:
    """Blender takes a driver that it may not run as 0, and goes on."""
    for owner in [*bpy.context.scene.objects, *bpy.data.armatures] if bpy.app.autoexec_fail else []:
        for curve in owner.animation_data.drivers if owner.animation_data else []:
            driver = curve.driver
            if driver.type == "SCRIPTED" and not (curve.mute or driver.is_valid or driver.is_simple_expression):
                raise ExportError(f'Blender did not run the Python of a driver of "{owner.name}", {curve.data_path}; '
                                  "if you trust the file, start Blender with --enable-autoexec before its name")


def keyed_paths(action: Any, slot: Any) -> set[str]:
    if slot is None:
        return {curve.data_path for curve in action.fcurves}
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return {curve.data_path for bag in bags if bag.slot_handle == slot.handle for curve in bag.fcurves}


def slots_of(action: Any) -> list[Any]:
    """From Blender 4.4 an action has a slot for each thing that it moves. Before that it is like one slot, None."""
    if bpy.app.version < (4, 4):
        return [None]
    return [slot for slot in action.slots if slot.target_id_type in ("OBJECT", "UNSPECIFIED")]


def active_action(owner: Any) -> Any:
    return owner.animation_data.action if owner.animation_data else None


def claim(owner: Any, action: Any, slot: Any) -> int:
    """How surely a slot is this object's own: it plays it, has it in a strip, or has given it its name. Or else 0."""
    data = owner.animation_data
    strips = [strip for track in data.nla_tracks for strip in track.strips] if data else []
    for rank, users in ((3, [data] if data else []), (2, strips)):
        if any(user.action == action and (slot is None or user.action_slot == slot) for user in users):
            return rank
    return int(slot is not None and slot.name_display == owner.name)


def fits(armature: Any, action: Any, slot: Any) -> bool:
    bones = tuple(bone.path_from_id() for bone in armature.pose.bones)
    return claim(armature, action, slot) == 3 or any(path.startswith(bones) for path in keyed_paths(action, slot))


def casts_of(action: Any, armatures: list[Any]) -> list[dict[Any, Any]]:
    """Each clip that an action gives, as a slot for each armature. Slots of different armatures play together."""
    slots = slots_of(action)
    claims: list[tuple[int, Any, Any]] = []
    for slot in slots:
        fitting = [armature for armature in armatures if fits(armature, action, slot)]
        owners = [armature for armature in fitting if claim(armature, action, slot)]
        if not owners and (len(slots) == 1 or not any(claim(other, action, slot) for other in bpy.data.objects)):
            idle = [armature for armature in fitting if not any(claim(armature, action, other) for other in slots)
                    and all(armature != taken for _, taken, _ in claims)]
            owners = (idle or fitting)[:1]
        claims += [(claim(armature, action, slot), armature, slot) for armature in owners]
    casts: list[dict[Any, Any]] = [{}]
    for _, armature, slot in sorted(claims, key=lambda entry: -entry[0]):
        if armature in casts[0]:
            casts.append({armature: slot})
        else:
            casts[0][armature] = slot
    return casts if claims else []


def reset(armature: Any, path: str, undo: ExitStack) -> None:
    """A bone's transform goes to rest. Anything else, such as a constraint's influence, is only put back later."""
    custom = re.fullmatch(r'(.*)\["((?:[^"\\]|\\.)*)"\]', path)
    holder, name = custom.groups() if custom else path.rpartition(".")[::2]
    try:
        owner, value = armature.path_resolve(holder) if holder else armature, armature.path_resolve(path)
    except ValueError:  # the action was made for another rig too
        return
    if custom:
        undo.callback(owner.__setitem__, bpy.utils.unescape_identifier(name), detached(value))
    else:
        value = NEUTRAL.get(name, value) if isinstance(owner, bpy.types.PoseBone) else value
        undo.enter_context(changed(owner, **{name: detached(value)}))


@contextmanager
def playing(armature: Any, action: Any, slot: Any) -> Iterator[None]:
    """Plays one action alone. Whatever any action keys is reset first, or it would keep another's last value."""
    with ExitStack() as undo:
        every = [(other, part) for other in bpy.data.actions for part in slots_of(other)]
        for path in sorted({path for pair in every if fits(armature, *pair) for path in keyed_paths(*pair)}):
            reset(armature, path, undo)
        if not armature.animation_data:
            armature.animation_data_create()
            undo.callback(armature.animation_data_clear)
        data = armature.animation_data
        if data.use_tweak_mode:
            raise ExportError(f'"{armature.name}" is in the NLA editor\'s tweak mode; leave it first')
        undo.enter_context(changed(data, use_nla=False, action_influence=1, action_blend_type="REPLACE"))
        if slot is not None:  # assigning an action picks a slot by its name, which may be another's
            undo.callback(setattr, data, "last_slot_identifier", data.last_slot_identifier)
            if data.action:
                undo.callback(setattr, data, "action_slot", data.action_slot)
        undo.enter_context(changed(data, action=action))
        if slot is not None:
            data.action_slot = slot
        yield


def bake_clips(bodies: list[Body], armatures: list[Any]) -> list[Clip]:
    """With no action on any armature, the scene's own range comes first: drivers, NLA strips and moving objects."""
    scene, clips = bpy.context.scene, []
    if not any(active_action(armature) for armature in armatures):
        clips.append(Clip(scene.name, bake(scene.frame_start, scene.frame_end, bodies, armatures), False))
    active = [active_action(armature) for armature in armatures]
    for action in dict.fromkeys(action for action in active + list(bpy.data.actions) if action):
        for index, cast in enumerate(casts_of(action, armatures)):
            with ExitStack() as undo:
                for armature, slot in cast.items():
                    undo.enter_context(playing(armature, action, slot))
                name = f"{action.name}.{slot.name_display}" if index else action.name
                start, end = action.frame_range
                clips.append(Clip(name, bake(start, end, bodies, armatures), True))
    check_drivers()
    return clips
