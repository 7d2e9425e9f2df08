/* A window is cut into spans. Each is walked from a guess, and leaves chunks of tokens. Then one
 * thread follows the true walk: it takes every chunk that starts where the last one ended, and
 * walks the gaps itself. Most are the first chunk or two of a span; a flat area may be all gap, but
 * has few symbols. */
#include "codecs/jpeg/window.h"

#include <stdlib.h>

#include "base/arena.h"

enum {
    /* A shorter span loses more to its gap, and a longer one's tokens leave the cache. */
    LEAST_SPAN_BYTES = 1 << 11,
    MOST_SPAN_BYTES = 1 << 15,
    MOST_TASKS = 32,
    /* How far a chunk that starts in a span can reach beyond it. */
    MARGIN = (PXL_JPEG_CHUNK + 1) * PXL_JPEG_LONGEST_STEP,
    CHUNK_ROOM = PXL_JPEG_CHUNK + 16,
    /* A span has room for symbols that average three bits. Shorter ones leave a gap. */
    BYTES_A_CHUNK = PXL_JPEG_CHUNK * 3 / 8,
};

struct pxl_jpeg_window {
    struct pxl_jpeg_cpu cpu;
    const struct pxl_jpeg_scan *scan;
    const struct pxl_jpeg_tables *tables;

    struct pxl_jpeg_unstuffing unstuffing;
    uint8_t *bytes;
    size_t size, room;
    uint32_t first_bit, end_bit; /* the symbols that start between these are walked */
    struct pxl_jpeg_sums sums;   /* at the end of its last MCU */

    int most_spans, span_count, span_bytes;
    int span_room, gap_room;                 /* in chunks */
    int walked[MOST_TASKS * PXL_JPEG_WALKS]; /* each span's chunks */
    struct pxl_jpeg_chunk *chunks;           /* the spans', and then the gaps' */
    struct pxl_jpeg_token *tokens;

    struct link {
        const struct pxl_jpeg_chunk *chunk;
        struct pxl_jpeg_sums before;
    } * chain; /* the true walk */
    int length, gap_count;
};

struct pxl_jpeg_window *pxl_jpeg_window_new(const struct pxl_jpeg_tables *tables,
                                            struct pxl_cursor start, struct pxl_jpeg_cpu cpu)
{
    struct pxl_jpeg_window *w = malloc(sizeof *w);
    if (!w)
        return NULL;
    *w = (struct pxl_jpeg_window){.cpu = cpu,
                                  .scan = &tables->scan,
                                  .tables = tables,
                                  .unstuffing = {cpu.kernels, start, .end = UINT64_MAX}};

    const uint64_t size =
        pxl_jpeg_most_unstuffed(w->scan, pxl_input_size(start.input) - start.offset);
    const uint64_t worthwhile = size / PXL_JPEG_WALKS / (4 * LEAST_SPAN_BYTES) + 1;
    w->most_spans =
        PXL_JPEG_WALKS * (int)PXL_MIN(worthwhile, (uint64_t)PXL_MIN(cpu.threads, MOST_TASKS));
    const size_t span_bytes =
        PXL_CLAMP(size / (size_t)w->most_spans + 1, LEAST_SPAN_BYTES, MOST_SPAN_BYTES);
    w->room = (size_t)w->most_spans * span_bytes;
    w->span_room = (int)(span_bytes / BYTES_A_CHUNK) + 2;
    w->gap_room = w->most_spans * w->span_room;

    const size_t chunks = 2 * (size_t)w->gap_room;
    w->bytes = malloc(w->room + MARGIN);
    w->chunks = malloc(chunks * sizeof *w->chunks);
    w->chain = malloc((chunks + 1) * sizeof *w->chain);
    w->tokens = pxl_alloc_large(chunks * CHUNK_ROOM * sizeof *w->tokens);
    if (w->bytes && w->chunks && w->chain && w->tokens)
        return w;
    pxl_jpeg_window_free(w);
    return NULL;
}

void pxl_jpeg_window_free(struct pxl_jpeg_window *w)
{
    if (!w)
        return;
    pxl_cursor_close(&w->unstuffing.cursor);
    free(w->bytes);
    free(w->chunks);
    free(w->chain);
    free(w->tokens);
    free(w);
}

static void refill(struct pxl_jpeg_window *w)
{
    w->size -= w->first_bit / 8;
    memmove(w->bytes, w->bytes + w->first_bit / 8, w->size);
    w->first_bit %= 8;
    w->size += pxl_jpeg_unstuff(&w->unstuffing, w->bytes + w->size, w->room - w->size);
    memset(w->bytes + w->size, 0xff, MARGIN);

    const int walked = (int)w->size - (w->unstuffing.has_ended ? 0 : MARGIN);
    w->end_bit = 8 * (uint32_t)walked;
    w->span_bytes = PXL_MAX(pxl_ceil_div(walked, w->most_spans), LEAST_SPAN_BYTES / 4);
    w->span_count = pxl_ceil_div(walked, w->span_bytes);
}

