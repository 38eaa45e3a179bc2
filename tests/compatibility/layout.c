/* The values and offsets that are compiled into users' programs. A struct that may grow does so at its end,
 * from the size given here: an older program leaves anything at all in its tail padding. */
#include <goldframe/goldframe.h>

#define FIXED(condition) _Static_assert(condition, "the binary interface has changed")
#define AT(type, field, offset) (offsetof(type, field) == (offset))

FIXED(GF_PARAM_FLOAT == 0 && GF_PARAM_INT == 1 && GF_PARAM_BOOL == 2 && GF_PARAM_POINT == 3);
FIXED(GF_OK == 0 && GF_ERROR_ARGUMENT == 1 && GF_ERROR_FORMAT == 2 && GF_ERROR_IO == 3 && GF_ERROR_LIMIT == 4 &&
      GF_ERROR_MEMORY == 5 && GF_ERROR_UNAVAILABLE == 6 && GF_ERROR_MISMATCH == 7);
FIXED(GF_ISA_BEST == 0 && GF_ISA_SCALAR == 1 && GF_ISA_AVX2 == 2 && GF_ISA_AVX512 == 3 && GF_ISA_NEON == 4);
FIXED(GF_BLEND_ZERO == 0 && GF_BLEND_ONE == 1 && GF_BLEND_SRC_COLOR == 768 && GF_BLEND_ONE_MINUS_SRC_COLOR == 769 &&
      GF_BLEND_SRC_ALPHA == 770 && GF_BLEND_ONE_MINUS_SRC_ALPHA == 771 && GF_BLEND_DST_ALPHA == 772 &&
      GF_BLEND_ONE_MINUS_DST_ALPHA == 773 && GF_BLEND_DST_COLOR == 774 && GF_BLEND_ONE_MINUS_DST_COLOR == 775 &&
      GF_BLEND_SRC_ALPHA_SATURATE == 776 && GF_BLEND_CONSTANT_COLOR == 32769 &&
      GF_BLEND_ONE_MINUS_CONSTANT_COLOR == 32770 && GF_BLEND_CONSTANT_ALPHA == 32771 &&
      GF_BLEND_ONE_MINUS_CONSTANT_ALPHA == 32772);
FIXED(GF_FILTER_LINEAR == 0 && GF_FILTER_NEAREST == 1);
FIXED(GF_WRAP_CLAMP == 0 && GF_WRAP_REPEAT == 1 && GF_WRAP_MIRROR == 2);
FIXED(GF_DEPTH_OFF == 0 && GF_DEPTH_LESS == 1 && GF_DEPTH_LESS_EQUAL == 2);
FIXED(GF_CULL_NONE == 0 && GF_CULL_BACK == 1 && GF_CULL_FRONT == 2);
FIXED(GF_INDEX_U32 == 0 && GF_INDEX_U16 == 1);
FIXED(GF_COLOR_BYTES == 0 && GF_COLOR_FLOATS == 1);
FIXED(GF_GRID_MESH == 0 && GF_GRID_TILED == 1);
FIXED(GF_ALPHA_MODE_OPAQUE == 0 && GF_ALPHA_MODE_MASK == 1 && GF_ALPHA_MODE_BLEND == 2);
FIXED(GF_PRIMITIVE_TRIANGLES == 0 && GF_PRIMITIVE_LINES == 1 && GF_PRIMITIVE_POINTS == 2);
FIXED(GF_SHADING_UNLIT == 0 && GF_SHADING_HEADLIGHT == 1);
FIXED(GF_NODE_PLAIN == 0 && GF_NODE_SPRITE == 1 && GF_NODE_COLOR == 2 && GF_NODE_MODEL == 3);
FIXED(GF_SAVE_ALPHA_KEEP == 0 && GF_SAVE_ALPHA_OPAQUE == 1 && GF_SAVE_ALPHA_STRAIGHT == 2);
FIXED(GF_BACKEND_CPU == 0 && GF_BACKEND_GL == 1);
FIXED(GF_ENGINE_DEFAULT == 0 && GF_ENGINE_2_0_2 == 1 && GF_ENGINE_3_17 == 2 && GF_ENGINE_4_0 == 3);
FIXED(GF_PROJECTION_3D == 0 && GF_PROJECTION_2D == 1);
FIXED(GF_PROFILE_DESKTOP == 0 && GF_PROFILE_MOBILE == 1);
FIXED(GF_FINDING_LAWFUL == 0 && GF_FINDING_WRONG_PIXELS == 1 && GF_FINDING_WRONG_SIZE == 2 &&
      GF_FINDING_UPSIDE_DOWN == 3 && GF_FINDING_RED_BLUE_EXCHANGED == 4 && GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED == 5 &&
      GF_FINDING_WRONG_ALPHA == 6);

