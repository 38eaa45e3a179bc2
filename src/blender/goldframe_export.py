"""Exports a Blender scene's meshes, bones and actions as a goldframe rig.

As an add-on it stands under File > Export. Headless:

    blender -b IN.blend --python goldframe_export.py -- OUT.gfrig

Every clip is baked frame by frame, and is then checked against Blender's own vertices. What a rig cannot express is
refused with its cause. This is one file so that Blender can install it and run it as it is.
"""
import base64
import functools
import json
import math
import os
import re
import sys
import tempfile
import traceback
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, Optional

import bpy
from bpy_extras.io_utils import ExportHelper
from mathutils import Matrix, Quaternion, Vector

bl_info = {
    "name": "goldframe rig (.gfrig)",
    "description": "Export meshes, bones and baked actions for goldframe",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export",
    "category": "Import-Export",
}

Json = dict[str, Any]
Place = tuple[Any, Any, Any]  # a bone's offset, rotation and scale, from its parent's tail
Warn = Callable[[str], None]

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))  # (x, y, z) to (x, z, -y)
ALONG_X = Matrix(((0, -1, 0, 0), (1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)))  # Blender's bones lie along +y
TOLERANCE = 1e-4  # of a matrix's largest entry, or of the model's extent
LEAST_WEIGHT = 1e-4  # Blender leaves a vertex with no more than this in all where it is
CHECKED_VERTICES = 500  # of each mesh on each frame; a larger mesh has different ones checked on each
NEUTRAL = {
    "location": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}


class ExportError(Exception):
    """Something that a rig cannot express, or a file that cannot be read or written."""


@dataclass(eq=False)
class Bone:
    """One of an armature's bones, or, with no `source`, a bone that stands for the object `owner`."""

    name: str
    parent: Optional["Bone"]
    owner: Any
    source: Optional[str] = None
    length: float = 0.0
    unit: float = 1.0  # the armature's uniform scale, which is folded into offsets and lengths
    bind: Any = None
    axes: Any = None  # of a bone that stands for an object: where it lies in that object's own space


@dataclass(eq=False)
class Body:
    """A mesh object as it is before its armature moves it."""

    owner: Any
    armature: Any
    positions: list[Any]
    weights: list[dict[str, float]]  # by Blender's bone names
    meshes: list[Json]
    bind: Any
    shapes: list[float]
    influences: list[dict[Bone, float]] = field(default_factory=list)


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


def numbers(values: Any) -> list[float]:
    if not all(math.isfinite(value) for value in values):
        raise ExportError("the scene holds a number that is NaN or infinite")
    return [float(f"{value:.8g}") + 0.0 for value in values]


def is_close(a: Any, b: Any, tolerance: float = TOLERANCE, size: int = 4) -> bool:
    cells = [(row, column) for row in range(size) for column in range(size)]
    largest = max(abs(matrix[row][column]) for matrix in (a, b) for row, column in cells)
    return all(abs(a[row][column] - b[row][column]) <= tolerance * largest + 1e-9 for row, column in cells)


def detached(value: Any) -> Any:
    """Blender's vectors and arrays are views, which change with the property."""
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, (str, bpy.types.bpy_struct)) else value


