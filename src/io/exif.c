#include "io/exif.h"

#include <stdlib.h>
#include <tiff.h>

#include "io/bytes.h"

/* A directory is a count, entries of a tag, a type, a count and a value, and the next's offset. */
enum { ENTRY_BYTES = 12, TYPE_AT = 2, COUNT_AT = 4, VALUE_AT = 8, FIRST_DIRECTORY_AT = 4 };

/* What one JPEG marker holds. */
enum { MOST_COLLECTED_BYTES = 65000, MOST_ENTRIES = 256 };

const uint16_t pxl_exif_text_tags[] = {
    TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,   TIFFTAG_MODEL,     TIFFTAG_SOFTWARE,
    TIFFTAG_DATETIME,         TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT, 0};

static bool holds(struct pxl_blob exif, size_t offset, size_t size)
{
    return offset <= exif.size && size <= exif.size - offset;
}

static uint32_t get(struct pxl_blob exif, size_t offset, int size)
{
    return holds(exif, offset, (size_t)size)
               ? pxl_get_number(exif.bytes + offset, size, pxl_exif_is_big_endian(exif))
               : 0;
}

static void put(struct pxl_blob exif, size_t offset, int size, uint32_t number)
{
    if (holds(exif, offset, (size_t)size))
        pxl_put_number(exif.bytes + offset, size, pxl_exif_is_big_endian(exif), number);
}

static size_t entries_end(struct pxl_blob exif, size_t directory)
{
    return directory + 2 + (size_t)get(exif, directory, 2) * ENTRY_BYTES;
}

/* The offset of the tag's entry, or 0. */
static size_t find(struct pxl_blob exif, size_t directory, unsigned tag)
{
    const size_t end = directory ? entries_end(exif, directory) : 0;
    for (size_t entry = directory + 2; entry < end; entry += ENTRY_BYTES)
        if (get(exif, entry, 2) == tag && holds(exif, entry, ENTRY_BYTES))
            return entry;
    return 0;
}

static size_t first_directory(struct pxl_blob exif)
{
    return get(exif, FIRST_DIRECTORY_AT, 4);
}

static double number_at(struct pxl_blob exif, size_t entry)
{
    const unsigned type = entry ? get(exif, entry + TYPE_AT, 2) : TIFF_NOTYPE;
    const size_t value = get(exif, entry + VALUE_AT, type == TIFF_SHORT ? 2 : 4);
    if (type == TIFF_RATIONAL && get(exif, value + 4, 4))
        return (double)get(exif, value, 4) / get(exif, value + 4, 4);
    return type == TIFF_SHORT || type == TIFF_LONG || type == TIFF_IFD ? (double)value : 0;
}

static void set_number(struct pxl_blob exif, size_t directory, unsigned tag, uint32_t number)
{
    const size_t entry = find(exif, directory, tag);
    if (!entry)
        return;
    const bool is_short = get(exif, entry + TYPE_AT, 2) == TIFF_SHORT && number <= UINT16_MAX;
    put(exif, entry + TYPE_AT, 2, is_short ? TIFF_SHORT : TIFF_LONG);
    put(exif, entry + COUNT_AT, 4, 1);
    put(exif, entry + VALUE_AT, is_short ? 2 : 4, number);
}

void pxl_exif_tidy(struct pxl_blob *exif)
{
    static const char label[] = "Exif\0";
    if (exif->size > sizeof label && memcmp(exif->bytes, label, sizeof label) == 0)
        memmove(exif->bytes, exif->bytes + sizeof label, exif->size -= sizeof label);
    if (exif->size < PXL_EXIF_HEADER_BYTES ||
        (memcmp(exif->bytes, "II*", 4) != 0 && memcmp(exif->bytes, "MM\0*", 4) != 0))
        pxl_blob_clear(exif);
}

double pxl_exif_number(struct pxl_blob exif, unsigned tag)
{
    return number_at(exif, find(exif, first_directory(exif), tag));
}

const char *pxl_exif_text(struct pxl_blob exif, unsigned tag)
{
    const size_t entry = find(exif, first_directory(exif), tag);
    const size_t size = get(exif, entry + COUNT_AT, 4);
    const size_t text = size <= 4 ? entry + VALUE_AT : get(exif, entry + VALUE_AT, 4);
    const bool is_text = entry && get(exif, entry + TYPE_AT, 2) == TIFF_ASCII &&
                         holds(exif, text, size) && memchr(exif.bytes + text, '\0', size);
    return is_text ? (const char *)exif.bytes + text : NULL;
}

static void erase_thumbnail(struct pxl_blob *exif)
{
    const size_t link = entries_end(*exif, first_directory(*exif)), second = get(*exif, link, 4);
    const size_t start = (size_t)number_at(*exif, find(*exif, second, TIFFTAG_JPEGIFOFFSET));
    const size_t size = (size_t)number_at(*exif, find(*exif, second, TIFFTAG_JPEGIFBYTECOUNT));
    put(*exif, link, 4, 0);
    if (start <= PXL_MAX(link, PXL_EXIF_HEADER_BYTES) || start >= exif->size)
        return;
    if (size + 1 >= exif->size - start)
        exif->size = start;
    else
        memset(exif->bytes + start, 0, size);
}