#ifdef __LP64__
FIXED(sizeof(gf_action_id) == 8 && AT(gf_action_id, index, 0) && AT(gf_action_id, generation, 4));
FIXED(sizeof(gf_action_call) >= 48 && AT(gf_action_call, stage, 0) && AT(gf_action_call, node, 8) &&
      AT(gf_action_call, t, 16) && AT(gf_action_call, amplitude_rate, 20) && AT(gf_action_call, grid, 24) &&
      AT(gf_action_call, params, 32) && AT(gf_action_call, user, 40));
FIXED(sizeof(gf_param) == 56 && AT(gf_param, name, 0) && AT(gf_param, type, 8) && AT(gf_param, offset, 16) &&
      AT(gf_param, fallback, 24));
FIXED(sizeof(gf_action_type_desc) >= 80 && AT(gf_action_type_desc, name, 8) && AT(gf_action_type_desc, update, 16) &&
      AT(gf_action_type_desc, start, 24) && AT(gf_action_type_desc, user, 32) && AT(gf_action_type_desc, params, 40) &&
      AT(gf_action_type_desc, param_count, 48) && AT(gf_action_type_desc, params_size, 56) &&
      AT(gf_action_type_desc, is_effect, 64) && AT(gf_action_type_desc, grid_kind, 68) &&
      AT(gf_action_type_desc, columns, 72) && AT(gf_action_type_desc, rows, 76));
FIXED(sizeof(gf_error) == 4628 && AT(gf_error, status, 0) && AT(gf_error, file, 4) && AT(gf_error, place, 1028) &&
      AT(gf_error, cause, 1284) && AT(gf_error, message, 2308));
FIXED(sizeof(gf_vec2) == 8 && AT(gf_vec2, x, 0) && AT(gf_vec2, y, 4));
FIXED(sizeof(gf_vec3) == 12 && AT(gf_vec3, x, 0) && AT(gf_vec3, y, 4) && AT(gf_vec3, z, 8));
FIXED(sizeof(gf_quat) == 16 && AT(gf_quat, x, 0) && AT(gf_quat, y, 4) && AT(gf_quat, z, 8) && AT(gf_quat, w, 12));
FIXED(sizeof(gf_rect) == 16 && AT(gf_rect, x, 0) && AT(gf_rect, y, 4) && AT(gf_rect, width, 8) &&
      AT(gf_rect, height, 12));
FIXED(sizeof(gf_mat4) == 64 && AT(gf_mat4, m, 0));
FIXED(sizeof(gf_color) == 4 && AT(gf_color, r, 0) && AT(gf_color, g, 1) && AT(gf_color, b, 2) && AT(gf_color, a, 3));
FIXED(sizeof(gf_blend) == 8 && AT(gf_blend, source, 0) && AT(gf_blend, destination, 4));
FIXED(sizeof(gf_attribute) == 16 && AT(gf_attribute, data, 0) && AT(gf_attribute, stride, 8));
FIXED(sizeof(gf_viewport) == 16 && AT(gf_viewport, x, 0) && AT(gf_viewport, y, 4) && AT(gf_viewport, width, 8) &&
      AT(gf_viewport, height, 12));
FIXED(sizeof(gf_pass_desc) >= 40 && AT(gf_pass_desc, target, 8) && AT(gf_pass_desc, viewport, 12) &&
      AT(gf_pass_desc, has_depth, 28) && AT(gf_pass_desc, clear, 29) && AT(gf_pass_desc, clear_color, 30));