@contextmanager
def changed(owner: Any, **values: Any) -> Iterator[None]:
    """Sets properties, and puts them back, so that an export leaves the artist's scene as it was."""
    before = {name: detached(getattr(owner, name)) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


# Materials


def to_bytes(linear: Any) -> list[int]:
    """Blender's colours are linear; a frame's bytes are sRGB."""
    levels = [12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in linear[:3]] + [linear[3]]
    return [round(255 * min(max(level, 0), 1)) for level in levels]


def upstream(socket: Any) -> list[Any]:
    """The nodes that feed a socket, nearest first."""
    nodes = [link.from_node for link in socket.links]
    for node in nodes:
        nodes += {link.from_node for given in node.inputs for link in given.links} - set(nodes)
    return nodes


def saved_as_png(image: Any) -> bytes:
    copy = bpy.data.images.new("goldframe", image.size[0], image.size[1], alpha=True)
    try:
        pixels = image.pixels[:]
        if image.is_float:
            pixels = [level / 255 for at in range(0, len(pixels), 4) for level in to_bytes(pixels[at:at + 4])]
        copy.pixels = pixels
        with tempfile.TemporaryDirectory() as folder:
            copy.filepath_raw, copy.file_format = os.path.join(folder, "texture.png"), "PNG"
            copy.save()
            with open(copy.filepath_raw, "rb") as file:
                return file.read()
    finally:
        bpy.data.images.remove(copy)


def data_uri(image: Any) -> str:
    """A PNG or JPEG goes in as it is; any other picture, or one that has been painted on, as a new PNG."""
    path = bpy.path.abspath(image.filepath, library=image.library)
    data = b""
    if image.packed_file:
        data = image.packed_file.data
    elif image.source == "FILE" and os.path.isfile(path):
        with open(path, "rb") as file:
            data = file.read()
    if image.is_dirty or not data.startswith((b"\x89PNG", b"\xff\xd8")):
        if not image.size[0]:
            raise ExportError(f'the image "{image.name}" cannot be read from "{path}"')
        data = saved_as_png(image)
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


@dataclass
class Surface:
    """A material: its keys in the rig, and what it asks of the vertices."""

    keys: Json
    uv_map: str = ""
    uv_matrix: Any = None
    colors: Optional[str] = None  # the name of a colour attribute; "" for the active one


def read_texture(node: Any, surface: Surface, material: str) -> None:
    surface.keys["texture"] = data_uri(node.image)
    surface.keys["filter"] = "nearest" if node.interpolation == "Closest" else "linear"
    surface.keys["wrap"] = {"REPEAT": "repeat", "MIRROR": "mirror"}.get(node.extension, "clamp")
    surface.uv_matrix = Matrix.Identity(4)
    links = node.inputs["Vector"].links
    while links:
        source, links, socket = links[0].from_node, (), links[0].from_socket
        if source.type == "MAPPING" and source.vector_type == "POINT":
            steps = (source.inputs[name].default_value for name in ("Location", "Rotation", "Scale"))
            surface.uv_matrix @= Matrix.LocRotScale(*steps)
            links = source.inputs["Vector"].links
        elif source.type == "REROUTE":
            links = source.inputs[0].links
        elif source.type == "UVMAP":
            surface.uv_map = source.uv_map
        elif socket.name != "UV":
            raise ExportError(f'material "{material}" places its image by "{source.name}"; only UV maps can be')


def factors(socket: Any) -> list[Any]:
    """A colour as a product: each factor is a constant, as a tuple, or a node."""
    if not socket.is_linked:
        return [tuple(socket.default_value)] if socket.type == "RGBA" else []
    node = socket.links[0].from_node
    inputs = [given for given in node.inputs if given.enabled]
    if node.type == "RGB":
        return [tuple(node.outputs[0].default_value)]
    if node.type == "REROUTE":
        return factors(inputs[0])
    if getattr(node, "blend_type", "") == "MULTIPLY" and not inputs[0].is_linked and inputs[0].default_value == 1:
        return factors(inputs[1]) + factors(inputs[2])
    return [node]


def read_color(material: Any, socket: Any, surface: Surface, warn: Warn) -> list[float]:
    """A rig multiplies one image, one colour attribute and a constant. Of other nodes, it keeps only those inputs."""
    product, nodes = factors(socket), upstream(socket)
    constants = [factor for factor in product if isinstance(factor, tuple)]
    image = next((node for node in nodes if node.type == "TEX_IMAGE" and node.image), None)
    attribute = next((node for node in nodes if node.type in ("VERTEX_COLOR", "ATTRIBUTE")), None)
    if image:
        read_texture(image, surface, material.name)
    if attribute:
        surface.colors = attribute.layer_name if attribute.type == "VERTEX_COLOR" else attribute.attribute_name
    if any(not isinstance(factor, tuple) and factor not in (image, attribute) for factor in product):
        kept = f'the image "{image.image.name}"' if image else "vertex colours" if attribute else "its viewport colour"
        warn(f'material "{material.name}" computes its colour with nodes; the rig has only {kept}')
        if not image and not attribute:
            return list(material.diffuse_color)
    return [math.prod(constant[channel] for constant in constants) for channel in range(3)] + [1]


def cutoff_of(material: Any, alpha: Any) -> Optional[float]:
    """Blender 4.2 has no Alpha Clip; a Math node that rounds or compares the alpha stands for it."""
    if material.blend_method == "CLIP":
        return float(material.alpha_threshold)
    for node in [node for node in upstream(alpha) if node.type == "MATH"] if alpha else []:
        if node.operation == "ROUND":
            return 0.5
        if node.operation in ("GREATER_THAN", "LESS_THAN") and not node.inputs[1].is_linked:
            return float(node.inputs[1].default_value)
    return None


def read_alpha(material: Any, shader: Any, color: list[float], surface: Surface) -> None:
    alpha = shader.inputs.get("Alpha") if shader else None
    if alpha and not alpha.is_linked:
        color[3] = alpha.default_value
    is_opaque = material.blend_method == "OPAQUE" and not hasattr(material, "surface_render_method")
    if is_opaque or not (color[3] < 1 or (alpha and alpha.is_linked)):
        return
    cutoff = cutoff_of(material, alpha)
    if cutoff is None:
        surface.keys["alpha_mode"] = "blend"
    else:
        surface.keys.update(alpha_mode="mask", alpha_cutoff=min(max(math.ceil(255 * cutoff), 1), 255))


def read_material(material: Any, warn: Warn) -> Surface:
    if material is None:
        return Surface({"double_sided": True}, colors="")
    surface = Surface({"double_sided": not material.use_backface_culling})
    tree = material.node_tree if material.use_nodes else None
    output = tree and (tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES"))
    color, shader = list(material.diffuse_color), None
    if output and output.inputs["Surface"].is_linked:
        nodes = upstream(output.inputs["Surface"])
        shader = next((node for node in nodes if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")), None)
        color = read_color(material, shader.inputs[0] if shader else output.inputs["Surface"], surface, warn)
    read_alpha(material, shader, color, surface)
    surface.keys["color"] = to_bytes(color)
    return surface


# Meshes


def armature_modifier(owner: Any) -> Any:
    found = [m for m in owner.modifiers if m.type == "ARMATURE" and m.show_viewport and m.object]
    if len(found) > 1:
        raise ExportError(f'"{owner.name}" has {len(found)} Armature modifiers; a rig can express one')
    for modifier in found:
        for is_used, what in (
            (modifier.use_deform_preserve_volume, "Preserve Volume"),
            (modifier.use_bone_envelopes, "Bone Envelopes"),
            (modifier.vertex_group, "a vertex group as its mask"),
        ):
            if is_used:
                raise ExportError(f'the Armature modifier of "{owner.name}" uses {what}, which a rig cannot express')
    return found[0] if found and found[0].use_vertex_groups else None


def read_weights(owner: Any, mesh: Any, armature: Any) -> list[dict[str, float]]:
    bones = {bone.name: bone for bone in armature.data.bones if bone.use_deform} if armature else {}
    names = {group.index: group.name for group in owner.vertex_groups if group.name in bones}
    weights = []
    for vertex in mesh.vertices:
        given = {names[g.group]: g.weight for g in vertex.groups if g.group in names and g.weight > 0}
        total = sum(given.values())
        weights.append({name: weight / total for name, weight in given.items()} if total > LEAST_WEIGHT else {})
    for name in sorted({name for vertex in weights for name in vertex}):
        if bones[name].bbone_segments > 1:
            raise ExportError(f'"{name}" is a bendy bone, which a rig cannot express; set its segments to 1')
        if bones[name].use_envelope_multiply:
            raise ExportError(f'bone "{name}" multiplies its weights by its envelope, which a rig cannot express')
    return weights


def read_faces(mesh: Any, triangles: list[Any], matrix: Any, surface: Surface) -> Json:
    """Normals, UVs and colours belong to face corners, so one of Blender's vertices may become several."""
    uvs = mesh.uv_layers.get(surface.uv_map) or next((layer for layer in mesh.uv_layers if layer.active_render), None)
    attributes = mesh.color_attributes
    colors = None if surface.colors is None else attributes.get(surface.colors) or attributes.active_color
    normal_matrix = matrix.to_3x3().inverted_safe().transposed()
    vertices: list[Json] = []
    places: dict[str, int] = {}
    faces = []
    for triangle in triangles:
        face = []
        for loop, index, normal in zip(triangle.loops, triangle.vertices, triangle.split_normals):
            vertex: Json = {"source": index, "position": numbers(matrix @ mesh.vertices[index].co)}
            vertex["normal"] = numbers([round(c, 4) for c in (normal_matrix @ Vector(normal)).normalized()])
            if uvs or surface.uv_matrix:
                uv = uvs.data[loop].uv.to_3d() if uvs else Vector()
                uv = surface.uv_matrix @ uv if surface.uv_matrix else uv
                vertex["uv"] = numbers((uv.x, 1 - uv.y))
            if colors:
                vertex["color"] = to_bytes(colors.data[loop if colors.domain == "CORNER" else index].color)
            face.append(places.setdefault(repr(vertex), len(vertices)))
            if face[-1] == len(vertices):
                vertices.append(vertex)
        faces.append(face[::-1] if matrix.is_negative else face)
    return {**surface.keys, "vertices": vertices, "faces": faces}


def shape_values(owner: Any) -> list[float]:
    keys = owner.data.shape_keys
    return [block.value for block in keys.key_blocks if not block.mute] if keys else []


def read_body(owner: Any, warn: Warn) -> Body:
    modifier = armature_modifier(owner)
    armature = modifier.object if modifier else owner.parent if owner.parent_type == "ARMATURE" else None
    with ExitStack() as undo:
        if modifier:
            undo.enter_context(changed(modifier, show_viewport=False))
        graph = bpy.context.evaluated_depsgraph_get()
        evaluated = owner.evaluated_get(graph)
        mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
        undo.callback(evaluated.to_mesh_clear)
        if hasattr(mesh, "calc_normals_split"):  # always up to date from Blender 4.1
            mesh.calc_normals_split()
        mesh.calc_loop_triangles()
        matrix = Y_UP @ evaluated.matrix_world
        groups: dict[int, list[Any]] = {}
        for triangle in mesh.loop_triangles:
            groups.setdefault(triangle.material_index, []).append(triangle)
        meshes = []
        for slot, triangles in sorted(groups.items()):
            material = evaluated.material_slots[slot].material if slot < len(evaluated.material_slots) else None
            material = material and material.original
            name = f"{owner.name}.{material.name if material else slot}" if len(groups) > 1 else owner.name
            meshes.append({"name": name, **read_faces(mesh, triangles, matrix, read_material(material, warn))})
        positions = [matrix @ vertex.co for vertex in mesh.vertices]
        weights = read_weights(owner, mesh, armature)
        bind = evaluated.matrix_world.copy()
    return Body(owner, armature, positions, weights, meshes, bind, shape_values(owner))


# Baking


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


def keyed_paths(action: Any) -> set[str]:
    if hasattr(action, "layers"):  # from Blender 4.4
        bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
        return {curve.data_path for bag in bags for curve in bag.fcurves}
    return {curve.data_path for curve in action.fcurves}


def active_action(owner: Any) -> Any:
    return owner.animation_data.action if owner.animation_data else None


def actions_of(armature: Any) -> list[Any]:
    """Its own action first, and then every other that keys one of its bones."""
    bones, own = tuple(bone.path_from_id() for bone in armature.pose.bones), active_action(armature)
    fitting = [a for a in bpy.data.actions if a != own and any(path.startswith(bones) for path in keyed_paths(a))]
    return ([own] if own else []) + fitting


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
def playing(armature: Any, action: Any) -> Iterator[None]:
    """Plays one action alone. Whatever any action keys is reset first, or it would keep another's last value."""
    with ExitStack() as undo:
        for path in sorted({path for other in actions_of(armature) for path in keyed_paths(other)}):
            reset(armature, path, undo)
        if not armature.animation_data:
            armature.animation_data_create()
            undo.callback(armature.animation_data_clear)
        data = armature.animation_data
        if data.use_tweak_mode:
            raise ExportError(f'"{armature.name}" is in the NLA editor\'s tweak mode; leave it first')
        undo.enter_context(changed(data, use_nla=False, action_influence=1, action_blend_type="REPLACE"))
        if data.action != action:
            if getattr(data, "action_slot", None):  # from Blender 4.4, which may not find it again by itself
                undo.callback(setattr, data, "action_slot", data.action_slot)
            undo.enter_context(changed(data, action=action))
            if getattr(data, "action_suitable_slots", None) and not data.action_slot:
                data.action_slot = data.action_suitable_slots[0]
        yield


def bake_clips(bodies: list[Body], armatures: list[Any]) -> list[Clip]:
    """With no action on any armature, the scene's own range comes first: drivers, NLA strips and moving objects."""
    scene, clips = bpy.context.scene, []
    if not any(active_action(armature) for armature in armatures):
        clips.append(Clip(scene.name, bake(scene.frame_start, scene.frame_end, bodies, armatures), False))
    pairs = [(armature, action) for armature in armatures for action in actions_of(armature)]
    for armature, action in sorted(pairs, key=lambda pair: bool(active_action(pair[0]) != pair[1])):
        if not any(clip.is_action and clip.name == action.name for clip in clips):
            with playing(armature, action):
                start, end = action.frame_range
                clips.append(Clip(action.name, bake(start, end, bodies, armatures), True))
    check_drivers()
    return clips


# Bones


def is_uniform(matrix: Any) -> bool:
    """Whether it only moves, turns and scales alike on every axis."""
    axes = matrix.to_3x3()
    return axes.determinant() > 0 and is_close(axes.transposed() @ axes, Matrix.Scale(axes.col[0].length ** 2, 3),
                                               TOLERANCE / 10, 3)


def frame_of(bone: Bone, object_matrix: Any, bone_matrix: Any) -> Any:
    if bone.source is None:
        return Y_UP @ object_matrix @ bone.axes
    return Y_UP @ object_matrix @ bone_matrix @ ALONG_X @ Matrix.Scale(1 / bone.unit, 4)


def add_bone(bones: dict[str, Bone], bone: Bone, object_matrix: Any, bone_matrix: Any = None) -> Bone:
    while bone.name in bones:
        bone.name = f"{bone.owner.name}.{bone.name}"
    bone.bind = frame_of(bone, object_matrix, bone_matrix)
    bones[bone.name] = bone
    return bone


def add_object_bone(bones: dict[str, Bone], owner: Any, bind: Any) -> Bone:
    """It has the object's axes. If a stretched parent shears those, it has the world's, and the vertices keep that."""
    if bind.determinant() == 0:
        raise ExportError(f'"{owner.name}" has a scale of 0 on the current frame, which is taken as its rest')
    is_square = is_close(Matrix.LocRotScale(*bind.decompose()), bind, TOLERANCE / 10, 3)
    axes = Matrix() if is_square else bind.to_3x3().inverted().to_4x4()
    return add_bone(bones, Bone(f"{owner.name} (object)", None, owner, axes=axes @ Y_UP.transposed()), bind)


def posed_frame(bone: Bone, moment: Moment) -> Any:
    return frame_of(bone, moment.objects[bone.owner.name], moment.poses.get((bone.owner.name, bone.source or "")))


def add_armature(bones: dict[str, Bone], armature: Any, bind: Any, moments: list[Moment]) -> dict[str, Bone]:
    """An armature that is stretched or mirrored gets a root bone to carry that, as its own bones would shear."""
    root, unit = None, 1.0
    if all(is_uniform(matrix) for matrix in [bind] + [moment.objects[armature.name] for moment in moments]):
        unit = bind.to_scale().x
    else:
        root = add_object_bone(bones, armature, bind)
    added: dict[str, Bone] = {}
    waiting = [bone for bone in armature.data.bones if not bone.parent][::-1]
    while waiting:
        source = waiting.pop()
        parent = added[source.parent.name] if source.parent else root
        bone = Bone(source.name, parent, armature, source.name, source.length * unit, unit)
        added[source.name] = add_bone(bones, bone, bind, source.matrix_local)
        waiting += list(source.children)[::-1]
    return added


def carrier_of(body: Body, bones: dict[str, Bone], moments: list[Moment]) -> Optional[Bone]:
    """The bone that an object is parented to, if it has no motion of its own."""
    child = body.owner
    while child.parent and child.parent_type != "BONE":
        child = child.parent
    for bone in bones.values():
        if bone.owner == child.parent and bone.source == child.parent_bone:
            held = bone.bind.inverted() @ Y_UP @ body.bind
            if all(is_close(posed_frame(bone, moment) @ held, Y_UP @ moment.objects[body.owner.name], TOLERANCE / 10)
                   for moment in moments):
                return bone
    return None


def bind_body(bones: dict[str, Bone], body: Body, own: dict[str, Bone], moments: list[Moment]) -> None:
    """Vertices with no weights follow their object, which gets a bone of its own if it moves by itself."""
    carrier = carrier_of(body, bones, moments)
    moves = any(not is_close(moment.objects[body.owner.name], body.bind, 1e-6) for moment in moments)
    if moves and not carrier and not all(body.weights):
        carrier = add_object_bone(bones, body.owner, body.bind)
    unweighted = {carrier: 1.0} if carrier else {}
    body.influences = [{own[name]: w for name, w in weights.items()} or unweighted for weights in body.weights]
    for vertex in (vertex for mesh in body.meshes for vertex in mesh["vertices"]):
        influences = body.influences[vertex["source"]]
        if influences:
            vertex["weights"] = dict(zip((bone.name for bone in influences), numbers(influences.values())))


def tail_of(bone: Optional[Bone], frames: dict[Bone, Any]) -> Any:
    return frames[bone] @ Matrix.Translation((bone.length, 0, 0)) if bone else Matrix()


def keyed_place(bone: Bone, moment: Moment) -> Place:
    """Where a bone's own channels put it, without its constraints."""
    source, (move, scale) = bone.owner.data.bones[bone.source], moment.channels[bone.owner.name, bone.source or ""]
    if bone.parent:
        own = frame_of(bone, Matrix(), Matrix()).inverted() @ frame_of(bone, Matrix(), move)
        local = tail_of(bone.parent, {bone.parent: bone.parent.bind}).inverted() @ bone.bind @ own
    else:
        local = frame_of(bone, moment.objects[bone.owner.name], source.matrix_local @ move)
    offset, rotation, size = local.decompose()
    return offset, rotation, size * scale.yxz


def place_of(bone: Bone, tail: Any, frame: Any, moment: Optional[Moment] = None) -> Place:
    """A frame that is flat or mirrored does not tell how it is turned. The bone's channels do, if they lead there."""
    local = tail.inverted_safe() @ frame
    is_solid = all(abs(m.determinant()) > 1e-6 * max(axis.length for axis in m.to_3x3().col) ** 3
                   for m in (tail, frame))
    if moment and bone.source and not (is_solid and local.determinant() > 0):
        place = keyed_place(bone, moment)
        if all(is_close(tail @ Matrix.LocRotScale(*place), frame, TOLERANCE / 10, size) for size in (3, 4)):
            return place
    offset, rotation, scale = local.decompose()
    return offset, rotation.normalized(), scale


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


# The file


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
