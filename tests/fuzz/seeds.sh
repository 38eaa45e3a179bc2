#!/bin/sh
# seeds.sh GOLDFRAME FOLDER: fills FOLDER/TARGET/ with the project's own files, for fuzzing to start from.
set -eu
goldframe=$1 out=$2 scene=tests/fuzz/seeds/scene.json

# gather TARGET PATTERN...
gather() {
    target=$1
    shift
    mkdir -p "$out/$target"
    for pattern; do
        find golden tests docs "$out/made" -type f -size -48k -name "$pattern" | LC_ALL=C sort | head -n 200 |
            while read -r file; do cp "$file" "$out/$target/$(cksum <"$file" | tr ' ' -)"; done
    done
}

rm -rf "$out"
mkdir -p "$out/made/case"
cp "$scene" "$out/made/case/"
"$goldframe" trace "$scene" >"$out/made/trace.jsonl"
gzip -nk "$out/made/trace.jsonl"
"$goldframe" check --update "$out/made/case" >/dev/null
"$goldframe" render Waves3D --set /size=[8,8] --frames 0-2 -o "$out/made/waves.apng"
"$goldframe" diff "$out/made/case/0000.png" "$out/made/case/0000.png" -o "$out/made/picture.bmp" >/dev/null
sed 's/200, 40/90, 40/' "$scene" >"$out/made/case/scene.json"
"$goldframe" check "$out/made/case" --report "$out/made/report" >/dev/null || [ $? = 1 ]

{ cat golden/formats/house.obj; printf @; cat golden/formats/house.mtl; } >"$out/made/both.obj"

gather json 'scene.json' '*.gfrig'
gather scene 'scene.json'
gather trace 'trace.jsonl*'
gather sum 'frames.sum'
gather report 'report.json'
gather plist '*.plist'
gather png '*[a-z].png' '0000.png' '*.apng'
gather picture '*.jpg' '*.tga' '*.bmp'
gather texture '*.pvr*' '*.pkm' '*.dds' '*.ktx'
gather webp '*.webp'
gather bplist 'a*8.plist'
gather obj '*.obj'
gather rig '*.gfrig'
gather gltf '*.gltf' '*.glb'
gather c3b '*.c3b'
gather c3t '*.c3t'
gather gl-calls '*.tga'
mkdir -p "$out/apitrace"
cp tests/game/apitrace/tour.trace "$out/apitrace/packed"
apitrace repack --zlib "$out/apitrace/packed" "$out/made/unpacked.gz"
gzip -dc "$out/made/unpacked.gz" >"$out/apitrace/unpacked"
gather draw-list '*.tga'
gather glsl '*.frag'
rm -r "$out/made"
