"""Runs inside Blender. Each rig is exported, played by goldframe, and compared with Blender's own vertices."""
import ast
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace as Stub
from unittest import mock

import bpy
from mathutils import Matrix, Vector

HERE = Path(__file__).resolve().parent
EXPORTER = HERE.parents[1] / "src/blender/goldframe_export.py"
ADD_ON = Path(os.environ["GOLDFRAME"]).with_name(EXPORTER.name)
sys.path.insert(0, str(EXPORTER.parent))
import goldframe_export  # noqa: E402
from goldframe_rig import animation  # noqa: E402

FRAMES = 7


def add_object(name, data):
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def add_armature(name="Rig"):
    """A chain of two with roll, an unconnected branch, a second root, and a bone that deforms nothing."""
    rig = add_object(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, parent, head, tail in (
        ("low", None, (0, 0, 0), (0, 0.1, 1)),
        ("high", "low", (0, 0.1, 1), (0, 0, 2)),
        ("side", "low", (0.3, 0, 0.6), (1, 0, 1)),
        ("free", None, (2, 0, 0), (2, 1, 0)),
        ("control", None, (0, 1, 1.5), (0, 2, 1.5)),
    ):
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.roll = head, tail, 0.4
        bone.parent = rig.data.edit_bones[parent] if parent else None
        bone.use_connect, bone.use_deform = bone_name == "high", bone_name != "control"
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_body(rig, name="Body"):
    """A tube whose cap is concave. Its groups are in another order than the bones, and vertex 0 has no weight."""
    ring = [(0.3, 0.3), (-0.3, 0.3), (0, 0.1), (-0.3, -0.3), (0.3, -0.3)]
    points = [(x, y, z / 2) for z in range(5) for x, y in ring]
    faces = [(n + i, n + (i + 1) % 5, n + 5 + (i + 1) % 5, n + 5 + i) for n in range(0, 20, 5) for i in range(5)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces + [tuple(range(20, 25))])
    body = add_object(name, mesh)
    if rig:
        body.parent = rig
        body.modifiers.new("Armature", "ARMATURE").object = rig
        for order, group_name in enumerate(("no bone", "control", "free", "side", "high", "low")):
            group = body.vertex_groups.new(name=group_name)
            for index in range(1, len(points)):
                group.add([index], (index * (order + 2) % 7 + 1) / 9, "REPLACE")
    return body


def key(owner, name, first, last):
    for frame, value in ((1, first), (FRAMES, last)):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def curves_of(action):
    return action.layers[0].strips[0].channelbags[0].fcurves if bpy.app.version >= (4, 4) else action.fcurves


def shown_vertices(body):
    evaluated = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices]


def volume(mesh):
    corners = ([Vector(mesh["vertices"][i]["position"]) for i in face] for face in mesh["faces"])
    return sum(a.dot(b.cross(c)) for a, b, c in corners) / 6


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "out.gfrig"
        self.warnings = []

    def export(self):
        goldframe_export.export(str(self.path), self.warnings.append)
        return json.loads(self.path.read_text())

    def play(self, clip, fps, frames):
        node = {"type": "model", "name": "m", "file": self.path.name, "actions": [{"type": "Animate3D", "clip": clip}]}
        scene = self.folder / "scene.json"
        scene.write_text(json.dumps({"fps": fps, "frames": frames, "nodes": [node]}))
        trace = subprocess.check_output([os.environ["GOLDFRAME"], "trace", scene])
        return [json.loads(line)["nodes"]["m"]["vertices"] for line in trace.splitlines()]

    def assert_frames(self, rig, played, expected):
        """`expected` has, for each frame, each object's vertices in Blender's world."""
        points = [point for objects in expected.values() for vertices in objects.values() for point in vertices]
        extent = max(max(axis) - min(axis) for axis in zip(*points))
        for frame, objects in expected.items():
            wanted = [objects[m["name"].split(".")[0]][v["source"]] for m in rig["meshes"] for v in m["vertices"]]
            self.assertEqual(len(played[frame]), 3 * len(wanted))
            for i, (x, y, z) in enumerate(wanted):
                miss = (Vector(played[frame][3 * i:3 * i + 3]) - Vector((x, z, -y))).length
                self.assertLess(miss, 1e-4 * extent, f"frame {frame}, vertex {i}")

    def headless(self, blend, *arguments, script=EXPORTER):
        command = [bpy.app.binary_path, "-b", "--factory-startup", "-noaudio", blend, "--python", script, "--"]
        return subprocess.run(command + list(arguments), capture_output=True, text=True)


