#include "base/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character at `text`, or 0 unless it is one that XML allows and that prints. */
static int printable_length(const unsigned char *text)
{
    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7f;
    const int length = *text >= 0xf8   ? 0
                       : *text >= 0xf0 ? 4
                       : *text >= 0xe0 ? 3
                       : *text >= 0xc0 ? 2
                                       : 0;
    unsigned code = *text & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    static const unsigned least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

char *pxl_printable(const char *text)
{
    char *copy = calloc(strlen(text) + 1, strlen("\\xff")), *end = copy;
    for (const unsigned char *next = (const unsigned char *)text; copy && *next;) {
        const int length = printable_length(next);
        if (length)
            end = stpncpy(end, (const char *)next, (size_t)length);
        else
            end += sprintf(end, "\\x%02x", *next);
        next += length ? length : 1;
    }
    return copy;
}

void pxl_json_printable(struct pxl_json *json, cJSON *parent, const char *name,
                        const char *text_or_null)
{
    char *printable = text_or_null ? pxl_printable(text_or_null) : NULL;
    json->failed |= text_or_null && !printable;
    pxl_json_text(json, parent, name, printable);
    free(printable);
}
