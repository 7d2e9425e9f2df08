/* PNG's chunks, and the tags that they hold. */
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

#include "io/bytes.h"
#include "io/png_format.h"

static const double inches_a_metre = 1 / 0.0254;

/* An iTXt chunk's keyword, and then no compression, language or translation. */
static const char xmp_keyword[] = "XML:com.adobe.xmp";
static const char xmp_label[] = "XML:com.adobe.xmp\0\0\0\0";
static const char raw_xmp_keyword[] = "Raw profile type xmp";
static const char icc_label[] = "ICC profile\0";

/* Leaves the blob empty if the data is damaged or too large. */
static pixcl_status inflate_tag(struct pxl_blob data, struct pxl_blob *blob, pixcl_error *err)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    bool has_memory = inflater != NULL;
    for (size_t room = 1 << 14;
         has_memory && result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= PXL_MAX_TAG_BYTES;
         room *= 8) {
        pxl_blob_clear(blob);
        has_memory = (blob->bytes = malloc(room)) != NULL;
        if (has_memory)
            result = libdeflate_zlib_decompress(inflater, data.bytes, data.size, blob->bytes, room,
                                                &blob->size);
    }
    libdeflate_free_decompressor(inflater);
    if (result != LIBDEFLATE_SUCCESS)
        pxl_blob_clear(blob);
    return has_memory ? PIXCL_OK : pxl_out_of_memory(err);
}

static struct pxl_blob after_bytes(struct pxl_blob data, size_t count)
{
    count = PXL_MIN(count, data.size);
    return (struct pxl_blob){data.bytes + count, data.size - count};
}

static struct pxl_blob after_text(struct pxl_blob data)
{
    return after_bytes(data, strnlen((const char *)data.bytes, data.size) + 1);
}

static pixcl_status take_icc(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    return inflate_tag(after_bytes(after_text(data), 1), &header->tags.icc, err);
}

static pixcl_status take_exif(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    return pxl_blob_set(&header->tags.exif, data.bytes, data.size, err);
}

static pixcl_status take_xmp(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    const bool compressed = data.size > sizeof xmp_keyword && data.bytes[sizeof xmp_keyword];
    const struct pxl_blob text = after_text(after_text(after_bytes(after_text(data), 2)));
    return compressed ? inflate_tag(text, &header->tags.xmp, err)
                      : pxl_blob_set(&header->tags.xmp, text.bytes, text.size, err);
}

static pixcl_status take_plain_xmp(struct pxl_blob data, struct pxl_header *header,
                                   pixcl_error *err)
{
    const struct pxl_blob text = after_text(data);
    return pxl_blob_set(&header->tags.xmp, text.bytes, text.size, err);
}

static pixcl_status take_deflated_xmp(struct pxl_blob data, struct pxl_header *header,
                                      pixcl_error *err)
{
    return inflate_tag(after_bytes(after_text(data), 1), &header->tags.xmp, err);
}

/* ImageMagick's form is an empty line, a name, a size, and then lines of hexadecimal digits. */
static void decode_raw_profile(struct pxl_blob *blob)
{
    static const char digits[16] = "0123456789abcdef";
    size_t count = 0;
    unsigned byte = 0;
    for (size_t i = 0, lines = 0; i < blob->size; i++) {
        const char *digit = memchr(digits, blob->bytes[i], sizeof digits);
        lines += blob->bytes[i] == '\n';
        if (digit && lines >= 3) {
            byte = byte << 4 | (unsigned)(digit - digits);
            blob->bytes[count++ / 2] = (uint8_t)byte;
        }
    }
    blob->size = count / 2;
}

static pixcl_status take_raw_xmp(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    TRY(take_plain_xmp(data, header, err));
    decode_raw_profile(&header->tags.xmp);
    return PIXCL_OK;
}

static pixcl_status take_deflated_raw_xmp(struct pxl_blob data, struct pxl_header *header,
                                          pixcl_error *err)
{
    TRY(take_deflated_xmp(data, header, err));
    decode_raw_profile(&header->tags.xmp);
    return PIXCL_OK;
}

static pixcl_status take_density(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    (void)err;
    if (data.size == 9 && data.bytes[8] == 1)
        pxl_tags_set_density(&header->tags, pxl_get_be32(data.bytes) / 100.0,
                             pxl_get_be32(data.bytes + 4) / 100.0, PXL_PER_CENTIMETRE);
    return PIXCL_OK;
}

static pixcl_status take_frames(struct pxl_blob data, struct pxl_header *header, pixcl_error *err)
{
    (void)err;
    header->has_more_pictures = data.size == 8 && pxl_get_be32(data.bytes) > 1;
    return PIXCL_OK;
}

static const struct tag_chunk {
    const char *type;
    pixcl_status (*take)(struct pxl_blob data, struct pxl_header *header, pixcl_error *err);
    const char *keyword; /* that starts a text chunk with XMP in it; else NULL */
} tag_chunks[] = {
    {"iCCP", take_icc},
    {"eXIf", take_exif},
    {"iTXt", take_xmp, xmp_keyword},
    {"pHYs", take_density},
    {"acTL", take_frames},
    {"tEXt", take_plain_xmp, xmp_keyword},
    {"zTXt", take_deflated_xmp, xmp_keyword},
    {"tEXt", take_raw_xmp, raw_xmp_keyword},
    {"zTXt", take_deflated_raw_xmp, raw_xmp_keyword},
};

