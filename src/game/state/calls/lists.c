/* Display lists, which keep copies of calls. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

enum { MOST_NESTING = 64 };

typedef struct kept_call {
    struct kept_call *next;
    gf_function function;
    gf_vertex_array *arrays; /* of a draw from arrays: a copy, with copies of its buffers */
    size_t count;
    gf_gl_value arguments[];
} kept_call;

typedef struct gf_display_list {
    gf_object object;
    gf_arena arena;
    size_t bytes;
    kept_call *first, *last;
} display_list;

static void free_list(gf_object *object)
{
    display_list *list = (display_list *)object;
    for (kept_call *each = list->first; each; each = each->next)
        gf_object_release(each->arrays);
    gf_arena_free(&list->arena);
    object->machine->bytes -= list->bytes;
    *list = (display_list){.object = *object};
}

static const gf_object_type list_type = {sizeof(display_list), NULL, free_list};

/* Zeroed; or NULL, and the error says why. */
static void *room_in(display_list *list, size_t size, gf_error *error)
{
    if (gf_machine_spend(list->object.machine, size, error) != GF_OK)
        return NULL;
    list->bytes += size;
    void *room = gf_arena_alloc(&list->arena, 1, size);
    if (!room)
        (void)gf_fail_memory(error);
    return room;
}

/* Makes a value own what it points at. */
static gf_status keep_value(display_list *list, gf_gl_value *value, gf_error *error)
{
    if (value->kind < GF_VALUE_STRING)
        return GF_OK;
    bool is_array = value->kind == GF_VALUE_ARRAY;
    size_t size = value->size * (is_array ? sizeof *value : 1);
    void *copy = room_in(list, size + 1, error);
    if (!copy)
        return error->status;
    value->bytes = size ? memcpy(copy, value->bytes, size) : copy;
    for (size_t i = 0; is_array && i < value->size; i++)
        GF_TRY(keep_value(list, (gf_gl_value *)copy + i, error));
    return GF_OK;
}

static gf_status keep_buffer(gf_machine *machine, gf_buffer_object **slot, gf_error *error)
{
    gf_buffer_object *live = *slot;
    if (!live || live->refusal)
        return GF_OK;
    if (!live->copy) {
        if (!(live->copy = gf_object_create(machine, &gf_buffer_type, 0, error)))
            return error->status;
        GF_TRY(gf_buffer_store(live->copy, live->size, &(gf_gl_value){0}, error));
        if (live->size)
            memcpy(live->copy->bytes, live->bytes, live->size);
    }
    gf_object_bind(slot, live->copy);
    return GF_OK;
}

/* GL reads the arrays when the list is made. */
static gf_status keep_arrays(gf_machine *machine, kept_call *kept, gf_error *error)
{
    if (!(kept->arrays = gf_object_create(machine, &gf_vertex_array_type, 0, error)))
        return error->status;
    gf_vertex_array_assign(kept->arrays, machine->context->vertex_array);
    for (int i = 0; i < GF_ARRAYS; i++)
        if (kept->arrays->arrays[i].is_enabled)
            GF_TRY(keep_buffer(machine, &kept->arrays->arrays[i].buffer, error));
    return keep_buffer(machine, &kept->arrays->elements, error);
}

gf_status gf_list_add(gf_machine *machine, const gf_gl_call *call, gf_error *error)
{
    display_list *list = machine->context->open_list;
    if (call->function->listing == GF_LISTING_REFUSED)
        return gf_refuse_later(machine, "uploading a texture in a display list", error);
    size_t count = GF_CALL_ARGUMENTS;
    while (count > 0 && call->arguments[count - 1].kind == GF_VALUE_NULL)
        count--;
    kept_call *kept = room_in(list, sizeof *kept + count * sizeof *kept->arguments, error);
    if (!kept)
        return error->status;
    *(list->last ? &list->last->next : &list->first) = kept;
    list->last = kept;
    kept->function = *call->function;
    for (; kept->count < count; kept->count++) {
        kept->arguments[kept->count] = call->arguments[kept->count];
        GF_TRY(keep_value(list, &kept->arguments[kept->count], error));
    }
    return call->function->listing == GF_LISTING_WITH_ARRAYS ? keep_arrays(machine, kept, error) : GF_OK;
}

