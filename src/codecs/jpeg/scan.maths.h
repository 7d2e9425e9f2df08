/* Reading a scan's symbols, from any bit.
 *
 * Huffman codes fall into step: a walk that starts from a guess soon passes through the same states
 * as the true one. So a scan is cut into spans that are walked at once, and joined where they
 * agree.
 *
 * The bits have been unstuffed, and each restart marker has become six bytes of ones and its code.
 * No Huffman code is all ones, so any walk meets a marker as a code that is not in its table. */
#ifndef PXL_CODECS_JPEG_SCAN_MATHS_H
#define PXL_CODECS_JPEG_SCAN_MATHS_H

#include "codecs/jpeg/frame.maths.h"

#ifdef __OPENCL_VERSION__
#define PXL_LOCAL __local
#define pxl_jpeg_word(bytes, i) as_uint(((__global const uchar4 *)(bytes))[i].wzyx)
#else
#define PXL_LOCAL
#define pxl_jpeg_word(bytes, i)                                                \
    ((uint32_t)(bytes)[4 * (i)] << 24 | (uint32_t)(bytes)[4 * (i) + 1] << 16 | \
     (uint32_t)(bytes)[4 * (i) + 2] << 8 | (bytes)[4 * (i) + 3])
#endif

enum {
    PXL_JPEG_MARKER_ONES = 6, /* bytes */
    PXL_JPEG_FIRST_RESTART = 0xd0,
    PXL_JPEG_LONGEST_STEP = 10, /* the bytes that a walk looks at for one symbol */

    /* A table is looked up by a code's first bits. A longer code's entry leads to a tail, which is
     * looked up by the next ones. The tails follow the tables. */
    PXL_JPEG_TABLE_BITS = 10,
    PXL_JPEG_TABLE = 1 << PXL_JPEG_TABLE_BITS,
    PXL_JPEG_TAIL = 1 << (16 - PXL_JPEG_TABLE_BITS),
    PXL_JPEG_MOST_TABLES = 6,

    /* A place in an MCU is its block times this, plus how many of the block's coefficients are
       past. */
    PXL_JPEG_PLACES = 2 * PXL_JPEG_BLOCK,
};

/* An entry: minus the bits of the code and its value; how many coefficients they pass; and the bits
 * of the value. It is 0 for no code, and for a longer one it is only where its tail starts. */
#define PXL_JPEG_ENTRY(length, advance, size) \
    ((256u - (length)) | (uint32_t)(advance) << 16 | (uint32_t)(size) << 28)
#define PXL_JPEG_TAIL_ENTRY(start) ((uint32_t)(start) << 8)

/* What a walk needs to know besides the tables' entries. */
struct pxl_jpeg_scan {
    int luma_blocks, blocks;
    uint32_t tables;   /* four bits each: the numbers of each component's DC table and AC table */
    uint32_t interval; /* MCUs between restart markers; 0 for none */
    uint32_t mcus;
};

struct pxl_jpeg_state {
    uint32_t bit, place;
};

/* A marker has the place 0, and as its value its code, or 0 if the bits are no marker either. */
struct pxl_jpeg_symbol {
    uint32_t place; /* just after it, in the same block */
    int value;
};

/* What some symbols add up to. The DC values count from the last restart, and wrap. */
struct pxl_jpeg_sums {
    uint32_t mcus, restarts;
    uint32_t dc[3];
};

PXL_INLINE bool pxl_jpeg_same_state(struct pxl_jpeg_state a, struct pxl_jpeg_state b)
{
    return a.bit == b.bit && a.place == b.place;
}

/* Where the table for the symbol at a place starts. */
PXL_INLINE uint32_t pxl_jpeg_table_at(const struct pxl_jpeg_scan *scan, uint32_t place)
{
    const int component = pxl_jpeg_component(scan->luma_blocks, (int)(place / PXL_JPEG_PLACES));
    const int kind = 2 * component + (place % PXL_JPEG_PLACES != 0);
    return (scan->tables >> 4 * kind & 15) * PXL_JPEG_TABLE;
}

/* A symbol at or after this place is its MCU's last. */
PXL_INLINE uint32_t pxl_jpeg_last_place(const struct pxl_jpeg_scan *scan)
{
    return (uint32_t)scan->blocks * PXL_JPEG_PLACES - PXL_JPEG_BLOCK;
}

/* Where the symbol after one starts. */
PXL_INLINE uint32_t pxl_jpeg_next_place(const struct pxl_jpeg_scan *scan, uint32_t place)
{
    return place >= pxl_jpeg_last_place(scan) ? 0
           : place & PXL_JPEG_BLOCK           ? (place | (PXL_JPEG_PLACES - 1)) + 1
                                              : place;
}

/* A symbol's coefficient, in the order of coding. Like libjpeg, a run that overshoots gives the
 * last. */
PXL_INLINE uint32_t pxl_jpeg_coefficient(uint32_t place)
{
    return place & PXL_JPEG_BLOCK ? PXL_JPEG_BLOCK - 1 : place % PXL_JPEG_BLOCK - 1;
}

/* `mask` covers a value's bits. They are the value if the first is set, and else its complement. */
#define PXL_JPEG_VALUE(bits, mask) ((bits) - ((bits) > (mask) >> 1 ? 0 : (mask)))

