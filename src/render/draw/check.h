/* Validates passes and draws as they are added, and fills in the defaults of fields that are left at zero. */
#ifndef GF_RENDER_DRAW_CHECK_H
#define GF_RENDER_DRAW_CHECK_H

#include "render/draw/list.h"

gf_status gf_draw_list_check_begun(const gf_draw_list *list, gf_error *error);
gf_status gf_pass_validate(const gf_draw_list *list, gf_pass_desc *pass, gf_error *error);
gf_status gf_draw_validate(const gf_draw_list *list, gf_draw_desc *draw, bool check_indices, gf_error *error);

/* The bytes that one vertex has of each attribute, and that one index has. */
size_t gf_draw_position_bytes(const gf_draw_desc *draw);
size_t gf_draw_color_bytes(const gf_draw_desc *draw);
size_t gf_draw_index_bytes(const gf_draw_desc *draw);

#endif
