#!/bin/sh
# demo.sh GOLDFRAME FOLDER GAME
# What `make demo` shows: a check that passes, frames of every effect, a check that fails and says why, and a
# game that is recorded, broken and caught.
set -eu
goldframe=$1 out=$2 game=$3

step() {
    printf '\n== %s\n' "$*"
}

show() {
    echo "\$ $*"
    "$@"
}

must_fail() {
    status=0
    show "$@" || status=$?
    [ $status = 1 ] || { echo "That check should have failed with status 1, not $status." >&2; exit 1; }
}

rm -rf "$out"

step "Every frame of every case in golden/, to the last bit"
show "$goldframe" check golden

step "Frames of each effect, and one as an animation"
for case in golden/effect-*; do
    log=$("$goldframe" render "$case" --alpha opaque --frames capture -o "$out/${case#golden/effect-}" 2>&1) ||
        { echo "$log" >&2; exit 1; }
done
show "$goldframe" render TransitionPageTurn -o "$out/page-turn.apng"

step "A failure, on purpose: a copy of one case, with its waves one point higher"
mkdir -p "$out/mistake"
cp -R golden/effect-waves3d golden/images "$out/mistake"
sed 's/"type": "Waves3D"/&, "amplitude": 41/' golden/effect-waves3d/scene.json >"$out/mistake/effect-waves3d/scene.json"
must_fail "$goldframe" check "$out/mistake" --report "$out/report"

step "A game that knows nothing of goldframe, demo/game.c: recorded with a key held down, and checked"
cp "$game" "$out/game"
show "$goldframe" record "$out/golden/sea" --length 120 --press 30:Right --release 90:Right -- "$(realpath "$out/game")"
show "$goldframe" check "$out/golden"

step "The same game, built again with its waves 2% higher"
sed 's/WAVE_HEIGHT 6.0f/WAVE_HEIGHT 6.12f/' demo/game.c >"$out/broken.c"
show ${CC:-cc} -O1 "$out/broken.c" -lSDL2 -lGLESv2 -lm -o "$out/game"
must_fail "$goldframe" check "$out/golden" --report "$out/game-report"

step "All is well. To look at:"
cat <<TEXT
  $out/ripple3d/ and the like: PNG frames of each effect
  $out/page-turn.apng: plays in a browser
  $out/report/index.html: the scene's failure, with its pictures side by side
  $out/game-report/index.html: the game's

Next, your own game:
  $goldframe record golden/title -- ./your-game
Or an effect with a slider for each key (add --image mine.png):
  $goldframe tune Ripple3D
TEXT