class SavedRigs(Case):
    def test_match_the_vertices_that_blender_recorded(self):
        for name in ("bend", "fork"):
            self.assertEqual(self.headless(HERE / f"rigs/{name}.blend", self.path).returncode, 0)
            recorded = json.loads((HERE / f"rigs/{name}.json").read_text())
            expected = {
                entry["frame"] - recorded["frame_start"]:
                    {key: list(zip(flat[0::3], flat[1::3], flat[2::3])) for key, flat in entry["objects"].items()}
                for entry in recorded["frames"]}
            played = self.play(recorded["action"], recorded["fps"], max(expected) + 1)
            self.assert_frames(json.loads(self.path.read_text()), played, expected)

    def test_a_packed_texture_and_its_uvs_are_kept(self):
        bpy.ops.wm.open_mainfile(filepath=str(HERE / "rigs/fork.blend"))
        mesh = self.export()["meshes"][0]
        self.assertEqual(base64.b64decode(mesh["texture"].split(",")[1]), bpy.data.images["skin"].packed_file.data)
        data = bpy.data.objects["Body"].data
        corners = {(loop.vertex_index, round(uv.uv.x, 4), round(1 - uv.uv.y, 4))
                   for loop, uv in zip(data.loops, data.uv_layers[0].data)}
        self.assertEqual({(v["source"], round(v["uv"][0], 4), round(v["uv"][1], 4)) for v in mesh["vertices"]}, corners)

    def test_the_add_on_exports_from_its_operator(self):
        bpy.ops.wm.open_mainfile(filepath=str(HERE / "rigs/bend.blend"))
        goldframe_export.register()
        self.addCleanup(goldframe_export.unregister)
        self.assertIn(goldframe_export.add_to_menu, bpy.types.TOPBAR_MT_file_export._dyn_ui_initialize())
        self.assertEqual(bpy.ops.export_scene.gfrig(filepath=str(self.path)), {"FINISHED"})
        self.assertEqual([clip["name"] for clip in json.loads(self.path.read_text())["clips"]], ["bend"])

    def test_the_joined_file_installs_alone_and_writes_the_same_rig(self):
        blend, other = HERE / "rigs/fork.blend", self.path.with_name("other.gfrig")
        steps = (f"import bpy; bpy.ops.preferences.addon_install(filepath={str(ADD_ON)!r}); "
                 "bpy.ops.preferences.addon_enable(module='goldframe_export'); "
                 f"bpy.ops.export_scene.gfrig(filepath={str(other)!r})")
        subprocess.run([bpy.app.binary_path, "-b", "--factory-startup", "-noaudio", blend, "--python-exit-code", "1",
                        "--python-expr", steps], env={**os.environ, "BLENDER_USER_SCRIPTS": str(self.path.parent)},
                       check=True)
        self.assertEqual(self.headless(blend, self.path).returncode, 0)
        self.assertEqual(other.read_text(), self.path.read_text())

    def test_no_two_modules_define_one_name(self):
        statements = ast.parse(ADD_ON.read_text()).body
        names = [each.name for each in statements if hasattr(each, "name")]
        names += [part.id for each in statements if isinstance(each, (ast.Assign, ast.AnnAssign))
                  for part in ast.walk(each.target if isinstance(each, ast.AnnAssign) else each.targets[0])
                  if isinstance(part, ast.Name)]
        self.assertIn("read_scene", names)
        self.assertCountEqual(names, set(names))

    def test_the_script_without_its_package_says_so(self):
        result = self.headless(HERE / "rigs/bend.blend", self.path, script=shutil.copy(EXPORTER, self.path.parent))
        self.assertEqual(result.returncode, 2)
        self.assertIn("needs the folder goldframe_rig", result.stderr)