GF_HANDLER(new_list)
{
    gf_context *context = machine->context;
    uint32_t name = gf_arg_uint(call, 0), mode = gf_arg_uint(call, 1);
    if (!name || context->open_list || (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE) || context->is_core)
        return GF_OK;
    context->only_compiles = mode == GL_COMPILE;
    return (context->open_list = gf_object_create(machine, &list_type, name, error)) ? GF_OK : error->status;
}

/* Only now is an older list of that name replaced. */
GF_HANDLER(end_list)
{
    gf_context *context = machine->context;
    display_list *made = context->open_list;
    if (!made)
        return GF_OK;
    display_list *named = gf_table_get(machine, &context->shared->lists, &list_type, made->object.name, error);
    if (!named)
        return error->status;
    free_list(&named->object);
    *named = (display_list){named->object, made->arena, made->bytes, made->first, made->last};
    *made = (display_list){.object = made->object};
    gf_object_bind(&context->open_list, NULL);
    return GF_OK;
}

GF_HANDLER(delete_lists)
{
    gf_table *lists = &machine->context->shared->lists;
    uint64_t first = gf_arg_uint(call, 0), range = (uint64_t)gf_max_int(gf_arg_int(call, 1), 0);
    for (uint64_t i = 0; range <= lists->capacity && i < range; i++)
        gf_table_remove(lists, first + i);
    /* An empty list is as good as none. */
    for (size_t i = 0; range > lists->capacity && i < lists->capacity; i++)
        if (lists->slots[i] && lists->slots[i]->name - first < range)
            free_list(lists->slots[i]);
    return GF_OK;
}

/* Its calls take the number of the one that called the list. */
static gf_status run_list(gf_machine *machine, uint32_t name, gf_error *error)
{
    gf_context *context = machine->context;
    const display_list *list = gf_table_find(&context->shared->lists, name);
    const gf_gl_call *caller = machine->call;
    if (!list || machine->list_depth == MOST_NESTING)
        return GF_OK;
    gf_status status = GF_OK;
    machine->list_depth++;
    for (const kept_call *each = list->first; each && status == GF_OK; each = each->next) {
        gf_gl_call call = {.function = &each->function, .number = caller->number, .thread = caller->thread};
        memcpy(call.arguments, each->arguments, each->count * sizeof *each->arguments);
        gf_vertex_array *live = context->vertex_array;
        context->vertex_array = each->arrays ? each->arrays : live;
        status = ++machine->listed_calls > GF_MAX_LISTED_CALLS
                     ? gf_fail(error, GF_ERROR_LIMIT, "display lists make over %d calls for one of the game's",
                               GF_MAX_LISTED_CALLS)
                     : gf_machine_run(machine, &call, error);
        context->vertex_array = live;
    }
    machine->list_depth--;
    machine->call = caller;
    return status;
}

GF_HANDLER(call_list)
{
    return run_list(machine, gf_arg_uint(call, 0), error);
}

GF_HANDLER(call_lists)
{
    const gf_gl_value *names = &call->arguments[2];
    uint32_t type = gf_arg_uint(call, 1), base = machine->context->list_base;
    bool is_bytes = type >= GL_2_BYTES && type <= GL_4_BYTES;
    size_t size = is_bytes ? type - GL_2_BYTES + 2 : gf_number_size(type);
    if (names->kind != GF_VALUE_BLOB || !size)
        return GF_OK;
    size_t count = gf_min_size((size_t)gf_max_int(gf_arg_int(call, 0), 0), names->size / size);
    machine->listed_calls += count;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = (const uint8_t *)names->bytes + i * size;
        int64_t offset =
            is_bytes ? 0 : gf_value_integer(&(gf_gl_value){GF_VALUE_REAL, .real = gf_number_read(type, bytes)});
        for (size_t at = 0; is_bytes && at < size; at++)
            offset = offset << 8 | bytes[at];
        GF_TRY(run_list(machine, base + (uint32_t)offset, error));
    }
    return GF_OK;
}

GF_HANDLER(list_base)
{
    machine->context->list_base = gf_arg_uint(call, 0);
    return GF_OK;
}

const gf_function_row gf_list_functions[] = {
    {"glNewList", new_list, 0},
    {"glEndList", end_list, 0},
    {"glDeleteLists", delete_lists, 0},
    {"glCallList", call_list, 0},
    {"glCallLists", call_lists, 0},
    {"glListBase", list_base, 0},
    {0},
};
