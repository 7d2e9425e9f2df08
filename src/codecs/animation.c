#include "codecs/animation.h"

#include <stdlib.h>

enum { MOST_MARKS = 20, MOST_MARKED_BYTES = 1 << 28 };

/* The canvas as a frame finds it. */
struct mark {
    int frame;
    struct pxl_pixels canvas;
};

/* What the players of one file share. */
struct playback {
    struct mark next;
    struct pxl_pixels shown;
    bool is_shown;                 /* that holds the frame before the next */
    struct mark marks[MOST_MARKS]; /* in order; there are none until it has had to go back */
    int mark_count;
};

struct player {
    struct pxl_reader reader;
    pxl_decode_fn *decode;
    const struct pxl_input *input;
    struct pxl_pages *pages;
    int index, next_row;
    struct pxl_pixels shown;
};

static uint64_t sample_at(const uint8_t *pixel, enum pxl_sample sample, int c)
{
    return sample == PXL_U8 ? pixel[c] : ((const uint16_t *)pixel)[c];
}

static void draw_pixel(uint8_t *to, const uint8_t *from, struct pxl_layout layout, bool blends)
{
    const enum pxl_sample sample = layout.sample;
    const uint64_t full = sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    const uint64_t alpha =
        layout.channels % 2 ? full : sample_at(from, sample, layout.channels - 1);
    const uint64_t over = alpha * full;
    const uint64_t under = blends ? sample_at(to, sample, PXL_A) * (full - alpha) : 0;
    for (int c = PXL_R; c <= PXL_A; c++) {
        uint64_t value = sample_at(from, sample, layout.channels < 3 || c == PXL_A ? 0 : c);
        if (c == PXL_A)
            value = (over + under + full / 2) / full;
        else if (under)
            value = (value * over + sample_at(to, sample, c) * under + (over + under) / 2) /
                    (over + under);
        if (sample == PXL_U8)
            to[c] = (uint8_t)value;
        else
            ((uint16_t *)to)[c] = (uint16_t)value;
    }
}

/* Most pixels have 8 bits, and either replace what lies under them or leave it as it is. */
static void draw_row(uint8_t *to, const uint8_t *from, int count, struct pxl_layout layout,
                     bool blends)
{
    const size_t size = pxl_pixel_size(layout);
    const bool is_rgb = layout.sample == PXL_U8 && layout.channels == 3;
    const bool is_rgba = layout.sample == PXL_U8 && layout.channels == 4;
    for (int x = 0; x < count; x++, from += size, to += 4 * (size_t)layout.sample) {
        if (is_rgb || (is_rgba && (!blends || from[PXL_A] == UINT8_MAX))) {
            memcpy(to, from, 3);
            to[PXL_A] = is_rgb ? UINT8_MAX : from[PXL_A];
        } else if (!is_rgba || from[PXL_A] || !to[PXL_A]) {
            draw_pixel(to, from, layout, blends);
        }
    }
}

static pixcl_status draw_rows(const struct pxl_pixels *canvas, const struct pxl_page *frame,
                              struct pxl_reader *reader, struct pxl_layout layout, pixcl_error *err)
{
    const struct pxl_rect rect = frame->rect;
    uint8_t *row = calloc((size_t)pxl_rect_width(rect), pxl_pixel_size(layout));
    pixcl_status status = row ? PIXCL_OK : pxl_out_of_memory(err);
    for (int y = rect.y0; status == PIXCL_OK && y < rect.y1; y++) {
        status = reader->read(reader, row, 0, 1, err);
        if (status == PIXCL_OK)
            draw_row(pxl_pixel_at(canvas, rect.x0, y), row, pxl_rect_width(rect), layout,
                     frame->blends);
    }
    free(row);
    return status;
}

static pixcl_status draw_frame(const struct player *p, const struct pxl_pixels *canvas,
                               const struct pxl_page *frame, pixcl_error *err)
{
    if (pxl_rect_empty(frame->rect) || !pxl_rect_contains(canvas->rect, frame->rect))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "a frame lies outside the animation");
    struct pxl_header header = {0};
    struct pxl_reader *reader = NULL;
    pixcl_status status = p->decode(&(struct pxl_decoding){p->input, frame, 1, .pages = p->pages},
                                    &header, &reader, err);
    if (status == PIXCL_OK && (header.width != pxl_rect_width(frame->rect) ||
                               header.height != pxl_rect_height(frame->rect) ||
                               header.layout.sample != canvas->layout.sample))
        status = pxl_fail(err, PIXCL_ERR_FORMAT, "a frame is not of the size that is given for it");
    if (status == PIXCL_OK)
        status = draw_rows(canvas, frame, reader, header.layout, err);
    if (reader)
        reader->close(reader);
    return status;
}

static void clear(const struct pxl_pixels *canvas, struct pxl_rect rect)
{
    for (int y = rect.y0; y < rect.y1; y++)
        memset(pxl_pixel_at(canvas, rect.x0, y), 0,
               (size_t)pxl_rect_width(rect) * pxl_pixel_size(canvas->layout));
}

