/* A call is two events, its entry and its return, and other calls may come between them. A signature (of a function,
 * an enum, a bit mask, a struct or a stack frame) is spelled out where it is first used, and is a number after that. */
#include "game/apitrace/reader.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/minmax.h"

#include <inttypes.h>

enum { OLDEST_VERSION = 4, NEWEST_VERSION = 6, MOST_NESTING = 16, MOST_NAME_BYTES = 256, MOST_IDS = 1024 * 1024 };
enum { EVENT_ENTER, EVENT_LEAVE };
enum { DETAIL_END, DETAIL_ARGUMENT, DETAIL_RESULT, DETAIL_THREAD, DETAIL_BACKTRACE, DETAIL_FLAGS };
enum { FLAG_FAKE = 1 };
enum { FRAME_END, FRAME_MODULE, FRAME_FUNCTION, FRAME_FILE, FRAME_LINE, FRAME_OFFSET };
enum {
    TYPE_NULL,
    TYPE_FALSE,
    TYPE_TRUE,
    TYPE_NEGATIVE,
    TYPE_POSITIVE,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_STRING,
    TYPE_BLOB,
    TYPE_ENUM,
    TYPE_BITMASK,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
    TYPE_PAIR, /* a form for people, and then one for machines */
    TYPE_WIDE_STRING,
};

/* All the signatures that have one number; each kind counts apart. */
typedef struct signatures {
    const gf_function *function;
    uint32_t members;
    bool has_struct, has_enum, has_bitmask, has_frame;
} signatures;

typedef struct open_call {
    gf_gl_call call;
    gf_arena arena;
    size_t bytes;
    uint64_t arguments_used;
} open_call;

/* After a failure or the end, every read gives zeros. That ends each loop, so only whole events are checked. */
struct gf_apitrace_reader {
    gf_apitrace_stream *stream;
    const uint8_t *at, *end;
    bool names_only, has_header, has_swapped, is_stopped, is_cut;
    gf_status status;
    gf_error error;

    signatures *known;
    size_t known_count, known_capacity;
    gf_arena functions;

    open_call *calls[GF_MAX_OPEN_CALLS]; /* the open ones, oldest first, and then spare ones */
    size_t open_count, open_bytes;
    open_call *given;
    uint64_t entered;
};

GF_PRINTF(3, 4) static void fail(gf_apitrace_reader *reader, gf_status status, const char *format, ...)
{
    if (!reader->is_stopped) {
        va_list arguments;
        va_start(arguments, format);
        gf_error_set_list(&reader->error, status, format, arguments);
        va_end(arguments);
        reader->status = status;
    }
    reader->is_stopped = true;
    reader->at = reader->end;
}

static void *need(gf_apitrace_reader *reader, void *memory)
{
    if (!memory)
        fail(reader, GF_ERROR_MEMORY, "out of memory");
    return memory;
}

static bool refill(gf_apitrace_reader *reader)
{
    if (reader->is_stopped)
        return false;
    size_t size;
    const uint8_t *data;
    reader->status = gf_apitrace_stream_next(reader->stream, &data, &size, &reader->error);
    reader->is_stopped = reader->status != GF_OK || !size;
    if (!reader->is_stopped)
        reader->at = data, reader->end = data + size;
    return !reader->is_stopped;
}

static inline unsigned read_byte(gf_apitrace_reader *reader)
{
    return reader->at != reader->end || refill(reader) ? *reader->at++ : 0;
}

static __attribute__((noinline)) uint64_t read_long_number(gf_apitrace_reader *reader)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        unsigned byte = read_byte(reader);
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return number;
    }
    fail(reader, GF_ERROR_FORMAT, "a number has over 64 bits; the file is damaged");
    return 0;
}

static inline uint64_t read_number(gf_apitrace_reader *reader)
{
    const uint8_t *at = reader->at;
    if (reader->end - at < 3)
        return read_long_number(reader);
    if (at[0] < 128) {
        reader->at = at + 1;
        return at[0];
    }
    unsigned low = at[0] & 127u;
    if (at[1] < 128) {
        reader->at = at + 2;
        return low | (unsigned)at[1] << 7;
    }
    if (at[2] >= 128)
        return read_long_number(reader);
    reader->at = at + 3;
    return low | (at[1] & 127u) << 7 | (unsigned)at[2] << 14;
}

/* Skips them if `out` is NULL. */
static inline void read_bytes(gf_apitrace_reader *reader, void *out, uint64_t size)
{
    for (uint64_t done = 0; done < size && (reader->at != reader->end || refill(reader));) {
        size_t part = gf_min_size((size_t)(reader->end - reader->at), size - done);
        if (out)
            memcpy((char *)out + done, reader->at, part);
        reader->at += part;
        done += part;
    }
}

