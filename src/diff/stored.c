#include "diff/stored.h"

#include <math.h>
#include <stdlib.h>

#include "codecs/datatype.h"
#include "codecs/source.h"
#include "ops/geometry/orient.h"

/* A source with a sample for each pixel of two files. */
struct difference {
    struct pxl_source source;
    struct pxl_file *files[2];
};

struct side {
    const struct pxl_header *header;
    enum pxl_orientation orientation;
    struct pxl_reader *reader;
    struct pxl_pixels rows; /* one of them; or all, if the other side is stored another way up */
    const uint8_t *row;
    size_t x;
};

struct comparer {
    struct pxl_reader reader;
    struct side sides[2];
    int y;
};

/* Inks and Lab are given as 16-bit codes, whatever their depth and sense. */
static long double sample_of(const struct side *side, int channel)
{
    const struct pxl_header *header = side->header;
    const long double number =
        pxl_number_at(side->row, side->x * (size_t)header->layout.channels + (size_t)channel,
                      pxl_stored_datatype(header));
    const bool is_signed = header->lab && (channel == 1 || channel == 2);
    const long double code =
        header->layout.sample == PXL_U8 ? number * (is_signed ? 256 : 257) : number;
    return header->inks == PXL_INVERTED_CMYK ? UINT16_MAX - code : code;
}

static int color_count(const struct pxl_header *header)
{
    return header->inks ? 4 : header->layout.channels < 3 ? 1 : 3;
}

static bool pixel_differs(const struct side sides[2])
{
    const int channels =
        PXL_MIN(sides[0].header->layout.channels, sides[1].header->layout.channels);
    const int colors = color_count(sides[0].header);
    if (channels > colors && sample_of(&sides[0], colors) == 0 && sample_of(&sides[1], colors) == 0)
        return false;
    for (int c = 0; c < channels; c++) {
        const long double old = sample_of(&sides[0], c), new = sample_of(&sides[1], c);
        if (old != new && !(isnan(old) && isnan(new)))
            return true;
    }
    return false;
}

/* Mirrors a position in an upright picture of `size`, as the orientation does. */
static void mirror(int at[2], const int size[2], enum pxl_orientation orientation)
{
    static const int across =
        1 << PXL_FLOP | 1 << PXL_TURN_180 | 1 << PXL_TURN_90 | 1 << PXL_TRANSVERSE;
    static const int down =
        1 << PXL_FLIP | 1 << PXL_TURN_180 | 1 << PXL_TURN_270 | 1 << PXL_TRANSVERSE;
    at[0] = across >> orientation & 1 ? size[0] - 1 - at[0] : at[0];
    at[1] = down >> orientation & 1 ? size[1] - 1 - at[1] : at[1];
}

/* Points both sides at what the first stores at (x, y). */
static void go_to(struct side sides[2], int x, int y)
{
    const bool turned[] = {sides[0].orientation >= PXL_TRANSPOSE,
                           sides[1].orientation >= PXL_TRANSPOSE};
    int at[2], size[2];
    at[turned[0]] = x;
    at[!turned[0]] = y;
    size[turned[0]] = (int)sides->header->width;
    size[!turned[0]] = (int)sides->header->height;
    mirror(at, size, sides[0].orientation);
    mirror(at, size, sides[1].orientation);
    sides[0].row = sides[0].rows.data;
    sides[0].x = (size_t)x;
    sides[1].row = pxl_pixel_at(&sides[1].rows, 0, at[!turned[1]]);
    sides[1].x = (size_t)at[turned[1]];
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct comparer *c = (struct comparer *)reader;
    for (const int end = c->y + count; c->y < end; c->y++, rows += stride) {
        for (struct side *side = c->sides; side < c->sides + 2; side++)
            if (side->rows.ring_rows || c->y == 0)
                TRY(side->reader->read(side->reader, side->rows.data, side->rows.stride,
                                       side->rows.ring_rows ? 1 : side->rows.rect.y1, err));
        for (int x = 0; x < c->sides->header->width; x++) {
            go_to(c->sides, x, c->y);
            rows[x] = pixel_differs(c->sides) ? UINT8_MAX : 0;
        }
    }
    return PIXCL_OK;
}

static void close_comparer(struct pxl_reader *reader)
{
    struct side *sides = ((struct comparer *)reader)->sides;
    for (int i = 0; i < 2; i++) {
        if (sides[i].reader)
            sides[i].reader->close(sides[i].reader);
        free(sides[i].rows.data);
    }
    free(reader);
}

static pixcl_status open_side(const struct pxl_file *file, const struct pxl_file *first,
                              struct side *side, pixcl_error *err)
{
    const struct pxl_pixels *shape = &file->source.pixels;
    *side = (struct side){&file->header, file->orientation,
                          .rows = pxl_pixels_alloc(shape->layout, shape->rect,
                                                   file->orientation == first->orientation)};
    return side->rows.data ? pxl_file_read(file, NULL, &side->reader, err) : pxl_out_of_memory(err);
}

static pixcl_status open_comparer(struct pxl_source *source, const struct pxl_port_request *request,
                                  struct pxl_port **port, pixcl_error *err)
{
    struct comparer *comparer = calloc(1, sizeof *comparer);
    if (!comparer)
        return pxl_out_of_memory(err);
    comparer->reader = (struct pxl_reader){read_rows, close_comparer};
    struct pxl_file *const *files = ((struct difference *)source)->files;
    pixcl_status status = PIXCL_OK;
    for (int i = 0; status == PIXCL_OK && i < 2; i++)
        status = open_side(files[i], files[0], &comparer->sides[i], err);
    if (status == PIXCL_OK)
        return pxl_open_pipe(source, &comparer->reader, request, port, err);
    close_comparer(&comparer->reader);
    return status;
}

bool pxl_loading_hides_differences(const pxl_picture sides[2])
{
    const struct pxl_file *old = pxl_file_behind(&sides[0]), *new = pxl_file_behind(&sides[1]);
    if (!old || !new || old == new)
        return false;
    const struct pxl_header *a = &old->header, *b = &new->header;
    const bool are_wide = a->layout.sample == PXL_F32 && b->layout.sample == PXL_F32 &&
                          PXL_MAX(a->datatype.bytes, b->datatype.bytes) > 2;
    return sides[0].width == sides[1].width && sides[0].height == sides[1].height &&
           color_count(a) == color_count(b) && a->premultiplied == b->premultiplied &&
           (a->inks || (a->lab && b->lab) || are_wide);
}

/* The builder outlasts every job that reads the source, so its one reference is never given up. */
pxl_value pxl_stored_difference(struct pxl_builder *b, const pxl_picture sides[2])
{
    struct difference *difference =
        pxl_loading_hides_differences(sides) ? PXL_SCRATCH(b, struct difference, 1) : NULL;
    for (int i = 0; difference && i < 2; i++)
        difference->files[i] = pxl_file_as_stored(b, pxl_file_behind(&sides[i]));
    if (!difference || pxl_failed(b))
        return pxl_constant(0);
    const struct pxl_file *file = pxl_file_behind(&sides[0]);
    difference->source =
        (struct pxl_source){.references = 1,
                            .pixels = {.layout = {PXL_U8, 1}, .rect = file->source.pixels.rect},
                            .coding = {PXL_CODING_SPEED},
                            .open = open_comparer};
    const pxl_picture stored = pxl_picture_of(b, &difference->source, PIXCL_GRAY | PIXCL_U8);
    return pxl_orient(b, stored, file->orientation).ch[PXL_R];
}
