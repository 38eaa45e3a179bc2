// program.c puts the version, and a #define for each feature of the draw, before this.

#if TEXTURED
uniform sampler2D image;
in vec2 texcoord;
#endif

#if VERTEX_COLORS
in vec4 color;
#elif TINTED
uniform vec4 color;
#else
const vec4 color = vec4(1.0);
#endif

#if CUT_OFF
uniform float cutoff;
#endif

out vec4 fragment;

void main()
{
#if TEXTURED
    fragment = color * texture(image, texcoord).rgba;
#else
    fragment = color;
#endif
#if CUT_OFF
    if (fragment.a < cutoff)
        discard;
#endif
}