static struct pxl_jpeg_chunk *start_chunk(const struct pxl_jpeg_window *w, int index,
                                          struct pxl_jpeg_state entry)
{
    w->chunks[index] =
        (struct pxl_jpeg_chunk){{entry}, .tokens = w->tokens + (size_t)index * CHUNK_ROOM};
    return &w->chunks[index];
}

/* A walk that has finished its span goes through the motions until the others have. */
static void walk_spans(void *user, int task)
{
    struct pxl_jpeg_window *w = user;
    struct pxl_jpeg_token scratch[CHUNK_ROOM];
    struct pxl_jpeg_chunk idle = {.tokens = scratch}, *chunks[PXL_JPEG_WALKS];
    struct pxl_jpeg_state states[PXL_JPEG_WALKS];
    const int first = task * PXL_JPEG_WALKS;
    const uint32_t span_bits = 8 * (uint32_t)w->span_bytes;
    for (int i = 0; i < PXL_JPEG_WALKS; i++)
        states[i] =
            (struct pxl_jpeg_state){PXL_MAX((uint32_t)(first + i) * span_bits, w->first_bit)};
    idle.span.entry = states[0];

    int counts[PXL_JPEG_WALKS] = {0};
    for (int round = 0; round < w->span_room; round++) {
        int busy = 0;
        for (int i = 0, span = first; i < PXL_JPEG_WALKS; i++, span++) {
            const bool goes_on =
                states[i].bit < PXL_MIN((uint32_t)(span + 1) * span_bits, w->end_bit);
            chunks[i] =
                goes_on ? start_chunk(w, span * w->span_room + counts[i]++, states[i]) : &idle;
            busy += goes_on;
        }
        if (!busy)
            break;
        w->cpu.kernels->walk_many(w->tables, w->bytes, chunks);
        for (int i = 0; i < PXL_JPEG_WALKS; i++)
            states[i] = chunks[i] == &idle ? states[i] : chunks[i]->span.exit;
    }
    memcpy(w->walked + first, counts, sizeof counts);
}

/* Extends the true walk to the bit `end`, or as far as there is room. */
static struct pxl_jpeg_state walk_gap(struct pxl_jpeg_window *w, struct pxl_jpeg_state state,
                                      uint32_t end)
{
    while (state.bit < end && w->gap_count < w->gap_room) {
        struct pxl_jpeg_chunk *gap = start_chunk(w, w->gap_room + w->gap_count++, state);
        w->cpu.kernels->walk_one(w->tables, w->bytes, gap, PXL_JPEG_CHUNK, end);
        w->chain[w->length++].chunk = gap;
        state = gap->span.exit;
    }
    return state;
}

static void follow_true_walk(struct pxl_jpeg_window *w)
{
    struct pxl_jpeg_state state = {w->first_bit};
    w->length = w->gap_count = 0;
    for (int span = 0; span < w->span_count; span++) {
        for (int i = 0; i < w->walked[span]; i++) {
            const struct pxl_jpeg_chunk *chunk = &w->chunks[span * w->span_room + i];
            state = walk_gap(w, state, chunk->span.entry.bit);
            if (pxl_jpeg_same_state(state, chunk->span.entry)) {
                w->chain[w->length++].chunk = chunk;
                state = chunk->span.exit;
            }
        }
    }
    walk_gap(w, state, w->end_bit);
}

static struct pxl_jpeg_symbol symbol_of(const struct pxl_jpeg_token *token)
{
    return (struct pxl_jpeg_symbol){token->place, token->value};
}

/* Adds a chunk to `sums`, up to the picture's last MCU. Returns false if a restart is wrong or
 * missing. */
static bool add_chunk(const struct pxl_jpeg_scan *scan, const struct pxl_jpeg_chunk *chunk,
                      struct pxl_jpeg_sums *sums)
{
    const struct pxl_jpeg_sums after = pxl_jpeg_add_sums(*sums, chunk->span.sums);
    if (after.restarts == sums->restarts &&
        (!scan->interval || after.mcus < (after.restarts + 1) * scan->interval)) {
        *sums = after;
        return true;
    }
    for (int i = 0; i < chunk->count && sums->mcus < scan->mcus; i++) {
        if (!pxl_jpeg_may_follow(scan, sums, symbol_of(&chunk->tokens[i])))
            return false;
        pxl_jpeg_add_symbol(scan, sums, symbol_of(&chunk->tokens[i]));
    }
    return true;
}

