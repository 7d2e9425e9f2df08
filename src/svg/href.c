#include "svg/href.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "color/profile.h"
#include "ops/files/load.h"
#include "svg/values.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

/* The place of `c` in `alphabet`, or -1. */
static int digit_value(const char *alphabet, char c)
{
    const char *found = c ? strchr(alphabet, c) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static int hex_value(char c)
{
    const int value = digit_value(DIGITS "abcdefABCDEF", c);
    return value < 16 ? value : value - 6;
}

/* Undoes %XX into `bytes`, and returns their count. Spaces at the end are left out. */
static size_t unescape(const char *text, char *bytes)
{
    const char *end = text + strlen(text);
    while (end > text && end[-1] == ' ')
        end--;
    size_t size = 0;
    while (text < end) {
        const bool escape = *text == '%' && hex_value(text[1]) >= 0 && hex_value(text[2]) >= 0;
        bytes[size++] = (char)(escape ? hex_value(text[1]) * 16 + hex_value(text[2]) : *text);
        text += escape ? 3 : 1;
    }
    return size;
}

/* In place. Editors break the lines, so whatever is not a digit is passed over. */
static size_t decode_base64(char *bytes, size_t size)
{
    size_t decoded = 0;
    unsigned bits = 0, bit_count = 0;
    for (size_t i = 0; i < size; i++) {
        const int value = digit_value(LETTERS DIGITS "+/", bytes[i]);
        if (value < 0)
            continue;
        bits = (bits & 0xff) << 6 | (unsigned)value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[decoded++] = (char)(bits >> bit_count);
        }
    }
    return decoded;
}

/* `uri` is what follows "data:". */
static pxl_picture load_data(struct pxl_builder *b, const char *uri, char *room)
{
    const char *comma = uri + strcspn(uri, ",");
    const char *encoding = "";
    for (const char *c = uri; c < comma; c++)
        encoding = *c == ';' ? pxl_skip_spaces(c + 1) : encoding;
    const size_t size = unescape(comma + (*comma == ','), room);
    return pxl_load_bytes(b, room,
                          pxl_css_take(&encoding, "base64") ? decode_base64(room, size) : size);
}

pxl_picture pxl_load_data_uri(struct pxl_builder *b, const char *uri)
{
    char *room = PXL_SCRATCH(b, char, strlen(uri) + 1);
    return room ? load_data(b, uri, room) : (pxl_picture){0};
}

static bool is_url(const char *href)
{
    return href[strspn(href, LETTERS DIGITS "+-.")] == ':' || strncmp(href, "//", 2) == 0;
}

bool pxl_is_network_url(const char *address)
{
    return is_url(address) && !pxl_starts_with(address, "data:") &&
           !pxl_starts_with(address, "file:");
}

/* Symbolic links and ".." are followed before the path is judged. */
static bool resolve_within(const char *folder, const char *name, char path[PATH_MAX])
{
    char root[PATH_MAX], joined[PATH_MAX];
    struct stat file;
    if (!realpath(folder, root) ||
        snprintf(joined, sizeof joined, "%s/%s", *name == '/' ? "" : root, name) >= PATH_MAX ||
        !realpath(joined, path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(path, root, length) == 0 && path[length] == '/';
}

static pxl_picture load_link(struct pxl_builder *b, const char *href, const char *folder,
                             char *room)
{
    char path[PATH_MAX];
    const char *rest = href;
    if (pxl_css_take(&rest, "data") && *rest == ':')
        return load_data(b, rest + 1, room);
    errno = 0;
    if (*href == '#')
        pxl_refuse(b, PIXCL_ERR_FORMAT, "pixcl draws no elements; link to a raster instead");
    else if (is_url(href))
        pxl_refuse(b, PIXCL_ERR_IO, "URLs are never fetched");
    else if (!folder)
        pxl_refuse(b, PIXCL_ERR_IO, "a filter given in memory reads no file");
    else if (unescape(href, room) == strlen(room) && resolve_within(folder, room, path)) {
        pxl_log(&b->log, PXL_LOG_OPENED, "%s", path);
        return pxl_load_path(b, path);
    } else if (errno == ENOMEM)
        pxl_refuse_memory(b);
    else
        pxl_refuse(b, PIXCL_ERR_IO, "there is no such file at or below the SVG's folder");
    return (pxl_picture){0};
}

const pxl_picture *pxl_linked_picture(struct pxl_builder *b, const struct pxl_element *element,
                                      const char *folder)
{
    const char *href = pxl_href(element);
    pxl_picture *picture = PXL_SCRATCH(b, pxl_picture, 1);
    char *room = PXL_SCRATCH(b, char, strlen(href) + 1);
    if (!*href || !picture || !room)
        return NULL;
    *picture = pxl_without_profile(b, load_link(b, href, folder, room));
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "the feImage of '%.60s'", href);
    return pxl_failed(b) ? NULL : picture;
}
