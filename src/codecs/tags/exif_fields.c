#include "codecs/tags/exif_fields.h"

#include <math.h>
#include <stdlib.h>
#include <tiff.h>

#include "base/bytes.h"
#include "codecs/tags/texts.h"

enum { CODE_BYTES = 8, GPS_METHOD = 27, GPS_AREA = 28, DATE_COUNT = 20 };

#define FIELD(name, directory, tag, type, count) \
    {name, PXL_EXIF_##directory, tag, TIFF_##type, count},
static const struct field {
    char name[36];
    uint8_t directory;
    uint16_t tag;
    uint8_t type;
    uint16_t count;
} fields[] = {
#include "codecs/tags/exif_fields.def"
};
#undef FIELD

/* NULL after refusing. */
static const struct field *find_field(const char *name, pixcl_error *err)
{
    static const char *const older[][2] = {{"ISOSpeedRatings", "PhotographicSensitivity"},
                                           {"ExifImageWidth", "PixelXDimension"},
                                           {"ExifImageLength", "PixelYDimension"}};
    for (int i = 0; i < COUNT(older); i++)
        name = pxl_same_name(name, older[i][0]) ? older[i][1] : name;
    for (int i = 0; i < COUNT(fields); i++)
        if (pxl_same_name(name, fields[i].name))
            return &fields[i];
    struct pxl_nearest nearest = {.word = name};
    for (int i = 0; i < COUNT(fields); i++)
        pxl_nearest_offer(&nearest, fields[i].name);
    struct pxl_builder b = {0};
    pxl_refuse_unknown(&b, "EXIF field", &nearest);
    pxl_builder_finish(&b, err);
    return NULL;
}

pixcl_status pxl_exif_name(const char *name, const char **usual, pixcl_error *err)
{
    const struct field *field = find_field(name, err);
    *usual = field ? field->name : name;
    return field ? PIXCL_OK : PIXCL_ERR_ARGUMENT;
}

static bool is_fraction(unsigned type)
{
    return type == TIFF_RATIONAL || type == TIFF_SRATIONAL;
}

static bool is_signed(unsigned type)
{
    return type == TIFF_SBYTE || type == TIFF_SSHORT || type == TIFF_SLONG ||
           type == TIFF_SRATIONAL;
}

/* The bytes of one number, of which a fraction has two. */
static int number_size(unsigned type)
{
    return is_fraction(type) ? 4 : (int)pxl_ifd_size(&(struct pxl_ifd_entry){0, (uint16_t)type, 1});
}

/* Whether it is a text after the name of its encoding. */
static bool is_coded(const struct field *field)
{
    return field->tag == EXIFTAG_USERCOMMENT || field->tag == GPS_METHOD || field->tag == GPS_AREA;
}

/* Whether it is four digits. */
static bool is_version(const struct field *field)
{
    return field->type == TIFF_UNDEFINED && strstr(field->name, "Version");
}

/* Reading */

static double number_at(const uint8_t *bytes, unsigned type, bool big_endian)
{
    const int size = number_size(type);
    const union {
        uint64_t bits;
        double real;
    } wide = {pxl_get_wide(bytes, size, big_endian)};
    const union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    if (type == TIFF_DOUBLE || type == TIFF_FLOAT)
        return type == TIFF_DOUBLE ? wide.real : narrow.real;
    const double range = ldexp(1, 8 * size), number = (double)wide.bits;
    return is_signed(type) && number >= range / 2 ? number - range : number;
}

static void print_numbers(struct pxl_text *text, const struct pxl_ifd_entry *entry,
                          const char *comma, bool big_endian)
{
    const size_t size = (size_t)number_size(entry->type);
    for (size_t i = 0; i < pxl_ifd_size(entry) / size && !text->failed; i++)
        pxl_text_printf(text, "%s%.10g",
                        !i                                  ? ""
                        : is_fraction(entry->type) && i % 2 ? "/"
                                                            : comma,
                        number_at(entry->value + i * size, entry->type, big_endian));
}

static void print_utf16(struct pxl_text *text, struct pxl_blob units, bool big_endian)
{
    for (; units.size >= 2; units = pxl_blob_after(units, 2)) {
        uint32_t code = pxl_get_number(units.bytes, 2, big_endian);
        if (code >> 10 == 0x36 && units.size >= 4) { /* the first of a pair */
            units = pxl_blob_after(units, 2);
            code = 0x10000 +
                   ((code & 0x3ff) << 10 | (pxl_get_number(units.bytes, 2, big_endian) & 0x3ff));
        }
        const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        char bytes[4] = {(char)((more ? 0xf80u >> more : 0) | code >> 6 * more)};
        for (int i = 1; i <= more; i++)
            bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3f));
        pxl_text_append(text, bytes, (size_t)more + 1);
    }
}

