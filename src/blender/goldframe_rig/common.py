"""What the other modules share."""
import math
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, Optional

import bpy
from mathutils import Matrix

Json = dict[str, Any]
Warn = Callable[[str], None]

Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))  # (x, y, z) to (x, z, -y)
TOLERANCE = 1e-4  # of a matrix's largest entry, or of the model's extent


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


def render_uvs(mesh: Any) -> str:
    return next((str(layer.name) for layer in mesh.uv_layers if layer.active_render), "")


def render_colors(mesh: Any) -> str:
    """The colour attribute with the camera icon, which need not be the one that is selected."""
    attributes = mesh.color_attributes
    return str(attributes[max(attributes.render_color_index, 0)].name) if attributes else ""
