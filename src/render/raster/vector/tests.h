/* The alpha, stencil and depth tests, a pixel to each lane. Each gives the lanes that pass. */
#ifndef GF_RENDER_RASTER_VECTOR_TESTS_H
#define GF_RENDER_RASTER_VECTOR_TESTS_H

/* A depth test of LESS or LESS_EQUAL, as values that a loop can keep in registers. */
typedef struct depth_test {
    uint32_t *depths;
    ints lets_ties_pass;
    unsigned writes;
} depth_test;

INLINE depth_test depth_test_of(const gf_band *band, const gf_fixed_state *fixed)
{
    return (depth_test){band->depths, splat(fixed->depth_func == GF_FUNC_LESS_EQUAL),
                        fixed->depth_write ? ALL_LANES : 0};
}

INLINE unsigned test_depth(const depth_test *test, size_t index, ints depth, unsigned mask)
{
    uint32_t *stored = test->depths + index;
    words before = load(stored);
    ints change = depth - (ints)(before & GF_FARTHEST_DEPTH);
    /* The next triangle often waits for this store, so it does not wait for the mask. */
    store(stored, before + pick(mask & test->writes, (words)min_lanes(change, splat(0)), (words){0}));
    return mask & negatives(change - test->lets_ties_pass);
}

INLINE unsigned compare_lanes(gf_compare_func func, ints incoming, ints stored)
{
    unsigned less = negatives(incoming - stored), greater = negatives(stored - incoming);
    return (func & 1 ? less : 0) | (func & 2 ? ALL_LANES & ~(less | greater) : 0) | (func & 4 ? greater : 0);
}

INLINE unsigned test_alpha(const gf_fixed_state *fixed, words fragments)
{
    return compare_lanes(fixed->alpha_func, (ints)(fragments >> 24), splat(fixed->alpha_reference));
}

INLINE words stencil_after(gf_stencil_op op, ints stored, int reference)
{
    switch (op) {
    case GF_STENCIL_ZERO:
        return (words){0};
    case GF_STENCIL_INVERT:
        return (words)~stored;
    case GF_STENCIL_REPLACE:
        return (words)splat(reference);
    case GF_STENCIL_INCREMENT:
        return (words)min_lanes(stored + 1, splat(255));
    case GF_STENCIL_DECREMENT:
        return (words)max_lanes(stored - 1, splat(0));
    case GF_STENCIL_INCREMENT_WRAP:
        return (words)(stored + 1);
    case GF_STENCIL_DECREMENT_WRAP:
        return (words)(stored - 1);
    case GF_STENCIL_KEEP:
        break;
    }
    return (words)stored;
}

/* For any state. */
INLINE unsigned test_depth_and_stencil(const gf_fixed_state *fixed, bool is_back, words *word, ints depth,
                                       unsigned mask)
{
    words stencils = *word >> GF_STENCIL_SHIFT, depths = *word & GF_FARTHEST_DEPTH;
    unsigned passed = fixed->depth_test ? mask & compare_lanes(fixed->depth_func, depth, (ints)depths) : mask;
    if (fixed->stencil_test) {
        const gf_stencil *face = &fixed->stencil[is_back];
        ints stored = (ints)stencils;
        unsigned kept =
            mask & compare_lanes(face->func, splat(face->reference & face->read_mask), stored & face->read_mask);
        passed &= kept;
        words after = pick(mask, stencil_after(face->fail, stored, face->reference), stencils);
        after = pick(kept, stencil_after(face->depth_fail, stored, face->reference), after);
        after = pick(passed, stencil_after(face->pass, stored, face->reference), after);
        stencils ^= (stencils ^ after) & face->write_mask;
    }
    *word =
        stencils << GF_STENCIL_SHIFT | pick(fixed->depth_test && fixed->depth_write ? passed : 0, (words)depth, depths);
    return passed;
}

#endif