static void print_value(struct pxl_text *text, const struct field *field,
                        const struct pxl_ifd_entry *entry, bool big_endian)
{
    const struct pxl_blob value = {entry->value, pxl_ifd_size(entry)};
    const bool has_code = is_coded(field) && entry->type != TIFF_ASCII && value.size >= CODE_BYTES;
    if (has_code && pxl_blob_starts(value, "UNICODE", CODE_BYTES))
        print_utf16(text, pxl_blob_after(value, CODE_BYTES), big_endian);
    else if (pxl_starts_with(field->name, "WinXP"))
        print_utf16(text, value, false);
    else if (has_code || entry->type == TIFF_ASCII || is_version(field))
        pxl_text_printf(text, "%s", (const char *)value.bytes + (has_code ? CODE_BYTES : 0));
    else
        print_numbers(text, entry, field->type == TIFF_RATIONAL && field->count == 3 ? "," : ", ",
                      big_endian);
}

static pixcl_status list_field(const struct pxl_exif *exif, const struct field *field,
                               struct pxl_blob *list, pixcl_error *err)
{
    const struct pxl_ifd_entry *entry =
        pxl_ifd_find(&exif->directories[field->directory], field->tag);
    if (field->type == TIFF_IFD ? !exif->offsets[field->directory] : !entry)
        return PIXCL_OK;
    struct pxl_text text = {0};
    if (field->type == TIFF_IFD)
        pxl_text_printf(&text, "%.0f", (double)exif->offsets[field->directory]);
    else
        print_value(&text, field, entry, exif->big_endian);
    char name[sizeof PXL_EXIF_PREFIX + sizeof field->name];
    pxl_format(name, sizeof name, PXL_EXIF_PREFIX "%s", field->name);
    const pixcl_status status =
        text.failed
            ? pxl_out_of_memory(err)
            : pxl_list_add(list, name, (struct pxl_blob){(uint8_t *)text.chars, text.length}, err);
    free(text.chars);
    return status;
}

pixcl_status pxl_exif_list(struct pxl_blob bytes, const char *pattern, struct pxl_blob *list,
                           pixcl_error *err)
{
    struct pxl_exif exif = {0};
    pixcl_status status = pxl_exif_parse(&exif, bytes, err);
    for (int i = 0; status == PIXCL_OK && bytes.size && i < COUNT(fields); i++)
        if (pxl_name_matches(pattern, fields[i].name))
            status = list_field(&exif, &fields[i], list, err);
    pxl_arena_free(&exif.arena);
    return status;
}

/* Setting. Each of these fills an entry that has room to spare, and gives its count, or 0 if the
 * text is malformed. */

/* The nearest fraction with a power of ten below it that fits. */
static void make_fraction(double parts[2])
{
    while (fabs(parts[0] - round(parts[0])) > 1e-6 && fabs(parts[0]) < 2e8 && parts[1] < 1e9) {
        parts[0] *= 10;
        parts[1] *= 10;
    }
    parts[0] = round(parts[0]);
}

static bool scan_value(const char **text, unsigned type, double parts[2])
{
    parts[1] = 1;
    if (!pxl_scan_number(text, &parts[0]))
        return false;
    if (is_fraction(type) && **text == '/') {
        ++*text;
        return pxl_scan_number(text, &parts[1]);
    }
    if (is_fraction(type))
        make_fraction(parts);
    return true;
}

static size_t put_numbers(const struct pxl_ifd_entry *entry, const char *text, bool big_endian)
{
    const int size = number_size(entry->type);
    const double range = ldexp(1, 8 * size), least = is_signed(entry->type) ? -range / 2 : 0;
    uint8_t *next = entry->value;
    size_t count = 0;
    for (text = pxl_skip_spaces(text); *text; count++) {
        double parts[2];
        if (count == entry->count || !scan_value(&text, entry->type, parts))
            return 0;
        for (int i = 0; i < 1 + is_fraction(entry->type); i++, next += size) {
            if (parts[i] != floor(parts[i]) || parts[i] < least || parts[i] >= least + range)
                return 0;
            pxl_put_number(next, size, big_endian, (uint64_t)(int64_t)parts[i]);
        }
        if (*text && *text != ',' && *text != ' ')
            return 0;
        text = pxl_skip_spaces(text + (*text == ','));
    }
    return count;
}