class Built(Case):
    def setUp(self):
        super().setUp()
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene = bpy.context.scene
        self.scene.frame_start, self.scene.frame_end, self.scene.render.fps = 1, FRAMES, 30
        self.rig = add_armature()
        self.body = add_body(self.rig)
        self.bones = self.rig.pose.bones
        key(self.bones["low"], "rotation_quaternion", (1, 0, 0, 0), (0.8, 0.4, 0.2, 0.4))

    def record(self):
        expected = {}
        for frame in range(FRAMES):
            self.scene.frame_set(1 + frame)
            expected[frame] = {o.name: shown_vertices(o) for o in self.scene.objects if o.type == "MESH"}
        return expected

    def assert_matches(self):
        expected, rig = self.record(), self.export()
        self.assert_frames(rig, self.play(0, 30, FRAMES), expected)
        return rig

    def material(self):
        material = bpy.data.materials.new("paint")
        material.use_nodes = True
        self.body.data.materials.append(material)
        return material, material.node_tree, material.node_tree.nodes["Principled BSDF"]


class Motion(Built):
    def test_weights_branches_and_several_roots(self):
        self.bones["side"].rotation_mode = "ZXY"
        key(self.bones["side"], "rotation_euler", (0, 0, 0), (7, 2, -1))
        for name in ("high", "side", "free", "control"):
            key(self.bones[name], "location", (0, 0, 0), (0.5, -1, 0.2))
        rig = self.assert_matches()
        turns = [key["rotation"] for key in rig["clips"][0]["keys"]["side"]]
        self.assertTrue(all(sum(x * y for x, y in zip(a, b)) >= 0 for a, b in zip(turns, turns[1:])))
        self.assertEqual({len(v.get("weights", {})) for v in rig["meshes"][0]["vertices"]}, {0, 4})

    def test_keyed_scale_shears_the_children(self):
        key(self.bones["low"], "scale", (1, 1, 1), (2, 0.5, 1.3))
        key(self.bones["high"], "rotation_quaternion", (1, 0, 0, 0), (0.7, 0.7, 0, 0.1))
        key(self.bones["side"], "scale", (1, 1, 1), (-1.2, 1, 1))
        self.assert_matches()

    def test_a_bone_that_shrinks_to_nothing(self):
        key(self.bones["low"], "scale", (1, 1, 1), (0, 0, 0))
        self.assert_matches()

    def test_a_bone_that_is_flattened_and_turned_inside_out(self):
        key(self.bones["low"], "scale", (1, 1, 1), (-1, 1, 1))
        key(self.bones["free"], "scale", (1, 1, 1), (1, 0, 1))
        self.bones["side"].rotation_mode = "AXIS_ANGLE"
        key(self.bones["side"], "rotation_axis_angle", (0, 1, 0, 0), (1, 1, 2, 0))
        key(self.bones["side"], "location", (0, 0, 0), (1, 1, 0))
        self.rig.scale = (3, 3, 3)
        scales = [key["scale"] for key in self.assert_matches()["clips"][0]["keys"]["low"]]
        self.assertEqual({(x, z) for x, _, z in scales}, {(1, 1)})

    def test_shear_in_a_bone_that_moves_no_vertex_is_only_a_warning(self):
        self.body.vertex_groups.remove(self.body.vertex_groups["high"])
        self.rig.data.bones["high"].inherit_scale = "NONE"
        key(self.bones["low"], "scale", (1, 1, 1), (2, 0.5, 1))
        self.assert_matches()
        self.assertEqual(self.warnings, ['bone "high", which moves no vertex, is written without its shear'])

    def test_what_hangs_from_a_bone_is_weighted_to_it_at_rest(self):
        sword = add_body(None, "Sword")
        sword.parent, sword.parent_type, sword.parent_bone, sword.rotation_euler = self.rig, "BONE", "high", (1, 2, 3)
        key(self.bones["low"], "scale", (1, 1, 1), (2, 0.5, 1))
        rig = self.assert_matches()
        self.assertEqual(rig["meshes"][1]["vertices"][0]["weights"], {"high": 1})
        self.scene.frame_set(2)
        self.assertEqual(self.export(), rig)

    def test_a_turned_mesh_under_a_stretched_armature_that_moves(self):
        self.rig.scale, self.body.rotation_euler = (1, 2, 1), (0.3, 0.2, 0.1)
        key(self.rig, "rotation_euler", (0, 0, 0), (1, 2, 3))
        self.assert_matches()

    def test_an_armature_that_deforms_as_a_parent(self):
        self.body.modifiers.clear()
        self.body.parent_type = "ARMATURE"
        self.assert_matches()

    def test_inverse_kinematics_and_drivers(self):
        constraint = self.bones["high"].constraints.new("IK")
        constraint.target, constraint.subtarget = self.rig, "control"
        key(self.bones["control"], "location", (0, 0, 0), (1, 0, -0.5))
        self.bones["free"].driver_add("location", 0).driver.expression = "frame / 5"
        self.assert_matches()

    def test_transforms_of_the_armature_and_of_the_mesh(self):
        self.body.location, self.body.rotation_euler, self.body.scale = (0.2, 0, 0.1), (0.3, 0, 1), (1, 2, 0.5)
        self.rig.location, self.rig.rotation_euler = (3, 1, 2), (1.5, 0.2, 0.4)
        for scale, extra_bones in (((0.01, 0.01, 0.01), 0), ((70, 70, 70), 0), ((1, 2, 3), 1), ((-1, 1, 1), 1)):
            self.rig.location, self.rig.scale = Vector((3, 1, 2)) * abs(scale[0]), scale
            self.assertEqual(len(self.assert_matches()["bones"]), 5 + extra_bones)

    def test_objects_that_move(self):
        key(self.rig, "location", (0, 0, 0), (1, 2, 3))
        key(self.rig, "scale", (1, 1, 1), (2, 2, 2))
        sword = add_body(None, "Sword")
        sword.parent, sword.parent_type, sword.parent_bone = self.rig, "BONE", "high"
        add_body(None, "Rock")
        self.assertNotIn("weights", self.assert_matches()["meshes"][2]["vertices"][0])

    def test_two_armatures_with_the_same_bone_names(self):
        other = add_armature("Other")
        add_body(other, "Twin")
        other.location = (4, 0, 0)
        key(other.pose.bones["high"], "rotation_quaternion", (1, 0, 0, 0), (0.7, 0, 0, 0.7))
        self.assertEqual(len(self.assert_matches()["bones"]), 10)

    def test_each_action_starts_from_rest_and_the_scene_is_put_back(self):
        first, data = self.record(), self.rig.animation_data
        one, data.action = data.action, None
        self.bones["low"].matrix_basis = Matrix()
        key(self.bones["high"], "rotation_quaternion", (1, 0, 0, 0), (0.7, 0.7, 0, 0))
        second, two = self.record(), data.action
        self.bones["low"].rotation_quaternion = (0, 1, 0, 0)
        self.scene.frame_set(3)
        before = shown_vertices(self.body)
        rig = self.export()
        self.assertEqual([clip["name"] for clip in rig["clips"]], [two.name, one.name])
        self.assert_frames(rig, self.play(one.name, 30, FRAMES), first)
        self.assert_frames(rig, self.play(two.name, 30, FRAMES), second)
        self.assertEqual((data.action, self.scene.frame_current, shown_vertices(self.body)), (two, 3, before))

    def test_what_else_an_action_keys_reaches_no_other_and_is_put_back(self):
        data, high = self.rig.animation_data, self.bones["high"]
        constraint = high.constraints.new("COPY_ROTATION")
        constraint.target, constraint.subtarget, constraint.influence = self.rig, "control", 0
        high['a "b".c'] = 0.0
        expected, own = self.record(), data.action
        own.name, data.action = "Z", None
        key(constraint, "influence", 0, 1)
        high['a "b".c'] = 1.0
        high.keyframe_insert(r'["a \"b\".c"]')
        high.keyframe_insert("location")
        curves_of(data.action)[-1].data_path = 'pose.bones["of another rig"].location'
        data.action.name, data.action = "A", None
        constraint.influence = high['a "b".c'] = 0.0
        rig = self.export()
        self.assertIn("A", [clip["name"] for clip in rig["clips"]])
        self.assert_frames(rig, self.play("Z", 30, FRAMES), expected)
        self.assertEqual((constraint.influence, high['a "b".c']), (0, 0))

    def test_nla_strips_become_the_scenes_clip(self):
        data = self.rig.animation_data
        data.nla_tracks.new().strips.new("strip", 3, data.action)
        data.action = None
        self.assertEqual(self.assert_matches()["clips"][0]["name"], self.scene.name)

    def test_modifiers_before_the_armature_are_applied(self):
        self.body.modifiers.remove(self.body.modifiers[0])
        self.body.modifiers.new("Smooth", "SUBSURF")
        self.body.modifiers.new("Armature", "ARMATURE").object = self.rig
        self.body.modifiers.new("Cut", "TRIANGULATE")
        self.assertGreater(len(self.assert_matches()["meshes"][0]["faces"]), 100)


