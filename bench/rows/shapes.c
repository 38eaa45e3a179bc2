/* Drawing that is not a grid effect: a crowd of sprites, and a solid mesh. */
#include "art.h"
#include "base/matrix.h"
#include "base/memory.h"
#include "bgra.h"
#include "cocos/engine/random.h"

#include <math.h>

enum { WIDTH = 1920, HEIGHT = 1080, SPRITES = 2000, SPRITE_SIDE = 64 };
enum { RINGS = 300, SIDES = 100, MESH_VERTICES = (RINGS + 1) * (SIDES + 1), MESH_INDICES = RINGS * SIDES * 6 };
static const float full_turn = 6.2831853f;

typedef struct vertex {
    gf_vec3 position;
    gf_vec2 texcoord;
} vertex;

typedef struct shapes {
    gf_image *texture;
    vertex vertices[MESH_VERTICES];
    uint16_t indices[MESH_INDICES];
} shapes;

static gf_draw_desc draw_of(const shapes *self, size_t vertex_count, size_t index_count)
{
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = vertex_count;
    draw.positions = (gf_attribute){&self->vertices[0].position, sizeof(vertex)};
    draw.texcoords = (gf_attribute){&self->vertices[0].texcoord, sizeof(vertex)};
    draw.indices = self->indices;
    draw.index_type = GF_INDEX_U16;
    draw.index_count = index_count;
    draw.texture = self->texture;
    return draw;
}

static gf_status draw_alone(gf_draw_list *list, const gf_draw_desc *draw, gf_error *error)
{
    gf_pass_desc pass = gf_pass_defaults();
    pass.has_depth = draw->depth_test != GF_DEPTH_OFF;
    GF_TRY(gf_draw_list_begin(list, WIDTH, HEIGHT, error));
    GF_TRY(gf_draw_list_add_pass(list, &pass, error));
    return gf_draw_list_add_draw(list, draw, error);
}

/* A cell whose corners are `first`, the next, and the two that are `step` further on. */
static void index_cell(uint16_t *indices, int first, int step)
{
    const int corners[6] = {0, step, 1, step, step + 1, 1};
    for (int i = 0; i < 6; i++)
        indices[i] = (uint16_t)(first + corners[i]);
}

/* They are one draw, as an engine would batch them: that is GL's best case. */
static gf_status fill_sprites(void *context, int round, gf_draw_list *list, gf_error *error)
{
    shapes *self = context;
    gf_random random;
    gf_random_seed(&random, 1);
    for (int i = 0; i < SPRITES; i++) {
        float x = (float)(gf_random_next(&random) % WIDTH), y = (float)(gf_random_next(&random) % HEIGHT);
        float angle = (float)(i + round) * 0.37f, c = cosf(angle) * SPRITE_SIDE, s = sinf(angle) * SPRITE_SIDE;
        for (int corner = 0; corner < 4; corner++) {
            float u = corner & 2 ? 0.5f : -0.5f, v = corner & 1 ? 0.5f : -0.5f;
            self->vertices[4 * i + corner] = (vertex){{x + c * u - s * v, y + s * u + c * v, 0}, {u + 0.5f, 0.5f - v}};
        }
        index_cell(&self->indices[6 * i], 4 * i, 2);
    }
    gf_draw_desc draw = draw_of(self, 4 * (size_t)SPRITES, 6 * (size_t)SPRITES);
    draw.matrix = gf_mat4_ortho(WIDTH, HEIGHT, 1);
    return draw_alone(list, &draw, error);
}

/* A knobbly torus. */
static void make_mesh(shapes *self)
{
    for (int i = 0; i < MESH_VERTICES; i++) {
        int ring = i / (SIDES + 1), side = i % (SIDES + 1);
        gf_vec2 texcoord = {(float)ring / RINGS, (float)side / SIDES};
        float around = texcoord.x * full_turn, across = texcoord.y * full_turn;
        float tube = 0.45f + 0.05f * sinf(9 * around) * sinf(4 * across), radius = 1 + tube * cosf(across);
        self->vertices[i] = (vertex){{radius * cosf(around), radius * sinf(around), tube * sinf(across)}, texcoord};
        if (ring < RINGS && side < SIDES)
            index_cell(&self->indices[6 * (ring * SIDES + side)], i, SIDES + 1);
    }
}

/* It rocks in perspective, nearly filling the window. Both faces are drawn, so the depth test has work to do. */
static gf_status fill_mesh(void *context, int round, gf_draw_list *list, gf_error *error)
{
    float tilt = 0.9f + 0.3f * sinf((float)round), c = cosf(tilt), s = sinf(tilt);
    const gf_mat4 model = {{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, -0.2f, -3.6f, 1}};
    const gf_mat4 projection = {{2.7f * HEIGHT / WIDTH, 0, 0, 0, 0, 2.7f, 0, 0, 0, 0, -1.2f, -1, 0, 0, -2.2f, 0}};
    gf_draw_desc draw = draw_of(context, MESH_VERTICES, MESH_INDICES);
    draw.matrix = gf_mat4_multiply(&projection, &model);
    draw.blend.destination = GF_BLEND_ZERO;
    draw.depth_test = GF_DEPTH_LESS;
    return draw_alone(list, &draw, error);
}

static gf_status race_shapes(bench *run, shapes *self, gf_error *error)
{
    const char *sprites = "2,000 turned, blended sprites, 1920x1080", *mesh = "mesh of 60,000 triangles, 1920x1080";
    if (bench_wants(run, sprites)) {
        GF_TRY(bench_ball(SPRITE_SIDE, &self->texture, error));
        GF_TRY(bench_race_llvmpipe(run, sprites, 7, 5, (bench_frames){fill_sprites, self, true}, error));
        GF_TRY(bench_race_bgra(run, sprites, 2, (bench_frames){fill_sprites, self, true}, error));
    }
    if (bench_wants(run, mesh)) {
        gf_image_destroy(self->texture);
        GF_TRY(bench_photo(1024, 1024, &self->texture, error));
        make_mesh(self);
        GF_TRY(bench_race_llvmpipe(run, mesh, 7, 5, (bench_frames){fill_mesh, self, false}, error));
    }
    return GF_OK;
}

gf_status bench_rows_shapes(bench *run, gf_error *error)
{
    shapes *self = gf_alloc(1, sizeof *self);
    if (!self)
        return gf_fail_memory(error);
    gf_status status = race_shapes(run, self, error);
    gf_image_destroy(self->texture);
    gf_free(self);
    return status;
}
