"""Exports a Blender scene's meshes, bones and actions as a goldframe rig.

As an add-on it stands under File > Export. Headless:

    blender -b IN.blend --python goldframe_export.py -- OUT.gfrig

Every clip is baked frame by frame, and is then checked against Blender's own vertices. What a rig cannot express is
refused with its cause. This is one file so that Blender can install it and run it as it is. Its parts come in the
order in which they use each other: terms, shader nodes, textures, materials, meshes, baking, bones and the file.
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
from dataclasses import dataclass, field, replace
from typing import Any, Callable, Iterator, NamedTuple, Optional, Union

import bpy
from bpy_extras.io_utils import ExportHelper
from mathutils import Euler, Matrix, Quaternion, Vector

# Debian's Blender runs on the first Python in PATH, such as pyenv's, which does not look where Debian puts NumPy.
sys.path.append("/usr/lib/python3/dist-packages")
try:
    import numpy as np
except ImportError:
    if __name__ != "__main__":
        raise
    print("goldframe_export: this Blender has no NumPy; install python3-numpy", file=sys.stderr)
    sys.exit(2)  # after an exception, Blender would exit 0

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
LUMINANCE = (0.2126, 0.7152, 0.0722)
LINEAR_SPACES = ("Linear", "Linear Rec.709", "Raw")
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror"}
RAMP_STEPS = 4096
LEAST_SMOOTH_SIZE = 128  # nodes act after filtering, so a small filtered image is baked larger
MOST_BAKED_TEXELS = 4096 * 4096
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


# Terms: what a shader socket carries, as a formula of UVs, images and colour attributes


@dataclass(frozen=True, eq=False)
class Term:
    """Its value is an array whose last axis has one number or three. With no `function`, it is an input."""

    function: Optional[Callable[..., Any]]
    operands: tuple["Term", ...] = ()
    inputs: frozenset["Term"] = frozenset()  # those that it is computed from
    warnings: frozenset[str] = frozenset()  # they count only if the term is used
    value: Any = None  # of a constant
    source: Any = None  # of an input: a UVMap, a Texture or a ColorAttribute
    is_alpha: bool = False  # which part of its source an input is
    is_fraction: bool = False  # it is known to lie between 0 and 1
    is_unlinked: bool = False  # a constant from a socket with no link; an image takes its UVs in place of one


@dataclass(frozen=True)
class UVMap:
    name: str


@dataclass(frozen=True)
class ColorAttribute:
    name: str


@dataclass(eq=False)
class Texture:
    """An Image Texture node."""

    name: str
    node: Any
    vector: Term
    is_alpha_used: bool = False


def constant(*values: float) -> Term:
    return Term(None, value=np.array(values, np.float32), is_fraction=all(0 <= value <= 1 for value in values))


ZERO, ONE = constant(0), constant(1)


def is_equal(term: Term, number: float) -> bool:
    return term.value is not None and not term.warnings and bool((term.value == number).all())


def inputs_of(term: Term) -> frozenset[Term]:
    return frozenset([term]) if term.source else term.inputs


def sources_of(kind: type, *terms: Term) -> list[Any]:
    return list({given.source for term in terms for given in inputs_of(term) if isinstance(given.source, kind)})


def computed(function: Callable[..., Any], arrays: list[Any]) -> Any:
    """As in Cycles, what has no value, such as x / 0, is 0."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(np.asarray(function(*arrays), np.float32), posinf=0, neginf=0)


def apply(function: Callable[..., Any], *operands: Term, is_fraction: bool = False) -> Term:
    warnings = frozenset(text for term in operands for text in term.warnings)
    inputs = frozenset(given for term in operands for given in inputs_of(term))
    if inputs:
        return Term(function, operands, inputs, warnings, is_fraction=is_fraction)
    return replace(constant(*computed(function, [term.value for term in operands])), warnings=warnings)


def warned(term: Term, text: str) -> Term:
    return replace(apply(np.positive, term, is_fraction=term.is_fraction), warnings=term.warnings | {text})


def evaluate(term: Term, read: Callable[[Term], Any], known: dict[Term, Any]) -> Any:
    if term not in known:
        known[term] = (computed(term.function, [evaluate(given, read, known) for given in term.operands])
                       if term.function else read(term) if term.source else term.value)
    return known[term]


def multiply(a: Term, b: Term) -> Term:
    if is_equal(a, 0) or is_equal(b, 1):
        return a
    if is_equal(b, 0) or is_equal(a, 1):
        return b
    return apply(np.multiply, a, b, is_fraction=a.is_fraction and b.is_fraction)


def add(a: Term, b: Term) -> Term:
    return b if is_equal(a, 0) else a if is_equal(b, 0) else apply(np.add, a, b)


def subtract(a: Term, b: Term) -> Term:
    if is_equal(a, 1) and b.function in OPPOSITES:
        return apply(OPPOSITES[b.function], *b.operands, is_fraction=True)
    return apply(np.subtract, a, b, is_fraction=is_equal(a, 1) and b.is_fraction)


