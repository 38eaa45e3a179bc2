"""A material as a rig has it: a texture, vertex colours, a constant colour and an alpha mode."""
import base64
import functools
import math
from dataclasses import dataclass, replace
from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Matrix

from .common import ExportError, Json, Warn, render_colors, render_uvs
from .nodes import Graph
from .terms import (ONE, OPPOSITES, ColorAttribute, Term, Texture, UVMap, evaluate, factors_of, inputs_of, multiply,
                    sources_of, subtract)
from .textures import WRAPS, Sampler, bake_texture, inverse, saved_as_png, stored_file, texture_area, to_bytes

MOST_BAKED_TEXELS = 4096 * 4096


@dataclass
class Surface:
    """A material on one mesh: its keys in the rig, and what it asks of the vertices."""

    keys: Json
    uv_map: str = ""
    uv_matrix: Any = None
    colors: Any = None  # the bytes of each face corner
    is_opaque: bool = True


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