static pixcl_status read_tag(const struct pxl_input *input, uint64_t offset, size_t size,
                             const struct tag_chunk *kind, struct pxl_header *header,
                             pixcl_error *err)
{
    uint8_t *data = malloc(size + PXL_PNG_CRC_BYTES);
    if (!data)
        return pxl_out_of_memory(err);
    pixcl_status status = pxl_input_read(input, offset, data, size + PXL_PNG_CRC_BYTES, err);
    const bool wanted =
        status == PIXCL_OK && (!kind->keyword || (size > strlen(kind->keyword) &&
                                                  strcmp((const char *)data, kind->keyword) == 0));
    if (wanted)
        status = libdeflate_crc32(libdeflate_crc32(0, kind->type, 4), data, size) ==
                         pxl_get_be32(data + size)
                     ? kind->take((struct pxl_blob){data, size}, header, err)
                     : pxl_fail(err, PIXCL_ERR_FORMAT, "bad PNG: %s: CRC error", kind->type);
    free(data);
    return status;
}

pixcl_status pxl_png_read_tags(const struct pxl_input *input, struct pxl_header *header,
                               pixcl_error *err)
{
    const uint64_t end = pxl_input_size(input);
    bool seen[COUNT(tag_chunks)] = {0};
    for (uint64_t offset = PXL_PNG_SIGNATURE_BYTES; offset + PXL_PNG_HEAD_BYTES <= end;) {
        uint8_t head[PXL_PNG_HEAD_BYTES];
        TRY(pxl_input_read(input, offset, head, sizeof head, err));
        const uint64_t data = offset + sizeof head, size = pxl_get_be32(head);
        offset = data + size + PXL_PNG_CRC_BYTES;
        if (memcmp(head + 4, "IEND", 4) == 0)
            break;
        if (offset > end)
            return memcmp(head + 4, "IDAT", 4) == 0 ? pxl_truncated(err) : PIXCL_OK;
        for (int i = 0; i < COUNT(tag_chunks); i++) {
            const bool found = tag_chunks[i].keyword ? header->tags.xmp.size > 0 : seen[i];
            if (found || size > PXL_MAX_TAG_BYTES || memcmp(head + 4, tag_chunks[i].type, 4) != 0)
                continue;
            TRY(read_tag(input, data, size, &tag_chunks[i], header, err));
            seen[i] = true;
        }
    }
    return PIXCL_OK;
}

static pixcl_status write_labelled(struct pxl_output *output, const char *type, const char *label,
                                   size_t label_size, const void *data, size_t size,
                                   pixcl_error *err)
{
    uint8_t head[PXL_PNG_HEAD_BYTES], tail[PXL_PNG_CRC_BYTES];
    pxl_put_be32(head, (uint32_t)(label_size + size));
    memcpy(head + 4, type, 4);
    const uint32_t crc = libdeflate_crc32(libdeflate_crc32(0, type, 4), label, label_size);
    pxl_put_be32(tail, libdeflate_crc32(crc, data, size));
    TRY(pxl_output_write(output, head, sizeof head, err));
    TRY(pxl_output_write(output, label, label_size, err));
    TRY(pxl_output_write(output, data, size, err));
    return pxl_output_write(output, tail, sizeof tail, err);
}

pixcl_status pxl_png_write_chunk(struct pxl_output *output, const char *type, const void *data,
                                 size_t size, pixcl_error *err)
{
    return write_labelled(output, type, "", 0, data, size, err);
}

static pixcl_status write_icc(struct pxl_output *output, struct pxl_blob icc, pixcl_error *err)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    const size_t room = deflater ? libdeflate_zlib_compress_bound(deflater, icc.size) : 0;
    uint8_t *packed = room ? malloc(room) : NULL;
    const size_t size =
        packed ? libdeflate_zlib_compress(deflater, icc.bytes, icc.size, packed, room) : 0;
    const pixcl_status status =
        packed ? write_labelled(output, "iCCP", icc_label, sizeof icc_label, packed, size, err)
               : pxl_out_of_memory(err);
    free(packed);
    libdeflate_free_compressor(deflater);
    return status;
}

pixcl_status pxl_png_write_tags(struct pxl_output *output, const struct pxl_tags *tags,
                                pixcl_error *err)
{
    if (tags->icc.size)
        TRY(write_icc(output, tags->icc, err));
    if (tags->x_dpi > 0) {
        uint8_t density[9] = {[8] = 1};
        pxl_put_be32(density, (uint32_t)lround(tags->x_dpi * inches_a_metre));
        pxl_put_be32(density + 4, (uint32_t)lround(tags->y_dpi * inches_a_metre));
        TRY(pxl_png_write_chunk(output, "pHYs", density, sizeof density, err));
    }
    if (tags->exif.size)
        TRY(pxl_png_write_chunk(output, "eXIf", tags->exif.bytes, tags->exif.size, err));
    return tags->xmp.size ? write_labelled(output, "iTXt", xmp_label, sizeof xmp_label,
                                           tags->xmp.bytes, tags->xmp.size, err)
                          : PIXCL_OK;
}
