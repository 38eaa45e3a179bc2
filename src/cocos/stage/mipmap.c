#include "cocos/stage/mipmap.h"

#include "base/matrix.h"
#include "base/minmax.h"
#include "render/draw/list.h"
#include "render/image/image.h"

static float length_squared(float x, float y)
{
    return x * x + y * y;
}

const gf_image *gf_nearest_mipmap(const gf_draw_desc *draw, gf_viewport viewport)
{
    const gf_image *level = draw->texture;
    if (!level || !level->smaller || draw->index_count < 3)
        return level;
    float x[3], y[3], u[3], v[3]; /* in pixels and in texels */
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = gf_draw_index(draw, i);
        gf_vec4 clip = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, vertex));
        gf_vec2 texcoord = gf_draw_texcoord(draw, vertex);
        x[i] = clip.x / clip.w * (float)viewport.width / 2;
        y[i] = clip.y / clip.w * (float)viewport.height / 2;
        u[i] = texcoord.x * (float)level->width;
        v[i] = texcoord.y * (float)level->height;
    }
    for (size_t i = 1; i < 3; i++) {
        x[i] -= x[0];
        y[i] -= y[0];
        u[i] -= u[0];
        v[i] -= v[0];
    }
    float area = x[1] * y[2] - x[2] * y[1];
    float across = length_squared((u[1] * y[2] - u[2] * y[1]) / area, (v[1] * y[2] - v[2] * y[1]) / area);
    float up = length_squared((u[2] * x[1] - u[1] * x[2]) / area, (v[2] * x[1] - v[1] * x[2]) / area);
    /* The next level is the nearer once a pixel spans more than the square root of 2 texels. */
    float span_squared = gf_max_float(across, up);
    for (; level->smaller && span_squared > 2; level = level->smaller)
        span_squared /= 4;
    return level;
}
