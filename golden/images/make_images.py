#!/usr/bin/python3
"""Draws the pictures that the golden cases use, beside this file. Needs Pillow (Debian's python3-pil).

Nothing in them is symmetrical, so a flip shows. Their edges are hard and their rulers one pixel wide, so a shift of
half a pixel shows. Flat colours keep the frames small. The stored files are what counts: another Pillow may draw a
little differently, and the goldens would then change.
"""

import json
import math
import plistlib
from pathlib import Path

from PIL import Image, ImageDraw

Color = tuple[int, int, int]
Points = list[tuple[float, float]]

FOLDER = Path(__file__).parent
NIGHT, CREAM, GOLD = (30, 27, 58), (255, 244, 214), (255, 200, 69)
RED, GREEN, BLUE = (226, 68, 66), (72, 187, 120), (66, 135, 245)
SKY = [(52, 48, 104), (92, 58, 124), (146, 70, 130), (204, 92, 118), (240, 132, 104), (252, 178, 108)]
LAKE = [(62, 124, 152), (46, 100, 136), (36, 78, 118)]
HORIZON = 0.66

# Each letter is five rows of three bits.
LETTERS = {"G": "74557", "O": "75557", "L": "44447", "D": "65556", "F": "74644", "R": "65655", "A": "25755",
           "M": "57755", "E": "74647"}


class Canvas:
    """Takes places as fractions of the picture, from its top left."""

    def __init__(self, image: Image.Image) -> None:
        self.width, self.height = image.size
        self.draw = ImageDraw.Draw(image)

    def polygon(self, points: Points, color: Color) -> None:
        self.draw.polygon([(round(x * self.width), round(y * self.height)) for x, y in points], color)

    def box(self, left: float, top: float, right: float, bottom: float, color: Color) -> None:
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], color)

    def oval(self, x: float, y: float, across: float, down: float, color: Color) -> None:
        corners = [(x - across) * self.width, (y - down) * self.height, (x + across) * self.width,
                   (y + down) * self.height]
        self.draw.ellipse([round(value) for value in corners], color)

    def write(self, text: str, left: int, top: int, dot: int, color: Color) -> None:
        for place, letter in enumerate(text):
            for row, bits in enumerate(LETTERS[letter]):
                for column in (column for column in range(3) if int(bits) & 4 >> column):
                    x, y = left + (4 * place + column) * dot, top + row * dot
                    self.draw.rectangle([x, y, x + dot - 1, y + dot - 1], color)


def paint_landscape(canvas: Canvas) -> None:
    for band, color in enumerate(SKY):
        canvas.box(0, HORIZON * band / len(SKY), 1, HORIZON, color)
    for x, y in [(0.66, 0.08), (0.74, 0.15), (0.83, 0.07), (0.9, 0.19), (0.58, 0.27), (0.1, 0.28)]:
        canvas.box(x, y, x + 0.003, y + 0.004, CREAM)
    canvas.oval(0.7, 0.5, 0.11, 0.165, GOLD)
    canvas.oval(0.7, 0.5, 0.08, 0.12, (255, 226, 138))

    canvas.polygon([(0.4, HORIZON), (0.56, 0.52), (0.66, 0.61), (0.86, 0.5), (1, 0.6), (1, HORIZON)], (128, 78, 128))
    canvas.polygon([(0, HORIZON), (0, 0.52), (0.1, 0.44), (0.16, 0.5), (0.3, 0.3), (0.56, HORIZON)], (74, 56, 110))
    canvas.polygon([(0.3, 0.3), (0.56, HORIZON), (0.36, HORIZON), (0.29, 0.48)], (100, 68, 124))
    canvas.polygon([(0.3, 0.3), (0.365, 0.39), (0.325, 0.375), (0.3, 0.42), (0.28, 0.37), (0.244, 0.38)], CREAM)

    for band, color in enumerate(LAKE):
        canvas.box(0, HORIZON + 0.11 * band, 1, 1, color)
    for ripple, reach in enumerate([0.1, 0.075, 0.055, 0.035, 0.02]):
        x, y = 0.7 + 0.012 * (-1) ** ripple, 0.69 + 0.047 * ripple
        canvas.box(x - reach, y, x + reach, y + 0.009, GOLD)

    canvas.polygon([(0.44, 0.6), (0.44, 0.8), (0.36, 0.8)], CREAM)
    canvas.polygon([(0.452, 0.65), (0.452, 0.8), (0.5, 0.8)], RED)
    canvas.polygon([(0.35, 0.82), (0.52, 0.82), (0.49, 0.865), (0.37, 0.865)], NIGHT)
    canvas.polygon([(0, 0.84), (0.14, 0.87), (0.3, 1), (0, 1)], (22, 58, 66))
    for x, top, foot in [(0.07, 0.6, 0.87), (0.135, 0.69, 0.89), (0.19, 0.78, 0.93)]:
        half = (foot - top) / 7
        canvas.polygon([(x, top), (x + half, foot), (x - half, foot)], (28, 92, 84))