def saturate(term: Term) -> Term:
    return term if term.is_fraction else apply(lambda x: np.clip(x, 0, 1), term, is_fraction=True)


def mix(share: Term, a: Term, b: Term) -> Term:
    if a is b or (is_equal(a, 1) and is_equal(b, 1)):
        return a
    mixed = add(multiply(subtract(ONE, share), a), multiply(share, b))
    is_fraction = share.is_fraction and a.is_fraction and b.is_fraction
    return replace(mixed, is_fraction=True) if is_fraction and mixed.function else mixed


def factors_of(term: Term) -> list[Term]:
    if term.function is not np.multiply or not term.inputs:
        return [term]
    return [factor for operand in term.operands for factor in factors_of(operand)]


def as_triple(array: Any) -> Any:
    return np.broadcast_to(array, array.shape[:-1] + (3,))


def joined(*channels: Any) -> Any:
    return np.concatenate(np.broadcast_arrays(*channels), -1)


def converted(term: Term, given: str, wanted: str) -> Term:
    """What a link does between sockets of two types."""
    if wanted != "VALUE" or given not in ("RGBA", "VECTOR"):
        return term
    weights = np.array(LUMINANCE if given == "RGBA" else (1 / 3,) * 3)
    return apply(lambda x: (as_triple(x) @ weights)[..., None], term, is_fraction=term.is_fraction)


def mapped(kind: str, vector: Any, location: Any, rotation: Any, scale: Any) -> Any:
    turn = np.array(Euler(as_triple(rotation).reshape(-1, 3)[0]).to_matrix())
    if kind == "TEXTURE":
        return as_triple(vector - location) @ turn / scale
    return as_triple(vector * scale) @ turn.T + (location if kind == "POINT" else 0)


OPPOSITES: dict[Any, Any] = {np.greater: np.less_equal, np.less_equal: np.greater,
                             np.less: np.greater_equal, np.greater_equal: np.less}
# The operations of the Math and Vector Math nodes, and the Mix node's ways to blend at a factor of 1.
ARITHMETIC: dict[str, Callable[[Term, Term, Term], Term]] = {
    "ADD": lambda a, b, c: add(a, b),
    "SUBTRACT": lambda a, b, c: subtract(a, b),
    "MULTIPLY": lambda a, b, c: multiply(a, b),
    "SCALE": lambda a, b, c: multiply(a, b),
    "MULTIPLY_ADD": lambda a, b, c: add(multiply(a, b), c),
    "DIVIDE": lambda a, b, c: multiply(a, apply(np.reciprocal, b)),
    "POWER": lambda a, b, c: apply(np.power, a, b),
    "SQRT": lambda a, b, c: apply(np.sqrt, a),
    "ABSOLUTE": lambda a, b, c: apply(np.abs, a),
    "MINIMUM": lambda a, b, c: apply(np.minimum, a, b),
    "MAXIMUM": lambda a, b, c: apply(np.maximum, a, b),
    "FLOOR": lambda a, b, c: apply(np.floor, a),
    "CEIL": lambda a, b, c: apply(np.greater, a, ZERO, is_fraction=True) if a.is_fraction else apply(np.ceil, a),
    "ROUND": lambda a, b, c: (apply(np.greater_equal, a, constant(0.5), is_fraction=True) if a.is_fraction
                              else apply(lambda x: np.floor(x + 0.5), a)),
    "GREATER_THAN": lambda a, b, c: apply(np.greater, a, b, is_fraction=True),
    "LESS_THAN": lambda a, b, c: apply(np.less, a, b, is_fraction=True),
}
BLENDS: dict[str, Callable[[Term, Term], Term]] = {
    "MIX": lambda a, b: b,
    "ADD": add,
    "SUBTRACT": subtract,
    "MULTIPLY": multiply,
    "SCREEN": lambda a, b: subtract(ONE, multiply(subtract(ONE, a), subtract(ONE, b))),
    "OVERLAY": lambda a, b: apply(lambda x, y: np.where(x < 0.5, 2 * x * y, 1 - 2 * (1 - x) * (1 - y)), a, b),
    "DIFFERENCE": lambda a, b: apply(np.abs, subtract(a, b)),
    "DARKEN": lambda a, b: apply(np.minimum, a, b),
    "LIGHTEN": lambda a, b: apply(np.maximum, a, b),
}


# Shader nodes: from a material's graph to terms


class Shader(NamedTuple):
    """A surface as Cycles shows it under an even white sky, without highlights. Its colour is not premultiplied."""

    color: Term
    alpha: Term = ONE


# From 5.0, Cycles takes a link that starts nowhere as no link, and a group's unlinked input as a constant.
INLINES_NODES = bpy.app.version >= (5, 0)

Groups = tuple[Any, ...]  # the group nodes that a node lies inside, outermost first
Signal = Union[Term, Shader]


def as_shader(signal: Signal) -> Shader:
    """A colour that is linked to a shader's socket is emitted."""
    return signal if isinstance(signal, Shader) else Shader(signal)


