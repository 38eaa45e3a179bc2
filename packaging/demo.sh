#!/bin/sh
# demo.sh GOLDFRAME FOLDER
# What `make demo` shows: a check that passes, frames of every effect, and a check that fails and says why.
set -eu
goldframe=$1 out=$2

step() {
    printf '\n== %s\n' "$*"
}

show() {
    echo "\$ $*"
    "$@"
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
status=0
show "$goldframe" check "$out/mistake" --report "$out/report" || status=$?
[ $status = 1 ] || { echo "That check should have failed with status 1, not $status." >&2; exit 1; }

step "All is well. To look at:"
cat <<TEXT
  $out/ripple3d/ and the like: PNG frames of each effect
  $out/page-turn.apng: plays in a browser
  $out/report/index.html: the failure above, with its pictures side by side

Next, an effect with a slider for each key (add --image mine.png):
  $goldframe tune Ripple3D
TEXT
