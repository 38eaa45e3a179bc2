/* RFC 1950 and RFC 1951 give the format. */
#include "format/sparse_deflate.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

enum { SHORTEST = 4, LONGEST = 258, END_OF_BLOCK = 256, FIRST_LENGTH = 257, LONGEST_SYMBOL = 285, LONGEST_CODE = 15 };
enum { ALL_SYMBOLS = GF_DEFLATE_SYMBOLS + GF_DEFLATE_DISTANCES, PIXEL_BYTES = 4 };

typedef struct code {
    uint16_t bits, length;
} code;

typedef struct node {
    uint32_t weight;
    uint16_t symbol, parent, depth;
} node;

static int by_weight(const void *a, const void *b)
{
    const node *first = a, *second = b;
    return first->weight != second->weight ? (first->weight < second->weight ? -1 : 1) : first->symbol - second->symbol;
}

/* Huffman's tree over sorted leaves. Joined nodes come out in order too, so the lightest is at the head of either run.
 */
static void set_depths(node *nodes, size_t leaves)
{
    size_t leaf = 0, joined = leaves, root = 2 * leaves - 2;
    for (size_t next = leaves; next <= root; next++) {
        nodes[next] = (node){0};
        for (int side = 0; side < 2; side++) {
            bool take_leaf = leaf < leaves && (joined == next || nodes[leaf].weight <= nodes[joined].weight);
            node *child = &nodes[take_leaf ? leaf++ : joined++];
            child->parent = (uint16_t)next;
            nodes[next].weight += child->weight;
        }
    }
    for (size_t i = root; i-- > 0;)
        nodes[i].depth = (uint16_t)(nodes[nodes[i].parent].depth + 1);
}

static uint16_t reversed(unsigned bits, unsigned length)
{
    unsigned result = 0;
    for (; length; length--, bits >>= 1)
        result = result << 1 | (bits & 1);
    return (uint16_t)result;
}

static void make_codes(const uint32_t *uses, size_t count, code *codes)
{
    node nodes[2 * GF_DEFLATE_SYMBOLS];
    size_t leaves = 0;
    for (size_t i = 0; i < count; i++)
        if (uses[i] || i < 2) /* a code needs two symbols to be complete */
            nodes[leaves++] = (node){.weight = uses[i] ? uses[i] : 1, .symbol = (uint16_t)i};
    qsort(nodes, leaves, sizeof *nodes, by_weight);
    /* Evening the weights out makes the tree shallower. The lightest leaf is the deepest. */
    for (set_depths(nodes, leaves); nodes[0].depth > LONGEST_CODE; set_depths(nodes, leaves))
        for (size_t i = 0; i < leaves; i++)
            nodes[i].weight = nodes[i].weight / 2 + 1;

    unsigned of_length[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 1] = {0};
    for (size_t i = 0; i < leaves; i++) {
        codes[nodes[i].symbol].length = nodes[i].depth;
        of_length[nodes[i].depth]++;
    }
    for (int length = 2; length <= LONGEST_CODE; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) << 1;
    for (size_t i = 0; i < count; i++)
        codes[i].bits = reversed(next[codes[i].length]++, codes[i].length);
}

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} bit_writer;

static inline void put(bit_writer *w, uint32_t bits, unsigned count)
{
    w->bits |= (uint64_t)bits << w->count;
    w->count += count;
    if (w->count >= 32) {
        for (int i = 0; i < 4; i++)
            w->at[i] = (uint8_t)(w->bits >> 8 * i);
        w->at += 4;
        w->bits >>= 32;
        w->count -= 32;
    }
}