FIXED(sizeof(gf_draw_desc) >= 216 && AT(gf_draw_desc, vertex_count, 8) && AT(gf_draw_desc, positions, 16) &&
      AT(gf_draw_desc, texcoords, 32) && AT(gf_draw_desc, colors, 48) && AT(gf_draw_desc, position_size, 64) &&
      AT(gf_draw_desc, color_type, 68) && AT(gf_draw_desc, color, 72) && AT(gf_draw_desc, index_type, 76) &&
      AT(gf_draw_desc, indices, 80) && AT(gf_draw_desc, index_count, 88) && AT(gf_draw_desc, matrix, 96) &&
      AT(gf_draw_desc, texture, 160) && AT(gf_draw_desc, texture_target, 168) && AT(gf_draw_desc, filter, 172) &&
      AT(gf_draw_desc, wrap_u, 176) && AT(gf_draw_desc, wrap_v, 180) && AT(gf_draw_desc, blend, 184) &&
      AT(gf_draw_desc, blend_color, 192) && AT(gf_draw_desc, depth_test, 196) && AT(gf_draw_desc, cull, 200) &&
      AT(gf_draw_desc, alpha_cutoff, 204) && AT(gf_draw_desc, depth_write, 205) && AT(gf_draw_desc, label, 208));
FIXED(sizeof(gf_image_check_options) >= 32 && AT(gf_image_check_options, max_pixels, 8) &&
      AT(gf_image_check_options, max_diff, 16) && AT(gf_image_check_options, output_folder, 24));
FIXED(sizeof(gf_grid_desc) >= 56 && AT(gf_grid_desc, kind, 8) && AT(gf_grid_desc, columns, 12) &&
      AT(gf_grid_desc, rows, 16) && AT(gf_grid_desc, rect, 20) && AT(gf_grid_desc, texture_width, 36) &&
      AT(gf_grid_desc, texture_height, 40) && AT(gf_grid_desc, flipped, 44) && AT(gf_grid_desc, picture_height, 48));
FIXED(sizeof(gf_grid_view) >= 96 && AT(gf_grid_view, kind, 0) && AT(gf_grid_view, columns, 4) &&
      AT(gf_grid_view, rows, 8) && AT(gf_grid_view, rect, 12) && AT(gf_grid_view, step, 28) &&
      AT(gf_grid_view, texture_width, 36) && AT(gf_grid_view, texture_height, 40) &&
      AT(gf_grid_view, vertex_count, 48) && AT(gf_grid_view, original, 56) && AT(gf_grid_view, current, 64) &&
      AT(gf_grid_view, texcoords, 72) && AT(gf_grid_view, index_count, 80) && AT(gf_grid_view, indices, 88));
FIXED(sizeof(gf_tile) == 48 && AT(gf_tile, bottom_left, 0) && AT(gf_tile, bottom_right, 12) &&
      AT(gf_tile, top_left, 24) && AT(gf_tile, top_right, 36));
FIXED(sizeof(gf_bone_place) >= 56 && AT(gf_bone_place, rotation, 8) && AT(gf_bone_place, offset, 24) &&
      AT(gf_bone_place, scale, 36) && AT(gf_bone_place, length, 48));
FIXED(sizeof(gf_mesh_desc) >= 128 && AT(gf_mesh_desc, name, 8) && AT(gf_mesh_desc, vertex_count, 16) &&
      AT(gf_mesh_desc, positions, 24) && AT(gf_mesh_desc, normals, 32) && AT(gf_mesh_desc, texcoords, 40) &&
      AT(gf_mesh_desc, colors, 48) && AT(gf_mesh_desc, influences, 56) && AT(gf_mesh_desc, bones, 64) &&
      AT(gf_mesh_desc, weights, 72) && AT(gf_mesh_desc, indices, 80) && AT(gf_mesh_desc, index_count, 88) &&
      AT(gf_mesh_desc, texture, 96) && AT(gf_mesh_desc, filter, 104) && AT(gf_mesh_desc, wrap_u, 108) &&
      AT(gf_mesh_desc, wrap_v, 112) && AT(gf_mesh_desc, color, 116) && AT(gf_mesh_desc, alpha_mode, 120) &&
      AT(gf_mesh_desc, alpha_cutoff, 124) && AT(gf_mesh_desc, double_sided, 125));
