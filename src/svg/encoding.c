#include "svg/encoding.h"

#include <errno.h>
#include <iconv.h>

void pxl_append_as_utf8(struct pxl_builder *b, const char *encoding, const char *bytes, size_t size,
                        struct pxl_text *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        if (errno == ENOMEM)
            pxl_refuse_memory(b);
        pxl_refuse(b, PIXCL_ERR_FORMAT, "line 1: the encoding '%.40s' is unknown", encoding);
        return;
    }
    for (char *in = (char *)bytes; size > 0 && !pxl_failed(b);) {
        char piece[4096], *out = piece;
        size_t room = sizeof piece;
        if (iconv(converter, &in, &size, &out, &room) == (size_t)-1 && errno != E2BIG)
            pxl_refuse(b, PIXCL_ERR_FORMAT, "byte %td is not in the declared encoding, %.40s",
                       in - bytes + 1, encoding);
        pxl_text_append(text, piece, (size_t)(out - piece));
        if (text->failed)
            pxl_refuse_memory(b);
    }
    iconv_close(converter);
}
