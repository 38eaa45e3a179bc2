"""Runs inside Blender. Each material goes on a card; goldframe's picture of the rig must be what Cycles shows."""
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src/blender"))
import goldframe_export  # noqa: E402
from goldframe_rig.terms import ARITHMETIC, BLENDS  # noqa: E402

SIDE = 8  # of a card, in pixels
LEVELS = 8  # for Cycles's noise, and for a constant that is multiplied in sRGB
RED, GREEN, BLUE, GREY, BLACK = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (0.2, 0.2, 0.2, 1), (0, 0, 0, 1)
OPAQUE = [[RED, GREEN], [BLUE, (0.5, 0.7, 0.3, 1)]]
CLEAR = [[(1, 0, 0, 1), (0, 1, 0, 0.3)], [(0, 0.5, 1, 0.7), (1, 1, 0, 0)]]
GREYS = [[(level, level, level, 1) for level in (0.1, 0.45, 0.8, 1)]]
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
EMISSION = "Emission Color" if bpy.app.version >= (4, 0) else "Emission"
FOLDER = tempfile.TemporaryDirectory()


class Nodes:
    """Builds a node tree. An input is given as a value, a socket, or a node, which stands for its first output."""

    def __init__(self, tree):
        self.tree = tree

    def give(self, socket, value):
        if isinstance(value, bpy.types.Node):
            value = next(output for output in value.outputs if output.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value

    def node(self, kind, *inputs, **properties):
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip([socket for socket in node.inputs if socket.enabled], inputs):
            self.give(socket, value)
        return node

    def math(self, operation, *inputs, **properties):
        return self.node("Math", *inputs, operation=operation, **properties)

    def blend(self, kind, *inputs):
        return self.node("MixRGB", *inputs, blend_type=kind)

    def image(self, rows, vector=None, space="sRGB", alpha_mode="STRAIGHT", **properties):
        made = bpy.data.images.new("made", len(rows[0]), len(rows), alpha=True)
        made.pixels = [level for row in rows for pixel in row for level in pixel]
        made.filepath_raw, made.file_format = f"{FOLDER.name}/{len(bpy.data.images)}.png", "PNG"
        made.save()
        image = bpy.data.images.load(made.filepath_raw)
        image.colorspace_settings.name, image.alpha_mode = space, alpha_mode
        return self.node("TexImage", vector, image=image, **{"interpolation": "Closest", **properties})

    def principled(self, color=(1, 1, 1, 1), alpha=1, emission=BLACK, strength=1):
        node = self.node("BsdfPrincipled", color)
        specular = "Specular IOR Level" if bpy.app.version >= (4, 0) else "Specular"
        for name, value in (("Alpha", alpha), (EMISSION, emission), ("Emission Strength", strength), (specular, 0)):
            self.give(node.inputs[name], value)
        return node

    def shown(self, image, alpha=lambda socket: socket):
        return self.principled(image, alpha(image.outputs["Alpha"]))

    def uv(self):
        return self.node("TexCoord").outputs["UV"]

    def reroute(self, value):
        node = self.tree.nodes.new("NodeReroute")
        self.give(node.inputs[0], value)
        return node

    def group(self, kinds, build, *inputs):
        """`kinds` are the types of its inputs, and last of its output."""
        tree = bpy.data.node_groups.new("group", "ShaderNodeTree")
        for index, kind in enumerate(kinds):
            way = "INPUT" if index < len(kinds) - 1 else "OUTPUT"
            if bpy.app.version >= (4, 0):
                tree.interface.new_socket(kind, in_out=way, socket_type="NodeSocket" + kind)
            else:
                (tree.inputs if way == "INPUT" else tree.outputs).new("NodeSocket" + kind, kind)
        inside, given = Nodes(tree), tree.nodes.new("NodeGroupInput").outputs
        inside.give(tree.nodes.new("NodeGroupOutput").inputs[0], build(inside, *given[:len(kinds) - 1]))
        return self.node("Group", *inputs, node_tree=tree)


class Card(Nodes):
    def __init__(self, name, build, place=0):
        self.mesh = bpy.data.meshes.new(name)
        self.mesh.from_pydata([(SIDE * (place + u), 0, SIDE * v) for u, v in CORNERS], [], [(0, 1, 2, 3)])
        self.uv_map("UVMap", 1)
        bpy.context.scene.collection.objects.link(bpy.data.objects.new(name, self.mesh))
        material = bpy.data.materials.new(name)
        material.use_nodes = True
        self.mesh.materials.append(material)
        super().__init__(material.node_tree)
        self.output = self.tree.nodes["Material Output"]
        self.tree.links.clear()
        self.give(self.output.inputs["Surface"], build(self))

    def uv_map(self, name, scale):
        for loop, (u, v) in zip(self.mesh.uv_layers.new(name=name).data, CORNERS):
            loop.uv = u * scale, v * scale
        return self.node("UVMap", uv_map=name) if scale != 1 else None

    def colors(self, *colors):
        """The first is for rendering, and the last is selected."""
        attributes = self.mesh.color_attributes
        for index, color in enumerate(colors):
            for item in attributes.new(f"colors{index}", "FLOAT_COLOR", "CORNER" if index else "POINT").data:
                item.color = color
        attributes.render_color_index, attributes.active_color_index = 0, len(colors) - 1
        return self.node("VertexColor")

    def mapping(self, kind="POINT", location=(0, 0, 0), turn=0, scale=(1, 1, 1), **properties):
        steps = [(0, 0, math.radians(turn)), scale]
        return self.node("Mapping", self.uv(), *(steps if kind == "VECTOR" else [location] + steps), vector_type=kind,
                         **properties)

    def transparent(self):
        return self.node("BsdfTransparent")


def cut_by_a_mix(c):
    image = c.image(CLEAR)
    return c.node("MixShader", image.outputs["Alpha"], c.transparent(), c.principled(image))


def muted_link(c):
    shader = c.principled(GREEN)
    c.give(shader.inputs[0], c.image(OPAQUE))
    shader.inputs[0].links[0].is_muted = True
    return shader


def second_output(target):
    def build(c):
        output = c.node("OutputMaterial", c.principled(GREEN), target=target)
        if target == "ALL":
            c.output.is_active_output, output.is_active_output = False, True
        return c.principled(RED)
    return build


def own_mapping(c):
    image = c.image(OPAQUE)
    image.texture_mapping.scale, image.texture_mapping.translation = (2, 1, 1), (0, 0.5, 0)
    return c.principled(image)


def vertex_alpha(c):
    image, colors = c.image(CLEAR), c.colors((1, 0.5, 1, 0.5))
    return c.principled(c.blend("MULTIPLY", 1, colors, image), c.math("MULTIPLY", colors.outputs[1], image.outputs[1]))


def vector_by_parts(c):
    u, v, _ = c.node("SeparateXYZ", c.uv()).outputs
    return c.principled(c.image(OPAQUE, c.node("CombineXYZ", c.math("MULTIPLY", v, 2), u)))


def one_group_twice(c):
    first = c.group(("Color", "Color"), lambda g, color: g.node("Invert", 1, color), RED)
    return c.principled(first, c.node("Group", c.image(GREYS), node_tree=first.node_tree))


def one_image_twice(c, vector=None):
    first = c.image(CLEAR)
    return c.principled(first, c.node("TexImage", vector, image=first.image, interpolation="Closest").outputs["Alpha"])


def muted_group(c):
    group = c.group(("Color", "Color"), lambda g, color: g.node("Invert", 1, color), c.image(OPAQUE))
    group.mute = True
    return group


def render_uvs(c):
    c.uv_map("wide", 2)
    c.mesh.uv_layers["wide"].active_render = True
    return c.image(OPAQUE)


def unused_link(c):
    image = c.image(CLEAR)
    c.math("ADD", image.outputs["Alpha"])
    return c.principled(image)


def float_image(c):
    image = bpy.data.images.new("float", 2, 1, alpha=True, float_buffer=True)
    image.pixels = (0.1, 0.2, 0.4, 0.5, 0.9, 0.1, 0, 1)
    image.filepath_raw, image.file_format = f"{FOLDER.name}/float.exr", "OPEN_EXR"
    image.save()
    return c.shown(c.node("TexImage", image=bpy.data.images.load(image.filepath_raw), interpolation="Closest"))


UNDERSTOOD = {
    "own alpha": lambda c: c.shown(c.image(CLEAR)),
    "tinted": lambda c: c.principled(c.blend("MULTIPLY", 1, (1, 0.2, 0.6, 1), c.image(OPAQUE))),
    "unused alpha": lambda c: c.principled(c.image(CLEAR)),
    "packed alpha": lambda c: c.principled(c.image(CLEAR, alpha_mode="CHANNEL_PACKED")),
    "ignored alpha, faded": lambda c: c.principled(c.image(CLEAR, alpha_mode="NONE"), 0.5),
    "ignored alpha": lambda c: c.shown(c.image(CLEAR, alpha_mode="NONE")),
    "data image": lambda c: c.shown(c.image(CLEAR, space="Non-Color")),
    "float image": float_image,
    "mix with transparent": cut_by_a_mix,
    "swapped mix": lambda c: c.node("MixShader", c.image(GREYS), c.principled(RED), c.transparent()),
    "constant mix": lambda c: c.node("MixShader", 0.3, c.shown(c.image(CLEAR)), c.transparent()),
    "mix of surfaces": lambda c: c.node("MixShader", c.image(GREYS), c.principled(RED, 0.4), c.node("Emission", BLUE)),
    "mix with nothing": lambda c: c.node("MixShader", 0.5, None, c.node("BsdfDiffuse", GREEN)),
    "unused branch": lambda c: c.node("MixShader", 1, c.node("BsdfGlass"), c.principled(GREEN)),
    "sum of surfaces": lambda c: c.node("AddShader", c.node("BsdfDiffuse", c.image(OPAQUE)), c.node("Emission", GREY)),
    "emitted image": lambda c: c.principled(BLACK, emission=c.image(OPAQUE)),
    "emission on top": lambda c: c.principled(c.image(OPAQUE), 0.6, GREY, 0.5),
    "no strength": lambda c: c.principled(BLUE, emission=c.image(OPAQUE), strength=0),
    "strong emission": lambda c: c.node("Emission", c.image(GREYS), 3),
    "colour as surface": lambda c: c.image(OPAQUE),
    "second image": lambda c: c.principled(c.image(OPAQUE), c.image(GREYS, space="Non-Color")),
    "second image's alpha": lambda c: c.principled(c.image(GREYS), c.image(CLEAR).outputs["Alpha"]),
    "second image, tiled": lambda c: c.principled(c.image(OPAQUE), c.image(CLEAR, c.mapping(turn=90, scale=(2, 2, 1)))),
    "alpha alone": lambda c: c.principled(GREEN, c.image(CLEAR).outputs["Alpha"]),
    "alpha halved": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("MULTIPLY", 0.5, a)),
    "alpha doubled": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("MULTIPLY", a, 2)),
    "alpha of a value": lambda c: c.principled(RED, c.math("ADD", c.node("Value"), 0.1)),
    "alpha inverted": lambda c: c.shown(c.image(CLEAR), lambda a: c.node("Invert", 1, a)),
    "less than": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("LESS_THAN", a, 0.5)),
    "less than, swapped": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("LESS_THAN", 0.2, a)),
    "greater than, swapped": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("GREATER_THAN", 0.8, a)),
    "not less than": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("SUBTRACT", 1, c.math("LESS_THAN", a, 0.5))),
    "rounded, halved": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("MULTIPLY", c.math("ROUND", a), 0.5)),
    "greater than all": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("GREATER_THAN", a, 1)),
    "clip": lambda c: c.shown(c.image(OPAQUE, c.mapping(location=(-0.5, -0.5, 0), scale=(2, 2, 1)), extension="CLIP")),
    "clip, opaque": lambda c: c.principled(c.image(OPAQUE, c.uv_map("wide", 2), extension="CLIP")),
    "clip over repeat": lambda c: c.blend("ADD", 1, c.image(GREYS, c.mapping(scale=(2, 2, 1))),
                                          c.image(OPAQUE, c.mapping(scale=(2, 2, 1)), extension="CLIP")),
    "linked mapping": lambda c: c.principled(c.image(OPAQUE, c.mapping(
        location=c.node("CombineXYZ", 0.5), scale=c.math("ADD", 1, 1)))),
    "muted mapping": lambda c: c.principled(c.image(OPAQUE, c.mapping(scale=(2, 2, 1), mute=True))),
    "texture mapping": lambda c: c.principled(c.image(OPAQUE, c.mapping("TEXTURE", (0.25, 0, 0), 90, (0.5, 1, 1)))),
    "vector mapping": lambda c: c.principled(c.image(OPAQUE, c.mapping("VECTOR", turn=90, scale=(1, 2, 1)))),
    "own mapping": own_mapping,
    "vector maths": lambda c: c.principled(c.image(OPAQUE, c.node("VectorMath", c.uv(), 2, operation="SCALE"))),
    "vector by parts": vector_by_parts,
    "no vector": lambda c: c.principled(c.image(OPAQUE, c.node("Mapping", None, (0.7, 0.2, 0)))),
    "render colours": lambda c: c.principled(c.colors(RED, BLUE)),
    "named colours": lambda c: c.colors(RED, BLUE, GREEN) and c.node("Attribute", attribute_name="colors1"),
    "inverted colours": lambda c: c.node("Invert", 1, c.colors(RED)),
    "vertex alpha": vertex_alpha,
    "reroutes": lambda c: c.reroute(c.shown(c.image(CLEAR, c.reroute(c.uv_map("wide", 2))), c.reroute)),
    "muted maths": lambda c: c.shown(c.image(CLEAR), lambda a: c.math("LESS_THAN", a, mute=True)),
    "muted mix": lambda c: c.node("MixShader", 1, c.principled(RED), c.transparent(), mute=True),
    "muted image": lambda c: c.principled(c.image(OPAQUE, mute=True)),
    "muted, with no input": lambda c: c.principled(c.node("Invert", 1, RED, mute=True)),
    "muted, with no vector": lambda c: c.image(OPAQUE, c.node("Mapping", mute=True)),
    "muted shader": lambda c: c.node("MixShader", 0.5, c.principled(RED), c.node("BsdfTransparent", mute=True)),
    "loose reroute": lambda c: c.principled(c.reroute(None)),
    "loose reroute, into a group": lambda c: c.group(("Color", "Shader"), Nodes.principled, c.reroute(None)),
    "loose reroute, out of a group": lambda c: c.principled(c.group(("Color",), lambda g: g.reroute(None))),
    "loose reroute, as a vector": lambda c: c.image(OPAQUE, c.reroute(None)),
    "loose reroute, as a factor": lambda c: c.node("MixShader", c.reroute(None), c.principled(RED), c.transparent()),
    "one group, twice": one_group_twice,
    "smooth clip": lambda c: c.shown(c.image([[RED] * 4] * 4, c.uv_map("wide", 2), interpolation="Linear",
                                             extension="CLIP")),
    "one image, twice": one_image_twice,
    "one image, in two places": lambda c: one_image_twice(c, c.mapping(location=(0.5, 0, 0))),
    "muted group": muted_group,
    "render UVs": render_uvs,
    "lost UV map": lambda c: c.image(OPAQUE, c.node("UVMap", uv_map="lost")),
    "alpha that leads nowhere": unused_link,
    "flipped clip": lambda c: c.image(OPAQUE, c.mapping(location=(1, 0, 0), scale=(-2, 1, 1)), extension="CLIP"),
    "no surface": lambda c: None,
    "muted link": muted_link,
    "group": lambda c: c.group(("Color", "Float", "Shader"), Nodes.principled, c.image(OPAQUE), 0.5),
    "group in a group": lambda c: c.group(("Vector", "Color"), lambda g, v: g.group(
        ("Vector", "Color"), lambda inner, w: inner.image(OPAQUE, w), v), c.uv_map("wide", 2)),
    "group's own vector": lambda c: c.group(("Vector", "Color"), lambda g, v: g.image(OPAQUE, v), (0.7, 0.2, 0)),
    "active output": second_output("ALL"),
    "output for Cycles": second_output("CYCLES"),
    "output for EEVEE": second_output("EEVEE"),
    "ramp": lambda c: c.principled(RED, c.node("ValToRGB", c.image(GREYS))),
    "range": lambda c: c.shown(c.image(CLEAR), lambda a: c.node("MapRange", a, 0.2, 0.8, 1, 0.1)),
    "channel": lambda c: c.principled(RED, c.node("SeparateColor", c.image(OPAQUE)).outputs[1]),
    "gamma and contrast": lambda c: c.node("BrightContrast", c.node("Gamma", c.image(GREYS), 0.6), 0.1, 0.3),
    "new mix": lambda c: c.node("Mix", 0.7, c.image(OPAQUE), GREY, data_type="RGBA"),
    "filtered": lambda c: c.node("Invert", 1, c.image([[GREY, (0.6, 0.6, 0.6, 1)]], interpolation="Linear")),
    **{kind: lambda c, kind=kind: c.blend(kind, 0.8, c.image(OPAQUE), c.image(GREYS))
       for kind in BLENDS},
    **{f"maths {kind}": lambda c, kind=kind: c.math(kind, c.image(GREYS), 0.7, 0.1)
       for kind in ARITHMETIC if kind != "SCALE"},
}


