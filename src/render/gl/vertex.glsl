// program.c puts the version, and a #define for each feature of the draw, before this.

uniform mat4 matrix;
layout(location = 0) in vec4 position;

#if TEXTURED
layout(location = 1) in vec2 vertex_texcoord;
out vec2 texcoord;
#endif

#if VERTEX_COLORS
layout(location = 2) in vec4 vertex_color;
out vec4 color;
#endif

#if SKINNED
// Arrays laid out in rows of a texture, which hold any number of bones and influences, as uniforms would not.
uniform usampler2D joints;
uniform sampler2D weights;
uniform sampler2D palette;
uniform int influences;

ivec2 place(int index)
{
    return ivec2(index % ARRAY_WIDTH, index / ARRAY_WIDTH);
}

vec4 palette_column(int index)
{
    return texelFetch(palette, place(index), 0);
}

vec4 posed()
{
    vec4 sum = vec4(0.0);
    for (int i = gl_VertexID * influences; i < (gl_VertexID + 1) * influences; i++) {
        int first = 4 * int(texelFetch(joints, place(i), 0).r);
        mat4 bone = mat4(palette_column(first), palette_column(first + 1), palette_column(first + 2),
                         palette_column(first + 3));
        sum += texelFetch(weights, place(i), 0).r * (bone * position);
    }
    return vec4(sum.xyz, 1.0);
}
#endif

void main()
{
#if SKINNED
    gl_Position = matrix * posed();
#else
    gl_Position = matrix * position;
#endif
#if TEXTURED
    texcoord = vertex_texcoord;
#endif
#if VERTEX_COLORS
    color = clamp(vertex_color, 0.0, 1.0);
#endif
}
