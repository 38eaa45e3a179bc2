"""A mesh object's faces and weights, before its armature moves it."""
from contextlib import ExitStack
from typing import Any

import bpy
from mathutils import Vector

from .common import Y_UP, Body, ExportError, Json, Warn, changed, numbers
from .materials import Surface, read_material

LEAST_WEIGHT = 1e-4  # Blender leaves a vertex with no more than this in all where it is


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
