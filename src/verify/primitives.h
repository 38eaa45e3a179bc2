/* A recorded game's points, lines and fills. */
#ifndef GF_VERIFY_PRIMITIVES_H
#define GF_VERIFY_PRIMITIVES_H

#include "verify/triangle.h"

/* The pixels of `within` that one of them may touch. */
gf_area gf_primitive_area(const gf_draw_context *context, size_t primitive, gf_area within);

void gf_strip_draw_primitive(const gf_strip *strip, const gf_draw_context *context, size_t primitive);

/* `section` has the pixels that a line may reach in one column, or in one row if it is steep. It draws at most `most`.
 */
typedef void gf_section_callback(void *context, gf_area section, int most);

/* Goes along a line, as far as it is inside the scissor box. */
void gf_line_visit_sections(const gf_draw_context *context, size_t line, gf_section_callback *visit, void *visitor);

/* A small stroke is a point or a short line that must have some pixel, though no one in particular. This gives those
 * that it may reach, and none for any other stroke. */
gf_area gf_small_stroke_area(const gf_draw_context *context, size_t primitive);

typedef bool gf_missed_callback(void *context, int x, int y);

/* Whether it has missed them all. */
bool gf_small_stroke_is_missing(const gf_draw_context *context, size_t primitive, gf_missed_callback *is_missed,
                                void *visitor);

#endif
