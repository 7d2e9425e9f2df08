#include "codecs/frames.h"

#include <stdlib.h>

#include "color/palette.h"

static uint64_t pixel_of(const struct pxl_pixels *pixels, int x, int y)
{
    const void *row = pixels->data + (size_t)y * pixels->stride;
    return pixels->layout.sample == PXL_U8 ? ((const uint32_t *)row)[x]
                                           : ((const uint64_t *)row)[x];
}

/* The rectangle around the pixels that differ, or with `only_cleared`, that become clear. */
static struct pxl_rect changes(const struct pxl_pixels *from, const struct pxl_pixels *to,
                               bool only_cleared)
{
    struct pxl_rect rect = {0};
    for (int y = 0; y < to->rect.y1; y++) {
        if (memcmp(pxl_pixel_at(from, 0, y), pxl_pixel_at(to, 0, y), to->stride) == 0)
            continue;
        int first = to->rect.x1, last = -1;
        for (int x = 0; x < to->rect.x1; x++) {
            const uint64_t pixel = pixel_of(to, x, y);
            if (pixel != pixel_of(from, x, y) && !(only_cleared && pixel)) {
                first = PXL_MIN(first, x);
                last = x;
            }
        }
        if (last >= 0)
            rect = pxl_rect_union(rect, (struct pxl_rect){first, y, last + 1, y + 1});
    }
    return rect;
}

/* Returns whether the frame is stored as its timing says, whose disposal is then wanted too. */
static bool choose_rect(struct pxl_frames *f)
{
    const struct pxl_rect whole = f->held.rect, stored = f->timing.stored;
    f->rect = whole;
    if (f->timing.is_unoptimized || f->is_still)
        return true;
    const struct pxl_rect changed = changes(&f->under, &f->held, false);
    const bool fits = !pxl_rect_empty(stored) && pxl_rect_contains(whole, stored) &&
                      pxl_rect_contains(stored, changed);
    if (fits && f->only_covers)
        f->rect = stored;
    else if (f->stored > 0)
        f->rect = pxl_rect_empty(changed) ? pxl_rect_sized(1, 1) : changed;
    return fits;
}

/* Only disposal can clear what the next frame has clear. */
static void choose_disposal(struct pxl_frames *f, enum pxl_disposal wanted, bool is_last)
{
    f->disposal = wanted;
    if (is_last || (wanted == PXL_RESTORE && pxl_rect_empty(changes(&f->under, &f->next, true))))
        return;
    const struct pxl_rect cleared = changes(&f->held, &f->next, true);
    f->disposal = wanted == PXL_CLEAR || !pxl_rect_empty(cleared) ? PXL_CLEAR : PXL_LEAVE;
    f->rect = pxl_rect_union(f->rect, cleared);
}

static pixcl_status store_held(struct pxl_frames *f, bool is_last, pixcl_error *err)
{
    const bool is_as_before = choose_rect(f);
    if (f->only_covers)
        choose_disposal(f, is_as_before ? f->timing.disposal : PXL_LEAVE, is_last);
    TRY(f->store(f, err));
    f->stored++;
    if (is_last)
        return PIXCL_OK;
    if (f->disposal == PXL_LEAVE)
        pxl_pixels_copy(&f->under, &f->held, f->rect);
    for (int y = f->rect.y0; f->disposal == PXL_CLEAR && y < f->rect.y1; y++)
        memset(pxl_pixel_at(&f->under, f->rect.x0, y), 0,
               (size_t)pxl_rect_width(f->rect) * pxl_pixel_size(f->under.layout));
    return PIXCL_OK;
}

/* For rows of which either has 16 bits. */
static void convert_deep_row(const struct pxl_frames *f, uint8_t *to, const uint8_t *from)
{
    const struct pxl_layout layout = f->encoding->layout;
    for (int i = 0; i < 4 * f->encoding->width; i++) {
        const int c = i % 4;
        const int at = i / 4 * layout.channels + (c == PXL_A            ? layout.channels - 1
                                                  : layout.channels < 3 ? 0
                                                                        : c);
        const int value = c == PXL_A && layout.channels % 2 ? UINT16_MAX
                          : layout.sample == PXL_U8         ? from[at] * 257
                                                            : ((const uint16_t *)from)[at];
        if (f->next.layout.sample == PXL_U8)
            to[i] = (uint8_t)((value + 128) / 257);
        else
            ((uint16_t *)to)[i] = (uint16_t)value;
    }
}