def mix_shaders(share: Term, a: Shader, b: Shader) -> Shader:
    alpha = mix(share, a.alpha, b.alpha)
    if is_equal(a.alpha, 0) or is_equal(b.alpha, 0):
        return Shader(b.color if is_equal(a.alpha, 0) else a.color, alpha)
    if alpha is not a.alpha and not is_equal(share, 0) and not is_equal(share, 1):
        share = apply(np.divide, multiply(share, b.alpha), alpha, is_fraction=True)
    return Shader(mix(share, a.color, b.color), alpha)


def is_srgb(image: Any) -> bool:
    return bool(image.colorspace_settings.name == "sRGB")


def link_into(socket: Any) -> Any:
    return next((link for link in socket.links
                 if link.is_valid and not link.is_muted and link.from_socket.enabled), None)


class Graph:
    """Reads the nodes of one material, as they act on one mesh."""

    def __init__(self, material: Any, mesh: Any) -> None:
        self.material, self.mesh = material, mesh
        self.signals: dict[tuple[Any, Groups], Optional[Signal]] = {}
        self.textures: dict[Any, Texture] = {}

    def surface(self) -> Shader:
        tree = self.material.node_tree if bpy.app.version >= (5, 0) or self.material.use_nodes else None
        output = tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))
        if not tree:
            return Shader(constant(*self.material.diffuse_color[:3]), constant(self.material.diffuse_color[3]))
        if not output:
            return Shader(warned(self.viewport_color(), "it has no output node; the rig has its viewport colour"))
        color, alpha = as_shader(self.read(output.inputs["Surface"], ()))
        if link := link_into(output.inputs["Volume"]):
            color = warned(color, f'the volume "{link.from_node.name}" is left out')
        if tree.animation_data and (tree.animation_data.action or tree.animation_data.drivers):
            color = warned(color, "its nodes are animated; the rig has their values on the current frame")
        return Shader(color, alpha)

    def viewport_color(self) -> Term:
        return constant(*self.material.diffuse_color[:3])

    def linked(self, socket: Any, groups: Groups) -> Optional[Signal]:
        """What reaches an input through its link, if anything does."""
        link = link_into(socket)
        if not link:
            return None
        key = link.from_socket, groups
        if key not in self.signals:
            self.signals[key] = self.output(link.from_node, link.from_socket, groups)
        signal = self.signals[key]
        if isinstance(signal, Shader) and socket.type != "SHADER":
            return None
        return converted(signal, link.from_socket.type, socket.type) if isinstance(signal, Term) else signal

    def read(self, socket: Any, groups: Groups) -> Any:
        value: Any = getattr(socket, "default_value", 0)
        own = constant(*value[:3]) if hasattr(value, "__len__") else constant(value)
        return self.linked(socket, groups) or replace(own, is_unlinked=True)

    def output(self, node: Any, socket: Any, groups: Groups) -> Optional[Signal]:
        if node.type == "REROUTE" or node.mute:
            given = node.inputs[0] if node.type == "REROUTE" else next(
                (link.from_socket for link in node.internal_links if link.to_socket == socket), None)
            loose = None if INLINES_NODES else replace(ZERO, is_unlinked=True)
            signal = given and (self.linked(given, groups) or loose)
            return converted(signal, given.type, socket.type) if isinstance(signal, Term) else signal
        if node.type == "GROUP" and node.node_tree:
            ends = [end for end in node.node_tree.nodes if end.type == "GROUP_OUTPUT" and end.is_active_output]
            return self.across(ends[0].inputs if ends else (), socket, groups + (node,))
        if node.type == "GROUP_INPUT" and groups:
            return self.across(groups[-1].inputs, socket, groups[:-1])
        if socket.type == "SHADER":
            return self.shader(node, groups) or self.stand_in(node, socket, groups)
        return (self.source(node, socket, groups) or self.calculation(node, socket, groups)
                or self.stand_in(node, socket, groups))

    def across(self, sockets: Any, other: Any, groups: Groups) -> Optional[Signal]:
        """Into a group, or out of it."""
        signal = next((self.read(socket, groups) for socket in sockets if socket.identifier == other.identifier), None)
        if INLINES_NODES and isinstance(signal, Term) and signal.is_unlinked:
            return replace(signal, is_unlinked=False)
        return signal

    def stand_in(self, node: Any, socket: Any, groups: Groups, cause: str = "is not understood") -> Term:
        """For a node that is not understood: its first input that has an image or vertex colours, if any has."""
        name = " in ".join(f'"{part.name}"' for part in (node, *reversed(groups)))
        sockets = [given for given in node.inputs if given.enabled and given.type != "VECTOR"]
        inputs = [(given, self.read(given, groups)) for given in sockets]
        kept = [(given, term) for given, term in inputs
                if isinstance(term, Shader) or sources_of(Texture, term) or sources_of(ColorAttribute, term)]
        if socket.type == "SHADER":
            kept += [(given, term) for given, term in inputs if given.type == "RGBA"]
        if kept:
            term, what = as_shader(kept[0][1]).color, f'its "{kept[0][0].name}" input'
        else:
            term, what = (ONE, "1") if socket.type == "VALUE" else (self.viewport_color(), "the viewport colour")
        return warned(term, f"the node {name} {cause}; the rig has {what} in its place")

    def shader(self, node: Any, groups: Groups) -> Optional[Shader]:
        def read(*names: Any) -> Any:
            found = [node.inputs[name] for name in names if isinstance(name, int) or name in node.inputs]
            return self.read(found[0], groups) if found else ZERO

        if node.type == "BSDF_DIFFUSE":
            return Shader(read("Color"))
        if node.type == "EMISSION":
            return Shader(multiply(read("Color"), read("Strength")))
        if node.type == "BSDF_TRANSPARENT":
            tint = read("Color")
            if tint.value is not None and not tint.warnings and np.ptp(tint.value) == 0:
                return Shader(ZERO, constant(1 - min(tint.value[0], 1)))
        if node.type == "BSDF_PRINCIPLED":  # the second names are those before Blender 4
            color = mix(saturate(read("Subsurface")), read("Base Color"), read("Subsurface Color"))
            color = add(color, multiply(read("Emission Color", "Emission"), read("Emission Strength")))
            if not is_equal(read("Transmission Weight", "Transmission"), 0):
                color = warned(color, f'the node "{node.name}" has Transmission, which is left out')
            return Shader(color, saturate(read("Alpha")))
        if node.type == "MIX_SHADER":
            return mix_shaders(saturate(read(0)), as_shader(read(1)), as_shader(read(2)))
        if node.type == "ADD_SHADER":
            a, b = as_shader(read(0)), as_shader(read(1))
            if is_equal(a.alpha, 1) and is_equal(b.alpha, 1):
                return Shader(add(a.color, b.color))
        return None

    def source(self, node: Any, socket: Any, groups: Groups) -> Optional[Term]:
        if node.type in ("RGB", "VALUE"):
            return constant(*socket.default_value[:3]) if node.type == "RGB" else constant(socket.default_value)
        if node.type == "UVMAP" or (node.type == "TEX_COORD" and socket.name == "UV"):
            return self.uv_map(getattr(node, "uv_map", ""))
        if node.type == "TEX_IMAGE":
            if not node.image or node.image.source not in ("FILE", "GENERATED"):
                return self.stand_in(node, socket, groups, "has no single still image")
            texture = self.texture(node, groups)
            texture.is_alpha_used |= socket.name == "Alpha" or any(
                link.to_node.type.startswith("BSDF") and not link.is_muted for link in node.outputs["Alpha"].links)
            is_alpha, is_hdr = socket.name == "Alpha", node.image.is_float and not is_srgb(node.image)
            return Term(None, source=texture, is_alpha=is_alpha, is_fraction=is_alpha or not is_hdr)
        if node.type == "VERTEX_COLOR" or (node.type == "ATTRIBUTE" and node.attribute_type == "GEOMETRY"):
            name = node.attribute_name if node.type == "ATTRIBUTE" else node.layer_name or render_colors(self.mesh)
            if node.type == "ATTRIBUTE" and name in self.mesh.uv_layers and socket.type != "VALUE":
                return self.uv_map(name)
            if name not in self.mesh.color_attributes:
                return self.stand_in(node, socket, groups, f'reads no colour attribute that "{self.mesh.name}" has')
            term = Term(None, source=ColorAttribute(name), is_alpha=socket.name == "Alpha", is_fraction=True)
            return term if term.is_alpha else converted(term, "VECTOR", socket.type)
        return None

    def uv_map(self, name: str) -> Term:
        """Cycles takes a UV map that the mesh lacks as 0."""
        name = name or render_uvs(self.mesh)
        return Term(None, source=UVMap(name)) if name in self.mesh.uv_layers else constant(0, 0, 0)

    def texture(self, node: Any, groups: Groups) -> Texture:
        """Cycles joins nodes that sample alike, so one may use the other's alpha. Each has a mapping in its sidebar."""
        own, given = node.texture_mapping, self.read(node.inputs["Vector"], groups)
        axes = np.array([[axis == name for axis in (own.mapping_x, own.mapping_y, own.mapping_z)] for name in "XYZ"])
        vector = apply(lambda v: as_triple(v) @ axes, self.uv_map("") if given.is_unlinked else given)
        steps = [tuple(step) for step in (own.translation, own.rotation, own.scale)]
        vector = apply(functools.partial(mapped, own.vector_type), vector, *(constant(*step) for step in steps))
        if node.projection != "FLAT" or own.vector_type == "NORMAL" or own.use_min or own.use_max:
            vector = warned(vector, f'the projection of "{node.name}" is not a flat one')
        key = (node.image, node.interpolation, node.extension, given.is_unlinked or given, vector.warnings,
               own.vector_type, axes.tobytes(), *steps)
        return self.textures.setdefault(key, Texture(node.name, node, vector))

    def calculation(self, node: Any, socket: Any, groups: Groups) -> Optional[Term]:
        a, b, c, d, e = ([self.read(given, groups) for given in node.inputs if given.enabled] + [ZERO] * 5)[:5]
        is_rgb = getattr(node, "mode", "RGB") == "RGB"
        if node.type in ("MATH", "VECT_MATH") and node.operation in ARITHMETIC:
            result = ARITHMETIC[node.operation](a, b, c)
            return saturate(result) if getattr(node, "use_clamp", False) else result
        if node.type in ("MIX_RGB", "MIX"):
            is_color = getattr(node, "data_type", "RGBA") == "RGBA"
            blend = BLENDS.get(node.blend_type if is_color else "MIX")
            if not blend:
                return None
            result = mix(saturate(a) if getattr(node, "clamp_factor", True) else a, b, blend(b, c))
            is_clamped = node.use_clamp if node.type == "MIX_RGB" else is_color and node.clamp_result
            return saturate(result) if is_clamped else result
        if node.type == "INVERT":
            return mix(a, b, subtract(ONE, b))
        if node.type == "GAMMA":
            return apply(lambda x, power: np.where(x > 0, x ** power, x), a, b)
        if node.type == "BRIGHTCONTRAST":
            return apply(lambda x, bright, contrast: np.maximum((1 + contrast) * x + bright - contrast / 2, 0), a, b, c)
        if node.type == "RGBTOBW":
            return converted(a, "RGBA", "VALUE")
        if node.type == "CLAMP" and node.clamp_type == "MINMAX":
            return apply(np.clip, a, b, c)
        if node.type == "MAP_RANGE" and node.interpolation_type == "LINEAR":
            share = apply(np.divide, subtract(a, b), subtract(c, b))
            return mix(saturate(share) if node.clamp else share, d, e)
        if node.type == "VALTORGB":
            table = np.array([node.color_ramp.evaluate(step / RAMP_STEPS) for step in range(RAMP_STEPS + 1)])
            table = table[:, 3:] if socket.name == "Alpha" else table[:, :3]
            return apply(lambda x: table[(x[..., 0] * RAMP_STEPS).astype(int)], saturate(a))
        if node.type in ("SEPRGB", "SEPXYZ", "SEPARATE_COLOR") and is_rgb:
            index = list(node.outputs).index(socket)
            return apply(lambda x: as_triple(x)[..., index:index + 1], a, is_fraction=a.is_fraction)
        if node.type in ("COMBRGB", "COMBXYZ", "COMBINE_COLOR") and is_rgb:
            return apply(joined, a, b, c)
        if node.type == "MAPPING" and node.vector_type != "NORMAL":
            location, rotation, scale = (ZERO, b, c) if node.vector_type == "VECTOR" else (b, c, d)
            if rotation.value is not None:
                return apply(functools.partial(mapped, node.vector_type), a, location, rotation, scale)
        return None


