/* Variants of a source side by side: against time on one sheet, or as one animation. */
#ifndef GF_TOOLS_SWEEP_SWEEP_H
#define GF_TOOLS_SWEEP_SWEEP_H

#include <goldframe/renderer.h>

#include "tools/output/output.h"

enum { GF_MAX_VARIANTS = 256 };

/* One --vary: a key, and an override such as "amplitude=10" for each of its values. */
typedef struct gf_axis {
    const char **overrides;
    size_t count;
} gf_axis;

/* Reads "KEY=a,b,c". A value is JSON, so it may be a list; or it is "from:to:step", which stands for several. */
gf_status gf_axis_parse(gf_arena *arena, const char *text, gf_axis *out, gf_error *error);

typedef struct gf_variant {
    gf_source *source;
    const char *label;
} gf_variant;

typedef struct gf_sweep {
    gf_source_opener *open;
    gf_arena arena;
    gf_variant variants[GF_MAX_VARIANTS]; /* every mix of the axes' values; the last axis changes fastest */
    size_t variant_count, axis_count, last_axis_size;
    gf_source *longest;
    gf_guard guard; /* what any variant reads */
} gf_sweep;

/* Loads every variant into a sweep that is zero but for `open`. Free it even if this fails. */
gf_status gf_sweep_load(gf_sweep *sweep, const char *name, gf_source_options options, const char *const *axes,
                        size_t axis_count, gf_error *error);
void gf_sweep_free(gf_sweep *sweep);

typedef struct gf_sheet_options {
    gf_renderer_desc renderer;
    int shrink; /* cells are this many times smaller than frames; 0 is 1, or more if the sheet would be too large */
    bool overlay;
} gf_sheet_options;

/* Writes a contact sheet if the output is a still, and otherwise an animation. A variant that ends early shows its last
 * frame from then on. */
gf_status gf_sweep_write(gf_sweep *sweep, const gf_frame_list *frames, const gf_sheet_options *options,
                         gf_output_writer *output, gf_error *error);

#endif