static void cut_alpha(struct pxl_frames *f, uint32_t *row)
{
    for (int x = 0; x < f->encoding->width; x++) {
        f->hidden_color = pxl_alpha(row[x]) ? f->hidden_color : row[x];
        row[x] = pxl_with_cut_alpha(row[x]);
    }
}

static pixcl_status take_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                              int count, pixcl_error *err)
{
    struct pxl_frames *f = pxl_frames_of((struct pxl_encoder *)writer);
    const struct pxl_layout layout = f->encoding->layout;
    for (int y = 0; y < count; y++, rows += stride) {
        void *row = pxl_pixel_at(&f->next, 0, f->next_row++);
        if (layout.sample == PXL_U8 && f->next.layout.sample == PXL_U8)
            pxl_pack_row(row, rows, layout.channels, f->encoding->width);
        else
            convert_deep_row(f, row, rows);
        if (f->only_covers && layout.channels % 2 == 0)
            cut_alpha(f, row);
    }
    if (f->next_row < f->encoding->height)
        return PIXCL_OK;
    if (f->held.data)
        TRY(store_held(f, false, err));
    const struct pxl_pixels spare = f->held;
    f->held = f->next;
    f->next = spare;
    f->timing = f->encoding->tags->timing;
    return f->is_still ? pxl_frames_finish(f, err) : PIXCL_OK;
}

/* The encoder is a part of the frames. */
static void leave_open(struct pxl_encoder *encoder)
{
    (void)encoder;
}

pixcl_status pxl_frames_add(struct pxl_frames *f, const struct pxl_encoding *encoding,
                            struct pxl_encoder **encoder, pixcl_error *err)
{
    const struct pxl_rect rect = pxl_rect_sized(encoding->width, encoding->height);
    if (!f->under.data) {
        const struct pxl_layout layout = {encoding->layout.sample, 4};
        const size_t stride = (size_t)encoding->width * pxl_pixel_size(layout);
        f->under = (struct pxl_pixels){calloc((size_t)rect.y1, stride), stride, layout, rect};
    }
    if (!pxl_rect_equal(rect, f->under.rect))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "an animation's frames must be of one size");
    if (!f->next.data)
        f->next = pxl_pixels_alloc(f->under.layout, rect, 0);
    f->encoder = (struct pxl_encoder){{take_rows}, leave_open};
    f->encoding = encoding;
    f->next_row = 0;
    *encoder = &f->encoder;
    return f->under.data && f->next.data ? PIXCL_OK : pxl_out_of_memory(err);
}

pixcl_status pxl_frames_finish(struct pxl_frames *frames, pixcl_error *err)
{
    return store_held(frames, true, err);
}

void pxl_frames_free(struct pxl_frames *frames)
{
    free(frames->under.data);
    free(frames->held.data);
    free(frames->next.data);
}

int64_t pxl_frames_cut(const struct pxl_frames *f, int least_run, void *pixels)
{
    const struct pxl_rect rect = f->rect;
    const size_t size = pxl_pixel_size(f->held.layout),
                 stride = (size_t)pxl_rect_width(rect) * size;
    const bool drops = f->stored > 0 && !f->timing.is_unoptimized;
    int64_t dropped = 0;
    uint8_t *row = pixels;
    for (int y = rect.y0; y < rect.y1; y++, row += stride) {
        memcpy(row, pxl_pixel_at(&f->held, rect.x0, y), stride);
        for (int x = rect.x0; drops && x < rect.x1; x++) {
            const int first = x;
            int shown = 0;
            for (; x < rect.x1 && pixel_of(&f->held, x, y) == pixel_of(&f->under, x, y); x++)
                shown += pixel_of(&f->held, x, y) != 0;
            if (shown && x - first >= least_run) {
                memset(row + (size_t)(first - rect.x0) * size, 0, (size_t)(x - first) * size);
                dropped += shown;
            }
        }
    }
    return dropped;
}

bool pxl_frames_cover(const struct pxl_frames *f)
{
    const int bits = 8 * (int)f->held.layout.sample;
    for (int y = f->rect.y0; y < f->rect.y1; y++)
        for (int x = f->rect.x0; x < f->rect.x1; x++) {
            const uint64_t pixel = pixel_of(&f->held, x, y);
            if (pixel != pixel_of(&f->under, x, y) && pixel >> 3 * bits != (1U << bits) - 1)
                return false;
        }
    return true;
}
