#!/bin/sh
# record.sh PIGLIT FOLDER, on an X server
# Keeps NAME.shader_test and NAME.trace for each test that applies. Mesa draws nothing, as only the calls are wanted.
set -eu
piglit=$1 folder=$2
export LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_NOOP=1 PIGLIT_PLATFORM=glx MESA_SHADER_CACHE_DISABLE=true

if [ $# = 3 ]; then
    name=$folder/$(echo "${3%.shader_test}" | sed 's|.*/spec/glsl-||; s|/execution||; s|/|_|g')
    # The tracer does not fit in the memory that some tests allow.
    grep -v '^rlimit' "$3" >"$name.shader_test"
    [ ! -e "$name.trace" ] || exit 0
    apitrace trace -o "$name.part" "$piglit/bin/shader_runner" "$name.shader_test" -auto >/dev/null 2>&1 || true
    mv "$name.part" "$name.trace"
    exit 0
fi

# Left out: extensions, lights, fog, clip planes, and 1D, 3D and shadow samplers. Also the two tests of 2^64 calls,
# which Mesa cannot link, and one that stops before it draws, as Mesa drops a uniform that it sets.
left_out='^GL_(ARB|EXT|AMD|NV|MESA|OES|INTEL|KHR)_|gl_Light|gl_(Front|Back)(Material|Light)|gl_Fog|gl_Clip|GL_CLIP_PLANE'
left_out="$left_out|sampler(1D|3D|2DShadow)"
mkdir -p "$folder"
find "$piglit"/tests/spec/glsl-1.[12]0/execution "$piglit"/generated_tests/spec/glsl-1.[12]0/execution \
    -name '*.shader_test' ! -name '*-inline-explosion.*' ! -name 'glsl-fs-conditional-output-write.*' |
    xargs grep -LE "$left_out" | xargs -n 1 -P "$(nproc)" sh "$0" "$piglit" "$folder"