class Slots(Built):
    @unittest.skipIf(bpy.app.version < (4, 4), "actions have no slots")
    def test_one_action_moves_each_armature_by_its_own_slot(self):
        other, action = add_armature("Other"), self.rig.animation_data.action
        add_body(other, "Twin")
        other.animation_data_create().action = action
        other.animation_data.action_slot = action.slots.new("OBJECT", "Other")
        key(other.pose.bones["high"], "rotation_quaternion", (1, 0, 0, 0), (0.7, 0, 0, 0.7))
        expected = self.record()
        self.rig.animation_data.action = other.animation_data.action = None
        self.assert_frames(self.export(), self.play(action.name, 30, FRAMES), expected)

    def test_which_slot_goes_to_which_armature(self):
        """On stand-ins for Blender 4.4's actions, so that it runs in any version."""
        other, hidden = add_armature("Other"), add_armature("Hidden")
        self.rig.animation_data_clear()

        def casts(*names):
            slots = [Stub(name_display=name, handle=i, target_id_type="OBJECT") for i, name in enumerate(names)]
            curves = [Stub(data_path='pose.bones["low"].location')]
            bags = [Stub(slot_handle=i, fcurves=[] if name == "Lamp" else curves) for i, name in enumerate(names)]
            action = Stub(slots=slots, layers=[Stub(strips=[Stub(channelbags=bags)])])
            with mock.patch.object(animation, "bpy", Stub(app=Stub(version=(4, 4, 0)), data=bpy.data)):
                found = animation.casts_of(action, [self.rig, other])
            return [{armature.name: slot.name_display for armature, slot in cast.items()} for cast in found]

        self.assertEqual(casts("Lamp", hidden.name, "Other", "Rig"), [{"Rig": "Rig", "Other": "Other"}])
        self.assertEqual(casts("Legacy Slot"), [{"Rig": "Legacy Slot"}])
        self.assertEqual(casts("Slot", "Rig"), [{"Rig": "Rig", "Other": "Slot"}])
        self.assertEqual(casts("Run", "Rig", "Other"), [{"Rig": "Rig", "Other": "Other"}, {"Rig": "Run"}])
        self.assertEqual(casts("Lamp"), [])


