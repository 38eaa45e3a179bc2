// program.c puts the version, and a #define for each feature of the draw, before this.

#if TEXTURED
uniform sampler2D image;
in vec2 texcoord;
#endif

#if MIRRORED
// softpipe's GL_MIRRORED_REPEAT takes the wrong texel at a texel's very centre. Folding and clamping is the same wrap.
uniform vec2 mirrored; // 1 for an axis that is
#define PLACE mix(texcoord, abs(texcoord - 2.0 * round(texcoord / 2.0)), equal(mirrored, vec2(1.0)))
#else
#define PLACE texcoord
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
    fragment = color * texture(image, PLACE).rgba;
#else
    fragment = color;
#endif
#if STRAIGHT
    fragment.rgb *= color.a;
#endif
#if CUT_OFF
    if (fragment.a < cutoff)
        discard;
#endif
#if MADE_OPAQUE
    fragment.a = 1.0;
#endif
}
