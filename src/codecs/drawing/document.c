#include "codecs/drawing/document.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/bytes.h"
#include "base/text.h"

enum { MOST_BYTES = 1 << 28, START_BYTES = 4096 };

static bool is_gzip(struct pxl_blob bytes)
{
    return pxl_blob_starts(bytes, "\x1f\x8b", 2);
}

/* Fills as much of `text` as it can, and leaves that as its size. Returns zlib's status. */
static int gunzip(struct pxl_blob packed, struct pxl_blob *text)
{
    enum { GZIP_ONLY = 16 };
    z_stream stream = {.next_in = packed.bytes,
                       .avail_in = (uInt)packed.size,
                       .next_out = text->bytes,
                       .avail_out = (uInt)text->size};
    int status = inflateInit2(&stream, GZIP_ONLY + MAX_WBITS);
    if (status == Z_OK) {
        status = inflate(&stream, Z_SYNC_FLUSH);
        inflateEnd(&stream);
    }
    text->size = stream.total_out;
    text->bytes[text->size] = '\0';
    return status;
}

/* Whether the element at `tag`, which follows its '<', has that name, with any prefix. */
static bool is_named(const char *tag, const char *name)
{
    const size_t length = strcspn(tag, " \t\r\n/<>"), own = strlen(name);
    return length >= own && memcmp(tag + length - own, name, own) == 0 &&
           (length == own || tag[length - own - 1] == ':');
}

static const char *past_mark(const char *text)
{
    return pxl_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static bool starts_as_svg(const char *text)
{
    text = past_mark(text);
    while (*(text = pxl_skip_spaces(text)) == '<') {
        if (pxl_starts_with(text, "<!DOCTYPE"))
            return pxl_starts_with(pxl_skip_spaces(text + strlen("<!DOCTYPE")), "svg");
        const char *end = pxl_starts_with(text, "<!--") ? "-->" : text[1] == '?' ? "?>" : NULL;
        if (!end)
            return is_named(text + 1, "svg");
        text = strstr(text, end);
        if (!text)
            return false;
        text += strlen(end);
    }
    return false;
}

/* Keeps the low byte of each unit of UTF-16, if a mark says that it is that. Markup is ASCII. */
static const char *narrowed(char *text, size_t size)
{
    const bool is_big_endian = pxl_starts_with(text, "\xfe\xff");
    if (!is_big_endian && !pxl_starts_with(text, "\xff\xfe"))
        return text;
    char *next = text;
    for (size_t i = 2; i + 1 < size; i += 2)
        *next++ = text[i + !is_big_endian] ? '?' : text[i + is_big_endian];
    *next = '\0';
    return text;
}

/* The first of a file's text, which is put in `text`. */
static const char *opening(const char *start, size_t size, char text[START_BYTES + 1])
{
    const struct pxl_blob given = {(uint8_t *)start, size};
    struct pxl_blob plain = {(uint8_t *)text, START_BYTES};
    if (is_gzip(given))
        gunzip(given, &plain);
    else
        memcpy(text, start, plain.size = PXL_MIN(size, START_BYTES));
    text[plain.size] = '\0';
    return narrowed(text, plain.size);
}

bool pxl_is_svg(const char *start, size_t size)
{
    char text[START_BYTES + 1];
    return starts_as_svg(opening(start, size, text));
}

static pixcl_status allocate(struct pxl_blob *text, uint64_t size, pixcl_error *err)
{
    if (size > MOST_BYTES)
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "the SVG is past the limit of %d bytes, or is truncated", MOST_BYTES);
    *text = (struct pxl_blob){calloc(size + 1, 1), size};
    return text->bytes ? PIXCL_OK : pxl_out_of_memory(err);
}

/* librsvg could do this, but with no limit. The file ends with the size of its text. */
static pixcl_status unpack(struct pxl_blob packed, struct pxl_blob *text, pixcl_error *err)
{
    if (packed.size < 4)
        return pxl_truncated(err);
    TRY(allocate(text, pxl_get_number(packed.bytes + packed.size - 4, 4, false), err));
    const int status = gunzip(packed, text);
    if (status == Z_MEM_ERROR)
        return pxl_out_of_memory(err);
    return status == Z_STREAM_END
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_FORMAT, "bad SVG: the file is damaged or truncated");
}

pixcl_status pxl_read_svg(const struct pxl_input *input, struct pxl_blob *text, pixcl_error *err)
{
    TRY(allocate(text, pxl_input_size(input), err));
    TRY(pxl_input_read(input, 0, text->bytes, text->size, err));
    if (!is_gzip(*text))
        return PIXCL_OK;
    struct pxl_blob packed = *text;
    *text = (struct pxl_blob){0};
    const pixcl_status status = unpack(packed, text, err);
    pxl_blob_clear(&packed);
    return status;
}

pixcl_status pxl_is_svg_past_prolog(const struct pxl_input *input, bool *is_svg, pixcl_error *err)
{
    char start[START_BYTES], text[START_BYTES + 1];
    const size_t size = PXL_MIN(pxl_input_size(input), sizeof start);
    *is_svg = false;
    TRY(pxl_input_read(input, 0, start, size, err));
    const char *first = pxl_skip_spaces(past_mark(opening(start, size, text)));
    if (!pxl_starts_with(first, "<?") && !pxl_starts_with(first, "<!--"))
        return PIXCL_OK;
    struct pxl_blob whole = {0};
    const pixcl_status status = pxl_read_svg(input, &whole, err);
    *is_svg = status == PIXCL_OK && starts_as_svg(narrowed((char *)whole.bytes, whole.size));
    pxl_blob_clear(&whole);
    return status;
}

/* librsvg draws these itself. Others depend on the plug-ins that it finds. */
static bool is_always_drawn(const char *url)
{
    static const char *const starts[] = {"data:image/png", "data:image/jp", "data:image/svg"};
    for (int i = 0; i < COUNT(starts); i++)
        if (pxl_starts_with(url, starts[i]))
            return true;
    return false;
}

const char *pxl_svg_warning(const char *text)
{
    while ((text = strchr(text, '<'))) {
        text++;
        if (!is_named(text, "image") && !is_named(text, "use") && !is_named(text, "feImage"))
            continue;
        const char *href = memmem(text, strcspn(text, "<>"), "href", strlen("href"));
        const char *target = href ? href + strlen("href") : "#";
        target += strspn(target, " \t\r\n=\"'");
        if (*target == '#' || is_always_drawn(target))
            continue;
        return pxl_starts_with(target, "data:")
                   ? "a picture in it that is not PNG, JPEG or SVG may be left out"
                   : "what it draws from other files or URLs is left out";
    }
    return NULL;
}