FIXED(sizeof(gf_model_style) >= 168 && AT(gf_model_style, projection, 8) && AT(gf_model_style, model_view, 72) &&
      AT(gf_model_style, draw, 136) && AT(gf_model_style, shading, 140) && AT(gf_model_style, depth_test, 144) &&
      AT(gf_model_style, show_bones, 148) && AT(gf_model_style, replace_texture, 149) &&
      AT(gf_model_style, texture, 152) && AT(gf_model_style, label, 160));
FIXED(sizeof(gf_node) == 8 && AT(gf_node, index, 0) && AT(gf_node, generation, 4));
FIXED(sizeof(gf_node_desc) >= 104 && AT(gf_node_desc, name, 8) && AT(gf_node_desc, type, 16) &&
      AT(gf_node_desc, image, 24) && AT(gf_node_desc, premultiplied, 32) && AT(gf_node_desc, filter, 36) &&
      AT(gf_node_desc, rect, 40) && AT(gf_node_desc, source_size, 56) && AT(gf_node_desc, offset, 64) &&
      AT(gf_node_desc, rotated, 72) && AT(gf_node_desc, model, 80) && AT(gf_node_desc, draw, 88) &&
      AT(gf_node_desc, shading, 92) && AT(gf_node_desc, untextured, 96) && AT(gf_node_desc, show_bones, 97));
FIXED(sizeof(gf_node_properties) >= 136 && AT(gf_node_properties, position, 8) && AT(gf_node_properties, anchor, 16) &&
      AT(gf_node_properties, size, 24) && AT(gf_node_properties, scale, 32) && AT(gf_node_properties, skew, 44) &&
      AT(gf_node_properties, rotation, 52) && AT(gf_node_properties, z, 56) && AT(gf_node_properties, visible, 60) &&
      AT(gf_node_properties, flip_x, 61) && AT(gf_node_properties, flip_y, 62) && AT(gf_node_properties, color, 63) &&
      AT(gf_node_properties, blend, 68) && AT(gf_node_properties, grid_rect, 76) &&
      AT(gf_node_properties, position3d, 92) && AT(gf_node_properties, rotation3d, 104) &&
      AT(gf_node_properties, scale3d, 120));
FIXED(sizeof(gf_node_state) >= 112 && AT(gf_node_state, name, 8) && AT(gf_node_state, type, 16) &&
      AT(gf_node_state, position, 20) && AT(gf_node_state, scale, 28) && AT(gf_node_state, skew, 36) &&
      AT(gf_node_state, rotation, 44) && AT(gf_node_state, visible, 48) && AT(gf_node_state, color, 49) &&
      AT(gf_node_state, running_actions, 56) && AT(gf_node_state, grid, 64) && AT(gf_node_state, vertex_count, 72) &&
      AT(gf_node_state, bone_count, 80) && AT(gf_node_state, vertices, 88) && AT(gf_node_state, bone_names, 96) &&
      AT(gf_node_state, bone_frames, 104));
FIXED(sizeof(gf_save_options) >= 24 && AT(gf_save_options, alpha, 8) && AT(gf_save_options, compact, 12) &&
      AT(gf_save_options, quality, 16));
FIXED(sizeof(gf_vertex_job) >= 64 && AT(gf_vertex_job, vertex_count, 0) && AT(gf_vertex_job, original, 8) &&
      AT(gf_vertex_job, current, 16) && AT(gf_vertex_job, original_stride, 24) &&
      AT(gf_vertex_job, current_stride, 32) && AT(gf_vertex_job, frame, 40) && AT(gf_vertex_job, t, 44) &&
      AT(gf_vertex_job, grid, 48) && AT(gf_vertex_job, user, 56));
