/* A bitmap's header, bit fields, palette and profile. */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "codecs/bmp/dib.h"

/* Where the fields are, in all headers but the core one. */
enum { WIDTH = 4, HEIGHT = 8, BITS = 14, METHOD = 16, DENSITY = 24, COLORS = 32, MASKS = 40 };
enum { SPACE = 56, PROFILE = 112, PROFILE_SIZE = 116, OS2_BYTES = 64, WITH_ALPHA_MASK = 56 };

struct reading {
    const struct pxl_input *input;
    struct pxl_dib_place place;
    uint8_t bytes[PXL_DIB_V5]; /* with zeros for the fields that a short one lacks */
    uint32_t size;
    uint64_t next; /* past what has been read */
};

static uint32_t field(const struct reading *r, int offset, int size)
{
    return pxl_get_number(r->bytes + offset, size, false);
}

static pixcl_status read_next(struct reading *r, void *bytes, size_t size, pixcl_error *err)
{
    r->next += size;
    return r->next > r->place.end ? pxl_truncated(err)
                                  : pxl_input_read(r->input, r->next - size, bytes, size, err);
}

static pixcl_status read_shape(struct reading *r, struct pxl_dib *dib, pixcl_error *err)
{
    TRY(read_next(r, r->bytes, 4, err));
    r->size = field(r, 0, 4);
    if (r->size < PXL_DIB_CORE || r->size > PXL_DIB_V5)
        return pxl_bad_bmp(err, "its header is of no known size");
    TRY(read_next(r, r->bytes + 4, r->size - 4, err));
    const bool is_core = r->size == PXL_DIB_CORE;
    const int64_t height = is_core ? (int64_t)field(r, 6, 2) : (int32_t)field(r, HEIGHT, 4);
    dib->width = is_core ? (int64_t)field(r, WIDTH, 2) : (int32_t)field(r, WIDTH, 4);
    dib->height = llabs(height) / (r->place.is_icon ? 2 : 1);
    dib->is_top_down = height < 0;
    dib->bits = (int)field(r, is_core ? 10 : BITS, 2);
    dib->method = (enum pxl_dib_method)PXL_MIN(field(r, METHOD, 4), UINT8_MAX);
    return dib->width < 0 ? pxl_bad_bmp(err, "its width is negative") : PIXCL_OK;
}

static bool has_fields(const struct pxl_dib *dib)
{
    return dib->method == PXL_DIB_FIELDS || dib->method == PXL_DIB_ALPHA_FIELDS;
}

static bool is_supported(const struct reading *r, const struct pxl_dib *dib)
{
    const int bits = dib->bits;
    if (has_fields(dib)) /* to OS/2, that number is a fax's coding */
        return (bits == 16 || bits == 32) && r->size >= PXL_DIB_INFO && r->size != OS2_BYTES;
    if (dib->method == PXL_DIB_PLAIN)
        return bits == 1 || bits == 2 || bits == 4 || (bits && bits % 8 == 0 && bits <= 32);
    return !r->place.is_icon && ((dib->method == PXL_DIB_RLE8 && bits == 8) ||
                                 (dib->method == PXL_DIB_RLE4 && bits == 4));
}

/* They follow a header that is too short to hold them. */
static pixcl_status read_masks(struct reading *r, struct pxl_dib *dib, pixcl_error *err)
{
    const int width = dib->bits == 16 ? 5 : 8;
    for (int c = PXL_R; c <= PXL_B; c++)
        dib->masks[c] = ((1U << width) - 1) << (PXL_B - c) * width;
    if (!has_fields(dib))
        return PIXCL_OK;
    const uint32_t end = dib->method == PXL_DIB_FIELDS ? MASKS + 12 : WITH_ALPHA_MASK;
    if (r->size < end)
        TRY(read_next(r, r->bytes + r->size, end - r->size, err));
    for (int c = PXL_R; c <= PXL_A; c++)
        dib->masks[c] = field(r, MASKS + 4 * c, 4);
    return PIXCL_OK;
}