# Textures: from terms to the one picture that a rig's mesh can have


def to_srgb(linear: Any) -> Any:
    """Blender's colours are linear; a frame's bytes are sRGB."""
    level = np.clip(linear, 0, 1)
    return np.where(level <= 0.0031308, 12.92 * level, 1.055 * level ** (1 / 2.4) - 0.055)


def to_linear(level: Any) -> Any:
    return np.where(level <= 0.04045, level / 12.92, ((np.maximum(level, 0) + 0.055) / 1.055) ** 2.4)


def to_bytes(color: Any, alpha: Any) -> Any:
    red, green, blue = np.split(as_triple(to_srgb(color)), 3, -1)
    return np.rint(255 * joined(red, green, blue, np.clip(alpha, 0, 1))).astype(np.uint8)


def path_of(image: Any) -> str:
    return str(bpy.path.abspath(image.filepath, library=image.library))


def pixels_of(image: Any) -> Any:
    """Rows from the bottom up. Only a float image's are made linear and premultiplied."""
    if not image.size[0]:
        raise ExportError(f'the image "{image.name}" cannot be read from "{path_of(image)}"')
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.channels < 4:
        pixels = np.concatenate([as_triple(pixels), np.ones_like(pixels[..., :1])], -1)
    return pixels


def stored_file(image: Any) -> bytes:
    """The PNG or JPEG that an image shows, or nothing if it is of another kind or has been painted on."""
    data = b""
    if image.packed_file:
        data = image.packed_file.data
    elif image.source == "FILE" and os.path.isfile(path_of(image)):
        with open(path_of(image), "rb") as file:
            data = file.read()
    is_png = data.startswith(b"\x89PNG") and image.alpha_mode != "NONE"  # or else it may have alpha that is not shown
    return data if not image.is_dirty and (is_png or data.startswith(b"\xff\xd8")) else b""


