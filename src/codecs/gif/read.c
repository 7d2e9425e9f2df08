/* Reading GIF through giflib. As in browsers, the screen grows to hold the first frame, later ones
 * are cut to it, and what no frame covers is clear. */
#include <gif_lib.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "codecs/gif/gif.h"

enum { IMAGE = ',', EXTENSION = '!', TRAILER = ';' };

#define damaged(err, cause) pxl_fail(err, PIXCL_ERR_FORMAT, "bad GIF: " cause)

struct decoder {
    struct pxl_reader reader;
    struct pxl_cursor cursor;
    pixcl_error error; /* of the input */
    GifFileType *gif;
    struct pxl_tags *tags; /* for comments, or NULL */
    int plays;

    /* The latest frame */
    GraphicsControlBlock control;
    struct pxl_rect frame;
    bool has_ended;

    struct pxl_rect window; /* that is delivered */
    int channels, next_row;
    uint32_t colors[PXL_MAX_COLORS];
    uint8_t *line;
    struct pxl_pixels indexes; /* of the frame's part within the window */
};

static int read_bytes(GifFileType *gif, GifByteType *bytes, int size)
{
    struct decoder *d = gif->UserData;
    return pxl_cursor_read(&d->cursor, bytes, (size_t)size, &d->error) == PIXCL_OK ? size : 0;
}

static pixcl_status failure(const struct decoder *d, int code, pixcl_error *err)
{
    TRY(pxl_error_copy(err, &d->error));
    return code == D_GIF_ERR_NOT_ENOUGH_MEM ? pxl_out_of_memory(err)
                                            : damaged(err, "the compressed pixels are damaged");
}

static pixcl_status checked(const struct decoder *d, int result, pixcl_error *err)
{
    return result == GIF_OK ? PIXCL_OK : failure(d, d->gif->Error, err);
}

static pixcl_status open_file(struct decoder *d, const struct pxl_input *input, pixcl_error *err)
{
    *d = (struct decoder){.cursor = {input}, .plays = 1};
    int code = 0;
    d->gif = DGifOpen(d, read_bytes, &code);
    /* Any bytes describe a screen, so giflib fails only for want of them or of memory. */
    return d->gif ? PIXCL_OK : failure(d, D_GIF_ERR_NOT_ENOUGH_MEM, err);
}

static void close_file(struct decoder *d)
{
    if (d->gif)
        DGifCloseFile(d->gif, NULL);
    pxl_cursor_close(&d->cursor);
}

/* A block's first byte is the number of those that follow. */
static pixcl_status read_blocks(struct decoder *d, struct pxl_text *comment, pixcl_error *err)
{
    int kind;
    GifByteType *block;
    TRY(checked(d, DGifGetExtension(d->gif, &kind, &block), err));
    if (block && kind == GRAPHICS_EXT_FUNC_CODE && block[0] >= 4)
        DGifExtensionToGCB(4, block + 1, &d->control);
    const bool loops =
        block && kind == APPLICATION_EXT_FUNC_CODE && block[0] == 11 &&
        (!memcmp(block + 1, "NETSCAPE2.0", 11) || !memcmp(block + 1, "ANIMEXTS1.0", 11));
    while (block) {
        if (loops && block[0] >= 3 && block[1] == 1) {
            const int repeats = (int)pxl_get_number(block + 2, 2, false);
            d->plays = repeats ? repeats + 1 : 0;
        }
        if (d->tags && kind == COMMENT_EXT_FUNC_CODE &&
            d->tags->texts.size + comment->length < PXL_MAX_TAG_BYTES)
            pxl_text_append(comment, (const char *)block + 1, block[0]);
        TRY(checked(d, DGifGetExtensionNext(d->gif, &block), err));
    }
    return comment->failed ? pxl_out_of_memory(err) : PIXCL_OK;
}

static pixcl_status read_extension(struct decoder *d, pixcl_error *err)
{
    struct pxl_text comment = {0};
    pixcl_status status = read_blocks(d, &comment, err);
    if (status == PIXCL_OK && comment.length)
        status = pxl_list_add(&d->tags->texts, "Comment",
                              (struct pxl_blob){(uint8_t *)comment.chars, comment.length}, err);
    free(comment.chars);
    return status;
}