class Surfaces(Built):
    def test_concave_faces_and_mirrors_keep_their_outside(self):
        plain = self.export()["meshes"][0]
        corners = [[Vector(plain["vertices"][i]["position"]) for i in face] for face in plain["faces"]]
        cap = [(b - a).cross(c - a).y for a, b, c in corners if min(a.y, b.y, c.y) == 2]
        self.assertEqual([area > 0 for area in cap], [True] * 3)
        self.body.scale = (-1, 1, 1)
        self.assertAlmostEqual(volume(self.export()["meshes"][0]), volume(plain), 5)

    def test_each_material_makes_a_mesh(self):
        material, tree, shader = self.material()
        shader.inputs["Base Color"].default_value, shader.inputs["Alpha"].default_value = (1, 0.214, 0, 1), 0.5
        material.blend_method, material.use_backface_culling = "BLEND", True
        material, tree, shader = self.material()
        tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs["Color"], shader.inputs["Base Color"])
        self.body.data.polygons[3].material_index = 1
        first, second = self.assert_matches()["meshes"]
        self.assertEqual(first["color"], [255, 127, 0, 128])
        self.assertEqual((first["alpha_mode"], first["double_sided"]), ("blend", False))
        self.assertEqual(len(second["faces"]), 2)
        self.assertIn('"Noise Texture" is not understood', self.warnings[0])

    def test_a_generated_image_and_a_mapping(self):
        material, tree, shader = self.material()
        texture, mapping = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeMapping")
        texture.image, texture.interpolation, texture.extension = bpy.data.images.new("made", 4, 2), "Closest", "EXTEND"
        mapping.inputs["Scale"].default_value = (3, 1, 1)
        tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["UV"], mapping.inputs["Vector"])
        tree.links.new(mapping.outputs[0], texture.inputs["Vector"])
        tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
        self.body.data.uv_layers.new()
        mesh = self.assert_matches()["meshes"][0]
        self.assertEqual((mesh["filter"], mesh["wrap"]), ("nearest", "clamp"))
        self.assertEqual(max(v["uv"][0] for v in mesh["vertices"]), 3)
        self.assertIn(b"a 4x2 texture", subprocess.check_output([os.environ["GOLDFRAME"], "info", self.path]))
        texture.image.source, texture.image.filepath = "FILE", str(self.folder / "lost.png")
        self.assertRaisesRegex(goldframe_export.ExportError, "lost.png", self.export)

    def test_a_tinted_float_image_that_is_cut_out_by_nodes(self):
        material, tree, shader = self.material()
        tree.nodes["Material Output"].target, material.blend_method = "EEVEE", "HASHED"
        texture, mix, cut = (tree.nodes.new("ShaderNode" + kind) for kind in ("TexImage", "MixRGB", "Math"))
        self.body.data.uv_layers.new()
        texture.image = bpy.data.images.new("light", 2, 1, alpha=True, float_buffer=True)
        texture.image.pixels, texture.interpolation = (0.216, 1, 1, 1, 0, 0, 0, 0), "Closest"
        mix.blend_type, mix.inputs[0].default_value, mix.inputs[2].default_value = "MULTIPLY", 1, (1, 0, 1, 1)
        cut.operation, cut.inputs[1].default_value = "GREATER_THAN", 0.25
        for given, taken in ((texture.outputs[0], mix.inputs[1]), (mix.outputs[0], shader.inputs[0]),
                             (texture.outputs[1], cut.inputs[0]), (cut.outputs[0], shader.inputs["Alpha"])):
            tree.links.new(given, taken)
        mesh = self.export()["meshes"][0]
        self.assertEqual((mesh["color"], mesh["alpha_mode"], mesh["alpha_cutoff"]), ([255] * 4, "mask", 64))
        (self.folder / "t.png").write_bytes(base64.b64decode(mesh["texture"].split(",")[1]))
        pixels = bpy.data.images.load(str(self.folder / "t.png")).pixels[:]
        self.assertEqual([round(255 * level) for level in pixels], [128, 0, 255, 255, 0, 0, 0, 0])
        self.assertEqual(self.warnings, [])
        mix.blend_type = "HUE"
        self.export()
        self.assertIn(f'"{mix.name}" is not understood; the rig has its "Color1" input', self.warnings[0])

    def test_the_colour_attribute_that_a_material_names(self):
        colors = self.body.data.color_attributes
        colors.new("named", "FLOAT_COLOR", "POINT").data[3].color = (0, 1, 0, 1)
        colors.active_color = colors.new("active", "FLOAT_COLOR", "POINT")
        _, tree, shader = self.material()
        node = tree.nodes.new("ShaderNodeVertexColor")
        node.layer_name = "named"
        tree.links.new(node.outputs[0], shader.inputs[0])
        self.assertIn([0, 255, 0, 255], [vertex["color"] for vertex in self.export()["meshes"][0]["vertices"]])

    def test_instances_get_a_warning(self):
        add_body(None, "Leaf").parent = branch = add_body(None, "Branch")
        branch.instance_type = "VERTS"
        self.export()
        self.assertIn('"Branch" is left out, or its instances are', self.warnings[0])

    def test_vertex_colours(self):
        colors = self.body.data.color_attributes
        colors.new("paint", "FLOAT_COLOR", "POINT").data[3].color = (1, 0, 0, 1)
        vertices = self.export()["meshes"][0]["vertices"]
        self.assertEqual({tuple(v["color"]) for v in vertices if v["source"] == 3}, {(255, 0, 0, 255)})


