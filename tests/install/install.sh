#!/bin/sh
# install.sh tarball|clone TARBALL
# Builds and installs from there, removes the source, and uses what is left from an empty folder.
set -eux
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/my prefix"
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD CFLAGS LDFLAGS DESTDIR

# -O0 builds soonest. The marks show that each variable was honoured.
make_in_source() {
    make -C "$work/source" -j2 PREFIX="$prefix" CC='gcc -fno-ident' CFLAGS='-O0 -Wa,--defsym,cflags_mark=1' \
        LDFLAGS=-Wl,-rpath,/ldflags-mark "$@"
}

if [ "$1" = tarball ]; then
    mkdir "$work/source"
    tar -xzf "$2" -C "$work/source" --strip-components=1
    # As a packager does: staged, and then moved into place.
    make_in_source install DESTDIR="$work/stage"
    [ ! -e "$prefix" ]
    mv "$work/stage$prefix" "$prefix"
    [ -z "$(find "$work/stage" ! -type d)" ]
else
    git clone -q "file://$repository" "$work/source"
    make_in_source install
    [ -z "$(git -C "$work/source" status --porcelain)" ]
fi
if readelf -p .comment "$work/source/build/objects/src/base/error.o" 2>&1 | grep GCC; then exit 1; fi
rm -rf "$work/source"

for file in bin/goldframe lib/libgoldframe.so; do
    nm "$prefix/$file" | grep -q cflags_mark
    readelf -d "$prefix/$file" | grep -q ldflags-mark
done
readelf -d "$prefix/lib/libgoldframe.so" | grep -F 'soname: [libgoldframe.so.1]'
grep -q '^\.TH' "$prefix/share/man/man1/goldframe.1"
bash -c '. "$0" && complete -p goldframe' "$prefix/share/bash-completion/completions/goldframe"
grep -q bl_info "$prefix/share/goldframe/blender/goldframe_export.py"
for file in README.md docs/guides/install.md docs/images/effects.png docs/examples/golden_test.c docs/examples/golden/waving_card.png; do
    [ -s "$prefix/share/doc/goldframe/$file" ]
done

# The command, in an empty folder.
mkdir "$work/project"
cd "$work/project"
PATH="$prefix/bin:$PATH"
goldframe render Ripple3D --frames 30 -o ripple.png
goldframe init Waves3D golden/waves --set duration=0.1
goldframe check --update
goldframe check
goldframe check "$repository/golden/node-jpeg"
cc "$repository/demo/game.c" -lSDL2 -lGLESv2 -lm -o game
goldframe record games/sea --length 3 -- ./game

# A plugin, by the build line that the command prints.
goldframe init --plugin swell.c | sed -n 2p | sh -e
goldframe init Swell effects/swell --plugin swell.so --set duration=0.1
goldframe check effects --update --plugin swell.so
rm swell.so

# Programs, through pkg-config.
cp "$repository"/tests/install/consumer/* .
cp draw.c draw.cpp
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
[ "goldframe $(pkg-config --modversion goldframe)" = "$(goldframe --version | cut -d' ' -f1,2 | head -n 1)" ]
eval "cc draw.c $(pkg-config --cflags --libs goldframe) -o shared"
LD_LIBRARY_PATH="$prefix/lib" ./shared golden/waves
eval "cc draw.c $(pkg-config --cflags --libs --static goldframe | sed 's/-lgoldframe/-l:libgoldframe.a/') -o static"
./static golden/waves

# And through CMake, whose golden case must be able to fail.
cmake -S . -B built -DCMAKE_PREFIX_PATH="$prefix"
cmake --build built
ctest --test-dir built --output-on-failure >ctest.log || { cat ctest.log; exit 1; }
grep '0 tests failed out of 4' ctest.log
# CTest has the cases that the command has, with no new run of CMake.
mkdir elsewhere 'golden/lost [1]; too'
cp golden/waves/frames.sum 'golden/lost [1]; too'
cp -R golden/waves/. elsewhere
ln -s ../elsewhere golden/linked
if ctest --test-dir built -L golden >ctest.log; then exit 1; fi
grep '1 tests failed out of 4' ctest.log
grep -F 'golden.lost [1]; too (Failed)' ctest.log
rm -r golden/lost* golden/linked
cp -R games/sea golden
ctest --test-dir built -R golden.sea --no-tests=error
rm -r golden/sea
mv golden moved
if ctest --test-dir built -L golden; then exit 1; fi
mv moved golden
cp ripple.png golden/waves/0000.png
if ctest --test-dir built -L golden; then exit 1; fi

touch "$prefix/lib/not-ours"
make -C "$repository" uninstall PREFIX="$prefix"
[ "$(find "$prefix" ! -type d -o -name '*goldframe*')" = "$prefix/lib/not-ours" ]