def saved_as_png(pixels: Any) -> bytes:
    image = bpy.data.images.new("goldframe", pixels.shape[1], pixels.shape[0], alpha=True)
    try:
        image.pixels.foreach_set(pixels.ravel() / np.float32(255))
        with tempfile.TemporaryDirectory() as folder:
            image.filepath_raw, image.file_format = os.path.join(folder, "texture.png"), "PNG"
            image.save()
            with open(image.filepath_raw, "rb") as file:
                return file.read()
    finally:
        bpy.data.images.remove(image)


class Sampler:
    """An Image Texture node's pixels, and the matrix that takes (u, v, 1) to a place on them."""

    def __init__(self, texture: Texture, material: str, warn: Warn) -> None:
        node, image, vector = texture.node, texture.node.image, texture.vector
        probes = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.37, 0.81, 0), (-7.3, 5.9, 0), (6.1, -4.7, 0)])
        maps = sources_of(UVMap, vector)
        places = np.broadcast_to(as_triple(evaluate(vector, lambda given: probes, {})), probes.shape)[:, :2]
        self.matrix = np.array([[*(places[1] - places[0]), 0], [*(places[2] - places[0]), 0], [*places[0], 1]]).T
        is_flat = np.allclose(probes[:, :2] @ self.matrix[:2, :2].T + places[0], places, 1e-3, 1e-3)
        if vector.warnings or len(maps) > 1 or len(sources_of(object, vector)) > len(maps) or not is_flat:
            cause = min(vector.warnings, default="it is not just moved, turned and scaled").split(";")[0]
            raise ExportError(f'material "{material}": "{node.name}" must be placed by one UV map: {cause}')
        self.name, self.image, self.uv_map = node.name, image, maps[0].name if maps else ""
        self.extension, self.is_smooth = node.extension, node.interpolation != "Closest"
        self.pixels = pixels_of(image)
        self.size = np.array(image.size)
        space = image.colorspace_settings
        self.is_encoded = not image.is_float and is_srgb(image)
        # Cycles premultiplies colours, and divides again only if the node's alpha is used.
        is_coverage = image.alpha_mode in ("STRAIGHT", "PREMUL") and not space.is_data
        self.multiplies = is_coverage and not image.is_float
        self.divides = is_coverage and texture.is_alpha_used
        self.is_opaque = bool((self.pixels[..., 3] == 1).all())
        if image.alpha_mode == "NONE":
            self.pixels[..., 3] = 1
        if not (image.is_float or self.is_encoded or space.is_data or space.name in LINEAR_SPACES):
            warn(f'the colour space of "{node.name}", {space.name}, is not understood; it is taken as linear')
        if self.multiplies and image.alpha_mode == "PREMUL" and not self.is_opaque:
            warn(f'"{node.name}" has 8 bits with Premultiplied alpha, which Cycles may show darker than the rig')

    def texels(self, places: Any) -> Any:
        inside = ((places >= 0) & (places < self.size)).all(-1, keepdims=True)
        if self.extension == "REPEAT":
            places = places % self.size
        elif self.extension == "MIRROR":
            places = np.minimum(places % (2 * self.size), (-1 - places) % (2 * self.size))
        places = np.clip(places, 0, self.size - 1)
        found = self.pixels[places[..., 1], places[..., 0]]
        if self.multiplies:
            found[..., :3] *= found[..., 3:]
        return found * inside if self.extension == "CLIP" else found

    def sample(self, points: Any) -> tuple[Any, Any]:
        """The linear colours and the alphas at those points of the image."""
        places = points * self.size - (0.5 if self.is_smooth else 0)
        first = np.floor(places + 1e-3).astype(int)
        found, share = self.texels(first), (places - first).astype(np.float32)
        if self.is_smooth and share.max() > 1e-3:
            right, above, both = (self.texels(first + step) for step in ((1, 0), (0, 1), (1, 1)))
            found, above = found + (right - found) * share[..., :1], above + (both - above) * share[..., :1]
            found += (above - found) * share[..., 1:]
        color, alpha = found[..., :3], found[..., 3:]
        if self.divides:
            color = color / np.where(alpha > 0, alpha, 1)
        return to_linear(color) if self.is_encoded else color, alpha

    def is_file_of(self, color: Term, alpha: Term) -> bool:
        """Whether the image's own file shows just what the terms do."""
        fits_alpha = (alpha.is_alpha and self.image.alpha_mode == "STRAIGHT"
                      or self.is_opaque and (alpha.is_alpha or is_equal(alpha, 1)))
        return bool(color.source and not color.is_alpha and fits_alpha and is_srgb(self.image)
                    and self.extension != "CLIP")


