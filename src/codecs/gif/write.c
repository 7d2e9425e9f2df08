/* Writing GIF. Frames share the file's palette for as long as it has room for their colours, so it
 * is written again at the end. */
#include <gif_lib.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/frames.h"
#include "codecs/gif/image.h"
#include "color/nearest.h"

/* The file's palette. */
struct table {
    struct pxl_palette palette;
    int bits, background;
};

struct book {
    struct pxl_book book;
    struct pxl_frames frames;
    struct pxl_output *output;
    struct pxl_gif_settings settings;
    struct pxl_output extensions; /* that come before the frames */
    bool has_alpha;
    bool
        is_lossy; /* the first frame had too many colours, so the others need not be exact either */
    struct table table;
    uint32_t *pixels; /* of a frame's rectangle */
    uint8_t *indexes;
};

/* One way to store a frame, and the table that it would leave. */
struct attempt {
    struct pxl_output bytes;
    struct table table;
};

static pixcl_status write_screen(const struct book *b, pixcl_error *err)
{
    enum { HEAD_BYTES = 13, HAS_8_BIT_TABLE = 0xf0 };
    const struct table *table = &b->table;
    uint8_t bytes[HEAD_BYTES + 3 * PXL_MAX_COLORS] = "GIF89a";
    pxl_put_number(bytes + 6, 2, false, (uint64_t)b->frames.held.rect.x1);
    pxl_put_number(bytes + 8, 2, false, (uint64_t)b->frames.held.rect.y1);
    bytes[10] = (uint8_t)(HAS_8_BIT_TABLE | (table->bits - 1));
    bytes[11] = (uint8_t)table->background;
    for (size_t i = 0; i < (size_t)table->palette.count; i++)
        memcpy(bytes + HEAD_BYTES + 3 * i, &table->palette.colors[i], 3);
    const size_t size = HEAD_BYTES + ((size_t)3 << table->bits);
    return b->frames.stored ? pxl_output_write_at(b->output, 0, bytes, size, err)
                            : pxl_output_write(b->output, bytes, size, err);
}

static pixcl_status write_comment(struct pxl_output *output, const char *text, pixcl_error *err)
{
    TRY(pxl_output_write(output, (uint8_t[]){'!', COMMENT_EXT_FUNC_CODE}, 2, err));
    for (uint8_t size; (size = (uint8_t)strnlen(text, UINT8_MAX)); text += size) {
        TRY(pxl_output_write(output, &size, 1, err));
        TRY(pxl_output_write(output, text, size, err));
    }
    return pxl_output_write(output, "", 1, err);
}

static pixcl_status write_extensions(struct book *b, const struct pxl_tags *tags, pixcl_error *err)
{
    const int plays = tags->timing.plays;
    uint8_t loop[] = "!\xff\x0bNETSCAPE2.0\3\1??";
    pxl_put_number(loop + sizeof loop - 3, 2, false, (uint64_t)PXL_CLAMP(plays - 1, 0, UINT16_MAX));
    if (!b->frames.is_still && plays != 1)
        TRY(pxl_output_write(&b->extensions, loop, sizeof loop, err));
    struct pxl_blob texts = tags->texts;
    for (struct pxl_item text; pxl_list_next(&texts, &text);)
        if (pxl_same_keyword(text.name, "Comment") && *text.value)
            TRY(write_comment(&b->extensions, text.value, err));
    return PIXCL_OK;
}

/* Stores the palette's colours as those of `table`, to which it adds any that are missing. Any
 * number that the frame has no other use for can be the clear one. */
static bool place(const struct pxl_palette *palette, bool wants_clear, struct table *table,
                  struct pxl_gif_image *image)
{
    bool is_used[PXL_MAX_COLORS + 1] = {0};
    const int own_clear = pxl_palette_find(palette, 0), room = 1 << table->bits;
    int highest = 0, spare = 0;
    for (int i = 0; i < palette->count; i++) {
        if (i == own_clear)
            continue;
        const int index = pxl_palette_add(&table->palette, palette->colors[i]);
        if (index < 0 || index >= room)
            return false;
        image->stored_as[i] = (uint8_t)index;
        is_used[index] = true;
        highest = PXL_MAX(highest, index);
    }
    while (is_used[spare])
        spare++;
    image->clear = (wants_clear || own_clear >= 0) && spare < room ? spare : -1;
    image->bits = pxl_index_bits(PXL_MAX(highest, image->clear) + 1);
    if (own_clear >= 0)
        image->stored_as[own_clear] = (uint8_t)spare;
    return spare < room || (own_clear < 0 && (!wants_clear || palette->count == PXL_MAX_COLORS));
}