/* Returns the number of the MCU after the last whole one, or 0. */
static uint32_t add_up_chain(struct pxl_jpeg_window *w)
{
    struct pxl_jpeg_sums sums = w->sums;
    int used = 0;
    for (; used < w->length && sums.mcus < w->scan->mcus; used++) {
        w->chain[used].before = sums;
        if (!add_chunk(w->scan, w->chain[used].chunk, &sums))
            return 0;
    }
    w->length = used;
    return PXL_MIN(sums.mcus, w->scan->mcus);
}

struct pxl_jpeg_bookmark pxl_jpeg_window_find(const struct pxl_jpeg_window *w, int mcu)
{
    int low = 0; /* the chunk that ends the MCU before, or else the first */
    for (int high = w->length; high - low > 1;) {
        const int middle = (low + high) / 2;
        *(w->chain[middle].before.mcus < (uint32_t)mcu ? &low : &high) = middle;
    }
    struct pxl_jpeg_bookmark mark = {low, w->chain[low].chunk->tokens, w->chain[low].before};
    while (mark.sums.mcus < (uint32_t)mcu)
        pxl_jpeg_add_symbol(w->scan, &mark.sums, symbol_of(mark.token++));
    return mark;
}

/* Tokens do not say where they lay, so their chunk is walked again. */
static uint32_t bit_at(const struct pxl_jpeg_window *w, struct pxl_jpeg_bookmark mark)
{
    struct pxl_jpeg_token scratch[CHUNK_ROOM];
    const struct pxl_jpeg_chunk *chunk = w->chain[mark.chunk].chunk;
    struct pxl_jpeg_chunk again = {chunk->span, .tokens = scratch};
    w->cpu.kernels->walk_one(w->tables, w->bytes, &again, (int)(mark.token - chunk->tokens),
                             UINT32_MAX);
    return again.span.exit.bit;
}

/* After the last MCU. Tokens no longer need the bytes, so those that are left can replace them. */
static bool ends_soundly(struct pxl_jpeg_window *w)
{
    size_t spare = pxl_jpeg_spare_bytes(w->bytes, w->size, w->first_bit);
    while (!w->unstuffing.has_ended && spare <= PXL_JPEG_MOST_SPARE_BYTES)
        spare +=
            pxl_jpeg_spare_bytes(w->bytes, pxl_jpeg_unstuff(&w->unstuffing, w->bytes, w->room), 0);
    return spare <= PXL_JPEG_MOST_SPARE_BYTES && !w->unstuffing.is_odd;
}

int pxl_jpeg_window_advance(struct pxl_jpeg_window *w)
{
    refill(w);
    if (w->unstuffing.is_odd)
        return 0;
    pxl_pool_for(w->cpu.pool, pxl_ceil_div(w->span_count, PXL_JPEG_WALKS), walk_spans, w);
    follow_true_walk(w);
    const uint32_t end = add_up_chain(w);
    if (end <= w->sums.mcus)
        return 0;
    const struct pxl_jpeg_bookmark mark = pxl_jpeg_window_find(w, (int)end);
    w->sums = mark.sums;
    w->first_bit = bit_at(w, mark);
    const bool is_sound = end < w->scan->mcus ? w->first_bit <= 8 * w->size : ends_soundly(w);
    return is_sound ? (int)end : 0;
}

void pxl_jpeg_window_read(const struct pxl_jpeg_window *w, struct pxl_jpeg_bookmark *mark,
                          int count, int16_t *coefficients)
{
    const struct pxl_jpeg_scan scan = *w->scan;
    const uint32_t last = pxl_jpeg_last_place(&scan);
    const uint16_t *offsets = w->tables->offsets;
    const struct pxl_jpeg_token *token = mark->token;
    memset(coefficients, 0, (size_t)(count * scan.blocks) * PXL_JPEG_BLOCK * sizeof *coefficients);
    for (; count--; mark->sums.mcus++) {
        for (;;) {
            size_t place;
            do {
                place = token->place;
                coefficients[offsets[place]] = token++->value;
            } while (place < last);
            if (place != PXL_JPEG_NO_PLACE)
                break;
            token = w->chain[++mark->chunk].chunk->tokens;
        }
        if (scan.interval && mark->sums.mcus % scan.interval == 0)
            memset(mark->sums.dc, 0, sizeof mark->sums.dc);
        for (int block = 0; block < scan.blocks; block++, coefficients += PXL_JPEG_BLOCK) {
            uint32_t *dc = &mark->sums.dc[pxl_jpeg_component(scan.luma_blocks, block)];
            *dc += (uint32_t)*coefficients;
            *coefficients = (int16_t)*dc;
        }
    }
    mark->token = token;
}
