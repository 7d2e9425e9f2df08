#include "codecs/jpeg/strips.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/cancel.h"
#include "codecs/files/spool.h"
#include "codecs/jpeg/frame.h"
#include "codecs/jpeg/stuffing.h"

enum {
    BLOCKS_A_STRIP = 1 << 10, /* or one row of MCUs, if that has more */
    STRIPS_A_THREAD = 4,
    MOST_AT_ONCE = 128,
    MOST_BYTES_A_SYMBOL = 4,
};

struct strip {
    struct pxl_spooled symbols;
    uint32_t counts[PXL_JPEG_SYMBOLS];
};

/* What one of the strips that are worked on at once needs. */
struct slot {
    uint8_t *symbols, *bytes;
    int dc[3];   /* after its last block */
    int skipped; /* bits of its first byte, which the strip before has filled */
    pixcl_error error;
};

struct pxl_jpeg_strips {
    const struct pxl_jpeg_frame *frame;
    struct pxl_jpeg_cpu cpu;
    struct pxl_jpeg_quantizer quantizer;
    bool holds;
    struct pxl_spool spool;

    int strip_rows, row; /* of MCUs: in a strip, and so far */
    int dc[3];
    struct strip *waiting;
    int waiting_count;
    uint8_t last_byte; /* which is not yet full */
    int last_bits;

    uint8_t *room;
    int slot_count;
    struct slot slots[];
};

static struct pxl_jpeg_symbol_tables tables;

static void fill_tables(void)
{
    for (int k = 0; k < PXL_JPEG_BLOCK; k++)
        for (int set = 0; set < 256; set++)
            tables.zigzags[pxl_jpeg_zigzag[k] / 8][set] |=
                (uint64_t)(set >> pxl_jpeg_zigzag[k] % 8 & 1) << k;
    for (int value = -PXL_JPEG_VALUES / 2; value < PXL_JPEG_VALUES / 2; value++) {
        const int size = value ? 32 - __builtin_clz((unsigned)abs(value)) : 0;
        tables.values[PXL_JPEG_VALUES / 2 + value] =
            (uint32_t)(PXL_JPEG_VALUE_BITS(value, size) << PXL_JPEG_NUMBER_BITS | size);
    }
}

pixcl_status pxl_jpeg_strips_new(const struct pxl_jpeg_frame *frame, struct pxl_jpeg_cpu cpu,
                                 bool holds, struct pxl_jpeg_strips **out, pixcl_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    const int row_blocks = frame->columns * frame->blocks;
    const int strip_rows = PXL_MIN(pxl_ceil_div(BLOCKS_A_STRIP, row_blocks), frame->rows);
    const int worthwhile =
        cpu.threads == 1 ? 1 : PXL_MIN(STRIPS_A_THREAD * cpu.threads, MOST_AT_ONCE);
    const int slot_count = PXL_MIN(worthwhile, pxl_ceil_div(frame->rows, strip_rows));
    struct pxl_jpeg_strips *s = *out = calloc(1, sizeof *s + (size_t)slot_count * sizeof *s->slots);
    if (!s)
        return pxl_out_of_memory(err);
    *s = (struct pxl_jpeg_strips){.frame = frame,
                                  .cpu = cpu,
                                  .quantizer.tables = &tables,
                                  .holds = holds,
                                  .strip_rows = strip_rows,
                                  .slot_count = slot_count};
    pxl_jpeg_invert_steps(frame, s->quantizer.inverses);

    /* Little of this is ever touched, which is why it does not ask for large pages. */
    const size_t most = (size_t)(strip_rows * row_blocks) * PXL_JPEG_BLOCK + PXL_JPEG_OVERSHOOT;
    const size_t slot_size = most * (PXL_JPEG_SYMBOL_BYTES + MOST_BYTES_A_SYMBOL);
    if (!(s->room = malloc((size_t)slot_count * slot_size)))
        return pxl_out_of_memory(err);
    for (int i = 0; i < slot_count; i++) {
        s->slots[i].symbols = s->room + (size_t)i * slot_size;
        s->slots[i].bytes = s->slots[i].symbols + most * PXL_JPEG_SYMBOL_BYTES;
    }
    const uint64_t all =
        (uint64_t)frame->rows *
        ((uint64_t)row_blocks * PXL_JPEG_BLOCK * PXL_JPEG_SYMBOL_BYTES + PXL_JPEG_OVERSHOOT);
    return holds ? pxl_spool_open(&s->spool, all, err) : PIXCL_OK;
}

static void drop_waiting(struct pxl_jpeg_strips *s)
{
    while (s->waiting_count)
        free(s->waiting[--s->waiting_count].symbols.own);
}

void pxl_jpeg_strips_free(struct pxl_jpeg_strips *s)
{
    if (!s)
        return;
    drop_waiting(s);
    pxl_spool_close(&s->spool);
    free(s->waiting);
    free(s->room);
    free(s);
}

static pixcl_status first_failure(const struct pxl_jpeg_strips *s, int count, pixcl_error *err)
{
    for (int i = 0; i < count; i++)
        TRY(pxl_error_copy(err, &s->slots[i].error));
    return pxl_check_cancelled(err);
}

/* Strips that are worked on at once. */
struct round {
    struct pxl_jpeg_strips *strips;
    struct strip *first;
    const uint8_t *pixels;
    size_t stride;
    int rows;
    const uint32_t *codes;
};

