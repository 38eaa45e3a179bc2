/* The functions that the machine knows. Each file has a table of them, by their names without a vendor's suffix. */
#ifndef GF_GAME_STATE_CALLS_CALLS_H
#define GF_GAME_STATE_CALLS_CALLS_H

#include "game/state/draw/draw.h"

/* Many handlers cannot fail, or need only some of these. */
#define GF_HANDLER(name)                                                                                               \
    static gf_status name(__attribute__((unused)) gf_machine *machine, __attribute__((unused)) const gf_gl_call *call, \
                          __attribute__((unused)) gf_error *error)

typedef struct gf_function_row {
    const char *name; /* NULL ends a table */
    gf_call_handler *handler;
    int variant;
} gf_function_row;

extern const gf_function_row gf_window_functions[], gf_swap_functions[], gf_setting_functions[], gf_matrix_functions[],
    gf_buffer_functions[], gf_array_functions[], gf_texture_functions[], gf_upload_functions[],
    gf_framebuffer_functions[], gf_copy_functions[], gf_program_functions[], gf_draw_functions[], gf_label_functions[],
    gf_fixed_functions[], gf_stack_functions[], gf_list_functions[];

/* Families whose names spell out their arguments, as glUniform3fv and glColor4ub do. */
bool gf_find_uniform_function(const char *name, gf_function *out);
bool gf_find_attribute_function(const char *name, gf_function *out);

/* machine.c: does a call, of the game or of a display list. */
gf_status gf_machine_run(gf_machine *machine, const gf_gl_call *call, gf_error *error);

/* lists.c: adds a call to the list that is open. */
gf_status gf_list_add(gf_machine *machine, const gf_gl_call *call, gf_error *error);

/* stacks.c */
void gf_vertex_array_assign(gf_vertex_array *to, const gf_vertex_array *from);

/* fixed.c: gives the material the colour that it follows. Until it stops following, draws take that colour instead. */
void gf_track_material(gf_context *context);

/* windows.c */
void gf_machine_switch_thread(gf_machine *machine, uint64_t number);

/* These learn the window's size. */
gf_status gf_window_note_viewport(gf_machine *machine, gf_viewport viewport, bool is_fake, gf_error *error);
gf_status gf_window_note_draw(gf_machine *machine, gf_error *error);

/* programs.c */
gf_program_object *gf_find_program(const gf_machine *machine, uint32_t name);

/* draws.c: adds a vertex with the current attributes, after glBegin. */
gf_status gf_add_vertex(gf_machine *machine, gf_error *error);

/* textures.c */

/* The texture that is bound to a target, and the face that the target names; NULL for a proxy or a wrong target. */
gf_texture_object *gf_texture_at(const gf_context *context, uint32_t target, int *face);

/* Likewise for the first argument of the current call, which is only for textures with layers, or only for others. */
gf_texture_object *gf_texture_of_call(const gf_machine *machine, bool has_layers, int *face);

/* Takes a texture or a renderbuffer off the framebuffers that are bound, as deleting it does. */
void gf_detach_texture(gf_context *context, const gf_texture_object *texture);

/* uploads.c */

/* Whether GL takes this for a level of a texture that it can still change. */
bool gf_can_define_level(const gf_texture_object *texture, int level, int width, int height);

/* Why pixels cannot be uploaded or copied to a texture now, or NULL. */
const char *gf_unsupported_transfer(const gf_context *context);

/* mipmaps.c */

gf_status gf_make_mipmaps(gf_machine *machine, gf_texture_object *texture, gf_error *error);

/* After a level is written: makes the others, if the texture asks for that. */
gf_status gf_level_changed(gf_machine *machine, gf_texture_object *texture, int level, gf_error *error);

/* unpack.c */

/* Pixels in the game's memory. */
typedef struct gf_pixel_data {
    uint32_t format, type;
    int width, height;
    const uint8_t *bytes;
    size_t size;
    bool has_layers;
    int layer_count, layer; /* 1 and 0 if it has none; the second is the one to take */
} gf_pixel_data;

/* Converts them into a surface, in which they must fit at x and y. */
gf_status gf_convert_pixels(gf_machine *machine, const gf_pixel_data *data, gf_gl_surface *to, int x, int y,
                            gf_error *error);

static inline bool gf_surface_contains(const gf_gl_surface *surface, int x, int y, int width, int height)
{
    return x >= 0 && y >= 0 && width >= 0 && height >= 0 && width <= surface->width - x &&
           height <= surface->height - y;
}

#endif
