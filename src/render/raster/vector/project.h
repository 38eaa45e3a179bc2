/* gf_project, a vertex to each lane. */
#ifndef GF_RENDER_RASTER_VECTOR_PROJECT_H
#define GF_RENDER_RASTER_VECTOR_PROJECT_H

INLINE void load_attribute(gf_attribute attribute, size_t first, words fields[4])
{
    const void *records[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        records[lane] = gf_attribute_at(attribute, first + lane);
    load_fields(records, 0, fields);
}

INLINE void store_fields(void *first_record, size_t stride, words fields[4])
{
    transpose(fields);
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        store_block((char *)first_record + i * stride, 4 * stride, fields[i]);
}

INLINE words snap(floats place)
{
    return (words)round_clamped((place - 0.5f) * (float)GF_SUBPIXELS, -GF_SUBPIXEL_MAX, GF_SUBPIXEL_MAX);
}

INLINE ints is_not_finite(floats value)
{
    return ((ints)value & 0x7f800000) == 0x7f800000;
}

INLINE ints outcodes_of(const floats clip[4])
{
    floats x = clip[0], y = clip[1], z = clip[2], w = clip[3];
    return ((w < x) & 1) | ((w < -x) & 2) | ((w < y) & 4) | ((w < -y) & 8) | ((w < -z) & 16) | ((w < z) & 32);
}

INLINE void project_lanes(const gf_view *view, const gf_draw_desc *draw, size_t first, gf_vertex_slot *out, size_t step)
{
    words position[4], texcoord[4] = {0};
    load_attribute(draw->positions, first, position);
    if (draw->texcoords.data)
        load_attribute(draw->texcoords, first, texcoord);
    if (draw->position_size == 2)
        position[2] = (words){0};
    floats clip[4];
    ints broken = {0};
    UNROLLED
    for (int row = 0; row < 4; row++) {
        const float *m = draw->matrix.m + row;
        clip[row] = m[0] * (floats)position[0] + m[4] * (floats)position[1] + m[8] * (floats)position[2] + m[12];
        broken |= is_not_finite(clip[row]);
    }
    floats q = 1.0f / clip[3];
    floats x = fused(clip[0] * q, splat_float(view->scale.x), splat_float(view->centre.x));
    floats y = fused(clip[1] * q, splat_float(view->scale.y), splat_float(view->centre.y));
    ints outcodes = outcodes_of(clip);
    broken |= (outcodes == 0) & (is_not_finite(x) | is_not_finite(y));
    outcodes = choose(broken, splat(GF_NOT_FINITE), outcodes);
    unsigned outside = negatives(-outcodes);

    words head[4] = {(words)x, (words)y, (words)(clip[2] * q * 0.5f + 0.5f), (words)q};
    words tail[4] = {(words)((floats)texcoord[0] * q), (words)((floats)texcoord[1] * q),
                     pick(outside, (words)splat(GF_OUTSIDE), snap(x)), pick(outside, (words)outcodes, snap(y))};
    store_fields(&out->vertex.x, step * sizeof *out, head);
    store_fields(&out->vertex.uq, step * sizeof *out, tail);
}

static void project(const gf_view *view, const gf_draw_state *state, size_t first, size_t count, gf_vertex_slot *out)
{
    size_t step = gf_slots_per_vertex(state), done = 0;
    /* Each load takes 16 bytes, which is safe for any vertex but the draw's last. */
    for (; done + LANES <= count && first + done + LANES < state->draw->vertex_count; done += LANES)
        project_lanes(view, state->draw, first + done, out + done * step, step);
    for (size_t i = 0; state->shaded && i < done; i++) {
        float color[4];
        gf_draw_color(state->draw, first + i, color);
        gf_place_color(color, out + i * step);
    }
    gf_kernels_scalar.project(view, state, first + done, count - done, out + done * step);
}

#endif
