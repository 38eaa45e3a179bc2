"""Writes the scenes and models that the rows of commands and of calls read. Usage: inputs.py FOLDER

The pictures that they name are made by bench/inputs.c, in the folder above."""
import json
import math
import plistlib
import random
import shutil
import struct
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]
BONES = 24


def write_case(folder: Path, scene: Json) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / 'scene.json').write_text(json.dumps(scene))


def waves(size: list[int], frames: int, picture: str, grid: list[int]) -> Json:
    sprite = {'type': 'sprite', 'image': picture, 'anchor': [0, 0]}
    return {'size': size, 'frames': frames,
            'nodes': [{'name': 'stage', 'children': [sprite], 'actions': [{'type': 'Waves3D', 'grid': grid}]}]}


def crowd(size: list[int], count: int) -> Json:
    """Sprites that wander, turn and fade, each in its own way, over a background with an effect."""
    dice = random.Random(count)

    def step(kind: str, **keys: Any) -> Json:
        return {'type': kind, 'duration': dice.uniform(0.05, 0.3), **keys}

    def sprite(number: int) -> Json:
        steps = [step('MoveBy', position=[dice.uniform(-40, 40), dice.uniform(-40, 40)]),
                 step('RotateBy', angle=dice.uniform(-90, 90)), step('FadeTo', opacity=dice.randrange(80, 256))]
        dice.shuffle(steps)
        return {'name': f'ball{number}', 'type': 'sprite', 'image': '../../../ball.png', 'z': dice.randrange(5),
                'position': [dice.uniform(0, side) for side in size], 'scale': dice.uniform(0.3, 1),
                'actions': [{'type': 'RepeatForever', 'action': {'type': 'Sequence', 'actions': steps}}]}

    scene = waves(size, 8, f'../../../photo-{size[0]}x{size[1]}.png', [15, 10])
    return {**scene, 'capture': [5], 'nodes': scene['nodes'] + [sprite(number) for number in range(count)]}


def write_tube(path: Path, rings: int, picture: str) -> None:
    """A textured tube of 200 triangles a ring, as glTF, which a chain of bones bends for a fifth of a second."""
    data = bytearray()
    views: list[Json] = []
    accessors: list[Json] = []

    def add(kind: str, letter: str, rows: list[list[float]]) -> int:
        packed = b''.join(struct.pack(f'<{len(row)}{letter}', *row) for row in rows)
        views.append({'buffer': 0, 'byteOffset': len(data), 'byteLength': len(packed)})
        data.extend(packed)
        accessors.append({'bufferView': len(accessors), 'type': kind, 'count': len(rows),
                          'componentType': {'f': 5126, 'I': 5125, 'H': 5123}[letter]})
        return len(accessors) - 1

    places = [(ring / rings, spoke / 100) for ring in range(rings + 1) for spoke in range(101)]
    normals = [[math.cos(2 * math.pi * around), 0, math.sin(2 * math.pi * around)] for _, around in places]
    bones = [along * (BONES - 1.001) for along, _ in places]
    attributes = {
        'POSITION': add('VEC3', 'f', [[3 * x, bone, 3 * z] for (x, _, z), bone in zip(normals, bones)]),
        'NORMAL': add('VEC3', 'f', normals), 'TEXCOORD_0': add('VEC2', 'f', [list(place) for place in places]),
        'JOINTS_0': add('VEC4', 'H', [[int(bone), int(bone) + 1, 0, 0] for bone in bones]),
        'WEIGHTS_0': add('VEC4', 'f', [[1 - bone % 1, bone % 1, 0, 0] for bone in bones])}
    indices = add('SCALAR', 'I', [[101 * ring + spoke + corner] for ring in range(rings) for spoke in range(100)
                                  for corner in (0, 101, 1, 1, 101, 102)])
    binds = add('MAT4', 'f', [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -bone, 0, 1] for bone in range(BONES)])
    sampler = {'input': add('SCALAR', 'f', [[0], [0.2]]),
               'output': add('VEC4', 'f', [[0, 0, 0, 1], [0, 0, math.sin(0.03), math.cos(0.03)]])}
    chain = [{'name': f'bone{bone}', 'translation': [0, min(bone, 1), 0], 'children': [bone + 1]}
             for bone in range(BONES)]
    del chain[-1]['children']
    path.with_suffix('.bin').write_bytes(data)
    path.write_text(json.dumps({
        'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, BONES]}], 'nodes': [*chain, {'mesh': 0, 'skin': 0}],
        'meshes': [{'primitives': [{'attributes': attributes, 'indices': indices, 'material': 0}]}],
        'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}], 'textures': [{'source': 0}],
        'images': [{'uri': picture}], 'skins': [{'joints': list(range(BONES)), 'inverseBindMatrices': binds}],
        'animations': [{'samplers': [sampler], 'channels': [{'sampler': 0, 'target': {'node': bone, 'path': 'rotation'}}
                                                            for bone in range(BONES)]}],
        'buffers': [{'uri': path.with_suffix('.bin').name, 'byteLength': len(data)}], 'bufferViews': views,
        'accessors': accessors}))


