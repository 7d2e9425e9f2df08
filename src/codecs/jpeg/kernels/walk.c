/* Bits to tokens. A step has no branch but for rare codes, and leaves what it can to a vector loop.
 */
#include "codecs/jpeg/kernels/names.h"

struct walk {
    uint64_t bit;
    uint32_t next; /* as in the tables */
};

/* A symbol as a step leaves it: its last bits, and its place below its value's size. */
union raw {
    uint32_t whole;
    uint16_t last_bits;
};

PXL_INLINE struct walk enter(const struct pxl_jpeg_tables *tables, struct pxl_jpeg_state state)
{
    return (struct walk){state.bit,
                         state.place << 16 | pxl_jpeg_table_at(&tables->scan, state.place)};
}

PXL_INLINE struct pxl_jpeg_state state_of(struct walk walk)
{
    return (struct pxl_jpeg_state){(uint32_t)walk.bit, walk.next >> 16};
}

static __attribute__((noinline, cold)) struct walk pass_marker(const struct pxl_jpeg_tables *tables,
                                                               const uint8_t *bytes,
                                                               struct walk walk, union raw *raw)
{
    struct pxl_jpeg_state state = state_of(walk);
    raw->whole = 8u << 28 | (uint32_t)pxl_jpeg_pass_marker(bytes, &state);
    return enter(tables, state);
}

PXL_INLINE struct walk step(const struct pxl_jpeg_tables *tables, const uint8_t *bytes,
                            struct walk walk, union raw *raw)
{
    uint64_t bits;
    memcpy(&bits, bytes + walk.bit / 8, sizeof bits);
    bits = __builtin_bswap64(bits) << walk.bit % 8;
    uint32_t entry = tables->entries[(uint16_t)walk.next + (bits >> (64 - PXL_JPEG_TABLE_BITS))];
    if (__builtin_expect((uint8_t)entry == 0, false)) {
        entry = tables->entries[entry / 256 + (bits >> 48) % PXL_JPEG_TAIL];
        if (entry == 0)
            return pass_marker(tables, bytes, walk, raw);
    }
    const uint32_t sum = walk.next + entry;
    /* Two stores take fewer instructions than merging the halves does. */
    *(volatile uint32_t *)&raw->whole = sum;
    *(volatile uint16_t *)&raw->last_bits = (uint16_t)(bits >> entry % 64);
    return (struct walk){walk.bit - (uint64_t)(int8_t)entry,
                         tables->next[sum >> 16 & PXL_JPEG_NO_PLACE]};
}

/* The same as pxl_jpeg_add_symbol() for each, but for restarts. Inlined, it would take a register
 * from the walks. */
static __attribute__((noinline)) void finish(const struct pxl_jpeg_scan *scan,
                                             const union raw *restrict raws, int count,
                                             struct pxl_jpeg_chunk *chunk)
{
    const int last = (int)pxl_jpeg_last_place(scan),
              chroma = scan->luma_blocks * PXL_JPEG_PLACES + 1;
    struct pxl_jpeg_token *restrict tokens = chunk->tokens;
    uint32_t mcus = 0, restarts = 0, all = 0, blue = 0, red = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t raw = raws[i].whole;
        const int place = (int)(raw >> 16 & PXL_JPEG_NO_PLACE);
        const int mask = (1 << (raw >> 28)) - 1, given = (int)raw & mask;
        const uint32_t value = (uint32_t)PXL_JPEG_VALUE(given, mask);
        memcpy(&tokens[i], &(uint32_t){(uint32_t)place << 16 | (value & 0xffff)}, sizeof *tokens);
        mcus += place >= last;
        restarts += place == 0;
        all += value & -(uint32_t)(place % PXL_JPEG_PLACES == 1);
        blue += value & -(uint32_t)(place == chroma);
        red += value & -(uint32_t)(place == chroma + PXL_JPEG_PLACES);
    }
    tokens[count] = (struct pxl_jpeg_token){0, PXL_JPEG_NO_PLACE};
    chunk->count = count;
    chunk->span.sums = (struct pxl_jpeg_sums){mcus, restarts, {all - blue - red, blue, red}};
}

void KERNEL(jpeg_walk_many)(const struct pxl_jpeg_tables *tables, const uint8_t *bytes,
                            struct pxl_jpeg_chunk *const chunks[PXL_JPEG_WALKS])
{
    union raw raws[PXL_JPEG_WALKS * PXL_JPEG_CHUNK];
    struct walk walks[PXL_JPEG_WALKS];
    EACH (w, PXL_JPEG_WALKS)
        walks[w] = enter(tables, chunks[w]->span.entry);
    for (union raw *raw = raws; raw < raws + PXL_JPEG_CHUNK; raw++) {
        EACH (w, PXL_JPEG_WALKS)
            walks[w] = step(tables, bytes, walks[w], raw + w * PXL_JPEG_CHUNK);
    }
    EACH (w, PXL_JPEG_WALKS)
        chunks[w]->span.exit = state_of(walks[w]);
    for (int w = 0; w < PXL_JPEG_WALKS; w++)
        finish(&tables->scan, raws + w * PXL_JPEG_CHUNK, PXL_JPEG_CHUNK, chunks[w]);
}

void KERNEL(jpeg_walk_one)(const struct pxl_jpeg_tables *tables, const uint8_t *bytes,
                           struct pxl_jpeg_chunk *chunk, int count, uint32_t end)
{
    union raw raws[PXL_JPEG_CHUNK];
    struct walk walk = enter(tables, chunk->span.entry);
    int done = 0;
    for (; done < count && walk.bit < end; done++)
        walk = step(tables, bytes, walk, &raws[done]);
    chunk->span.exit = state_of(walk);
    finish(&tables->scan, raws, done, chunk);
}