def inverse(matrix: Any) -> Any:
    """Of a map of the plane. If that flattens the plane, this gives the nearest place that it can reach."""
    axes = np.linalg.pinv(matrix[:2, :2])
    return np.block([[axes, -axes @ matrix[:2, 2:]], [np.zeros(2), 1]])


def texture_area(base: Sampler, samplers: list[Sampler], uvs: Any) -> tuple[Any, Any, Any, str]:
    """A new texture's low and high corners on the base image, its texels for each unit there, and its wrap."""
    others = [sampler.matrix @ inverse(base.matrix) for sampler in samplers]
    density = base.size
    for sampler, matrix in zip(samplers, others):
        needed = np.maximum(np.ceil(sampler.size @ np.abs(matrix[:2, :2]) - 1e-3), 1).astype(int)
        common, finer = np.lcm(density, needed), np.maximum(density, needed)
        density = np.where(common <= np.maximum(4 * finer, LEAST_SMOOTH_SIZE), common, finer)
    if any(sampler.is_smooth for sampler in samplers):
        density = density * -(-LEAST_SMOOTH_SIZE // density)
    if all(np.allclose(other.matrix, base.matrix) and other.extension == base.extension for other in samplers):
        border = 1 / base.size if base.extension == "CLIP" else np.zeros(2)
        return -border, 1 + border, density, WRAPS.get(base.extension, "clamp")
    places = (uvs @ base.matrix[:2, :2].T + base.matrix[:2, 2]) * density
    return (np.floor(places.min(0)) - 1) / density, (np.ceil(places.max(0)) + 1) / density, density, "clamp"


def bake_texture(color: Term, alpha: Term, samplers: dict[Texture, Sampler], to_uv: Any, size: Any) -> Any:
    """`to_uv` takes a place on the new texture to the mesh's UVs. It goes by strips, to need little memory."""
    pixels = np.empty((size[1], size[0], 4), np.uint8)
    for top in range(0, size[1], 64):
        x, y = np.meshgrid((np.arange(size[0]) + 0.5) / size[0], (np.arange(size[1])[top:top + 64] + 0.5) / size[1])
        points = np.stack([x, y, np.ones_like(x)], -1)
        found = {key: sampler.sample(points @ (sampler.matrix @ to_uv)[:2].T) for key, sampler in samplers.items()}
        values = (evaluate(term, lambda given: found[given.source][given.is_alpha], {}) for term in (color, alpha))
        pixels[top:top + 64] = to_bytes(*values)
    return pixels


# Materials


@dataclass
class Surface:
    """A material on one mesh: its keys in the rig, and what it asks of the vertices."""

    keys: Json
    uv_map: str = ""
    uv_matrix: Any = None
    colors: Any = None  # the bytes of each face corner
    is_opaque: bool = True


def render_uvs(mesh: Any) -> str:
    return next((str(layer.name) for layer in mesh.uv_layers if layer.active_render), "")


def render_colors(mesh: Any) -> str:
    """The colour attribute with the camera icon, which need not be the one that is selected."""
    attributes = mesh.color_attributes
    return str(attributes[max(attributes.render_color_index, 0)].name) if attributes else ""


def array_of(items: Any, name: str, width: int = 1, kind: Any = np.float32) -> Any:
    values = np.empty((len(items), width), kind)
    items.foreach_get(name, values.ravel())
    return values


def corner_colors(mesh: Any, given: Term) -> Any:
    attribute = mesh.color_attributes[given.source.name]
    colors = array_of(attribute.data, "color", 4)
    if attribute.domain != "CORNER":
        colors = colors[array_of(mesh.loops, "vertex_index", kind=np.int32)[:, 0]]
    return colors[:, 3:] if given.is_alpha else colors[:, :3]


def write_texture(surface: Surface, color: Term, alpha: Term, mesh: Any, material: str, warn: Warn) -> None:
    """An image that is shown as it is goes in as it is. Anything else is worked out for each texel of a new one."""
    samplers = {texture: Sampler(texture, material, warn) for texture in sources_of(Texture, color, alpha)}
    order = sorted(samplers.values(), key=lambda s: (np.linalg.matrix_rank(s.matrix) < 3, -s.size.prod(), s.name))
    base = order[0]
    for other in order:
        if other.uv_map not in (base.uv_map, ""):
            raise ExportError(f'material "{material}": "{base.name}" and "{other.name}" use different UV maps, and a '
                              "rig's mesh has one; bake them into one image")
    matrix, wrap = base.matrix, WRAPS.get(base.extension, "clamp")
    is_plain = len(order) == 1 and base.uv_map and base.is_file_of(color, alpha)
    data = stored_file(base.image) if is_plain else b""
    surface.is_opaque = base.is_opaque
    if is_plain and base.is_encoded and not data:
        data = saved_as_png(np.rint(255 * base.pixels))
    if not data:
        uvs = array_of(mesh.uv_layers[base.uv_map].data, "uv", 2) if base.uv_map else np.zeros((1, 2))
        low, high, density, wrap = texture_area(base, order, uvs)
        size = np.rint((high - low) * density).astype(int)
        if size.prod() > max(MOST_BAKED_TEXELS, 2 * base.size.prod()):
            names = " and ".join(f'"{other.name}"' for other in order)
            raise ExportError(f'material "{material}": {names} would need one image of {size[0]}x{size[1]}; bake them '
                              "into a smaller one")
        area = np.array([[high[0] - low[0], 0, low[0]], [0, high[1] - low[1], low[1]], [0, 0, 1]])
        to_uv = inverse(base.matrix) @ area
        pixels = bake_texture(color, alpha, samplers, to_uv, size)
        data, matrix = saved_as_png(pixels), inverse(area) @ matrix
        surface.is_opaque = bool((pixels[..., 3] == 255).all())
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    surface.keys.update(texture=f"data:image/{kind};base64,{base64.b64encode(data).decode()}",
                        filter="linear" if any(other.is_smooth for other in order) else "nearest", wrap=wrap)
    surface.uv_map, surface.uv_matrix = base.uv_map or surface.uv_map, Matrix(matrix)


def split_product(term: Term, warn: Warn) -> list[Term]:
    """A rig multiplies a texture, vertex colours and a constant, each from 0 to 1. Returns the term as those three."""
    parts = [ONE, ONE, ONE]
    for factor in factors_of(term):
        images, attributes = sources_of(Texture, factor), sources_of(ColorAttribute, factor)
        if images and attributes:
            warn(f'"{min(image.name for image in images)}" and the colour attribute '
                 f'"{min(attribute.name for attribute in attributes)}" are combined, but not by multiplying; the rig '
                 "has their product")
            inputs = sorted(inputs_of(factor), key=lambda given: (given.is_alpha, given.source.name))
            for index, kind in enumerate((Texture, ColorAttribute)):
                parts[index] = multiply(parts[index], next(t for t in inputs if isinstance(t.source, kind)))
        elif sources_of(UVMap, factor):
            warn(f'the UV map "{min(uv.name for uv in sources_of(UVMap, factor))}" is used as a colour; it is left out')
        else:
            index = 0 if images else 1 if attributes else 2
            parts[index] = multiply(parts[index], factor)
    if inputs_of(parts[0]) and inputs_of(parts[1]) and not parts[2].is_fraction:
        warn(f'"{min(image.name for image in sources_of(Texture, term))}" is multiplied by more than 1 and by '
             "vertex colours; the rig cuts it off at 1 in between")
    varying = next((index for index in (0, 1) if inputs_of(parts[index])), None)
    if varying is not None and not (parts[2].is_fraction and parts[varying].is_fraction):
        parts[varying], parts[2] = multiply(parts[varying], parts[2]), ONE
    return parts


def as_mask(alpha: Term, material: Any) -> tuple[Term, Optional[int]]:
    """A comparison with a constant is left to the rig's cutoff, so that a filtered edge stays sharp."""
    if alpha.function in OPPOSITES and sum(term.value is None for term in alpha.operands) == 1:
        level, limit = sorted(alpha.operands, key=lambda term: term.value is not None)
        threshold = float(limit.value[0])
        if (alpha.function in (np.less, np.less_equal)) == (level is alpha.operands[0]):
            level, threshold = subtract(ONE, level), 1 - threshold
        is_strict = alpha.function in (np.less, np.greater)
        cutoff = math.floor(255 * threshold) + 1 if is_strict else math.ceil(255 * threshold)
        if 1 <= cutoff <= 255:
            return level, cutoff
    # Blender 4.2 has no Alpha Clip, though it keeps the property.
    if bpy.app.version < (4, 2) and material.blend_method == "CLIP":
        return alpha, min(max(math.ceil(255 * material.alpha_threshold), 1), 255)
    return alpha, None


def read_material(material: Any, mesh: Any, warn: Warn) -> Surface:
    def warn_of_material(text: str) -> None:
        warn(f'material "{material.name}": {text}')

    surface = Surface({"double_sided": not (material and material.use_backface_culling)}, render_uvs(mesh))
    if material is None:
        if mesh.color_attributes:
            given = Term(None, source=ColorAttribute(render_colors(mesh)))
            surface.colors = to_bytes(corner_colors(mesh, given), corner_colors(mesh, replace(given, is_alpha=True)))
        return surface
    color, alpha = Graph(material, mesh).surface()
    for text in sorted(color.warnings | alpha.warnings):
        warn_of_material(text)
    alpha, cutoff = as_mask(alpha, material)
    images, corners, constants = zip(split_product(color, warn_of_material), split_product(alpha, warn_of_material))
    if sources_of(Texture, *images):
        write_texture(surface, images[0], images[1], mesh, material.name, warn_of_material)
    if sources_of(ColorAttribute, *corners):
        surface.colors = to_bytes(*(evaluate(term, functools.partial(corner_colors, mesh), {}) for term in corners))
        surface.is_opaque &= bool((surface.colors[:, 3] == 255).all())
    tint = to_bytes(*(term.value for term in constants)).tolist()
    if not surface.is_opaque or tint[3] < 255:
        surface.keys.update({"alpha_mode": "mask", "alpha_cutoff": cutoff} if cutoff else {"alpha_mode": "blend"})
    surface.keys["color"] = tint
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
    uvs = mesh.uv_layers.get(surface.uv_map)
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
                uv = Vector((*(uvs.data[loop].uv if uvs else (0, 0)), 1))
                uv = surface.uv_matrix @ uv if surface.uv_matrix else uv
                vertex["uv"] = numbers((uv.x, 1 - uv.y))
            if surface.colors is not None:
                vertex["color"] = surface.colors[loop].tolist()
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
            meshes.append({"name": name, **read_faces(mesh, triangles, matrix, read_material(material, mesh, warn))})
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
