#include "steps/escapes_inquiry.h"

#include <math.h>

#include "codecs/png/format.h"
#include "codecs/tags/texts.h"
#include "engine/image.h"
#include "ops/photo/statistics.h"

static const struct pxl_format_names formats[] = {
    {"jpg", "JPEG", "Joint Photographic Experts Group JFIF format", "image/jpeg", "JPEG"},
    {"mpo", "JPEG", "Joint Photographic Experts Group JFIF format", "image/jpeg", "JPEG"},
    {"png", "PNG", "Portable Network Graphics", "image/png", "Zip"},
    {"gif", "GIF", "CompuServe graphics interchange format", "image/gif", "LZW"},
    {"tif", "TIFF", "Tagged Image File Format", "image/tiff", "None"},
    {"webp", "WEBP", "WebP Image Format", "image/webp"},
    {"heic", "HEIC", "High Efficiency Image Format", "image/heic"},
    {"avif", "AVIF", "AV1 Image File Format", "image/avif"},
    {"jxl", "JXL", "JPEG XL (ISO/IEC 18181)", "image/jxl"},
    {"jp2", "JP2", "JPEG-2000 File Format Syntax", "image/jp2", "JPEG2000"},
    {"svg", "SVG", "Scalable Vector Graphics", "image/svg+xml"},
    {"ico", "ICO", "Microsoft icon"},
    {"bmp", "BMP", "Microsoft Windows bitmap image", "image/bmp"},
    {"bmp3", "BMP3", "Microsoft Windows bitmap image (V3)", "image/bmp", "None"},
    {"pbm", "PBM", "Portable bitmap format (black and white)", "image/x-portable-bitmap"},
    {"pgm", "PGM", "Portable graymap format (gray scale)", "image/x-portable-greymap"},
    {"ppm", "PPM", "Portable pixmap format (color)", "image/x-portable-pixmap"},
    {"pam", "PAM", "Common 2-dimensional bitmap format", "image/x-portable-anymap"},
    {"pnm", "PNM", "Portable anymap", "image/x-portable-pixmap"},
    {"pfm", "PFM", "Portable float format"},
};

/* Some formats' variants have names of their own, which only a file's first bytes tell. */
static const char *variant(const struct pxl_inquiry *q)
{
    enum { BMP_HEADER_SIZE_AT = 14, BMP3_HEADER_SIZE = 40 };
    static const char *const netpbm[] = {"pbm", "pgm", "ppm", "pbm", "pgm", "ppm", "pam"};
    uint8_t start[BMP_HEADER_SIZE_AT + 1] = {0};
    if (q->file)
        pxl_input_read(q->file->input, 0, start,
                       PXL_MIN(sizeof start, pxl_input_size(q->file->input)), NULL);
    if (start[0] == 'P' && start[1] >= '1' && start[1] <= '7')
        return netpbm[start[1] - '1'];
    return start[0] == 'B' && start[1] == 'M' && start[BMP_HEADER_SIZE_AT] == BMP3_HEADER_SIZE
               ? "bmp3"
               : q->tags->format;
}

static struct pxl_format_names format_of(const struct pxl_inquiry *q)
{
    const char *extension = q->subject.format ? q->subject.format : variant(q);
    for (int i = 0; extension && i < COUNT(formats); i++)
        if (pxl_same_name(extension, formats[i].extension))
            return formats[i];
    return (struct pxl_format_names){.name = extension ? extension : ""};
}

size_t pxl_inquiry_chunk(const struct pxl_inquiry *q, const char *type, uint8_t *bytes, size_t most)
{
    struct pxl_png_chunk chunk = {0};
    while (q->file && pxl_is_format(q, "PNG") &&
           pxl_png_next_chunk(q->file->input, &chunk, NULL) == PIXCL_OK && *chunk.type &&
           strcmp(chunk.type, "IDAT") != 0) {
        const size_t size = PXL_MIN(chunk.size, most);
        if (strcmp(chunk.type, type) == 0)
            return pxl_input_read(q->file->input, chunk.offset, bytes, size, NULL) ? 0 : size;
    }
    return 0;
}

/* ImageMagick reads grey PNG and JPEG through a palette too. */
static int palette_size(const struct pxl_inquiry *q)
{
    enum { PNG_BITS_AT = 8, PNG_TYPE_AT, PNG_INDEXED = 3 };
    uint8_t head[PNG_TYPE_AT + 1] = {0}, palette[3 * 256];
    if (!q->file || q->picture->depth != PXL_U8)
        return 0;
    if (pxl_inquiry_chunk(q, "IHDR", head, sizeof head))
        return head[PNG_TYPE_AT] == PNG_INDEXED
                   ? (int)pxl_inquiry_chunk(q, "PLTE", palette, sizeof palette) / 3
               : head[PNG_TYPE_AT] == 0 ? 1 << PXL_MIN(head[PNG_BITS_AT], 8)
                                        : 0;
    if (q->tags->paletted || (pxl_is_format(q, "JPEG") && q->is_gray))
        return 1 << (q->tags->bits ? PXL_MIN(q->tags->bits, 8) : 8);
    return 0;
}