class Refusals(Built):
    def assert_refused(self, cause):
        self.path.write_text("older")
        self.assertRaisesRegex(goldframe_export.ExportError, cause, self.export)
        self.assertEqual(self.path.read_text(), "older")

    def test_envelopes(self):
        self.body.modifiers[0].use_bone_envelopes = True
        self.assert_refused("Envelopes")

    def test_bendy_bones(self):
        self.rig.data.bones["high"].bbone_segments = 4
        self.assert_refused('"high" is a bendy bone')

    def test_shear(self):
        self.rig.data.bones["high"].inherit_scale = "NONE"
        key(self.bones["low"], "scale", (1, 1, 1), (2, 0.5, 1))
        key(self.bones["high"], "rotation_quaternion", (1, 0, 0, 0), (0.9, 0.4, 0, 0.2))
        self.assert_refused('"high" is sheared on frame 2')

    def test_animated_shape_keys(self):
        self.body.shape_key_add()
        key(self.body.shape_key_add(), "value", 0, 1)
        self.assert_refused("shape keys")

    def test_a_modifier_that_reshapes_after_the_armature(self):
        self.body.modifiers.new("Wobble", "WAVE")
        self.assert_refused('"Wobble"')

    def test_preserve_volume_exits_with_its_cause(self):
        self.body.modifiers[0].use_deform_preserve_volume = True
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "in.blend"))
        done = self.headless(self.folder / "in.blend", self.path)
        self.assertEqual((done.returncode, self.path.exists()), (2, False))
        self.assertIn("Preserve Volume", done.stderr)
        self.assertIn("usage", self.headless(self.folder / "in.blend").stderr)

    def test_a_driver_that_blender_may_not_run(self):
        self.bones["free"].driver_add("location", 0).driver.expression = "len(str(frame))"
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "in.blend"))
        done = self.headless(self.folder / "in.blend", self.path)
        self.assertEqual(done.returncode, 2)
        self.assertIn("--enable-autoexec", done.stderr)

    def test_a_folder_that_is_not_there(self):
        self.path = self.folder / "missing/out.gfrig"
        self.assertRaisesRegex(goldframe_export.ExportError, "cannot write", self.export)


sys.exit(not unittest.main(argv=["test_export"], exit=False).result.wasSuccessful())
