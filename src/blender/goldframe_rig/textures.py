"""From terms to the one picture that a rig's mesh can have."""
import os
import tempfile
from typing import Any

import bpy
import numpy as np

from .common import ExportError, Warn
from .nodes import is_srgb
from .terms import Term, Texture, UVMap, as_triple, evaluate, is_equal, joined, sources_of

LINEAR_SPACES = ("Linear", "Linear Rec.709", "Raw")
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror"}
LEAST_SMOOTH_SIZE = 128  # nodes act after filtering, so a small filtered image is baked larger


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