/* Passes bits that are no code, and gives the symbol's value. */
PXL_INLINE int pxl_jpeg_pass_marker(PXL_GLOBAL const unsigned char *bytes,
                                    struct pxl_jpeg_state *state)
{
    const uint32_t first = (state->bit + 7) / 8;
    uint32_t at = first;
    while (at <= first + PXL_JPEG_MARKER_ONES && bytes[at] == 0xff)
        at++;
    const bool is_marker = at == first + PXL_JPEG_MARKER_ONES && state->place == 0;
    state->bit = 8 * (at + 1);
    state->place = 0;
    return is_marker ? bytes[at] : 0;
}

PXL_INLINE void pxl_jpeg_add_symbol(const struct pxl_jpeg_scan *scan, struct pxl_jpeg_sums *sums,
                                    struct pxl_jpeg_symbol symbol)
{
    const int component =
        pxl_jpeg_component(scan->luma_blocks, (int)(symbol.place / PXL_JPEG_PLACES));
    const uint32_t dc = symbol.place % PXL_JPEG_PLACES == 1 ? (uint32_t)symbol.value : 0;
    sums->mcus += symbol.place >= pxl_jpeg_last_place(scan);
    sums->restarts += symbol.place == 0;
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        sums->dc[c] = symbol.place == 0 ? 0 : sums->dc[c] + (c == component ? dc : 0);
}

PXL_INLINE struct pxl_jpeg_sums pxl_jpeg_add_sums(struct pxl_jpeg_sums earlier,
                                                  struct pxl_jpeg_sums later)
{
    PXL_UNROLL
    for (int c = 0; c < 3; c++)
        later.dc[c] += later.restarts ? 0 : earlier.dc[c];
    later.mcus += earlier.mcus;
    later.restarts += earlier.restarts;
    return later;
}

/* Whether a symbol may follow all those before it: it is the right marker if one is due, and none
 * otherwise. */
PXL_INLINE bool pxl_jpeg_may_follow(const struct pxl_jpeg_scan *scan,
                                    const struct pxl_jpeg_sums *before,
                                    struct pxl_jpeg_symbol symbol)
{
    const bool is_due = scan->interval && before->mcus == (before->restarts + 1) * scan->interval;
    return is_due ? symbol.place == 0 &&
                        symbol.value == PXL_JPEG_FIRST_RESTART + (int)(before->restarts % 8)
                  : symbol.place != 0;
}

/* The plain walk, one symbol at a time. */

struct pxl_jpeg_walk {
    struct pxl_jpeg_scan scan;
    PXL_GLOBAL const unsigned char *bytes;
    PXL_LOCAL const uint32_t *tables;
    PXL_GLOBAL const uint32_t *entries; /* the tables again, and their tails */
    struct pxl_jpeg_state state;
    uint32_t
        words[3]; /* the one with the next bit, and those after it; the last is only read ahead */
};

PXL_INLINE void pxl_jpeg_go_to(struct pxl_jpeg_walk *walk, struct pxl_jpeg_state state)
{
    walk->state = state;
    PXL_UNROLL
    for (int i = 0; i < 3; i++)
        walk->words[i] = pxl_jpeg_word(walk->bytes, state.bit / 32 + i);
}

PXL_INLINE struct pxl_jpeg_symbol pxl_jpeg_step(struct pxl_jpeg_walk *walk)
{
    struct pxl_jpeg_state state = walk->state;
    const uint32_t used = state.bit % 32;
    const uint32_t bits = walk->words[0] << used | walk->words[1] >> 1 >> (31 - used);
    uint32_t entry = walk->tables[pxl_jpeg_table_at(&walk->scan, state.place) +
                                  (bits >> (32 - PXL_JPEG_TABLE_BITS))];
    if (entry % 256 == 0) {
        entry = walk->entries[entry / 256 + (bits >> 16) % PXL_JPEG_TAIL];
        if (entry == 0) {
            const struct pxl_jpeg_symbol marker = {0, pxl_jpeg_pass_marker(walk->bytes, &state)};
            pxl_jpeg_go_to(walk, state);
            return marker;
        }
    }
    const uint32_t length = 256 - entry % 256;
    const int mask = (1 << (entry >> 28)) - 1,
              given = (int)(bits >> (32 - length) & (uint32_t)mask);
    const struct pxl_jpeg_symbol symbol = {state.place + (entry >> 16) % 256,
                                           PXL_JPEG_VALUE(given, mask)};
    walk->state.bit += length;
    walk->state.place = pxl_jpeg_next_place(&walk->scan, symbol.place);
    if (used + length >= 32) {
        walk->words[0] = walk->words[1];
        walk->words[1] = walk->words[2];
        walk->words[2] = pxl_jpeg_word(walk->bytes, walk->state.bit / 32 + 2);
    }
    return symbol;
}

/* The symbols that start in some bits, as they were last walked. */
struct pxl_jpeg_span {
    struct pxl_jpeg_state entry, exit;
    struct pxl_jpeg_sums sums;
};

PXL_INLINE struct pxl_jpeg_span pxl_jpeg_walk_span(struct pxl_jpeg_walk *walk,
                                                   struct pxl_jpeg_state entry, uint32_t end)
{
    struct pxl_jpeg_span span = {entry};
    for (pxl_jpeg_go_to(walk, entry); walk->state.bit < end;)
        pxl_jpeg_add_symbol(&walk->scan, &span.sums, pxl_jpeg_step(walk));
    span.exit = walk->state;
    return span;
}

#endif
