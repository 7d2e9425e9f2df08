#include "codecs/jpeg2000/header.h"

#include <math.h>

#include "codecs/files/boxes.h"

static pixcl_status take_colors(struct pxl_fields fields, struct pxl_jp2_boxes *boxes,
                                struct pxl_tags *tags, pixcl_error *err)
{
    enum { BY_NUMBER = 1, BY_SIMPLE_PROFILE, BY_ANY_PROFILE };
    const uint64_t method = pxl_take_field(&fields, 3) >> 16;
    if (method == BY_SIMPLE_PROFILE || method == BY_ANY_PROFILE) {
        const struct pxl_blob space = pxl_blob_after(fields.rest, 16);
        boxes->space = pxl_blob_starts(space, "CMYK", 4) ? PXL_JP2_CMYK : PXL_JP2_UNKNOWN;
        return pxl_blob_set(&tags->icc, fields.rest.bytes, fields.rest.size, err);
    }
    const unsigned space = method == BY_NUMBER ? (unsigned)pxl_take_field(&fields, 4) : 0;
    if (space && space != PXL_JP2_CMYK && (space < PXL_JP2_SRGB || space > PXL_JP2_YCC))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "JPEG 2000's colour space %u is not supported",
                        space);
    boxes->space = (enum pxl_jp2_space)space;
    return PIXCL_OK;
}

static void take_palette(struct pxl_fields fields, struct pxl_jp2_boxes *boxes)
{
    pxl_take_field(&fields, 2); /* its entries */
    boxes->palette_channels = (int)pxl_take_field(&fields, 1);
    for (int i = 0; i < boxes->palette_channels; i++) {
        const int bits = (int)(pxl_take_field(&fields, 1) & INT8_MAX) + 1;
        boxes->palette_bits = PXL_MAX(boxes->palette_bits, bits);
    }
}

/* Each channel has its number, its kind and its colour. */
static bool is_premultiplied(struct pxl_fields channels)
{
    enum { PREMULTIPLIED_OPACITY = 2 };
    for (uint64_t left = pxl_take_field(&channels, 2); left; left--)
        if ((pxl_take_field(&channels, 6) >> 16 & UINT16_MAX) == PREMULTIPLIED_OPACITY)
            return true;
    return false;
}

/* Two fractions, down and across, and then their powers of ten; in pixels a metre. */
static void take_density(struct pxl_fields fields, struct pxl_tags *tags)
{
    double density[2];
    for (int i = 0; i < 2; i++) {
        const double numerator = (double)pxl_take_field(&fields, 2);
        density[i] = numerator / fmax((double)pxl_take_field(&fields, 2), 1);
    }
    for (int i = 0; i < 2; i++)
        density[i] *= pow(10, (int8_t)pxl_take_field(&fields, 1) - 2);
    pxl_tags_set_density(tags, density[1], density[0], PXL_PER_CENTIMETRE);
}

static pixcl_status take_tag(struct pxl_blob body, struct pxl_tags *tags, pixcl_error *err)
{
    enum { UUID_BYTES = 16 };
    static const char xmp[] = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac";
    struct pxl_blob *tag = pxl_blob_starts(body, "JpgTiffExif->JP2", UUID_BYTES) ? &tags->exif
                           : pxl_blob_starts(body, xmp, UUID_BYTES)              ? &tags->xmp
                                                                                 : NULL;
    body = pxl_blob_after(body, UUID_BYTES);
    return tag ? pxl_blob_set(tag, body.bytes, body.size, err) : PIXCL_OK;
}

/* `body` holds each box in turn. */
static pixcl_status read_boxes(const struct pxl_input *input, struct pxl_blob *body,
                               struct pxl_jp2_boxes *boxes, struct pxl_tags *tags, pixcl_error *err)
{
    TRY(pxl_read_box(input, &(uint64_t){0}, "jp2h", body, err));
    TRY(take_colors((struct pxl_fields){pxl_find_box(*body, "colr")}, boxes, tags, err));
    take_palette((struct pxl_fields){pxl_find_box(*body, "pclr")}, boxes);
    boxes->is_premultiplied = is_premultiplied((struct pxl_fields){pxl_find_box(*body, "cdef")});
    take_density((struct pxl_fields){pxl_find_box(*body, "res /resc")}, tags);
    take_density((struct pxl_fields){pxl_find_box(*body, "res /resd")}, tags);
    uint64_t offset = 0;
    do {
        TRY(pxl_read_box(input, &offset, "uuid", body, err));
        TRY(take_tag(*body, tags, err));
    } while (body->bytes);
    return PIXCL_OK;
}

pixcl_status pxl_jp2_read_boxes(const struct pxl_input *input, struct pxl_jp2_boxes *boxes,
                                struct pxl_tags *tags, pixcl_error *err)
{
    struct pxl_blob body = {0};
    const pixcl_status status = read_boxes(input, &body, boxes, tags, err);
    pxl_blob_clear(&body);
    return status;
}
