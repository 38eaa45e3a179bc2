#version 120
#define CHECK(x) failed = (x) ? failed : float(__LINE__)
uniform float one;  // 1
varying float lane; // 0 to 63
float failed = 0.0;
#define NEAR(x, y) CHECK(length((x) - (y)) < 1e-5)
#define TWICE(x) ((x) + (x))
#define JOIN(a, b) a##b
#define CALL TWICE
#define NOTHING()
#define LONG 1 + \
    2
#define SPACED (3)
#if defined(TWICE) && !defined MISSING && (1 << 3) - 1 == 7 && -7 / 2 == -3 && (0 && 1 / 0) == 0
#define CHOSEN 1
#elif 1 / 0
#else
#error not here
#endif
#if 0
#if not even $ tokens ' make sense
#endif
#elif __VERSION__ == 120 && 0x10 == 020
#define SECOND 1
#endif
#ifdef GL_ES
#error not ES
#endif
#pragma optimize(off)
#extension GL_NV_no_such_thing : enable
#

void main()
{
    float self = 2.0, JOIN(va, lue) = 5., JOIN(, alone) = .5e1;
#define self (self + 1.0)
    CHECK(self == 3.0 && TWICE(self) == 6.0);
#undef self
    CHECK(self == 2.0 && value == alone);
    CHECK(TWICE(TWICE(1)) == 4 && CALL(2) == 4 NOTHING());
    CHECK(TWICE(max(1.0, /* a comma, in a comment */
                    2.0)) == 4.0);
    CHECK(LONG == 3 && SPACED == 3 && CHOSEN + SECOND == 2);
    CHECK(JOIN(1, 2) == 12 && 010 == 8 && 0xfE == 254 && 1.5f == 15e-1);
    CHECK(__LINE__ == 45);
    gl_FragColor = vec4(failed);
}
