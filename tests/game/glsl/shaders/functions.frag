#version 100
#extension GL_OES_standard_derivatives : require
precision highp float;
#define CHECK(x) failed = (x) ? failed : float(__LINE__)
uniform float one;  // 1
varying float lane; // 0 to 63
float failed = 0.0;
#define NEAR(x, y) CHECK(length((x) - (y)) < 1e-5)

void main()
{
    highp float x = lane / 64.0, pi = 3.14159265 * one;
    NEAR(radians(180.0 * one), pi);
    NEAR(degrees(pi) / 180.0, 1.0);
    NEAR(vec3(sin(pi / 6.0), cos(pi / 3.0), tan(pi / 4.0)), vec3(0.5, 0.5, 1));
    CHECK(distance(vec3(asin(sin(-x)), acos(cos(x + 2.0)), atan(tan(x))), vec3(-x, x + 2.0, x)) < 1e-3);
    CHECK(abs(atan(sin(6.0 * x - 3.0), cos(6.0 * x - 3.0)) - (6.0 * x - 3.0)) < 1e-4);
    NEAR(vec4(log(exp(x)), log2(exp2(x)), pow(x * x, 0.5), inversesqrt(4.0 * one)), vec4(x, x, x, 0.5));
    NEAR(exp(one), 2.7182818);
    CHECK(pow(-3.0 * one, 2.0) == 9.0 && pow(0.0, one / 2.0) == 0.0);
    CHECK(one * 1e-30 * 1e-10 == 0.0 && !(one * 1e-30 * 1e-10 > 0.0) && one * 1e-37 > 0.0);
    vec2 v = vec2(-1.25, 2.5) * one;
    CHECK(abs(v) == vec2(1.25, 2.5) && sign(v) == vec2(-1, 1) && sign(one - 1.0) == 0.0);
    CHECK(floor(v) == vec2(-2, 2) && ceil(v) == vec2(-1, 3) && fract(v) == vec2(0.75, 0.5) && mod(v, 2.0) == vec2(0.75, 0.5));
    CHECK(min(v, 0.0) == vec2(-1.25, 0) && max(v, 0.0) == vec2(0, 2.5) && clamp(v, -1.0, 1.0) == vec2(-1, 1));
    CHECK(mix(v, v.yx, 0.5) == vec2(0.625) && step(2.5, v) == vec2(0, 1) && smoothstep(0.0, 4.0, one) == 0.15625);
    vec3 w = vec3(2, 3, 6) * one, up = vec3(0, 1, 0);
    CHECK(length(w) == 7.0 && distance(w, -w) == 14.0 && dot(w, up) == 3.0 && cross(w, up) == vec3(-6, 0, 2));
    NEAR(normalize(w), w / 7.0);
    CHECK(reflect(w, up) == vec3(2, -3, 6) && faceforward(up, w, up) == -up && refract(w / 7.0, up, 2.0) == vec3(0));
    NEAR(refract(vec2(0.8, -0.6), up.xy, 0.75 * one), vec2(0.6, -0.8));
    CHECK(lessThan(v, v.yy) == bvec2(true, false) && all(lessThanEqual(v, v.yy)) && !any(greaterThan(v, v.yy)));
    CHECK(greaterThanEqual(ivec2(v), ivec2(2)) == not(notEqual(v, v.yy)) && equal(v, v.xx).x);
    CHECK(dFdx(lane) == 1.0 && dFdy(2.0 * lane) == 8.0 && fwidth(-lane) == 5.0 && dFdx(one) == 0.0);
    gl_FragColor = vec4(failed);
}
