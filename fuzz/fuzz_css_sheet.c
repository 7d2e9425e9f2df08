/* Style sheets, and their cascade on a fixed document. Run it with -dict=fuzz/css_sheet.dict.
 *
 * What follows a zero byte is the `style` attribute of a primitive. */
#include <string.h>

#include "filters.h"

static void append_escaped(struct pxl_text *xml, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&'", text[i]))
            pxl_text_printf(xml, "&#%d;", text[i]);
        else
            pxl_text_append(xml, &text[i], 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const size_t length = strnlen(text, size), rest = PXL_MIN(length + 1, size);
    struct pxl_text xml = {0};
    pxl_text_printf(&xml, "<svg class='a'><style>");
    append_escaped(&xml, text, length);
    pxl_text_printf(&xml, "</style><g id='g'><filter id='f' class='b'><feFlood x='1em'/>"
                          "<feDiffuseLighting class='b'><feDistantLight elevation='9'/>"
                          "</feDiffuseLighting><feFlood id='p' class='a b' result='r-1' style='");
    append_escaped(&xml, text + rest, strnlen(text + rest, size - rest));
    pxl_text_printf(&xml, "'/></filter></g></svg>");
    pixcl_filter *filter;
    if (pixcl_filter_parse_svg(small_context(), xml.chars, xml.length, NULL, &filter, NULL) ==
        PIXCL_OK)
        check_filter(filter, size);
    free(xml.chars);
    return 0;
}
