#!/usr/bin/python3
"""Writes the files of the golden cases of formats, beside this one. Needs cwebp (Debian's webp).

The encoders are crude, since only the decoders are on trial. The stored files are what counts.
"""

import base64
import gzip
import json
import plistlib
import struct
import subprocess
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Pixel = Sequence[int]
Block = list[Pixel]

FOLDER = Path(__file__).parent
SIDE = 32


def badge(x: int, y: int) -> Pixel:
    """A disc with a soft rim and a white F, over ramps of red and green."""
    if (9 <= x < 13 and 7 <= y < 25) or (9 <= x < 23 and 7 <= y < 11) or (9 <= x < 19 and 14 <= y < 18):
        return (255, 255, 255, 255)
    return (8 * x, 8 * y, 90, max(0, min(255, 2 * (260 - (x - 16) ** 2 - (y - 16) ** 2))))


PIXELS = [badge(x, y) for y in range(SIDE) for x in range(SIDE)]


def write(name: str, data: bytes | str) -> None:
    (FOLDER / name).write_bytes(data.encode() if isinstance(data, str) else data)


def block_at(column: int, row: int, width: int = 4) -> Block:
    return [badge(column * width + x, row * 4 + y) for y in range(4) for x in range(width)]


def by_blocks(encode: Callable[[Block], bytes]) -> bytes:
    return b"".join(encode(block_at(column, row)) for row in range(SIDE // 4) for column in range(SIDE // 4))


def pack(pixel: Pixel, bits: Pixel) -> int:
    word = 0
    for level, count in zip(pixel, bits):
        word = word << count | level >> (8 - count)
    return word


def nearest(pixel: Pixel, palette: Sequence[Pixel]) -> int:
    return min(range(len(palette)), key=lambda i: sum((a - b) ** 2 for a, b in zip(pixel, palette[i])))


def codes(block: Block, low: Pixel, high: Pixel, shares: Sequence[float], bits: int) -> int:
    palette = [[round(a + (b - a) * share) for a, b in zip(low, high)] for share in shares]
    return sum(nearest(pixel, palette) << bits * i for i, pixel in enumerate(block))


def ends(block: Block) -> tuple[Pixel, Pixel]:
    return [min(channel) for channel in zip(*block)], [max(channel) for channel in zip(*block)]


def dxt_colors(block: Block) -> bytes:
    low, high = ends([pixel[:3] for pixel in block])
    chosen = codes(block, low, high, (1, 0, .67, .33), 2)
    return struct.pack("<HHI", pack(high, (5, 6, 5)), pack(low, (5, 6, 5)), chosen)


def dxt1(block: Block) -> bytes:
    low, high = ends([pixel[:3] for pixel in block])
    holes = sum(3 << 2 * i for i, pixel in enumerate(block) if pixel[3] < 128)
    chosen = codes(block, low, high, (0, 1, .5), 2) | holes
    return struct.pack("<HHI", pack(low, (5, 6, 5)), pack(high, (5, 6, 5)), chosen)


def dxt3(block: Block) -> bytes:
    return struct.pack("<Q", sum(pixel[3] >> 4 << 4 * i for i, pixel in enumerate(block))) + dxt_colors(block)


def dxt5(block: Block) -> bytes:
    alphas: Block = [pixel[3:] for pixel in block]
    low, high = ends(alphas)
    chosen = codes(alphas, low, high, [1, 0] + [n / 7 for n in range(6, 0, -1)], 3)
    return bytes([high[0], low[0]]) + chosen.to_bytes(6, "little") + dxt_colors(block)


def etc1(block: Block) -> bytes:
    halves = [[sum(pixel[c] for pixel in block[8 * half:8 * half + 8]) // 136 for c in range(3)] for half in (0, 1)]
    table, steps = (6, (33, 106, -33, -106)) if len({pixel[2] for pixel in block}) > 1 else (0, (2, 8, -2, -8))
    chosen = 0
    for i, pixel in enumerate(block):
        code = nearest(pixel, [[17 * level + step for level in halves[i // 8]] for step in steps])
        chosen |= (code >> 1 << 16 | code & 1) << (i % 4 * 4 + i // 4)
    return bytes([a << 4 | b for a, b in zip(*halves)] + [table << 5 | table << 2 | 1]) + struct.pack(">I", chosen)


def pvrtc(width: int) -> bytes:
    columns, rows, blocks = SIDE // width, SIDE // 4, {}
    for row in range(rows):
        for column in range(columns):
            block = block_at(column, row, width)
            low, high = ends(block)
            first, second = (0x8000 | pack(end, (5, 5, 5)) if end[3] == 255 else pack([end[3], *end], (3, 4, 4, 4))
                             for end in (low, high))
            chosen = codes(block, low, high, (0, .375, .625, 1) if width == 4 else (0, 1), 8 // width)
            place = row // columns * columns ** 2 + 2 * int(f"{column:b}", 4) + int(f"{row % columns:b}", 4)
            blocks[place] = struct.pack("<IHH", chosen, first & ~1, second)
    return b"".join(blocks[place] for place in sorted(blocks))


def words(bits: Pixel) -> bytes:
    return b"".join(struct.pack("<H", pack(pixel, bits)) for pixel in PIXELS)


def pvr2(code: int, data: bytes) -> bytes:
    return struct.pack("<11I4sI", 52, SIDE, SIDE, 0, code, len(data), 0, 0, 0, 0, 0, b"PVR!", 1) + data


def pvr3(code: bytes, data: bytes, flags: int = 0, levels: int = 1) -> bytes:
    return struct.pack("<4sI8s9I", b"PVR\3", flags, code, 0, 0, SIDE, SIDE, 1, 1, 1, levels, 0) + data


def dds(name: bytes, data: bytes) -> bytes:
    return struct.pack("<4s5I52x2I4s20xI16x", b"DDS ", 124, 0x81007, SIDE, SIDE, len(data), 32, 4, name, 0x1000) + data


def png(pixels: Sequence[Pixel]) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    rows = b"".join(b"\0" + b"".join(map(bytes, pixels[y * SIDE:y * SIDE + SIDE])) for y in range(SIDE))
    chunks = [b"IHDR" + struct.pack(">IIBB3x", SIDE, SIDE, 8, 6), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def pictures() -> None:
    write("badge.png", png(PIXELS))
    write("badge-swapped.png", png([(b, r, g, a) for r, g, b, a in PIXELS]))
    for name, options in ("lossless", ["-lossless", "-exact"]), ("lossy", ["-q", "90"]):
        subprocess.run(["cwebp", "-quiet", *options, "badge.png", "-o", f"{name}.webp"], cwd=FOLDER, check=True)
    write("no-end.jpg", (FOLDER / "../images/card-420.jpg").read_bytes()[:-2])
    bare = pvr2(0x10, words((4, 4, 4, 4)))
    write("rgba4444.pvr.ccz", struct.pack(">4sHHII", b"CCZ!", 0, 2, 0, len(bare)) + zlib.compress(bare))
    multiplied = b"".join(bytes([r * a // 255, g * a // 255, b * a // 255, a]) for r, g, b, a in PIXELS)
    write("premultiplied.pvr.gz", gzip.compress(pvr3(b"rgba\10\10\10\10", multiplied, 2), mtime=0))
    write("rgb565.pvr", pvr3(b"rgb\0\5\6\5\0", words((5, 6, 5))))
    greys = b"".join(bytes([250 - 40 * level]) * (SIDE >> level) ** 2 for level in range(6))
    write("mipmaps.pvr", pvr3(b"l\0\0\0\10", greys, levels=6))
    write("pvrtc4.pvr", pvr3(b"\3", pvrtc(4)))
    write("pvrtc2.pvr", pvr2(0x18, pvrtc(8)))
    write("etc1.pkm", struct.pack(">6s5H", b"PKM 10", 0, SIDE, SIDE, SIDE, SIDE) + by_blocks(etc1))
    for name, encode in ("dxt1", dxt1), ("dxt3", dxt3), ("dxt5", dxt5):
        write(f"{name}.dds", dds(name.upper().encode(), by_blocks(encode)))
    header = struct.pack("<14I", 0x04030201, 0, 1, 0, 0x8D64, 0x1907, SIDE, SIDE, 0, 0, 1, 1, 0, SIDE * SIDE // 2)
    write("etc1.ktx", b"\xabKTX 11\xbb\r\n\x1a\n" + header + by_blocks(etc1))


def sheets() -> None:
    whole: dict[str, Any] = {"textureRect": "{{0,0},{32,32}}", "spriteSourceSize": "{32,32}", "textureRotated": False,
                             "aliases": []}
    corners = "4 2 30 16 4 30 10 16"
    arrow = {**whole, "vertices": corners, "verticesUV": corners, "triangles": "0 1 3 3 1 2"}
    for name in "RGBA8888", "RGBA4444", "RGB5A1", "RGB565", "A8", "AI88":
        metadata = {"format": 3, "size": "{32,32}", "textureFileName": "badge.png", "pixelFormat": name}
        sheet = {"frames": {"whole": whole, "arrow": arrow}, "metadata": metadata}
        write(f"{name.lower()}.plist", plistlib.dumps(sheet, fmt=plistlib.FMT_BINARY))
        if name == "RGBA8888":
            write("sheet.plist", plistlib.dumps(sheet))


def figure() -> None:
    """A body, a head that has keys, and a hat in a group. All three follow one bone, which slides."""
    def moved(x: int, y: int) -> list[int]:
        return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1]

    def skinned(name: str) -> dict[str, Any]:
        part = {"meshpartid": name, "materialid": "m", "bones": [{"node": "root", "transform": moved(0, 0)}]}
        return {"id": name, "skeleton": False, "transform": moved(0, 0), "parts": [part]}

    def slide(name: str, x: int, y: int) -> dict[str, Any]:
        return {"boneId": name, "keyframes": [{"keytime": t, "translation": [t * x, t * y, 0]} for t in (0, 1)]}

    names = "body", "head", "hat"
    sizes = {"POSITION": 3, "TEX_COORD": 2, "BLEND_WEIGHT": 4, "BLEND_INDEX": 4}
    mesh = {"attributes": [{"size": n, "type": "GL_FLOAT", "attribute": f"VERTEX_ATTRIB_{a}"}
                           for a, n in sizes.items()],
            "vertices": [n for i in range(3) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))
                         for n in (16 * u, 16 * (i + v), 0, u, v, 1, 0, 0, 0, 0, 0, 0, 0)],
            "parts": [{"id": name, "type": "TRIANGLES", "indices": [4 * i + n for n in (0, 1, 2, 0, 2, 3)]}
                      for i, name in enumerate(names)]}
    texture = {"id": "t", "filename": "dxt5.dds", "type": "DIFFUSE", "wrapModeU": "CLAMP", "wrapModeV": "CLAMP"}
    group = {"id": "group", "skeleton": False, "transform": moved(-9, 5), "children": [skinned("hat")]}
    write("figure.c3t", json.dumps({
        "version": "0.7", "meshes": [mesh], "materials": [{"id": "m", "textures": [texture]}],
        "nodes": [skinned("body"), skinned("head"), group, {"id": "root", "skeleton": True, "transform": moved(0, 0)}],
        "animations": [{"id": "slide", "length": 0.1,
                        "bones": [slide("root", 8, 0), slide("head", 0, 9), slide("group", 5, 5)]}]}) + "\n")


def static_bundle() -> None:
    def counted(code: str, *values: float) -> bytes:
        return struct.pack(f"<I{len(values)}{code}", len(values), *values)

    mesh = struct.pack("<5I", 2, 0, 3, 2, 2) + counted("f", 0, 0, 0, 0, 0, 32, 0, 0, 1, 0, 0, 32, 0, 0, 1)
    sections = {34: mesh + counted("H", 0, 1, 2), 16: counted("B", *b"badge.png"), 36: struct.pack("<f64x", 1)}
    table, place = b"C3B\0\0\1" + struct.pack("<I", 3), 10 + 3 * 12
    for kind, data in sections.items():
        table += struct.pack("<3I", 0, kind, place)
        place += len(data)
    write("static.c3b", table + b"".join(sections.values()))


def materials() -> None:
    """A row of panes, each turned 60 degrees from the eye."""
    red, blue, grey = (1, 0, 0, 1), (0, 0, 1, 0), (.2159, .2159, .2159, 1)
    arrays: list[Sequence[Sequence[float]]] = [[(0, 0, 0), (16, 0, -28), (0, 32, 0), (16, 32, -28)],
                                               [(0, 1), (1, 1), (0, 0), (1, 0)], [red, blue, red, blue], [grey] * 4]
    data = [b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows) for rows in arrays]
    badge_map = {"baseColorTexture": {"index": 0}}
    unlit: dict[str, Any] = {"extensions": {"KHR_materials_unlit": {}}}
    panes: dict[str, tuple[dict[str, Any], dict[str, int]]] = {
        "factor": ({"pbrMetallicRoughness": {"baseColorFactor": grey}, **unlit}, {}),
        "vertices": (unlit, {"COLOR_0": 3}),
        "lit": ({}, {}),
        "tinted": ({"pbrMetallicRoughness": {"baseColorFactor": grey, **badge_map}, **unlit}, {}),
        "mask": ({"alphaMode": "MASK", "pbrMetallicRoughness": badge_map, **unlit}, {}),
        "equal": ({"alphaMode": "MASK", "alphaCutoff": .75,
                   "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, .75]}, **unlit}, {}),
        "blend": ({"alphaMode": "BLEND", **unlit}, {"COLOR_0": 2})}
    write("materials.gltf", json.dumps({
        "asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"],
        "nodes": [{"name": name, "mesh": i, "translation": [16 * i, 0, 0]} for i, name in enumerate(panes)],
        "meshes": [{"name": f"{name}-mesh", "primitives": [
            {"mode": 5, "material": i, "attributes": {"POSITION": 0, "TEXCOORD_0": 1, **more}}]}
            for i, (name, (_, more)) in enumerate(panes.items())],
        "materials": [material for material, _ in panes.values()],
        "textures": [{"source": 0}], "images": [{"uri": "badge.png"}],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": 4, "type": f"VEC{len(rows[0])}"}
                      for i, rows in enumerate(arrays)],
        "bufferViews": [{"buffer": i, "byteLength": len(part)} for i, part in enumerate(data)],
        "buffers": [{"byteLength": len(part), "uri": "data:application/gltf-buffer;base64," +
                     base64.b64encode(part).decode()} for part in data]}) + "\n")


if __name__ == "__main__":
    pictures()
    sheets()
    figure()
    static_bundle()
    materials()
