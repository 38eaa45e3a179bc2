/* The door of the draw list: checks what a caller gives, and writes out the values that zero stands for. */
#ifndef GF_DRAW_CHECK_H
#define GF_DRAW_CHECK_H

#include "draw/list.h"

gf_status gf_draw_list_check_begun(const gf_draw_list *list, gf_error *error);
gf_status gf_pass_settle(const gf_draw_list *list, gf_pass_desc *pass, gf_error *error);
gf_status gf_draw_settle(const gf_draw_list *list, gf_draw_desc *draw, bool check_indices, gf_error *error);

/* The bytes that one vertex has of each attribute, and that one index has. */
size_t gf_draw_position_bytes(const gf_draw_desc *draw);
size_t gf_draw_color_bytes(const gf_draw_desc *draw);
size_t gf_draw_index_bytes(const gf_draw_desc *draw);

#endif