FIXED(sizeof(gf_race_desc) >= 120 && AT(gf_race_desc, reference, 8) && AT(gf_race_desc, candidate, 16) &&
      AT(gf_race_desc, reference_user, 24) && AT(gf_race_desc, candidate_user, 32) && AT(gf_race_desc, frames, 40) &&
      AT(gf_race_desc, profile, 44) && AT(gf_race_desc, effect, 48) && AT(gf_race_desc, picture, 56) &&
      AT(gf_race_desc, engine, 64) && AT(gf_race_desc, isa, 68) && AT(gf_race_desc, vertex_count, 72) &&
      AT(gf_race_desc, original, 80) && AT(gf_race_desc, current, 96) && AT(gf_race_desc, current_stride, 104) &&
      AT(gf_race_desc, list, 112));
FIXED(sizeof(gf_race_result) >= 104 && AT(gf_race_result, speedup, 8) && AT(gf_race_result, speedup_low, 16) &&
      AT(gf_race_result, speedup_high, 24) && AT(gf_race_result, reference_seconds, 32) &&
      AT(gf_race_result, candidate_seconds, 40) && AT(gf_race_result, worst_error, 48) &&
      AT(gf_race_result, worst_vertex, 56) && AT(gf_race_result, worst_frame, 64) &&
      AT(gf_race_result, worst_reference, 68) && AT(gf_race_result, worst_candidate, 80) &&
      AT(gf_race_result, judged_frames, 92) && AT(gf_race_result, bad_frames, 96) &&
      AT(gf_race_result, verdict_frame, 100));
FIXED(sizeof(gf_renderer_desc) >= 24 && AT(gf_renderer_desc, backend, 8) && AT(gf_renderer_desc, isa, 12) &&
      AT(gf_renderer_desc, threads, 16));
FIXED(sizeof(gf_scene_options) >= 48 && AT(gf_scene_options, engine, 8) && AT(gf_scene_options, isa, 12) &&
      AT(gf_scene_options, overrides, 16) && AT(gf_scene_options, override_count, 24) &&
      AT(gf_scene_options, action_types, 32) && AT(gf_scene_options, action_type_count, 40));
FIXED(sizeof(gf_stage_desc) >= 56 && AT(gf_stage_desc, engine, 8) && AT(gf_stage_desc, width, 12) &&
      AT(gf_stage_desc, height, 16) && AT(gf_stage_desc, frame_width, 20) && AT(gf_stage_desc, frame_height, 24) &&
      AT(gf_stage_desc, content_scale, 28) && AT(gf_stage_desc, projection, 32) && AT(gf_stage_desc, background, 36) &&
      AT(gf_stage_desc, seed, 40) && AT(gf_stage_desc, isa, 44) && AT(gf_stage_desc, depth_test, 48));
FIXED(sizeof(gf_trace_grid) >= 64 && AT(gf_trace_grid, kind, 8) && AT(gf_trace_grid, columns, 12) &&
      AT(gf_trace_grid, rows, 16) && AT(gf_trace_grid, index_type, 20) && AT(gf_trace_grid, indices, 24) &&
      AT(gf_trace_grid, vertices, 32) && AT(gf_trace_grid, texcoords, 48));
FIXED(sizeof(gf_verifier_desc) >= 16 && AT(gf_verifier_desc, profile, 8) && AT(gf_verifier_desc, ignore_alpha, 12));
FIXED(sizeof(gf_verdict) >= 80 && AT(gf_verdict, pixels, 8) && AT(gf_verdict, bad_pixels, 16) &&
      AT(gf_verdict, wide_pixels, 24) && AT(gf_verdict, finding, 32) && AT(gf_verdict, left, 36) &&
      AT(gf_verdict, top, 40) && AT(gf_verdict, width, 44) && AT(gf_verdict, height, 48) &&
      AT(gf_verdict, worst_x, 52) && AT(gf_verdict, worst_y, 56) && AT(gf_verdict, worst_excess, 60) &&
      AT(gf_verdict, worst_color, 64) && AT(gf_verdict, worst_low, 68) && AT(gf_verdict, worst_high, 72));
#endif
