#include "steps/escapes_properties.h"

#include <stdlib.h>
#include <tiff.h>
#include <time.h>

#include "base/bytes.h"
#include "codecs/tags/edit.h"
#include "codecs/tags/exif_fields.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tags/texts.h"
#include "color/profile.h"

/* A list that is built by printing, so that any number of items takes linear time. */
struct finding {
    struct pxl_inquiry *q;
    const char *pattern;
    struct pxl_text list;
    size_t count;
};

static void add(struct finding *f, const char *name, const char *value)
{
    if (!*name || !pxl_name_matches(f->pattern, name))
        return;
    pxl_text_append(&f->list, name, strlen(name) + 1);
    pxl_text_append(&f->list, value, strlen(value) + 1);
    f->count++;
}

PXL_PRINTF(3) static void add_printed(struct finding *f, const char *name, const char *format, ...)
{
    char value[96];
    va_list args;
    va_start(args, format);
    pxl_vformat(value, sizeof value, format, args);
    va_end(args);
    add(f, name, value);
}

static void add_list(struct finding *f, struct pxl_blob list)
{
    for (struct pxl_item item; pxl_list_next(&list, &item);)
        add(f, item.name, item.value);
}

static void add_date(struct finding *f, const char *name, time_t seconds)
{
    struct tm t;
    if (gmtime_r(&seconds, &t))
        add_printed(f, name, "%d-%02d-%02dT%02d:%02d:%02d+00:00", t.tm_year + 1900, t.tm_mon + 1,
                    t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec);
}

static void add_dates(struct finding *f)
{
    struct stat status;
    if (!f->q->tags->format || stat(f->q->subject.path, &status) != 0)
        return;
    add_date(f, "date:create", status.st_ctime);
    add_date(f, "date:modify", status.st_mtime);
}

static void add_jpeg_header(struct finding *f)
{
    enum { GRAY = 1, RGB = 2, CMYK = 4 }; /* as libjpeg numbers them */
    const struct pxl_inquiry *q = f->q;
    add_printed(f, "jpeg:colorspace", "%d", q->is_cmyk ? CMYK : q->is_gray ? GRAY : RGB);
    add_printed(f, "jpeg:sampling-factor", "%dx%d%s%s", PXL_MAX(q->tags->chroma_x, 1),
                PXL_MAX(q->tags->chroma_y, 1), q->is_gray ? "" : ",1x1,1x1",
                q->is_cmyk ? ",1x1" : "");
}

static void add_png_header(struct finding *f)
{
    static const char *const types[] = {"Grayscale", "", "Truecolor", "Indexed",
                                        "GrayAlpha", "", "RGBA"};
    uint8_t bytes[13];
    if (pxl_inquiry_chunk(f->q, "IHDR", bytes, sizeof bytes) < sizeof bytes)
        return;
    const int bits = bytes[8], type = bytes[9] % COUNT(types), is_interlaced = bytes[12];
    add_printed(f, "png:IHDR.bit-depth-orig", "%d", bits);
    add_printed(f, "png:IHDR.bit_depth", "%d", bits);
    add_printed(f, "png:IHDR.color-type-orig", "%d", type);
    add_printed(f, "png:IHDR.color_type", "%d (%s)", type, types[type]);
    add(f, "png:IHDR.interlace_method", is_interlaced ? "1 (Adam7 method)" : "0 (Not interlaced)");
    add_printed(f, "png:IHDR.width,height", "%u, %u", pxl_get_be32(bytes), pxl_get_be32(bytes + 4));
    if (type == 3)
        add_printed(f, "png:PLTE.number_colors", "%d", f->q->palette_size);
    if (pxl_inquiry_chunk(f->q, "pHYs", bytes, sizeof bytes) == 9)
        add_printed(f, "png:pHYs", "x_res=%u, y_res=%u, units=%d", pxl_get_be32(bytes),
                    pxl_get_be32(bytes + 4), bytes[8]);
}

static void add_tiff_fields(struct finding *f, const struct pxl_ifd *ifd, bool big_endian)
{
    static const char *const kinds[] = {"min-is-white", "min-is-black", "RGB",  "palette",
                                        "unknown",      "separated",    "YCBCR"};
    const double kind = pxl_ifd_number(pxl_ifd_find(ifd, TIFFTAG_PHOTOMETRIC), 0, big_endian);
    const double rows = pxl_ifd_number(pxl_ifd_find(ifd, TIFFTAG_ROWSPERSTRIP), 0, big_endian);
    add(f, "tiff:endian", big_endian ? "msb" : "lsb");
    add(f, "tiff:photometric", kind < COUNT(kinds) ? kinds[(int)kind] : "unknown");
    if (rows > 0)
        add_printed(f, "tiff:rows-per-strip", "%.0f", rows);
}

