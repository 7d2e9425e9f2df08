#include "codecs/tags/previews.h"

#include "base/bytes.h"

enum { MARKER = 0xff, START = 0xd8, END = 0xd9, SCAN = 0xda, FIRST_SEGMENT = 0xc0 };

/* Some cameras spoil a preview's first byte. */
static bool starts_jpeg(struct pxl_blob rest)
{
    const uint8_t *at = rest.bytes;
    return rest.size > 6 && at[1] == START && at[2] == MARKER &&
           (at[0] == MARKER ? at[3] >= FIRST_SEGMENT : at[3] == 0xdb || at[3] == 0xe0);
}

/* Segments are skipped, since one may hold another JPEG with an end of its own. */
static size_t jpeg_size(struct pxl_blob rest)
{
    const uint8_t *bytes = rest.bytes;
    size_t at = 2;
    while (at + 4 <= rest.size && bytes[at] == MARKER && bytes[at + 1] != END) {
        const bool is_scan = bytes[at + 1] == SCAN;
        at += 2 + pxl_get_number(bytes + at + 2, 2, true);
        if (is_scan)
            break;
    }
    const uint8_t *end = at < rest.size ? memmem(bytes + at, rest.size - at, "\xff\xd9", 2) : NULL;
    return end ? (size_t)(end + 2 - bytes) : rest.size;
}

/* The size of the picture that `rest` starts with, or 0. */
static size_t picture_size(struct pxl_blob rest)
{
    if (starts_jpeg(rest))
        return jpeg_size(rest);
    const bool is_other =
        pxl_blob_starts(rest, "\x89PNG", 4) ||
        (pxl_blob_starts(rest, "RIFF", 4) && pxl_blob_starts(pxl_blob_after(rest, 8), "WEBP", 4));
    return is_other ? rest.size : 0;
}

bool pxl_erase_pictures(struct pxl_blob bytes)
{
    bool found = false;
    for (size_t size; bytes.size; bytes = pxl_blob_after(bytes, PXL_MAX(size, 1))) {
        size = picture_size(bytes);
        memset(bytes.bytes, 0, size);
        found |= size > 0;
    }
    return found;
}

/* A picture is a long word, which a hash or an identifier that starts alike is not. */
static bool starts_picture(struct pxl_blob rest)
{
    /* JPEG, PNG, GIF, WebP and TIFF */
    static const char *const starts[] = {"/9j/",   "ffd8ff", "FFD8FF", "iVBORw0K", "89504e47",
                                         "R0lGOD", "UklGR",  "SUkqA",  "TU0AK",    "data:image/"};
    enum { SHORTEST = 41 };
    for (int i = 0; rest.size >= SHORTEST && i < COUNT(starts); i++)
        if (*rest.bytes == (uint8_t)*starts[i] &&
            pxl_blob_starts(rest, starts[i], strlen(starts[i])))
            return !memchr(rest.bytes, ' ', SHORTEST) && !memchr(rest.bytes, '"', SHORTEST);
    return false;
}

bool pxl_text_holds_picture(struct pxl_blob text)
{
    for (bool in_word = false; text.size; text = pxl_blob_after(text, 1)) {
        if (!in_word && starts_picture(text))
            return true;
        in_word = *text.bytes > ' ' && !strchr("\"'>=,:;[", *text.bytes);
    }
    return false;
}
