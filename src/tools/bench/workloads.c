#include "tools/bench/workloads.h"

#include "base/error.h"
#include "base/matrix.h"
#include "cocos/action/task.h"

enum { BONES = 64, INFLUENCES = 4, CACHE_LINE = 64 };

gf_status gf_effect_workload(gf_arena *arena, const gf_action_type *type, const gf_grid_view *grid, gf_isa isa,
                             gf_effect_params *out, gf_error *error)
{
    *out = gf_effect_default_params(type, (gf_vec2){grid->rect.width, grid->rect.height});
    out->columns = grid->columns;
    out->rows = grid->rows;
    out->isa = isa;
    out->random = gf_arena_alloc(arena, 1, sizeof *out->random);
    if (!out->random)
        return gf_fail_memory(error);
    gf_random_seed(out->random, 1);
    if (!(type->traits & GF_TRAIT_SHUFFLES))
        return GF_OK;

    size_t tiles = (size_t)grid->columns * (size_t)grid->rows;
    uint32_t *permutation = gf_arena_alloc(arena, tiles, sizeof *permutation);
    if (!permutation)
        return gf_fail_memory(error);
    gf_effect_permute(permutation, tiles, out->random);
    out->permutation = permutation;
    return GF_OK;
}

gf_status gf_skin_workload(gf_arena *arena, const gf_grid_view *grid, gf_skin_job *out, gf_error *error)
{
    size_t slots = grid->vertex_count * INFLUENCES;
    uint32_t *joints = gf_arena_alloc(arena, slots, sizeof *joints);
    float *weights = gf_arena_alloc(arena, slots, sizeof *weights);
    char *room = gf_arena_alloc(arena, BONES * sizeof(gf_mat4) + CACHE_LINE, 1);
    if (!joints || !weights || !room)
        return gf_fail_memory(error);

    gf_mat4 *palette = (gf_mat4 *)(room + CACHE_LINE - (uintptr_t)room % CACHE_LINE);
    for (int bone = 0; bone < BONES; bone++)
        palette[bone] = gf_mat4_translation((float)bone, 1, -(float)bone);
    gf_random random;
    gf_random_seed(&random, 1);
    for (size_t slot = 0; slot < slots; slot++) {
        joints[slot] = gf_random_next(&random) % BONES;
        weights[slot] = (float)(INFLUENCES - slot % INFLUENCES) / 10;
    }
    *out = (gf_skin_job){grid->vertex_count, INFLUENCES, grid->original, joints, weights, palette};
    return GF_OK;
}

/* Steps of 55/89, which is near the golden ratio. */
float gf_workload_time(size_t call)
{
    return ((float)((call + 1) * 55 % 89) + 0.5f) / 89;
}