static void release_playback(void *state)
{
    struct playback *playback = state;
    while (playback->mark_count)
        free(playback->marks[--playback->mark_count].canvas.data);
    free(playback->next.canvas.data);
    free(playback->shown.data);
    free(playback);
}

static struct playback *playback_of(const struct player *p)
{
    struct playback *playback = p->pages->state;
    if (playback || !(playback = calloc(1, sizeof *playback)))
        return playback;
    playback->next.canvas = pxl_pixels_alloc(p->shown.layout, p->shown.rect, 0);
    playback->shown = pxl_pixels_alloc(p->shown.layout, p->shown.rect, 0);
    if (!playback->next.canvas.data || !playback->shown.data) {
        release_playback(playback);
        return NULL;
    }
    clear(&playback->next.canvas, p->shown.rect);
    p->pages->release_state = release_playback;
    return p->pages->state = playback;
}

static void rewind_to(struct playback *playback, int frame)
{
    struct mark *next = &playback->next, *end = playback->marks + playback->mark_count;
    for (; playback->mark_count && end[-1].frame > frame; playback->mark_count--)
        free((--end)->canvas.data);
    next->frame = playback->mark_count ? end[-1].frame : 0;
    if (playback->mark_count)
        pxl_pixels_copy(&next->canvas, &end[-1].canvas, next->canvas.rect);
    else
        clear(&next->canvas, next->canvas.rect);
}

/* With no room for another, the last mark moves. */
static pixcl_status leave_mark(struct playback *playback, pixcl_error *err)
{
    const struct pxl_pixels *canvas = &playback->next.canvas;
    const size_t fit = MOST_MARKED_BYTES / (canvas->stride * (size_t)canvas->rect.y1);
    if (playback->mark_count < (int)PXL_CLAMP(fit, 1, MOST_MARKS)) {
        const struct pxl_pixels room = pxl_pixels_alloc(canvas->layout, canvas->rect, 0);
        if (!room.data)
            return pxl_out_of_memory(err);
        playback->marks[playback->mark_count++].canvas = room;
    }
    struct mark *mark = &playback->marks[playback->mark_count - 1];
    mark->frame = playback->next.frame;
    pxl_pixels_copy(&mark->canvas, canvas, canvas->rect);
    return PIXCL_OK;
}

static pixcl_status show_next(const struct player *p, struct playback *playback, pixcl_error *err)
{
    const struct pxl_pixels *canvas = &playback->next.canvas;
    const struct pxl_page *frame = &p->pages->items[playback->next.frame];
    pxl_pixels_copy(&playback->shown, canvas, playback->is_shown ? frame[-1].rect : canvas->rect);
    playback->is_shown = false;
    TRY(draw_frame(p, &playback->shown, frame, err));
    if (frame->disposal == PXL_LEAVE)
        pxl_pixels_copy(canvas, &playback->shown, frame->rect);
    else if (frame->disposal == PXL_CLEAR)
        clear(canvas, frame->rect);
    playback->is_shown = true;
    playback->next.frame++;
    return PIXCL_OK;
}

/* Having gone back, it leaves a mark at each half of the way that remains. So all n frames take
 * n log n steps in reverse. */
static pixcl_status play(struct player *p, pixcl_error *err)
{
    struct playback *playback = playback_of(p);
    if (!playback)
        return pxl_out_of_memory(err);
    const int *next = &playback->next.frame;
    int halfway = INT32_MAX;
    if (*next > p->index + playback->is_shown) {
        rewind_to(playback, p->index);
        playback->is_shown = false;
        halfway = (*next + p->index) / 2 + 1;
    }
    while (*next <= p->index) {
        if (*next == halfway) {
            TRY(leave_mark(playback, err));
            halfway = (*next + p->index) / 2 + 1;
        }
        TRY(show_next(p, playback, err));
    }
    pxl_pixels_copy(&p->shown, &playback->shown, p->shown.rect);
    return PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct player *p = (struct player *)reader;
    if (p->next_row == 0) {
        pthread_mutex_lock(&p->pages->lock);
        const pixcl_status status = play(p, err);
        pthread_mutex_unlock(&p->pages->lock);
        TRY(status);
    }
    for (int y = 0; y < count; y++, rows += stride)
        memcpy(rows, pxl_pixel_at(&p->shown, 0, p->next_row++), p->shown.stride);
    return PIXCL_OK;
}

static void close_player(struct pxl_reader *reader)
{
    free(((struct player *)reader)->shown.data);
    free(reader);
}

pixcl_status pxl_open_frame(pxl_decode_fn *decode, const struct pxl_input *input,
                            struct pxl_pages *pages, int index, struct pxl_pixels canvas,
                            struct pxl_reader **reader, pixcl_error *err)
{
    struct player *p = malloc(sizeof *p);
    if (!p)
        return pxl_out_of_memory(err);
    *p = (struct player){{read_rows, close_player},
                         decode,
                         input,
                         pages,
                         index,
                         .shown = pxl_pixels_alloc(canvas.layout, canvas.rect, 0)};
    *reader = &p->reader;
    return p->shown.data ? PIXCL_OK : pxl_out_of_memory(err);
}