static void add_tiff_header(struct finding *f)
{
    struct pxl_inquiry *q = f->q;
    struct pxl_ifd_file file;
    struct pxl_ifd ifd;
    struct pxl_arena arena = {0};
    if (q->file && !pxl_failed(&q->b) && pxl_ifd_open(q->file->input, &file) &&
        pxl_ifd_read(&file, q->file->pages->items[q->file->page].offset, &arena, &ifd,
                     &q->b.error) == PIXCL_OK)
        add_tiff_fields(f, &ifd, file.big_endian);
    pxl_arena_free(&arena);
}

/* A field has one line, and the orientation is the one that is still to be applied. */
static void add_exif(struct finding *f)
{
    const struct pxl_tags *tags = f->q->tags;
    const bool has_prefix = pxl_starts_with(f->pattern, PXL_EXIF_PREFIX);
    struct pxl_blob fields = {0};
    if (!pxl_failed(&f->q->b) && (has_prefix || strpbrk(f->pattern, "*?[")))
        pxl_exif_list(tags->exif, has_prefix ? f->pattern + strlen(PXL_EXIF_PREFIX) : "*", &fields,
                      &f->q->b.error);
    for (size_t i = 0; i < fields.size; i++)
        fields.bytes[i] = fields.bytes[i] && fields.bytes[i] < ' ' ? '.' : fields.bytes[i];
    add_list(f, fields);
    if (pxl_texts_find(fields, PXL_EXIF_PREFIX "Orientation"))
        add_printed(f, PXL_EXIF_PREFIX "Orientation", "%d",
                    PXL_MAX(pxl_tags_orientation(tags), PXL_UPRIGHT));
    pxl_blob_clear(&fields);
}

/* A dataset that is repeated, as a keyword is, has semicolons between its values. */
static void add_iptc(struct finding *f)
{
    struct pxl_blob rest = pxl_photoshop_iptc(f->q->tags->photoshop);
    struct pxl_text values = {0};
    for (struct pxl_dataset dataset; pxl_iptc_next(&rest, &dataset);) {
        char name[16];
        pxl_format(name, sizeof name, "iptc:%u:%u", dataset.record, dataset.number);
        if (pxl_same_name(name, f->pattern))
            pxl_text_printf(&values, ";%.*s", (int)dataset.value.size,
                            dataset.value.size ? (const char *)dataset.value.bytes : "");
    }
    f->list.failed |= values.failed;
    if (values.length)
        add(f, f->pattern, values.chars + 1);
    free(values.chars);
}

static void add_all(struct finding *f)
{
    struct pxl_inquiry *q = f->q;
    struct pxl_blob comment = {0};
    add_dates(f);
    add_list(f, q->tags->texts);
    if (!pxl_failed(&q->b))
        pxl_tags_list_comment(q->tags, &comment, &q->b.error);
    add_list(f, comment);
    pxl_blob_clear(&comment);
    if (pxl_is_format(q, "JPEG"))
        add_jpeg_header(f);
    if (pxl_is_format(q, "TIFF"))
        add_tiff_header(f);
    add_png_header(f);
    add_exif(f);
    add_iptc(f);
    if (q->tags->icc.size && pxl_name_matches(f->pattern, "icc:description"))
        add(f, "icc:description", pxl_profile_description(&q->b, q->tags->icc));
    add_list(f, q->subject.properties);
}

/* In any case. Of two alike, the one that was added later comes first. */
static int by_name(const void *a, const void *b)
{
    const struct pxl_item *first = a, *second = b;
    const int order = pxl_compare_names(first->name, second->name);
    return order ? order : (first->name < second->name) - (first->name > second->name);
}

struct pxl_items pxl_find_properties(struct pxl_inquiry *q, const char *pattern)
{
    struct finding f = {q, pattern};
    add_all(&f);
    if (f.list.failed)
        pxl_refuse_memory(&q->b);
    if (!f.list.chars || !pxl_hold(&q->b, free, f.list.chars))
        return (struct pxl_items){0};
    struct pxl_items found = {PXL_SCRATCH(&q->b, struct pxl_item, f.count)};
    if (!found.items || pxl_failed(&q->b))
        return found;
    struct pxl_blob rest = {(uint8_t *)f.list.chars, f.list.length};
    for (size_t i = 0; i < f.count; i++)
        pxl_list_next(&rest, &found.items[i]);
    qsort(found.items, f.count, sizeof *found.items, by_name);
    for (size_t i = 0; i < f.count; i++)
        if (!found.count || !pxl_same_name(found.items[i].name, found.items[found.count - 1].name))
            found.items[found.count++] = found.items[i];
    return found;
}

const char *pxl_find_property(struct pxl_inquiry *q, const char *name)
{
    char usual[64];
    const char *field;
    if (pxl_starts_with(name, PXL_EXIF_PREFIX) &&
        pxl_exif_name(name + strlen(PXL_EXIF_PREFIX), &field, NULL) == PIXCL_OK) {
        pxl_format(usual, sizeof usual, PXL_EXIF_PREFIX "%s", field);
        name = usual;
    }
    const struct pxl_items found = pxl_find_properties(q, name);
    return found.count ? found.items[0].value : NULL;
}
