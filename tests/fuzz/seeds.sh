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
"$goldframe" diff "$out/made/case/0000.png" "$out/made/case/0000.png" -o "$out/made/picture.bmp" >/dev/null
sed 's/200, 40/90, 40/' "$scene" >"$out/made/case/scene.json"
"$goldframe" check "$out/made/case" --report "$out/made/report" >/dev/null || [ $? = 1 ]

gather json 'scene.json' '*.gfrig'
gather scene 'scene.json'
gather trace 'trace.jsonl*'
gather sum 'frames.sum'
gather report 'report.json'
gather plist '*.plist'
gather png '*[a-z].png' '0000.png'
gather picture '*.jpg' '*.tga' '*.bmp'
gather rig '*.gfrig'
gather gltf '*.gltf' '*.glb'
gather c3b '*.c3b'
gather c3t '*.c3t'
gather draw-list '*.tga'
rm -r "$out/made"