static void add_row(const struct round *round, int row, int column,
                    struct pxl_jpeg_symbols *symbols)
{
    const struct pxl_jpeg_strips *s = round->strips;
    s->cpu.kernels->forward(s->frame, &s->quantizer,
                            round->pixels + (size_t)(8 * s->frame->down * row) * round->stride,
                            round->stride, s->row + row, column, symbols);
}

static void make_symbols(void *user, int index)
{
    const struct round *round = user;
    struct pxl_jpeg_strips *s = round->strips;
    struct slot *slot = &s->slots[index];
    struct strip *strip = &round->first[index];
    const int first = index * s->strip_rows;
    struct pxl_jpeg_symbols symbols = {
        {s->dc[0], s->dc[1], s->dc[2]}, slot->symbols, strip->counts};
    /* The MCU before is transformed again, only for its DC values. */
    if (index > 0) {
        add_row(round, first - 1, s->frame->columns - 1, &symbols);
        symbols.end = slot->symbols;
        memset(strip->counts, 0, sizeof strip->counts);
    }
    for (int row = first; row < PXL_MIN(first + s->strip_rows, round->rows); row++)
        add_row(round, row, 0, &symbols);
    memcpy(slot->dc, symbols.dc, sizeof slot->dc);

    const size_t size = (size_t)(symbols.end - slot->symbols) + PXL_JPEG_OVERSHOOT;
    memset(symbols.end, 0, PXL_JPEG_OVERSHOOT);
    strip->symbols = (struct pxl_spooled){slot->symbols, .size = size};
    if (s->holds)
        slot->error.status =
            pxl_spool_put(&s->spool, slot->symbols, size, &strip->symbols, &slot->error);
}

pixcl_status pxl_jpeg_strips_add(struct pxl_jpeg_strips *s, const uint8_t *pixels, size_t stride,
                                 int count, int *taken, pixcl_error *err)
{
    *taken = PXL_MIN(count, s->slot_count * s->strip_rows);
    const int added = pxl_ceil_div(*taken, s->strip_rows);
    for (int i = 0; i < added; i++) {
        struct strip *grown = pxl_grow(s->waiting, (size_t)s->waiting_count, sizeof *grown);
        if (!grown)
            return pxl_out_of_memory(err);
        s->waiting = grown;
        s->waiting[s->waiting_count++] = (struct strip){0};
    }
    pxl_pool_for(s->cpu.pool, added, make_symbols,
                 &(struct round){s, s->waiting + s->waiting_count - added, pixels, stride, *taken});
    memcpy(s->dc, s->slots[added - 1].dc, sizeof s->dc);
    s->row += *taken;
    return first_failure(s, added, err);
}

void pxl_jpeg_strips_count(const struct pxl_jpeg_strips *s, uint64_t counts[PXL_JPEG_SYMBOLS])
{
    memset(counts, 0, PXL_JPEG_SYMBOLS * sizeof *counts);
    for (int i = 0; i < s->waiting_count; i++)
        for (int symbol = 0; symbol < PXL_JPEG_SYMBOLS; symbol++)
            counts[symbol] += s->waiting[i].counts[symbol];
}

static void make_bits(void *user, int index)
{
    const struct round *round = user;
    struct pxl_jpeg_strips *s = round->strips;
    struct slot *slot = &s->slots[index];
    const struct pxl_spooled *spooled = &round->first[index].symbols;
    const uint8_t *symbols;
    slot->error.status = pxl_spool_get(&s->spool, spooled, slot->symbols, &symbols, &slot->error);
    if (slot->error.status == PIXCL_OK)
        s->cpu.kernels->code(round->codes, symbols, spooled->size - PXL_JPEG_OVERSHOOT,
                             slot->skipped, slot->bytes);
}

static pixcl_status write_round(struct round *round, int count, struct pxl_output *output,
                                pixcl_error *err)
{
    struct pxl_jpeg_strips *s = round->strips;
    struct pxl_blob pieces[MOST_AT_ONCE];
    for (int i = 0; i < count; i++) {
        const uint64_t bits =
            (uint64_t)s->last_bits + pxl_jpeg_coded_bits(round->codes, round->first[i].counts);
        s->slots[i].skipped = s->last_bits;
        pieces[i] = (struct pxl_blob){s->slots[i].bytes, bits / 8};
        s->last_bits = (int)(bits % 8);
    }
    pxl_pool_for(s->cpu.pool, count, make_bits, round);
    TRY(first_failure(s, count, err));
    for (int i = 0; i < count; i++) {
        *pieces[i].bytes |= s->last_byte;
        s->last_byte = pieces[i].bytes[pieces[i].size];
    }
    return pxl_jpeg_write_stuffed(output, pieces, count, s->cpu.pool, err);
}

pixcl_status pxl_jpeg_strips_write(struct pxl_jpeg_strips *s,
                                   const uint32_t codes[PXL_JPEG_SYMBOLS],
                                   struct pxl_output *output, pixcl_error *err)
{
    for (int first = 0; first < s->waiting_count; first += s->slot_count)
        TRY(write_round(&(struct round){s, s->waiting + first, .codes = codes},
                        PXL_MIN(s->waiting_count - first, s->slot_count), output, err));
    drop_waiting(s);
    return s->row == s->frame->rows ? pxl_jpeg_write_end(output, s->last_byte, s->last_bits, err)
                                    : PIXCL_OK;
}