static void skip_string(gf_apitrace_reader *reader)
{
    read_bytes(reader, NULL, read_number(reader));
}

static void skip_strings(gf_apitrace_reader *reader, uint64_t count)
{
    while (count-- && !reader->is_stopped)
        skip_string(reader);
}

/* The result moves at the next call. After a failure it is that of number 0. */
static inline signatures *read_id(gf_apitrace_reader *reader)
{
    uint64_t id = read_number(reader);
    if (id < reader->known_count)
        return &reader->known[id];
    if (id >= MOST_IDS)
        fail(reader, GF_ERROR_FORMAT, "a signature has the number %" PRIu64 "; the file is damaged", id);
    else if (!GF_RESERVE(reader->known, reader->known_capacity, id + 1))
        need(reader, NULL);
    if (reader->is_stopped)
        return reader->known;
    memset(reader->known + reader->known_count, 0, (id + 1 - reader->known_count) * sizeof *reader->known);
    reader->known_count = id + 1;
    return &reader->known[id];
}

/* Room that lasts as long as the call, with one item to spare. NULL if the value is not to be kept. */
static void *room_for(gf_apitrace_reader *reader, open_call *owner, uint64_t count, size_t size)
{
    if (!owner || reader->is_stopped)
        return NULL;
    if (count >= (GF_MAX_CALL_BYTES - reader->open_bytes) / size) {
        fail(reader, GF_ERROR_LIMIT, "a call has over %d MiB of arguments", GF_MAX_CALL_BYTES >> 20);
        return NULL;
    }
    owner->bytes += (count + 1) * size;
    reader->open_bytes += (count + 1) * size;
    return need(reader, gf_arena_alloc(&owner->arena, count + 1, size));
}

static gf_gl_value integer(uint64_t bits)
{
    return (gf_gl_value){.kind = GF_VALUE_INTEGER, .integer = (int64_t)bits};
}

static gf_gl_value read_value(gf_apitrace_reader *reader, open_call *owner, int depth);

static gf_gl_value read_items(gf_apitrace_reader *reader, open_call *owner, uint64_t count, int depth)
{
    gf_gl_value *items = room_for(reader, owner, count, sizeof *items);
    for (uint64_t i = 0; i < count && !reader->is_stopped; i++) {
        gf_gl_value item = read_value(reader, owner, depth + 1);
        if (items)
            items[i] = item;
    }
    return items ? (gf_gl_value){GF_VALUE_ARRAY, (uint32_t)count, .items = items} : (gf_gl_value){0};
}

static gf_gl_value read_data(gf_apitrace_reader *reader, open_call *owner, gf_gl_value_kind kind)
{
    uint64_t size = read_number(reader);
    char *bytes = room_for(reader, owner, size, 1);
    read_bytes(reader, bytes, size);
    return bytes ? (gf_gl_value){kind, (uint32_t)size, .bytes = bytes} : (gf_gl_value){0};
}

/* The names of an enum's or a bit mask's values are of no use here. */
static void skip_names(gf_apitrace_reader *reader, bool is_enum, int depth)
{
    signatures *known = read_id(reader);
    bool *seen = is_enum ? &known->has_enum : &known->has_bitmask;
    if (*seen)
        return;
    *seen = true;
    for (uint64_t count = read_number(reader); count && !reader->is_stopped; count--) {
        skip_string(reader);
        if (is_enum)
            read_value(reader, NULL, depth + 1);
        else
            read_number(reader);
    }
}

static uint32_t read_struct_signature(gf_apitrace_reader *reader)
{
    signatures *known = read_id(reader);
    if (!known->has_struct) {
        skip_string(reader);
        known->has_struct = true;
        known->members = (uint32_t)read_number(reader);
        skip_strings(reader, known->members);
    }
    return known->members;
}