/* Blocks are long, so each code's length is simply given in four bits. */
static void put_block_header(bit_writer *w, const code *codes, bool is_last)
{
    enum { DYNAMIC = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put(w, is_last | DYNAMIC << 1, 3);
    put(w, GF_DEFLATE_SYMBOLS - 257, 5);
    put(w, GF_DEFLATE_DISTANCES - 1, 5);
    put(w, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put(w, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (int i = 0; i < ALL_SYMBOLS; i++)
        put(w, reversed(codes[i].length, 4), 4);
}

static inline void put_token(bit_writer *w, const code *codes, gf_sparse_token token)
{
    code own = codes[token.symbol];
    if (token.symbol <= END_OF_BLOCK) {
        put(w, own.bits, own.length);
        return;
    }
    unsigned rank = token.symbol - (unsigned)FIRST_LENGTH;
    unsigned length_extra = rank < 8 || token.symbol == LONGEST_SYMBOL ? 0 : rank / 4 - 1;
    put(w, own.bits | (uint32_t)token.length_rest << own.length, own.length + length_extra);
    own = codes[GF_DEFLATE_SYMBOLS + token.distance_symbol];
    unsigned distance_extra = token.distance_symbol < 4 ? 0 : token.distance_symbol / 2u - 1;
    put(w, own.bits | (uint32_t)token.distance_rest << own.length, own.length + distance_extra);
}

static void write_block(gf_sparse_deflate *d, bool is_last)
{
    code codes[ALL_SYMBOLS] = {{0}};
    d->uses[END_OF_BLOCK] = 1;
    make_codes(d->uses, GF_DEFLATE_SYMBOLS, codes);
    make_codes(d->uses + GF_DEFLATE_SYMBOLS, GF_DEFLATE_DISTANCES, codes + GF_DEFLATE_SYMBOLS);
    const size_t most_token_bytes = 6;
    bit_writer w = {gf_buffer_extend(d->out, ALL_SYMBOLS + d->token_count * most_token_bytes), d->bits, d->bit_count};
    if (w.at) {
        put_block_header(&w, codes, is_last);
        for (size_t i = 0; i < d->token_count; i++)
            put_token(&w, codes, d->tokens[i]);
        put_token(&w, codes, (gf_sparse_token){.symbol = END_OF_BLOCK});
        gf_buffer_truncate(d->out, (size_t)((char *)w.at - d->out->data));
    }
    d->bits = w.bits;
    d->bit_count = w.count;
    d->token_count = 0;
    memset(d->uses, 0, sizeof d->uses);
}

static inline void add_token(gf_sparse_deflate *d, gf_sparse_token token)
{
    d->uses[token.symbol]++;
    d->uses[GF_DEFLATE_SYMBOLS + token.distance_symbol] += token.symbol > END_OF_BLOCK;
    d->tokens[d->token_count++] = token;
    if (d->token_count == GF_SPARSE_TOKENS)
        write_block(d, false);
}

/* Lengths and distances are both coded by their leading bits, 2^step symbols to each doubling, and then the rest. */
static inline unsigned symbol_of(unsigned value, unsigned step, unsigned *rest)
{
    unsigned extra = value >> step ? 31 - (unsigned)__builtin_clz(value) - step : 0;
    *rest = value & ((1u << extra) - 1);
    return (extra << step) + (value >> extra);
}

static inline void add_match(gf_sparse_deflate *d, size_t length, size_t distance)
{
    unsigned length_rest = 0, distance_rest;
    unsigned symbol =
        length == LONGEST ? LONGEST_SYMBOL : FIRST_LENGTH + symbol_of((unsigned)length - 3, 2, &length_rest);
    unsigned distance_symbol = symbol_of((unsigned)distance - 1, 1, &distance_rest);
    add_token(d, (gf_sparse_token){(uint16_t)symbol, (uint16_t)distance_rest, (uint8_t)length_rest,
                                   (uint8_t)distance_symbol});
}

static inline uint32_t four_at(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* `most` is at least SHORTEST. A match shorter than that counts as none. */
static inline size_t match_length(const uint8_t *at, size_t distance, size_t reach, size_t most)
{
    if (distance - 1 >= reach || four_at(at) != four_at(at - distance))
        return 0;
    const uint8_t *earlier = at - distance;
    if (four_at(at + most - 4) == four_at(earlier + most - 4) && memcmp(at, earlier, most) == 0)
        return most;
    size_t length = SHORTEST;
    while (length + 16 <= most && memcmp(at + length, earlier + length, 16) == 0)
        length += 16;
    for (; length + 4 <= most; length += 4) {
        uint32_t unlike = four_at(at + length) ^ four_at(earlier + length);
        if (unlike)
            return length + (size_t)__builtin_ctz(unlike) / 8;
    }
    while (length < most && at[length] == earlier[length])
        length++;
    return length;
}

/* Codes what starts at `at`, and returns its length. A near match costs few bits, so a far one must be clearly longer.
 */
static inline size_t add_next(gf_sparse_deflate *d, const uint8_t *at, size_t left)
{
    size_t reach = d->position < GF_DEFLATE_WINDOW ? d->position : GF_DEFLATE_WINDOW;
    size_t most = left < LONGEST ? left : LONGEST, distance = 1, length = 0;
    if (left >= SHORTEST) {
        length = match_length(at, 1, reach, most);
        if (!length)
            length = match_length(at, distance = PIXEL_BYTES, reach, most);
    }
    if (left >= SHORTEST && length < most) {
        uint16_t *seen = &d->last_seen[four_at(at) * 0x9E3779B1u >> (32 - GF_SPARSE_HASH_BITS)];
        size_t far = (uint16_t)(d->position - *seen), far_length = match_length(at, far, reach, most);
        *seen = (uint16_t)d->position;
        if (far_length > length + SHORTEST) {
            length = far_length;
            distance = far;
        }
    }
    if (length)
        add_match(d, length, distance);
    else
        add_token(d, (gf_sparse_token){.symbol = *at});
    return length ? length : 1;
}

void gf_sparse_deflate_begin(gf_sparse_deflate *d, gf_buffer *out)
{
    memset(d, 0, offsetof(gf_sparse_deflate, tokens));
    d->out = out;
    d->adler = 1;
    gf_buffer_add(out, "\x78\x01", 2);
}

void gf_sparse_deflate_add(gf_sparse_deflate *d, const uint8_t *data, size_t size)
{
    d->adler = isal_adler32(d->adler, data, size);
    for (size_t done = 0, length; done < size; done += length) {
        length = add_next(d, data + done, size - done);
        d->position += (uint32_t)length;
    }
}

void gf_sparse_deflate_end(gf_sparse_deflate *d)
{
    write_block(d, true);
    for (unsigned done = 0; done < d->bit_count; done += 8)
        gf_buffer_add(d->out, &(uint8_t){(uint8_t)(d->bits >> done)}, 1);
    for (int shift = 24; shift >= 0; shift -= 8)
        gf_buffer_add(d->out, &(uint8_t){(uint8_t)(d->adler >> shift)}, 1);
}
