#version 300 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
#define CHECK(x) failed = (x) ? failed : float(__LINE__)
uniform float one;  // 1
in float lane; // 0 to 63
float failed = 0.0;
#define NEAR(x, y) CHECK(length((x) - (y)) < 1e-5)

int classify(int n)
{
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        switch (n) {
        case 0:
            sum += 1;
        case 1:
            int ten = 10;
            sum += ten;
            break;
        default:
            if (n > 3)
                return -1;
        case 1 + 1:
            continue;
        }
        sum += 100;
    }
    return sum;
}

void main()
{
    int n = int(lane), unit = int(one);
    uint big = 0xfffffff0u + uint(unit);
    CHECK(classify(n) == (n == 0 ? 222 : n == 1 ? 220 : n <= 3 ? 0 : -1));
    CHECK(big > 1u && int(big) == -15 && big / 2u == 0x7ffffff8u && big % 16u == 1u && big + 15u == 0u);
    CHECK(float(big) == 4294967296.0 && uint(3e9 * one) == 3000000000u && 16777217 * unit - 16777216 == 1);
    CHECK(big >> 28 == 15u && int(big) >> 28 == -1 && (ivec2(1, 3) << n % 4) == ivec2(1, 3) * int(exp2(float(n % 4))));
    CHECK((n & 3) == n % 4 && (n | 64) == n + 64 && (n ^ n) == 0 && ~n == -n - 1);
    n <<= 1;
    n |= 1;
    CHECK(n == 2 * int(lane) + 1 && abs(-n) == n && sign(-n) == -1 && clamp(-n, 2, 5) == 2 && max(big, 1u) == big);
    vec2 v = vec2(-1.5, 2.5) * one, whole;
    CHECK(trunc(v) == vec2(-1, 2) && roundEven(v) == vec2(-2, 2) && modf(v, whole) == vec2(-0.5, 0.5) && whole == trunc(v));
    CHECK(mix(v, -v, bvec2(true, false)) == abs(v) && isinf(one / (one - 1.0)) && !isnan(one));
    CHECK(floatBitsToUint(one) == 0x3f800000u && intBitsToFloat(0x40000000 * unit) == 2.0);
    CHECK(packHalf2x16(v) == 0x4100be00u && unpackHalf2x16(0x4100be00u * uint(unit)) == v);
    CHECK(packUnorm2x16(v) == 0xffff0000u && packSnorm2x16(v) == 0x7fff8001u && unpackSnorm2x16(packSnorm2x16(v)) == vec2(-1, 1));
    NEAR(vec3(asinh(sinh(-one)), acosh(cosh(one)), atanh(tanh(one))), vec3(-1, 1, 1));
    mat3 m = mat3(2, 0, 1, 1, 3, 0, 0, 1, 4) * one;
    CHECK(determinant(m) == 25.0);
    NEAR(inverse(m) * (m * vec3(1, 2, 3)), vec3(1, 2, 3));
    color = vec4(failed);
}
