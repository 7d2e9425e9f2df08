/* The tags that a PNG's chunks hold. */
#include <libdeflate.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/png/format.h"
#include "codecs/tags/photoshop.h"

enum { LONGEST_KEYWORD = 79, PIXELS = 0, METRES = 1 };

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

static struct pxl_blob after_text(struct pxl_blob data)
{
    return pxl_blob_after(data, data.size ? strnlen((const char *)data.bytes, data.size) + 1 : 0);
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

static pixcl_status set_once(struct pxl_blob *blob, struct pxl_blob data, pixcl_error *err)
{
    return blob->size ? PIXCL_OK : pxl_blob_set(blob, data.bytes, data.size, err);
}

static pixcl_status take_raw_profile(const char *kind, struct pxl_blob data, struct pxl_tags *tags,
                                     pixcl_error *err)
{
    decode_raw_profile(&data);
    if (pxl_same_keyword(kind, "exif") ||
        (pxl_same_keyword(kind, "APP1") && pxl_blob_starts(data, "Exif", 4)))
        return set_once(&tags->exif, data, err);
    if (pxl_same_keyword(kind, "xmp"))
        return set_once(&tags->xmp, data, err);
    if (pxl_same_keyword(kind, "icc") || pxl_same_keyword(kind, "icm"))
        return set_once(&tags->icc, data, err);
    return pxl_photoshop_add(&tags->photoshop, data, err);
}

static pixcl_status take_named(const char *keyword, struct pxl_blob text, struct pxl_tags *tags,
                               pixcl_error *err)
{
    static const char raw[] = "Raw profile type ";
    if (pxl_starts_with(keyword, raw))
        return take_raw_profile(keyword + strlen(raw), text, tags, err);
    if (strcmp(keyword, "XML:com.adobe.xmp") == 0)
        return set_once(&tags->xmp, text, err);
    return pxl_list_add(&tags->texts, keyword, text, err);
}

struct reading {
    struct pxl_header *header;
    const char *type;
    struct pxl_blob data;
    size_t inflated; /* by all the chunks so far */
};

static pixcl_status take_text(struct reading *r, pixcl_error *err)
{
    const char *keyword = (const char *)r->data.bytes;
    struct pxl_blob text = after_text(r->data), inflated = {0};
    const size_t length = strnlen(keyword, r->data.size);
    if (length == 0 || length == r->data.size || length > LONGEST_KEYWORD)
        return PIXCL_OK;
    const bool deflated = *r->type == 'z' || (*r->type == 'i' && text.size && text.bytes[0]);
    if (*r->type != 't') /* past the method, and iTXt's language and translated keyword */
        text = *r->type == 'z' ? pxl_blob_after(text, 1)
                               : after_text(after_text(pxl_blob_after(text, 2)));
    if (!deflated)
        return take_named(keyword, text, &r->header->tags, err);
    pixcl_status status =
        r->inflated < PXL_MAX_TAG_BYTES ? inflate_tag(text, &inflated, err) : PIXCL_OK;
    r->inflated += inflated.bytes ? inflated.size : PXL_MAX_TAG_BYTES / 8;
    if (inflated.bytes)
        status = take_named(keyword, inflated, &r->header->tags, err);
    else
        r->header->warning = "some of its text is damaged or too large, and is ignored";
    pxl_blob_clear(&inflated);
    return status;
}

static pixcl_status take_icc(struct reading *r, pixcl_error *err)
{
    struct pxl_blob *icc = &r->header->tags.icc;
    TRY(inflate_tag(pxl_blob_after(after_text(r->data), 1), icc, err));
    if (!icc->size)
        r->header->warning = "its colour profile is damaged, and is ignored";
    return PIXCL_OK;
}

static pixcl_status take_exif(struct reading *r, pixcl_error *err)
{
    return pxl_blob_set(&r->header->tags.exif, r->data.bytes, r->data.size, err);
}

static int64_t field(const struct reading *r, size_t index)
{
    return (int32_t)pxl_get_be32(r->data.bytes + 4 * index);
}

static bool is(const struct reading *r, const char *type, size_t size)
{
    return strcmp(r->type, type) == 0 && r->data.size == size;
}

/* caNv, vpAg and orNT are ImageMagick's. */
static pixcl_status take_numbers(struct reading *r, pixcl_error *err)
{
    (void)err;
    struct pxl_header *header = r->header;
    const uint8_t *bytes = r->data.bytes;
    if (is(r, "pHYs", 9) && bytes[8] == METRES)
        pxl_tags_set_density(&header->tags, (double)field(r, 0) / 100, (double)field(r, 1) / 100,
                             PXL_PER_CENTIMETRE);
    if (is(r, "gAMA", 4) && field(r, 0) > 0)
        header->colors.gamma = 1e5 / (double)field(r, 0);
    for (size_t i = 0; is(r, "cHRM", 32) && i < 8; i++)
        header->colors.xy[i / 2][i % 2] = (double)field(r, i) / 1e5;
    header->colors.is_srgb |= is(r, "sRGB", 1);
    if (is(r, "cICP", PXL_CICP_BYTES))
        memcpy(header->tags.cicp, bytes, PXL_CICP_BYTES);
    if (is(r, "orNT", 1))
        header->orientation = bytes[0];
    if (is(r, "caNv", 16) || (is(r, "vpAg", 9) && bytes[8] == PIXELS)) {
        header->canvas.width = PXL_MAX(field(r, 0), 0);
        header->canvas.height = PXL_MAX(field(r, 1), 0);
    }
    if (is(r, "caNv", 16) || (is(r, "oFFs", 9) && bytes[8] == PIXELS)) {
        header->canvas.x = field(r, *r->type == 'c' ? 2 : 0);
        header->canvas.y = field(r, *r->type == 'c' ? 3 : 1);
    }
    return PIXCL_OK;
}

static const struct tag_chunk {
    const char *type;
    pixcl_status (*take)(struct reading *r, pixcl_error *err);
} tag_chunks[] = {
    {"tEXt", take_text},    {"zTXt", take_text},    {"iTXt", take_text},    {"iCCP", take_icc},
    {"eXIf", take_exif},    {"pHYs", take_numbers}, {"gAMA", take_numbers}, {"cHRM", take_numbers},
    {"sRGB", take_numbers}, {"cICP", take_numbers}, {"orNT", take_numbers}, {"caNv", take_numbers},
    {"vpAg", take_numbers}, {"oFFs", take_numbers},
};

static pixcl_status read_tag(const struct pxl_input *input, const struct pxl_png_chunk *chunk,
                             const struct tag_chunk *kind, struct reading *r, pixcl_error *err)
{
    const size_t size = chunk->size;
    uint8_t *data = malloc(size + PXL_PNG_CRC_BYTES);
    if (!data)
        return pxl_out_of_memory(err);
    r->type = kind->type;
    r->data = (struct pxl_blob){data, size};
    pixcl_status status = pxl_input_read(input, chunk->offset, data, size + PXL_PNG_CRC_BYTES, err);
    if (status == PIXCL_OK && libdeflate_crc32(libdeflate_crc32(0, kind->type, 4), data, size) ==
                                  pxl_get_be32(data + size))
        status = kind->take(r, err);
    else
        r->header->warning = "a tag fails its checksum, and is ignored";
    free(data);
    return status;
}

pixcl_status pxl_png_read_tags(const struct pxl_input *input, struct pxl_header *header,
                               pixcl_error *err)
{
    struct reading reading = {header};
    bool after_pixels = false;
    struct pxl_png_chunk chunk = {0};
    bool seen[COUNT(tag_chunks)] = {0};
    do {
        TRY(pxl_png_next_chunk(input, &chunk, err));
        after_pixels |= strcmp(chunk.type, "IDAT") == 0;
        if (after_pixels && strcmp(chunk.type, "tRNS") == 0 && header->layout.channels % 2)
            return pxl_fail(err, PIXCL_ERR_FORMAT, "bad PNG: tRNS comes after the pixels");
        for (int i = 0; i < COUNT(tag_chunks) && chunk.size <= PXL_MAX_TAG_BYTES; i++) {
            if (seen[i] || strcmp(chunk.type, tag_chunks[i].type) != 0)
                continue;
            TRY(read_tag(input, &chunk, &tag_chunks[i], &reading, err));
            seen[i] = tag_chunks[i].take != take_text;
        }
    } while (*chunk.type);
    return PIXCL_OK;
}