static gf_gl_value read_value(gf_apitrace_reader *reader, open_call *owner, int depth)
{
    if (depth > MOST_NESTING)
        fail(reader, GF_ERROR_FORMAT, "values are nested over %d deep; the file is damaged", MOST_NESTING);
    unsigned type = read_byte(reader);
    float single = 0;
    double real = 0;
    switch (type) {
    case TYPE_NULL:
        return (gf_gl_value){0};
    case TYPE_FALSE:
    case TYPE_TRUE:
        return integer(type == TYPE_TRUE);
    case TYPE_NEGATIVE:
        return integer(0 - read_number(reader));
    case TYPE_POSITIVE:
    case TYPE_POINTER:
        return integer(read_number(reader));
    case TYPE_FLOAT:
        read_bytes(reader, &single, sizeof single);
        return (gf_gl_value){.kind = GF_VALUE_REAL, .real = single};
    case TYPE_DOUBLE:
        read_bytes(reader, &real, sizeof real);
        return (gf_gl_value){.kind = GF_VALUE_REAL, .real = real};
    case TYPE_STRING:
    case TYPE_BLOB:
        return read_data(reader, owner, type == TYPE_STRING ? GF_VALUE_STRING : GF_VALUE_BLOB);
    case TYPE_ENUM:
        skip_names(reader, true, depth);
        return read_value(reader, owner, depth + 1);
    case TYPE_BITMASK:
        skip_names(reader, false, depth);
        return integer(read_number(reader));
    case TYPE_ARRAY:
        return read_items(reader, owner, read_number(reader), depth);
    case TYPE_STRUCT:
        return read_items(reader, owner, read_struct_signature(reader), depth);
    case TYPE_PAIR:
        read_value(reader, NULL, depth + 1);
        return read_value(reader, owner, depth + 1);
    case TYPE_WIDE_STRING:
        for (uint64_t count = read_number(reader); count && !reader->is_stopped; count--)
            read_number(reader);
        return (gf_gl_value){0};
    default:
        fail(reader, GF_ERROR_FORMAT, "a value has the unknown type %u; the file is damaged", type);
        return (gf_gl_value){0};
    }
}

static void skip_backtrace(gf_apitrace_reader *reader)
{
    for (uint64_t count = read_number(reader); count && !reader->is_stopped; count--) {
        signatures *known = read_id(reader);
        for (unsigned part; !known->has_frame && (part = read_byte(reader)) != FRAME_END;) {
            if (part <= FRAME_FILE)
                skip_string(reader);
            else
                read_number(reader);
        }
        known->has_frame = true;
    }
}

/* Most arguments are whole numbers, or enums whose signature has been given. */
static inline gf_gl_value read_argument(gf_apitrace_reader *reader, open_call *owner)
{
    const uint8_t *at = reader->at;
    if (reader->end - at < 3)
        return read_value(reader, owner, 0);
    if (at[0] == TYPE_ENUM && at[1] < gf_min_size(reader->known_count, 128) && reader->known[at[1]].has_enum &&
        at[2] == TYPE_POSITIVE)
        at += 2;
    if (at[0] != TYPE_POSITIVE)
        return read_value(reader, owner, 0);
    reader->at = at + 1;
    return integer(read_number(reader));
}

static void read_details(gf_apitrace_reader *reader, open_call *open)
{
    gf_gl_call *call = &open->call;
    open_call *owner = reader->names_only || !call->function->handler ? NULL : open;
    for (unsigned detail; (detail = read_byte(reader)) != DETAIL_END;) {
        if (detail == DETAIL_ARGUMENT) {
            uint64_t index = read_number(reader);
            gf_gl_value value = read_argument(reader, owner);
            if (index < GF_CALL_ARGUMENTS) {
                call->arguments[index] = value;
                open->arguments_used = gf_max_size(open->arguments_used, index + 1);
            }
        } else if (detail == DETAIL_RESULT) {
            call->result = read_value(reader, owner, 0);
        } else if (detail == DETAIL_BACKTRACE) {
            skip_backtrace(reader);
        } else if (detail == DETAIL_FLAGS) {
            call->is_fake |= read_number(reader) & FLAG_FAKE;
        } else {
            fail(reader, GF_ERROR_FORMAT, "a call has the unknown detail %u; the file is damaged", detail);
        }
    }
}

static const gf_function *read_function(gf_apitrace_reader *reader)
{
    signatures *known = read_id(reader);
    if (known->function)
        return known->function;
    uint64_t length = read_number(reader);
    if (length > MOST_NAME_BYTES) {
        fail(reader, GF_ERROR_FORMAT, "a function's name has %" PRIu64 " bytes; the file is damaged", length);
        return NULL;
    }
    char *name = need(reader, gf_arena_alloc(&reader->functions, length + 1, 1));
    gf_function *function = need(reader, gf_arena_alloc(&reader->functions, 1, sizeof *function));
    read_bytes(reader, name, length);
    skip_strings(reader, read_number(reader));
    if (reader->is_stopped || !name || !function)
        return NULL;
    *function = gf_function_find(name);
    return known->function = function;
}

static void read_entry(gf_apitrace_reader *reader)
{
    uint64_t thread = read_number(reader);
    const gf_function *function = read_function(reader);
    if (reader->open_count == GF_MAX_OPEN_CALLS)
        fail(reader, GF_ERROR_LIMIT, "over %d calls are under way at once", GF_MAX_OPEN_CALLS);
    if (reader->is_stopped || !function)
        return;
    open_call **slot = &reader->calls[reader->open_count];
    if (!*slot && !(*slot = need(reader, gf_alloc(1, sizeof **slot))))
        return;
    gf_gl_call *call = &(*slot)->call;
    call->function = function;
    call->number = reader->entered++;
    call->thread = thread;
    read_details(reader, *slot);
    reader->open_count += !reader->is_stopped;
}