/* Reads up to the next frame's pixels. The trailer may be missing after a whole frame, and some
 * encoders leave zeros between the records. */
static pixcl_status next_frame(struct decoder *d, pixcl_error *err)
{
    d->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    uint8_t record = d->cursor.offset == pxl_input_size(d->cursor.input) ? TRAILER : 0;
    while (record != IMAGE && record != TRAILER) {
        TRY(pxl_check_cancelled(err));
        TRY(pxl_cursor_read(&d->cursor, &record, 1, err));
        if (record == EXTENSION)
            TRY(read_extension(d, err));
        else if (record && record != IMAGE && record != TRAILER)
            return damaged(err, "a record is of no known kind");
    }
    d->has_ended = record == TRAILER;
    if (d->has_ended)
        return PIXCL_OK;
    TRY(checked(d, DGifGetImageHeader(d->gif), err));
    const GifImageDesc *image = &d->gif->Image;
    d->frame = (struct pxl_rect){image->Left, image->Top, image->Left + image->Width,
                                 image->Top + image->Height};
    return PIXCL_OK;
}

static pixcl_status skip_frame(struct decoder *d, pixcl_error *err)
{
    for (uint8_t size = 1; size; pxl_cursor_skip(&d->cursor, size))
        TRY(pxl_cursor_read(&d->cursor, &size, 1, err));
    return PIXCL_OK;
}

/* When the latest frame is the first. */
static struct pxl_rect screen_of(const struct decoder *d)
{
    return pxl_rect_sized(PXL_MAX(d->gif->SWidth, d->frame.x1),
                          PXL_MAX(d->gif->SHeight, d->frame.y1));
}

static struct pxl_page page_of(const struct decoder *d, uint64_t offset, struct pxl_rect screen)
{
    /* An early draft gave restoring the number 4. */
    static const enum pxl_disposal disposals[8] = {
        [DISPOSE_BACKGROUND] = PXL_CLEAR, [DISPOSE_PREVIOUS] = PXL_RESTORE, [4] = PXL_RESTORE};
    struct pxl_page page = {offset, .rect = pxl_rect_intersect(d->frame, screen), .blends = true,
                            disposals[d->control.DisposalMode], d->control.DelayTime / 100.0};
    if (pxl_rect_empty(page.rect)) { /* it only takes its time */
        page.rect = pxl_rect_sized(1, 1);
        page.disposal = PXL_LEAVE;
    }
    return page;
}

static pixcl_status list_frames(struct decoder *d, struct pxl_pages *pages, pixcl_error *err)
{
    for (struct pxl_rect screen = {0};;) {
        const uint64_t offset = d->cursor.offset;
        TRY(next_frame(d, err));
        if (d->has_ended)
            return PIXCL_OK;
        screen = pages->count ? screen : screen_of(d);
        TRY(pxl_pages_add(pages, page_of(d, offset, screen), err));
        TRY(skip_frame(d, err));
    }
}

pixcl_status pxl_list_gif(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct decoder d;
    pixcl_status status = open_file(&d, input, err);
    if (status == PIXCL_OK)
        status = list_frames(&d, pages, err);
    close_file(&d);
    pages->plays = d.plays;
    pages->animated = pages->count > 1;
    pages->count = pages->animated ? pages->count : 0;
    return status;
}

static const ColorMapObject *color_map(const struct decoder *d)
{
    return d->gif->Image.ColorMap ? d->gif->Image.ColorMap : d->gif->SColorMap;
}

/* Without a palette, the first two colours are black and white, and the others grey. */
static void take_colors(struct decoder *d)
{
    const ColorMapObject *map = color_map(d);
    for (int i = 0; i < PXL_MAX_COLORS; i++) {
        const uint8_t gray = map ? 0 : i == 1 ? UINT8_MAX : (uint8_t)i;
        const GifColorType color =
            map && i < map->ColorCount ? map->Colors[i] : (GifColorType){gray, gray, gray};
        d->colors[i] = pxl_pack(color.Red, color.Green, color.Blue,
                                i == d->control.TransparentColor ? 0 : UINT8_MAX);
    }
}