def export():
    warnings = []
    goldframe_export.export(f"{FOLDER.name}/cards.gfrig", warnings.append)
    return warnings


def by_cycles(width):
    """Under an even white sky, a matt surface shows its colour. Returns rows from the top, not premultiplied."""
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    scene.camera = bpy.data.objects.new("eye", bpy.data.cameras.new("eye"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location, scene.camera.rotation_euler = (width / 2, -20, SIDE / 2), (math.pi / 2, 0, 0)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    render, cycles = scene.render, scene.cycles
    render.engine, render.film_transparent, render.dither_intensity = "CYCLES", True, 0
    render.resolution_x, render.resolution_y, render.filepath = width, SIDE, f"{FOLDER.name}/cycles.png"
    cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising, cycles.filter_width = 256, False, False, 0.01
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    pixels = bpy.data.images.load(render.filepath).pixels[:]
    return [[pixels[4 * (y * width + x):4 * (y * width + x + 1)] for x in range(width)] for y in reversed(range(SIDE))]


def by_goldframe(width, background):
    scene = Path(FOLDER.name) / "scene.json"
    scene.write_text(json.dumps({"size": [width, SIDE], "projection": "2d", "background": [background] * 3 + [255],
                                 "nodes": [{"type": "model", "file": "cards.gfrig"}]}))
    return subprocess.check_output([os.environ["GOLDFRAME"], "render", scene, "--frames", "0", "-o", "-"])


class Materials(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)

    def test_look_as_they_do_in_cycles(self):
        for place, (name, build) in enumerate(UNDERSTOOD.items()):
            Card(name, build, place)
        self.assertEqual(export(), [])
        width, wrong = SIDE * len(UNDERSTOOD), {}
        rows = by_cycles(width)
        for background in (0, 255):
            drawn = by_goldframe(width, background)
            for y, row in enumerate(rows):
                for x, (*color, alpha) in enumerate(row):
                    wanted = [round(255 * level * alpha + background * (1 - alpha)) for level in color]
                    got = list(drawn[4 * (y * width + x):][:3])
                    if any(abs(a - b) > LEVELS for a, b in zip(got, wanted)):
                        wrong.setdefault(list(UNDERSTOOD)[x // SIDE], f"({x % SIDE}, {y}) is {got}, not {wanted}")
        self.assertFalse(wrong, json.dumps(wrong, indent=1))

    def test_only_what_has_alpha_is_blended_or_masked(self):
        modes = {"second image": "blend", "less than": "mask", "not less than": "mask", "clip, opaque": None,
                 "ignored alpha": None, "mix of surfaces": "blend", "sum of surfaces": None}
        for name in modes:
            Card(name, UNDERSTOOD[name])
        export()
        meshes = json.loads((Path(FOLDER.name) / "cards.gfrig").read_text())["meshes"]
        self.assertEqual({mesh["name"]: mesh.get("alpha_mode") for mesh in meshes}, modes)

    def test_a_node_that_is_not_understood_is_named(self):
        for words, build in (
            ('"Noise Texture"', lambda c: c.principled(RED, c.node("TexNoise"))),
            ('"Checker Texture" in "Group"', lambda c: c.group(("Color",), lambda g: g.node("TexChecker"))),
            ('"Glass BSDF"', lambda c: c.node("MixShader", 0.5, c.node("BsdfGlass"), c.principled())),
            ('"Light Path"', lambda c: c.node("MixShader", c.node("LightPath"), c.transparent(), c.principled())),
            ('"Add Shader"', lambda c: c.node("AddShader", c.transparent(), c.node("Emission"))),
            ('"Transparent BSDF"', lambda c: c.node("BsdfTransparent", RED)),
            ('"Math"', lambda c: c.shown(c.image(CLEAR), lambda a: c.math("SINE", a))),
            ('"Image Texture" has no', lambda c: c.node("TexImage")),
            ("no colour attribute", lambda c: c.node("VertexColor", layer_name="lost")),
            ('"colors0" are combined', lambda c: c.blend("ADD", 1, c.image(OPAQUE), c.colors(RED))),
            ("Premultiplied", lambda c: c.shown(c.image(CLEAR, alpha_mode="PREMUL"))),
            ("more than 1", lambda c: c.node("Emission", c.blend("MULTIPLY", 1, c.image(GREYS), c.colors(RED)), 3)),
            ('"UVMap" is used as a colour', lambda c: c.uv()),
        ):
            with self.subTest(words):
                self.setUp()
                Card("paint", build)
                self.assertRegex("\n".join(export()), f'^material "paint": .*{words}')

    def test_an_image_that_cannot_be_placed_is_refused(self):
        for words, build in (
            ('"Texture Coordinate"', lambda c: c.image(OPAQUE, c.node("TexCoord").outputs["Generated"])),
            ("projection", lambda c: c.image(OPAQUE, projection="SPHERE")),
            ("not just moved", lambda c: c.image(OPAQUE, c.node("VectorMath", c.uv(), c.uv(), operation="MULTIPLY"))),
            ("not just moved", lambda c: c.image(OPAQUE, c.mapping(location=c.image(GREYS)))),
            ("different UV maps", lambda c: c.principled(c.image(OPAQUE), c.image(GREYS, c.uv_map("wide", 2)))),
            ("would need", lambda c: c.principled(c.image(OPAQUE), c.image(GREYS, c.mapping(scale=(9000,) * 3)))),
        ):
            with self.subTest(words):
                self.setUp()
                Card("paint", build)
                self.assertRaisesRegex(goldframe_export.ExportError, words, export)


sys.exit(not unittest.main(argv=["test_materials"], exit=False).result.wasSuccessful())