/* Gives the bytes, with a null unit at their end. */
static size_t put_utf16(uint8_t *units, const uint8_t *text, bool big_endian)
{
    size_t size = 0;
    while (*text) {
        const int more = (*text >= 0xc0) + (*text >= 0xe0) + (*text >= 0xf0);
        if (*text >> 6 == 2 || *text > 0xf4)
            return 0;
        uint32_t code = *text++ & (more ? 0x3fu >> more : 0x7f);
        for (int i = 0; i < more; i++) {
            if (*text >> 6 != 2)
                return 0;
            code = code << 6 | (*text++ & 0x3f);
        }
        if (code >= 0x10000) {
            pxl_put_number(units + size, 2, big_endian, 0xd800 + ((code - 0x10000) >> 10));
            code = 0xdc00 | (code & 0x3ff);
            size += 2;
        }
        pxl_put_number(units + size, 2, big_endian, code);
        size += 2;
    }
    return size + 2;
}

static size_t put_coded(uint8_t *value, const char *text, bool big_endian)
{
    size_t length = 0;
    while (text[length] && (uint8_t)text[length] < 0x80)
        length++;
    if (!text[length]) {
        memcpy(value, "ASCII", sizeof "ASCII");
        memcpy(value + CODE_BYTES, text, length + 1);
        return CODE_BYTES + length;
    }
    memcpy(value, "UNICODE", CODE_BYTES);
    const size_t size = put_utf16(value + CODE_BYTES, (const uint8_t *)text, big_endian);
    return size ? CODE_BYTES + size - 2 : 0;
}

static size_t put_value(const struct pxl_ifd_entry *entry, const struct field *field,
                        const char *text, bool big_endian)
{
    static const char date[] = "[0-9][0-9][0-9][0-9]:[01][0-9]:[0-3][0-9] [0-2][0-9]:[0-5][0-9]:*";
    if (is_coded(field))
        return put_coded(entry->value, text, big_endian);
    if (pxl_starts_with(field->name, "WinXP"))
        return put_utf16(entry->value, (const uint8_t *)text, false);
    if (field->type != TIFF_ASCII && !is_version(field))
        return put_numbers(entry, text, big_endian);
    if (field->count == DATE_COUNT && !pxl_name_matches(date, text))
        return 0;
    memcpy(entry->value, text, strlen(text) + 1);
    return strlen(text) + (field->type == TIFF_ASCII);
}

static pixcl_status refuse_value(const struct field *field, pixcl_error *err)
{
    const bool is_text = field->type == TIFF_ASCII || is_version(field);
    if (field->count == DATE_COUNT)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "expected a time like 2024:05:17 09:30:00");
    if (is_coded(field) || pxl_starts_with(field->name, "WinXP"))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "expected text in UTF-8");
    if (is_text)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "expected text of length %d",
                        field->count - (field->type == TIFF_ASCII));
    char count[16] = "";
    if (field->count)
        pxl_format(count, sizeof count, "%d ", field->count);
    return pxl_fail(err, PIXCL_ERR_ARGUMENT, "expected %s%s %s%s of %d bits", count,
                    is_signed(field->type) ? "signed" : "unsigned",
                    is_fraction(field->type) ? "fraction" : "integer", field->count == 1 ? "" : "s",
                    8 * number_size(field->type));
}

pixcl_status pxl_exif_set(struct pxl_exif *exif, const char *name, const char *text,
                          pixcl_error *err)
{
    const struct field *field = find_field(name, err);
    if (!field)
        return PIXCL_ERR_ARGUMENT;
    if (field->type == TIFF_IFD)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it is only where other fields lie");
    if (!text) {
        pxl_exif_remove(exif, field->directory, field->tag);
        return PIXCL_OK;
    }
    const size_t room =
        number_size(field->type) == 1 ? CODE_BYTES + 2 * strlen(text) + 2 : strlen(text) / 2 + 1;
    struct pxl_ifd_entry *entry =
        pxl_exif_add(exif, field->directory, (struct pxl_ifd_entry){field->tag, field->type, room});
    if (!entry)
        return pxl_out_of_memory(err);
    entry->count = put_value(entry, field, text, exif->big_endian);
    return entry->count && (!field->count || entry->count == field->count)
               ? PIXCL_OK
               : refuse_value(field, err);
}
