// Fixed function, by the formulas of GL 2.1. draw/fixed.c adds a main() that calls these with constants.
// The uniforms are the members of gf_fixed_values.
#ifdef IS_VERTEX
struct Light { vec4 ambient, diffuse, specular, position, spot, attenuation; };
uniform vec4 lights[48], materials[10], scene_ambient, point_attenuation, clip_planes[6], texgen_planes[64];

vec4 eye;
vec3 normal, to_viewer;

// One side's material, and the light that it has gathered.
vec4 ambient, diffuse, specular;
float shininess;
vec3 lit, shine;

vec4 material(int part, int tracked)
{
    return (tracked >> part & 1) != 0 ? gl_Color : materials[part];
}

void begin_side(int first, int tracked)
{
    ambient = material(first, tracked);
    diffuse = material(first + 1, tracked);
    specular = material(first + 2, tracked);
    shininess = materials[first + 4].x;
    lit = material(first + 3, tracked).rgb + ambient.rgb * scene_ambient.rgb;
    shine = vec3(0);
}

float power(float base, float exponent)
{
    return exponent == 0.0 ? 1.0 : pow(max(base, 0.0), exponent);
}

void add_light(int index, vec3 facing, bool is_near, bool is_spot)
{
    int at = 6 * index;
    Light light = Light(lights[at], lights[at + 1], lights[at + 2], lights[at + 3], lights[at + 4], lights[at + 5]);
    vec3 way = is_near ? light.position.xyz / light.position.w - eye.xyz : light.position.xyz;
    float far = length(way), strength = is_near ? 1.0 / dot(light.attenuation.xyz, vec3(1, far, far * far)) : 1.0;
    way /= far;
    if (is_spot) {
        float cosine = -dot(way, normalize(light.spot.xyz));
        strength *= cosine >= light.spot.w ? power(cosine, light.attenuation.w) : 0.0;
    }
    float square_on = dot(facing, way);
    lit += strength * (ambient.rgb * light.ambient.rgb + max(square_on, 0.0) * diffuse.rgb * light.diffuse.rgb);
    if (square_on > 0.0)
        shine += strength * power(dot(facing, normalize(way + to_viewer)), shininess) * specular.rgb * light.specular.rgb;
}

vec4 primary(bool has_shine)
{
    return clamp(vec4(has_shine ? lit + shine : lit, diffuse.a), 0.0, 1.0);
}

vec4 secondary()
{
    return clamp(vec4(shine, 0), 0.0, 1.0);
}

float point_scale()
{
    return inversesqrt(dot(point_attenuation.xyz, vec3(1, abs(eye.z), eye.z * eye.z)));
}

vec4 reflection_map()
{
    return vec4(reflect(normalize(eye.xyz), normal), 1);
}

vec4 sphere_map()
{
    vec4 way = reflection_map();
    return way * 0.5 / length(way.xyz + vec3(0, 0, 1)) + 0.5;
}
#else
uniform vec4 fog_color, fog_range, env_colors[8];

float fog_linear(float far)
{
    return (fog_range.z - far) * (fog_range.z == fog_range.y ? 1.0 : 1.0 / (fog_range.z - fog_range.y));
}

float fog_exp(float far)
{
    return exp(-fog_range.x * far);
}

float fog_exp2(float far)
{
    return exp(-(fog_range.x * far) * (fog_range.x * far));
}
#endif