/* Some decoders clear to the background's colour, unless these frames name a clear one. */
static bool is_clear_wanted(const struct book *b)
{
    const struct pxl_frames *f = &b->frames;
    return !f->is_still && (f->disposal == PXL_CLEAR || (f->stored == 0 && b->has_alpha));
}

/* Changes each colour that the file's palette lacks to the nearest there, which saves the frame a
 * palette of its own. Returns whether the frame as a whole is then within half a code value. */
static bool borrow_colors(const struct book *b, struct pxl_palette *palette)
{
    const struct pxl_palette *shared = &b->table.palette;
    struct pxl_shade list[PXL_MAX_COLORS];
    for (int i = 0; i < shared->count; i++)
        list[i] = pxl_shade_of(shared->colors[i]);
    struct pxl_shades shades;
    pxl_shades_sort(&shades, list, shared->count);
    int errors[PXL_MAX_COLORS] = {0};
    for (int i = 0; i < palette->count; i++) {
        const uint32_t own = palette->colors[i];
        palette->colors[i] =
            own ? shared->colors[pxl_nearest_shade(&shades, pxl_shade_of(own))] : 0;
        for (int c = 0; c < 3; c++) {
            const int gap = pxl_channel(own, c) - pxl_channel(palette->colors[i], c);
            errors[i] += gap * gap;
        }
    }
    int64_t total = 0;
    for (int64_t i = 0; i < pxl_rect_area(b->frames.rect); i++)
        total += errors[b->indexes[i]];
    return 4 * total <= 3 * pxl_rect_area(b->frames.held.rect);
}

/* Keeps this way to store the indexes in `best`, if it is the smallest yet. */
static pixcl_status attempt(const struct book *b, const struct pxl_palette *palette,
                            struct attempt *best, pixcl_error *err)
{
    const struct pxl_frames *f = &b->frames;
    const bool wants_clear = is_clear_wanted(b);
    const int count = palette->count + (wants_clear && pxl_palette_find(palette, 0) < 0);
    struct table own = {.bits = pxl_index_bits(PXL_MIN(count, PXL_MAX_COLORS))};
    struct attempt next = {PXL_OUTPUT_TO_MEMORY, b->table};
    struct pxl_gif_image image = {f->rect, f->disposal, f->timing.delay, b->settings.interlace,
                                  b->indexes};
    if (f->stored == 0)
        next.table.bits = PXL_MAX(next.table.bits, own.bits);
    if (!place(palette, wants_clear, &next.table, &image)) {
        next.table = b->table;
        place(palette, wants_clear, &own, &image);
        image.own = &own.palette;
    }
    if (f->stored == 0)
        next.table.background = PXL_MAX(image.clear, 0);
    if (f->is_still && image.clear >= 0)
        pxl_palette_add(&next.table.palette, f->hidden_color);
    const pixcl_status status = pxl_gif_write_image(&image, &next.bytes, err);
    const bool is_best = !best->bytes.length || next.bytes.length < best->bytes.length;
    pxl_output_close(is_best ? &best->bytes : &next.bytes);
    if (is_best)
        *best = next;
    return status;
}

/* In motion, the last few colours cost more room than they show, as do faint differences. For a
 * small change, a whole palette would take more than the pixels. */
static struct pxl_color_budget colors_worth_having(const struct book *b)
{
    enum { MOST_IN_MOTION = 208, PIXELS_A_COLOR = 16, FEWEST = 32, SLACK = 400 };
    if (b->frames.is_still)
        return (struct pxl_color_budget){PXL_MAX_COLORS};
    int64_t drawn = 0;
    for (int64_t i = 0; i < pxl_rect_area(b->frames.rect); i++)
        drawn += b->pixels[i] != 0;
    const bool is_small = b->frames.stored > 0 && 4 * drawn < pxl_rect_area(b->frames.held.rect);
    int count = PXL_MAX_COLORS;
    while (is_small && count > FEWEST && drawn < (int64_t)count / 2 * PIXELS_A_COLOR)
        count /= 2;
    return (struct pxl_color_budget){PXL_MIN(count - is_clear_wanted(b), MOST_IN_MOTION), SLACK};
}

/* Leaving out the pixels that are shown already may break up patterns, and leaving them in may take
 * too many colours. So both are tried, and a way between. */
