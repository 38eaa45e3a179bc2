"""From a material's graph of shader nodes to terms."""
import functools
from dataclasses import replace
from typing import Any, NamedTuple, Optional, Union

import bpy
import numpy as np

from .common import render_colors, render_uvs
from .terms import (ARITHMETIC, BLENDS, ONE, ZERO, ColorAttribute, Term, Texture, UVMap, add, apply, as_triple,
                    constant, converted, is_equal, joined, mapped, mix, multiply, saturate, sources_of, subtract,
                    warned)

RAMP_STEPS = 4096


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
