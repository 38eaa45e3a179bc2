"""The rig's bones: which there are, what each carries, and where each lies from its parent."""
from typing import Any, Optional

from mathutils import Matrix

from .animation import Moment
from .common import TOLERANCE, Y_UP, Body, Bone, ExportError, is_close, numbers

Place = tuple[Any, Any, Any]  # a bone's offset, rotation and scale, from its parent's tail

ALONG_X = Matrix(((0, -1, 0, 0), (1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)))  # Blender's bones lie along +y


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