def write_long_lists(folder: Path, count: int) -> None:
    """Tiny frames, with many of something that a careless search would make cost its square."""
    step: Json = {'type': 'MoveBy', 'duration': 1 / 60, 'position': [1, 0]}
    write_case(folder / 'sequence', {'size': [16, 16],
                                     'nodes': [{'actions': [{'type': 'Sequence', 'actions': [step] * count}]}]})
    stops = [{'frame': 0, 'node': 'busy', 'call': 'stop_tag', 'tag': tag} for tag in reversed(range(count))]
    busy = {'name': 'busy', 'actions': [{**step, 'tag': tag} for tag in range(count)]}
    write_case(folder / 'tags', {'size': [16, 16], 'events': stops, 'nodes': [busy]})
    frames = {f'frame{number}': {'frame': '{{0,0},{2,2}}', 'offset': '{0,0}', 'sourceSize': '{2,2}'}
              for number in range(count)}
    write_case(folder / 'atlas', {'size': [16, 16], 'nodes': [{'type': 'sprite', 'atlas': 'atlas.plist', 'frame': name}
                                                              for name in frames]})
    (folder / 'atlas/atlas.plist').write_bytes(
        plistlib.dumps({'frames': frames, 'metadata': {'format': 2, 'textureFileName': '../../../ball.png'}}))
    sprites = [{'type': 'sprite', 'image': f'{number}.png', 'visible': number < 3} for number in range(count // 20)]
    write_case(folder / 'files', {'size': [16, 16], 'frames': len(sprites), 'nodes': sprites})
    for number in range(len(sprites)):
        shutil.copy(folder / '../../ball.png', folder / f'files/{number}.png')


def main(folder: Path) -> None:
    for name, size, scale in ('small', [607, 342], 1), ('large', [1920, 1080], 10):
        write_case(folder / name / 'crowd', crowd(size, 200 * scale))
        write_tube(folder / name / 'tube.gltf', 40 * scale, f'../../photo-{size[0]}x{size[1]}.png')
        write_long_lists(folder / name, 1000 * scale)
        for case in range(10 * scale):
            write_case(folder / name / f'suite/{case}', waves([64, 64], 2, '../../../../ball.png', [4, 4]))
    model = {'type': 'model', 'file': '../../large/tube.gltf', 'position': [240, 40], 'scale': 10}
    for case in range(10):
        write_case(folder / f'sheet/{case}', waves([480, 320], 10, '../../../sheet.png', [15, 10]))
        write_case(folder / f'model/{case}', {'nodes': [model]})
    write_case(folder / 'bending', {'nodes': [{**model, 'file': '../large/tube.gltf', 'name': 'tube',
                                               'actions': [{'type': 'Animate3D'}]}]})
    for name in 'photo', 'fresh':
        write_case(folder / name, waves([1920, 1080], 60, '../../photo-1920x1080.png', [15, 10]))
    write_case(folder / 'grid', waves([480, 320], 60, '../../photo-1920x1080.png', [64, 48]))
    nodes = [{'name': f'n{number}'} for number in range(20000)]
    write_case(folder / 'nodes', {'frames': 2, 'nodes': nodes})
    write_case(folder / 'reversed', {'frames': 2, 'nodes': nodes[::-1]})


if __name__ == '__main__':
    main(Path(sys.argv[1]))