static pixcl_status find_best(struct book *b, struct attempt *best, pixcl_error *err)
{
    static const int least_runs[] = {1, 4, 24, INT32_MAX};
    const struct pxl_rect rect = b->frames.rect;
    const size_t count = (size_t)pxl_rect_area(rect);
    int64_t dropped = -1;
    for (int i = 0; i < COUNT(least_runs) && dropped != 0; i++) {
        const int64_t before = dropped;
        dropped = pxl_frames_cut(&b->frames, least_runs[i], b->pixels);
        struct pxl_palette palette = {0};
        if (dropped != before && pxl_palette_collect(&palette, b->pixels, count)) {
            pxl_palette_index(&palette, b->pixels, count, b->indexes);
            TRY(attempt(b, &palette, best, err));
            if (b->frames.timing.may_borrow_colors && b->table.palette.count &&
                borrow_colors(b, &palette))
                TRY(attempt(b, &palette, best, err));
        }
    }
    if (best->bytes.length && !b->is_lossy)
        return PIXCL_OK;
    b->is_lossy |= b->frames.stored == 0;
    struct pxl_palette palette;
    pxl_frames_cut(&b->frames, 1, b->pixels);
    TRY(pxl_quantize_pixels(b->pixels, pxl_rect_width(rect), pxl_rect_height(rect),
                            colors_worth_having(b), b->settings.dither, &palette, b->indexes, err));
    return attempt(b, &palette, best, err);
}

static pixcl_status write_best(struct book *b, const struct attempt *best, pixcl_error *err)
{
    b->table = best->table;
    if (b->frames.stored == 0) {
        TRY(write_screen(b, err));
        if (b->extensions.length)
            TRY(pxl_output_write(b->output, b->extensions.bytes, b->extensions.length, err));
    }
    TRY(pxl_output_write(b->output, best->bytes.bytes, best->bytes.length, err));
    return b->frames.is_still ? pxl_output_write(b->output, ";", 1, err) : PIXCL_OK;
}

static struct book *book_of(struct pxl_frames *frames)
{
    return (struct book *)((char *)frames - offsetof(struct book, frames));
}

static pixcl_status store(struct pxl_frames *frames, pixcl_error *err)
{
    struct attempt best = {PXL_OUTPUT_TO_MEMORY};
    pixcl_status status = find_best(book_of(frames), &best, err);
    if (status == PIXCL_OK)
        status = write_best(book_of(frames), &best, err);
    pxl_output_close(&best.bytes);
    return status;
}

static pixcl_status start(struct book *b, const struct pxl_encoding *encoding, pixcl_error *err)
{
    const struct pxl_tags *tags = encoding->tags;
    const size_t count = (size_t)encoding->width * (size_t)encoding->height;
    b->settings = *(const struct pxl_gif_settings *)encoding->settings;
    b->has_alpha = encoding->layout.channels == 4;
    /* The source's palette had room for the later frames' colours. */
    b->table.bits =
        !b->frames.is_still && tags->paletted ? PXL_MIN(tags->bits ? tags->bits : 8, 8) : 1;
    b->pixels = malloc(count * sizeof *b->pixels);
    b->indexes = malloc(count);
    return b->pixels && b->indexes ? write_extensions(b, tags, err) : pxl_out_of_memory(err);
}

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_add(&b->frames, encoding, encoder, err));
    return b->pixels ? PIXCL_OK : start(b, encoding, err);
}

static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_finish(&b->frames, err));
    TRY(pxl_output_write(b->output, ";", 1, err));
    return write_screen(b, err);
}

static void close_book(struct pxl_book *book)
{
    struct book *b = (struct book *)book;
    pxl_frames_free(&b->frames);
    pxl_output_close(&b->extensions);
    free(b->pixels);
    free(b->indexes);
    free(b);
}

pixcl_status pxl_open_gif_book(struct pxl_output *output, struct pxl_book **book, pixcl_error *err)
{
    struct book *b = malloc(sizeof *b);
    if (!b)
        return pxl_out_of_memory(err);
    *b = (struct book){{add, finish, close_book},
                       {store, .only_covers = true},
                       output,
                       .extensions = PXL_OUTPUT_TO_MEMORY};
    *book = &b->book;
    return PIXCL_OK;
}

static void close_still(struct pxl_encoder *encoder)
{
    close_book(&book_of(pxl_frames_of(encoder))->book);
}

pixcl_status pxl_encode_gif(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                            pixcl_error *err)
{
    struct pxl_book *book;
    TRY(pxl_open_gif_book(encoding->output, &book, err));
    struct pxl_frames *frames = &((struct book *)book)->frames;
    frames->is_still = true;
    const pixcl_status status = add(book, encoding, encoder, err);
    frames->encoder.close = close_still;
    *encoder = &frames->encoder;
    return status;
}
