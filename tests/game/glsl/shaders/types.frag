#version 120
#define CHECK(x) failed = (x) ? failed : float(__LINE__)
uniform float one;  // 1
varying float lane; // 0 to 63
float failed = 0.0;
#define NEAR(x, y) CHECK(length((x) - (y)) < 1e-5)
struct light { vec3 color; float sizes[2]; };
const int N = int(sqrt(16.0)) - 1;
const float table[] = float[](1.0, 2.0, 4.0, 8.0);
uniform vec2 points[N] = vec2[](vec2(1, 2), vec2(3, 4), vec2(5, 6));
uniform light sun = light(vec3(0.5), float[2](7.0, 9.0));
uniform bool is_on = true;
float unsized[];
float later = one * 2.0;

int kind(float x) { return 1; }
int kind(int x) { return 2; }
int kind(vec2 x) { return 3; }
void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
void give(out int a, in float b) { a = 7; b = 0.0; }
light brighter(light l) { l.color *= 2; return l; }

void main()
{
    int i = int(mod(lane, 3.0)), n = 0;
    CHECK(table.length() == 4 && table[i] == exp2(float(i)) && points[i].y == 2 * i + 2 && points[N - 1][0] == 5);
    CHECK(is_on && later == 2.0 && brighter(sun) == light(vec3(one), sun.sizes) && brighter(sun) != sun);
    unsized[2] = 1.0;
    CHECK(unsized[2] == one);

    light lights[3];
    for (int j = 0; j < 3; j++)
        lights[j] = sun;
    lights[i].sizes[i / 2] = lane;
    lights[i].color[i] += 1.0;
    CHECK(lights[i].sizes[i / 2] == lane && lights[2 - i / 2 * 2].sizes[0] == 7.0 && dot(lights[i].color, vec3(1)) == 2.5);

    vec4 v = vec4(1, 2, 3, 4) * one;
    v.wx = v.xw;
    v.zyx.xy += vec2(10, 20);
    CHECK(v == vec4(4, 22, 13, 1) && v.wzy[i] == v[3 - i] && v.stp.bg == v.zy);
    CHECK(vec3(ivec2(-1.9, 2.9), true) == vec3(-1, 2, 1) && bvec2(0.0, -2) == bvec2(false, true) && float(v) == 4.0);

    mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6) * one;
    CHECK(m * vec2(1, 10) == vec3(41, 52, 63) && vec3(1, 10, 100) * m == vec2(321, 654));
    CHECK(transpose(m) * m == mat2(14, 32, 32, 77) && mat3(m) == mat3(m[0], m[1], 0, 0, 1) && mat2(3) == mat2(3, 0, 0, 3));
    CHECK(outerProduct(vec3(1, 2, 3), vec2(1, 2)) == mat2x3(1, 2, 3, 2, 4, 6) && matrixCompMult(m, m)[1][i] == (4 + i) * (4 + i));
    vec2 turned = vec2(1, 2);
    turned *= mat2(0, one, -one, 0);
    CHECK(turned == vec2(2, -1));

    float a = 1.0, b = lane, widened;
    swap(a, b);
    give(widened, a);
    CHECK(a == lane && b == 1.0 && widened == 7.0 && kind(1.0) + 10 * kind(1) + 100 * kind(ivec2(1)) == 321);
    float cells[2] = float[2](0.0, 0.0);
    cells[n++] += 5.0;
    CHECK(n == 1 && cells[0] == 5.0 && n-- == 1 && --n == -1 && (n = 4, n + 1) == 5 && -7 / (2 * int(one)) == -3);
    {
        float a = a + 1.0;
        struct light { int other; } sun = light(3);
        CHECK(a == lane + 1.0 && sun.other == 3);
    }
    CHECK(a == lane);
    gl_FragColor = vec4(failed);
}