/* Takes a call off the open ones. Its slot is reused after the next read. */
static open_call *close_call(gf_apitrace_reader *reader, size_t index)
{
    open_call *open = reader->calls[index];
    for (reader->open_count--; index < reader->open_count; index++)
        reader->calls[index] = reader->calls[index + 1];
    return reader->calls[index] = open;
}

static open_call *read_return(gf_apitrace_reader *reader)
{
    uint64_t number = read_number(reader);
    for (size_t i = reader->open_count; i-- > 0;) {
        if (reader->calls[i]->call.number != number)
            continue;
        read_details(reader, reader->calls[i]);
        return reader->is_stopped ? NULL : close_call(reader, i);
    }
    fail(reader, GF_ERROR_FORMAT, "call %" PRIu64 " returns, but was not made; the file is damaged", number);
    return NULL;
}

static void read_header(gf_apitrace_reader *reader)
{
    reader->has_header = true;
    uint64_t version = read_number(reader);
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        fail(reader, GF_ERROR_FORMAT, "the trace has version %" PRIu64 "; versions %d to %d are read", version,
             OLDEST_VERSION, NEWEST_VERSION);
    if (version >= 6) {
        read_number(reader);
        /* Properties are pairs of strings, up to an empty name. */
        for (uint64_t length; (length = read_number(reader)) != 0; skip_string(reader))
            read_bytes(reader, NULL, length);
    }
    reader->is_cut = reader->is_stopped;
}

static void recycle(gf_apitrace_reader *reader, open_call *open)
{
    memset(open->call.arguments, 0, open->arguments_used * sizeof(gf_gl_value));
    open->call.result = (gf_gl_value){0};
    open->call.is_fake = false;
    if (open->bytes)
        gf_arena_reset(&open->arena);
    reader->open_bytes -= open->bytes;
    open->bytes = open->arguments_used = 0;
}

gf_status gf_apitrace_read(gf_apitrace_reader *reader, const gf_gl_call **out, gf_error *error)
{
    if (reader->given)
        recycle(reader, reader->given);
    if (!reader->has_header)
        read_header(reader);
    open_call *found = NULL;
    while (!found && (reader->at != reader->end || refill(reader))) {
        unsigned event = read_byte(reader);
        if (event == EVENT_ENTER)
            read_entry(reader);
        else if (event == EVENT_LEAVE)
            found = read_return(reader);
        else
            fail(reader, GF_ERROR_FORMAT, "an event has the unknown type %u; the file is damaged", event);
        reader->is_cut = reader->is_stopped;
    }
    for (size_t i = 0; !found && reader->status == GF_OK && i < reader->open_count; i++)
        if (reader->calls[i]->call.function->ends_frame)
            found = close_call(reader, i);
    reader->given = found;
    reader->has_swapped |= found && found->call.function->ends_frame;
    *out = found ? &found->call : NULL;
    if (reader->status != GF_OK && error) {
        *error = reader->error;
        if (reader->entered)
            gf_error_place(error, "call %" PRIu64, reader->entered - 1);
    }
    return reader->status;
}

bool gf_apitrace_is_cut(const gf_apitrace_reader *reader)
{
    return reader->is_cut || (reader->open_count && !reader->has_swapped) || gf_apitrace_stream_is_cut(reader->stream);
}

gf_status gf_apitrace_reader_create(gf_byte_source source, bool names_only, gf_apitrace_reader **out, gf_error *error)
{
    *out = NULL;
    gf_apitrace_reader *reader = gf_alloc(1, sizeof *reader);
    if (!reader || !GF_RESERVE(reader->known, reader->known_capacity, 1) ||
        gf_apitrace_stream_create(source, &reader->stream, error) != GF_OK) {
        gf_apitrace_reader_destroy(reader);
        return gf_fail_memory(error);
    }
    reader->known[reader->known_count++] = (signatures){0};
    reader->names_only = names_only;
    *out = reader;
    return GF_OK;
}

void gf_apitrace_reader_destroy(gf_apitrace_reader *reader)
{
    if (!reader)
        return;
    for (size_t i = 0; i < GF_MAX_OPEN_CALLS && reader->calls[i]; i++) {
        gf_arena_free(&reader->calls[i]->arena);
        gf_free(reader->calls[i]);
    }
    gf_arena_free(&reader->functions);
    gf_free(reader->known);
    gf_apitrace_stream_destroy(reader->stream);
    gf_free(reader);
}