/* Decodes the row that is stored at `index`, and keeps what the window shows of it. */
static pixcl_status decode_row(struct decoder *d, int index, pixcl_error *err)
{
    const struct pxl_rect frame = d->frame, shown = d->indexes.rect;
    TRY(pxl_check_cancelled(err));
    TRY(checked(d, DGifGetLine(d->gif, d->line, pxl_rect_width(frame)), err));
    const int y =
        frame.y0 +
        (d->gif->Image.Interlace ? pxl_gif_interlaced_row(index, pxl_rect_height(frame)) : index);
    if (y < shown.y1)
        memcpy(pxl_pixel_at(&d->indexes, shown.x0, y), d->line, (size_t)pxl_rect_width(shown));
    return PIXCL_OK;
}

/* An interlaced frame is decoded whole, and any other a row at a time. */
static pixcl_status start(struct decoder *d, pixcl_error *err)
{
    const struct pxl_rect shown = pxl_rect_intersect(d->frame, d->window);
    if (pxl_rect_empty(shown))
        return PIXCL_OK;
    take_colors(d);
    const bool interlaced = d->gif->Image.Interlace;
    d->line = malloc((size_t)pxl_rect_width(d->frame));
    d->indexes = pxl_pixels_alloc((struct pxl_layout){PXL_U8, 1}, shown, interlaced ? 0 : 1);
    if (!d->line || !d->indexes.data)
        return pxl_out_of_memory(err);
    for (int i = 0; interlaced && i < pxl_rect_height(d->frame); i++)
        TRY(decode_row(d, i, err));
    return PIXCL_OK;
}

static void paint_row(const struct decoder *d, int y, uint8_t *row)
{
    const struct pxl_rect shown = d->indexes.rect;
    const uint8_t *indexes = pxl_pixel_at(&d->indexes, shown.x0, y);
    const size_t width = (size_t)pxl_rect_width(shown);
    row += (size_t)(shown.x0 - d->window.x0) * (size_t)d->channels;
    for (size_t x = 0; d->channels == 4 && x < width; x++)
        memcpy(row + 4 * x, &d->colors[indexes[x]], 4);
    for (size_t x = 0; d->channels == 3 && x < width; x++)
        memcpy(row + 3 * x, &d->colors[indexes[x]], 3);
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (d->next_row == 0)
        TRY(start(d, err));
    for (int i = 0; i < count; i++, rows += stride) {
        const int y = d->window.y0 + d->next_row++;
        memset(rows, 0, (size_t)pxl_rect_width(d->window) * (size_t)d->channels);
        if (y < d->indexes.rect.y0 || y >= d->indexes.rect.y1)
            continue;
        if (!d->gif->Image.Interlace)
            TRY(decode_row(d, y - d->frame.y0, err));
        paint_row(d, y, rows);
    }
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    close_file(d);
    free(d->line);
    free(d->indexes.data);
    free(d);
}

/* Comments may come after any frame. */
static pixcl_status read_tags(struct decoder *d, pixcl_error *err)
{
    d->tags->bits = color_map(d) ? color_map(d)->BitsPerPixel % 8 : 0;
    d->tags->paletted = true;
    d->tags->interlaced = d->gif->Image.Interlace;
    while (!d->has_ended) {
        TRY(skip_frame(d, err));
        TRY(next_frame(d, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_decode_gif(const struct pxl_decoding *decoding, struct pxl_header *header,
                            struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    const pixcl_status status = open_file(d, decoding->input, err);
    d->reader = (struct pxl_reader){read_rows, close_decoder};
    *reader = &d->reader;
    TRY(status);
    d->tags = decoding->only_header ? &header->tags : NULL;
    const struct pxl_page *page = decoding->page && decoding->page->offset ? decoding->page : NULL;
    if (page && page->offset > d->cursor.offset)
        pxl_cursor_skip(&d->cursor, page->offset - d->cursor.offset);
    TRY(next_frame(d, err));
    if (d->has_ended)
        return damaged(err, "it holds no picture");
    d->window = page ? page->rect : screen_of(d);
    const bool is_opaque = d->control.TransparentColor == NO_TRANSPARENT_COLOR &&
                           pxl_rect_contains(d->frame, d->window);
    d->channels = is_opaque ? 3 : 4;
    header->width = pxl_rect_width(d->window);
    header->height = pxl_rect_height(d->window);
    header->layout = (struct pxl_layout){PXL_U8, d->channels};
    return d->tags ? read_tags(d, err) : PIXCL_OK;
}