/* What ImageMagick makes itself has 16 bits, and so has a drawing. */
static int depth_of(const struct pxl_inquiry *q)
{
    const char *set = pxl_texts_find(q->subject.properties, "depth");
    double bits;
    if (set && pxl_scan_number(&set, &bits) && bits >= 1 && bits <= 64)
        return (int)bits;
    if ((!q->tags->format && q->subject.format) || pxl_is_format(q, "SVG"))
        return 16;
    if (pxl_is_format(q, "PNG") && q->is_gray && q->palette_size && !q->tags->paletted)
        return (int)lround(log2(q->palette_size));
    if (q->tags->bits && !q->tags->paletted)
        return q->tags->bits;
    return 8 * (q->picture->datatype.bytes ? q->picture->datatype.bytes : (int)q->picture->depth);
}

/* pixcl plays an animation as it reads it, where ImageMagick gives the parts that are stored. */
static void take_geometry(struct pxl_inquiry *q)
{
    const struct pxl_timing *timing = &q->tags->timing;
    const bool is_part = q->file && !q->subject.is_whole && !timing->is_unoptimized &&
                         !pxl_rect_empty(timing->stored);
    const struct pxl_rect part = is_part ? timing->stored : pxl_bounds(q->picture);
    const struct pxl_rect page = q->picture->page;
    q->width = pxl_rect_width(part);
    q->height = pxl_rect_height(part);
    q->page = (struct pxl_rect){page.x0 - part.x0, page.y0 - part.y0, page.x1 - part.x0,
                                page.y1 - part.y0};
}

static void fill_defaults(struct pxl_inquiry *q)
{
    struct pxl_subject *s = &q->subject;
    s->path = s->path ? s->path : "";
    s->input = s->input ? s->input : s->path;
    s->file_size = s->file_size ? s->file_size : q->tags->origin_size;
    s->file_width = s->file_width ? s->file_width : q->width;
    s->file_height = s->file_height ? s->file_height : q->height;
    s->count = PXL_MAX(s->count, s->index + 1);
    s->precision = s->precision > 0 ? PXL_MIN(s->precision, 40) : 6;
}

void pxl_inquiry_start(struct pxl_inquiry *q, const struct pxl_subject *subject,
                       struct pxl_text *text)
{
    const pxl_picture *picture = &subject->image->picture;
    *q = (struct pxl_inquiry){pxl_context_builder(subject->image->context),
                              text,
                              *subject,
                              picture,
                              pxl_tags_of(picture),
                              pxl_file_behind(picture)};
    q->format = format_of(q);
    q->channels = pxl_format_layout(pxl_natural_format(picture)).channels;
    q->is_gray = q->channels < 3;
    q->has_alpha = q->channels % 2 == 0;
    q->is_cmyk = q->file && q->file->header.inks;
    q->palette_size = palette_size(q);
    q->depth = depth_of(q);
    take_geometry(q);
    fill_defaults(q);
    pxl_say(q, "%s", "");
}

pixcl_status pxl_inquiry_finish(struct pxl_inquiry *q, pixcl_error *err)
{
    if (q->text->failed)
        pxl_refuse_memory(&q->b);
    return pxl_builder_finish(&q->b, err);
}

struct pxl_space_names pxl_inquiry_space(const struct pxl_inquiry *q)
{
    static const struct pxl_space_names names[] = {
        [PXL_MODEL_RGB] = {"sRGB", "srgb"},     [PXL_MODEL_HSL] = {"HSL", "hsl"},
        [PXL_MODEL_HSB] = {"HSB", "hsb"},       [PXL_MODEL_LAB] = {"CIELab", "cielab"},
        [PXL_MODEL_YCBCR] = {"YCbCr", "ycbcr"}, [PXL_MODEL_CMY] = {"CMY", "cmy"},
        [PXL_MODEL_CMYK] = {"CMYK", "srgb"}};
    const enum pxl_model model = q->is_cmyk ? PXL_MODEL_CMYK : pxl_model_of(q->picture);
    if (model == PXL_MODEL_RGB && q->is_gray)
        return (struct pxl_space_names){q->picture->linear ? "LinearGray" : "Gray", "gray"};
    return model == PXL_MODEL_RGB && q->picture->linear ? (struct pxl_space_names){"RGB", "rgb"}
                                                        : names[model];
}

/* What was computed is not rounded to its file's 8 bits. */
static enum pxl_sample finest_sample(const struct pxl_inquiry *q)
{
    return q->file ? q->picture->depth : PXL_MAX(q->picture->depth, PXL_U16);
}

const pixcl_statistics *pxl_inquiry_statistics(struct pxl_inquiry *q)
{
    pxl_picture picture = *q->picture;
    picture.depth = finest_sample(q);
    if (!q->statistics && (q->statistics = PXL_SCRATCH(&q->b, pixcl_statistics, 4)))
        pxl_take_statistics(q->b.context, &picture, q->statistics, &q->b.error);
    return pxl_failed(&q->b) ? NULL : q->statistics;
}

const struct pxl_census *pxl_inquiry_census(struct pxl_inquiry *q, unsigned wants)
{
    if (!q->has_census || (wants & ~q->census.wants)) {
        pxl_take_census(&q->b, *q->picture, PXL_MIN(finest_sample(q), PXL_U16),
                        wants | q->census.wants, &q->census);
        q->has_census = true;
    }
    return &q->census;
}