void pxl_exif_refresh(struct pxl_blob *exif, int width, int height)
{
    const size_t first = first_directory(*exif);
    if (first < PXL_EXIF_HEADER_BYTES)
        return;
    const size_t camera = (size_t)pxl_exif_number(*exif, TIFFTAG_EXIFIFD);
    set_number(*exif, first, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    set_number(*exif, first, TIFFTAG_IMAGEWIDTH, (uint32_t)width);
    set_number(*exif, first, TIFFTAG_IMAGELENGTH, (uint32_t)height);
    set_number(*exif, camera, EXIFTAG_PIXELXDIMENSION, (uint32_t)width);
    set_number(*exif, camera, EXIFTAG_PIXELYDIMENSION, (uint32_t)height);
    erase_thumbnail(exif);
}

struct collection {
    const struct pxl_input *input;
    struct pxl_blob exif; /* with room for MOST_COLLECTED_BYTES */
};

/* Appends bytes of the file, and returns their new offset or 0. */
static size_t collect(struct collection *c, size_t offset, size_t size)
{
    const size_t at = c->exif.size;
    if (size >= MOST_COLLECTED_BYTES - at ||
        pxl_input_read(c->input, offset, c->exif.bytes + at, size, NULL) != PIXCL_OK)
        return 0;
    c->exif.size += size + size % 2;
    return at;
}

static bool is_pointer(unsigned tag)
{
    return tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD;
}

static bool is_wanted(unsigned tag, bool in_first)
{
    for (const uint16_t *text = pxl_exif_text_tags; *text; text++)
        if (tag == *text)
            return true;
    if (in_first || is_pointer(tag))
        return in_first && is_pointer(tag);
    return tag != EXIFTAG_MAKERNOTE && tag != TIFFTAG_INTEROPERABILITYIFD; /* they hold offsets */
}

static size_t collect_directory(struct collection *c, size_t offset, bool is_first);

/* Collects what the entry points to. Returns whether it is to be kept. */
static bool collect_value(struct collection *c, size_t entry, bool in_first)
{
    static const uint8_t type_sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    const unsigned tag = get(c->exif, entry, 2), type = get(c->exif, entry + TYPE_AT, 2);
    if (!is_wanted(tag, in_first) || type >= sizeof type_sizes)
        return false;
    const size_t size = (size_t)get(c->exif, entry + COUNT_AT, 4) * type_sizes[type];
    const size_t from = get(c->exif, entry + VALUE_AT, 4);
    if (size <= 4 && !is_pointer(tag))
        return true;
    if (is_pointer(tag))
        put(c->exif, entry + TYPE_AT, 2, TIFF_LONG);
    const size_t to = is_pointer(tag) ? collect_directory(c, from, false) : collect(c, from, size);
    put(c->exif, entry + VALUE_AT, 4, (uint32_t)to);
    return to != 0;
}

/* Returns the copy's offset, or 0 if it has no entries. */
static size_t collect_directory(struct collection *c, size_t offset, bool is_first)
{
    const size_t directory = collect(c, offset, 2);
    const size_t count = get(c->exif, directory, 2);
    if (!directory || count > MOST_ENTRIES || !collect(c, offset + 2, count * ENTRY_BYTES + 4))
        return 0;
    const size_t start = directory + 2, end = start + count * ENTRY_BYTES;
    size_t kept = start;
    for (size_t entry = start; entry < end; entry += ENTRY_BYTES) {
        if (collect_value(c, entry, is_first)) {
            memmove(c->exif.bytes + kept, c->exif.bytes + entry, ENTRY_BYTES);
            kept += ENTRY_BYTES;
        }
    }
    memset(c->exif.bytes + kept, 0, end + 4 - kept);
    put(c->exif, directory, 2, (uint32_t)((kept - start) / ENTRY_BYTES));
    return kept > start ? directory : 0;
}

pixcl_status pxl_exif_from_tiff(const struct pxl_input *input, struct pxl_blob *exif,
                                pixcl_error *err)
{
    struct collection c = {input, {calloc(MOST_COLLECTED_BYTES, 1)}};
    if (!c.exif.bytes)
        return pxl_out_of_memory(err);
    collect(&c, 0, PXL_EXIF_HEADER_BYTES);
    pxl_exif_tidy(&c.exif);
    const size_t first = c.exif.size ? collect_directory(&c, first_directory(c.exif), true) : 0;
    put(c.exif, FIRST_DIRECTORY_AT, 4, (uint32_t)first);
    if (!first)
        pxl_blob_clear(&c.exif);
    *exif = c.exif;
    return PIXCL_OK;
}
