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
    struct pxl_reader *reader;
    uint8_t *row;
};

struct comparer {
    struct pxl_reader reader;
    struct side sides[2];
};

/* Inks and Lab are given as 16-bit codes, whatever their depth and sense. */
static long double sample_of(const struct side *side, size_t x, int channel)
{
    const struct pxl_header *header = side->header;
    const long double number =
        pxl_number_at(side->row, x * (size_t)header->layout.channels + (size_t)channel,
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

static bool pixel_differs(const struct side sides[2], size_t x)
{
    const int channels =
        PXL_MIN(sides[0].header->layout.channels, sides[1].header->layout.channels);
    const int colors = color_count(sides[0].header);
    if (channels > colors && sample_of(&sides[0], x, colors) == 0 &&
        sample_of(&sides[1], x, colors) == 0)
        return false;
    for (int c = 0; c < channels; c++) {
        const long double old = sample_of(&sides[0], x, c), new = sample_of(&sides[1], x, c);
        if (old != new && !(isnan(old) && isnan(new)))
            return true;
    }
    return false;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    const struct side *sides = ((struct comparer *)reader)->sides;
    for (int y = 0; y < count; y++, rows += stride) {
        for (int i = 0; i < 2; i++)
            TRY(sides[i].reader->read(sides[i].reader, sides[i].row, 0, 1, err));
        for (size_t x = 0; x < (size_t)sides->header->width; x++)
            rows[x] = pixel_differs(sides, x) ? UINT8_MAX : 0;
    }
    return PIXCL_OK;
}

static void close_comparer(struct pxl_reader *reader)
{
    struct side *sides = ((struct comparer *)reader)->sides;
    for (int i = 0; i < 2; i++) {
        if (sides[i].reader)
            sides[i].reader->close(sides[i].reader);
        free(sides[i].row);
    }
    free(reader);
}

static pixcl_status open_side(struct pxl_file *file, struct side *side, pixcl_error *err)
{
    *side =
        (struct side){&file->header, .row = calloc((size_t)file->source.pixels.rect.x1, PXL_U16)};
    return side->row ? pxl_file_read(file, &side->reader, err) : pxl_out_of_memory(err);
}

static pixcl_status open_comparer(struct pxl_source *source, const struct pxl_port_request *request,
                                  struct pxl_port **port, pixcl_error *err)
{
    struct comparer *comparer = calloc(1, sizeof *comparer);
    if (!comparer)
        return pxl_out_of_memory(err);
    comparer->reader = (struct pxl_reader){read_rows, close_comparer};
    pixcl_status status = PIXCL_OK;
    for (int i = 0; status == PIXCL_OK && i < 2; i++)
        status = open_side(((struct difference *)source)->files[i], &comparer->sides[i], err);
    if (status == PIXCL_OK)
        return pxl_open_pipe(source, &comparer->reader, request, port, err);
    close_comparer(&comparer->reader);
    return status;
}

bool pxl_hide_samples(const pxl_picture sides[2])
{
    const struct pxl_file *old = pxl_file_behind(&sides[0]), *new = pxl_file_behind(&sides[1]);
    if (!old || !new || old == new || old->orientation != new->orientation)
        return false;
    const struct pxl_header *a = &old->header, *b = &new->header;
    const bool are_wide = a->layout.sample == PXL_F32 && b->layout.sample == PXL_F32 &&
                          PXL_MAX(a->datatype.bytes, b->datatype.bytes) > 2;
    return a->width == b->width && a->height == b->height && color_count(a) == color_count(b) &&
           a->premultiplied == b->premultiplied && (a->inks || (a->lab && b->lab) || are_wide);
}

/* The builder outlasts every job that reads the source, so its one reference is never given up. */
pxl_value pxl_stored_difference(struct pxl_builder *b, const pxl_picture sides[2])
{
    struct difference *difference =
        pxl_hide_samples(sides) ? PXL_SCRATCH(b, struct difference, 1) : NULL;
    for (int i = 0; difference && i < 2; i++)
        difference->files[i] = pxl_file_as_stored(b, pxl_file_behind(&sides[i]));
    if (!difference || pxl_failed(b))
        return pxl_constant(0);
    const struct pxl_file *file = pxl_file_behind(&sides[0]);
    difference->source =
        (struct pxl_source){.references = 1,
                            .pixels = {.layout = {PXL_U8, 1}, .rect = file->source.pixels.rect},
                            .coding_speed = PXL_CODING_SPEED,
                            .open = open_comparer};
    const pxl_picture stored = pxl_picture_of(b, &difference->source, PIXCL_GRAY | PIXCL_U8);
    return pxl_orient(b, stored, file->orientation).ch[PXL_R];
}