/* A short palette may be known only by where the pixels start. What it lacks is black. */
static pixcl_status read_palette(struct reading *r, struct pxl_dib *dib, pixcl_error *err)
{
    const size_t size = r->size == PXL_DIB_CORE ? 3 : 4,
                 most = dib->bits <= 8 ? 1U << dib->bits : 0;
    uint64_t count = field(r, COLORS, 4) ? field(r, COLORS, 4) : most;
    if (r->place.pixels >= r->next)
        count = PXL_MIN(count, (r->place.pixels - r->next) / size);
    dib->pixels = r->place.pixels >= r->next ? r->place.pixels : r->next + count * size;
    if (most && !count)
        return pxl_bad_bmp(err, "its palette is missing");
    uint8_t bytes[4 * PXL_MAX_COLORS] = {0};
    TRY(read_next(r, bytes, PXL_MIN(count, most) * size, err));
    dib->is_gray = most > 0;
    for (size_t i = 0; i < PXL_MAX_COLORS; i++) {
        const uint8_t *bgr = bytes + i * size;
        dib->colors[i] = pxl_pack(bgr[2], bgr[1], bgr[0], UINT8_MAX);
        dib->is_gray &= bgr[0] == bgr[1] && bgr[0] == bgr[2];
    }
    return PIXCL_OK;
}

/* A pixel's fourth byte is either alpha, or zero throughout. */
static pixcl_status look_for_alpha(const struct reading *r, struct pxl_dib *dib, uint64_t end,
                                   pixcl_error *err)
{
    const uint32_t mask = pxl_pack(0, 0, 0, UINT8_MAX);
    uint32_t pixels[4096];
    for (uint64_t at = dib->pixels; at < end && !dib->masks[PXL_A]; at += sizeof pixels) {
        const size_t size = (size_t)PXL_MIN(end - at, sizeof pixels);
        TRY(pxl_check_cancelled(err));
        TRY(pxl_input_read(r->input, at, pixels, size, err));
        for (size_t i = 0; i < size / sizeof *pixels; i++)
            dib->masks[PXL_A] |= pixels[i] & mask ? mask : 0;
    }
    return PIXCL_OK;
}

static pixcl_status find_pixels(const struct reading *r, struct pxl_dib *dib, pixcl_error *err)
{
    if (pxl_dib_has_runs(dib) ||
        PXL_MAX(dib->width, dib->height) > PXL_MAX_SIDE) /* which is refused for its size */
        return PIXCL_OK;
    const uint64_t height = (uint64_t)dib->height;
    const uint64_t end = dib->pixels + pxl_dib_row_size(dib->width, dib->bits) * height;
    if (end > r->place.end)
        return pxl_truncated(err);
    if (dib->bits == 32 && !has_fields(dib))
        TRY(look_for_alpha(r, dib, end, err));
    if (!r->place.is_icon || dib->masks[PXL_A])
        return PIXCL_OK;
    dib->stencil = end;
    return end + pxl_dib_row_size(dib->width, 1) * height > r->place.end ? pxl_truncated(err)
                                                                         : PIXCL_OK;
}

static pixcl_status read_tags(const struct reading *r, const struct pxl_dib *dib,
                              struct pxl_header *header, pixcl_error *err)
{
    struct pxl_tags *tags = &header->tags;
    tags->paletted = dib->bits <= 8;
    tags->bits = dib->bits < 8 ? dib->bits : 0;
    pxl_tags_set_density(tags, field(r, DENSITY, 4) / 100.0, field(r, DENSITY + 4, 4) / 100.0,
                         PXL_PER_CENTIMETRE);
    const uint64_t start = r->place.header + field(r, PROFILE, 4);
    const size_t size = field(r, PROFILE_SIZE, 4);
    if (memcmp(r->bytes + SPACE, "DEBM", 4) != 0 || size == 0)
        return PIXCL_OK;
    if (size > PXL_MAX_TAG_BYTES || start + size > r->place.end) {
        header->warning = "its colour profile is damaged, and is ignored";
        return PIXCL_OK;
    }
    tags->icc = (struct pxl_blob){malloc(size), size};
    return tags->icc.bytes ? pxl_input_read(r->input, start, tags->icc.bytes, size, err)
                           : pxl_out_of_memory(err);
}

pixcl_status pxl_dib_read_header(const struct pxl_input *input, struct pxl_dib_place place,
                                 struct pxl_dib *dib, struct pxl_header *tags, pixcl_error *err)
{
    struct reading r = {input, place, .next = place.header};
    TRY(read_shape(&r, dib, err));
    if (!is_supported(&r, dib))
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "a BMP of %d bits a pixel with compression method %d is not supported",
                        dib->bits, (int)dib->method);
    TRY(read_masks(&r, dib, err));
    TRY(read_palette(&r, dib, err));
    TRY(find_pixels(&r, dib, err));
    return tags ? read_tags(&r, dib, tags, err) : PIXCL_OK;
}