def paint_border(canvas: Canvas, thickness: int) -> None:
    """A golden frame with a ruler along the top and the left, and a colour of its own in each corner."""
    right, bottom, inner = canvas.width - 1, canvas.height - 1, thickness - 1
    canvas.draw.rectangle([0, 0, right, bottom], outline=GOLD, width=thickness)
    for along in range(20, canvas.width, 20):
        canvas.draw.line([along, 0, along, inner], NIGHT)
        canvas.draw.line([0, along, inner, along], NIGHT)
    side = 2 * thickness
    for x, y, color in [(0, 0, RED), (right - side, 0, GREEN), (0, bottom - side, BLUE),
                        (right - side, bottom - side, CREAM)]:
        canvas.draw.rectangle([x, y, x + side, y + side], color)


def card(width: int, height: int) -> Image.Image:
    image = Image.new("RGB", (width, height))
    canvas = Canvas(image)
    paint_landscape(canvas)
    canvas.write("GOLDFRAME", width // 14, height // 10, round(width / 80), CREAM)
    paint_border(canvas, width // 80)
    return image


def balloon() -> Image.Image:
    """Drawn large and then shrunk, for an edge with every level of alpha."""
    image = Image.new("RGBA", (256, 384))
    canvas = Canvas(image)
    canvas.polygon([(0.17, 0.52), (0.83, 0.52), (0.6, 0.74), (0.4, 0.74)], RED)
    for across, color in [(0.47, RED), (0.34, CREAM), (0.2, GREEN)]:
        canvas.oval(0.5, 0.34, across, 0.32, color)
    for x in (0.4, 0.57):
        canvas.box(x, 0.74, x + 0.03, 0.86, CREAM)
    canvas.box(0.36, 0.85, 0.64, 0.97, GOLD)
    canvas.polygon([(0.64, 0.85), (0.98, 0.89), (0.64, 0.95)], BLUE)
    image = image.reduce(8)
    Canvas(image).write("F", 14, 11, 2, NIGHT)
    return image


def glow() -> Image.Image:
    image = Image.new("RGBA", (32, 32))
    for y in range(32):
        for x in range(32):
            alpha = max(0.0, 1 - math.hypot(x - 14, y - 13) / 14)
            image.putpixel((x, y), (255, 230 - 4 * y, 40 + 6 * x, min(255, round(330 * alpha))))
    return image


def fish() -> Image.Image:
    """Few enough texels to tell apart when magnified."""
    colors = {".": LAKE[2], "o": GOLD, "r": RED, "w": CREAM, "k": NIGHT}
    rows = ["....rr..w", "r..oooo..", "rroowoko.", "rroowooo.", "r..oooo..", ".....r..."]
    image = Image.new("RGB", (len(rows[0]), len(rows)))
    image.putdata([colors[texel] for row in rows for texel in row])
    return image


def write_sheet() -> None:
    """A format 2 sheet, with the balloon as it is, rotated, trimmed, and both; and a format 3 one, with a pivot."""
    upright = balloon()
    turned = upright.transpose(Image.Transpose.ROTATE_270)
    sheet = Image.new("RGBA", (88, 52))
    sheet.paste(upright, (2, 2))
    sheet.paste(turned, (38, 10))

    def frame(rotated: bool, trimmed: bool) -> dict[str, object]:
        return {"frame": "{{38,10},{32,48}}" if rotated else "{{2,2},{32,48}}", "rotated": rotated,
                "offset": "{5,-3}" if trimmed else "{0,0}", "sourceSize": "{44,56}" if trimmed else "{32,48}",
                "sourceColorRect": "{{11,7},{32,48}}" if trimmed else "{{0,0},{32,48}}"}

    frames = {"plain": frame(False, False), "rotated": frame(True, False), "trimmed": frame(False, True),
              "both": frame(True, True)}
    metadata = {"format": 2, "size": "{88,52}", "textureFileName": "sheet.png"}
    sheet.save(FOLDER / "sheet.png", optimize=True)
    (FOLDER / "sheet.plist").write_bytes(plistlib.dumps({"frames": frames, "metadata": metadata}))

    pivoted = {"textureRect": "{{2,2},{32,48}}", "textureRotated": False, "spriteOffset": "{0,0}", "aliases": [],
               "spriteSize": "{32,48}", "spriteSourceSize": "{32,48}", "anchor": "{0.5,0}"}
    (FOLDER / "sheet-pivot.plist").write_bytes(
        plistlib.dumps({"frames": {"pivoted": pivoted}, "metadata": {**metadata, "format": 3}}))


def write_bundle() -> None:
    """The balloon as a model: one blue quad on one bone, with a clip that tips it and another that lifts it."""
    identity = [int(entry % 5 == 0) for entry in range(16)]
    sizes = {"POSITION": 3, "COLOR": 4, "TEX_COORD": 2, "BLEND_WEIGHT": 4, "BLEND_INDEX": 4}
    corners = [[48 * u - 24, 72 * v - 36, 0, 0.4, 0.7, 1, 1, u, v, 1, 0, 0, 0, 0, 0, 0, 0]
               for v in (0, 1) for u in (0, 1)]
    mesh = {"attributes": [{"size": size, "type": "GL_FLOAT", "attribute": "VERTEX_ATTRIB_" + name}
                           for name, size in sizes.items()],
            "vertices": [value for corner in corners for value in corner],
            "parts": [{"id": "quad", "type": "TRIANGLES", "indices": [0, 1, 2, 2, 1, 3]}]}
    texture = {"id": "cloth", "filename": "balloon.png", "type": "DIFFUSE", "wrapModeU": "CLAMP", "wrapModeV": "CLAMP"}
    part = {"meshpartid": "quad", "materialid": "cloth", "bones": [{"node": "bone", "transform": identity}]}

    def clip(name: str, rotation: list[float], translation: list[float]) -> dict[str, object]:
        keys = [{"keytime": 0, "rotation": [0, 0, 0, 1], "scale": [1, 1, 1], "translation": [0, 0, 0]},
                {"keytime": 1, "rotation": rotation, "scale": [1, 1, 1], "translation": translation}]
        return {"id": name, "length": 0.5, "bones": [{"boneId": "bone", "keyframes": keys}]}

    bundle = {"version": "0.7", "meshes": [mesh], "materials": [{"id": "cloth", "textures": [texture]}],
              "nodes": [{"id": "balloon", "skeleton": False, "transform": identity, "parts": [part]},
                        {"id": "bone", "skeleton": True, "transform": identity}],
              "animations": [clip("tip", [0, 0, -0.6, 0.8], [0, 0, 0]), clip("lift", [0, 0, 0, 1], [30, 15, 0])]}
    (FOLDER / "balloon.c3t").write_text(json.dumps(bundle) + "\n")


def main() -> None:
    pictures = {"card.png": card(480, 320), "card-small.png": card(180, 120), "balloon.png": balloon(),
                "balloon-grey.png": balloon().convert("LA"), "glow.png": glow(), "fish.png": fish(),
                "balloon-palette.png": balloon().quantize(32)}
    for name, image in pictures.items():
        image.save(FOLDER / name, optimize=True)
    card(90, 60).save(FOLDER / "card-420.jpg", quality=85, subsampling="4:2:0")
    card(90, 60).save(FOLDER / "card-progressive.jpg", quality=85, subsampling="4:4:4", progressive=True)
    balloon().save(FOLDER / "balloon.tga", compression="tga_rle")
    fish().save(FOLDER / "fish-top-first.tga", orientation=1)
    write_sheet()
    write_bundle()


if __name__ == "__main__":
    main()
