/* The SVG reader, and the filters that it reads. Run it with -dict=fuzz/svg.dict.
 *
 * Changing bytes seldom leaves XML well formed, so an input that does not start with '<' is a
 * shorthand that always is: each line is an element's name and then its attributes, as in
 * "feOffset;dx=2;dy=3". A line that starts with a space is a child of the one before. */
#include <string.h>

#include "filters.h"

static void write_element(struct pxl_text *xml, const char *name, char *attributes)
{
    pxl_text_printf(xml, "<%s", name);
    for (char *key; (key = strsep(&attributes, "=")) && attributes;)
        pxl_text_printf(xml, " %s='%s'", key, strsep(&attributes, ";"));
    pxl_text_printf(xml, ">");
}

static void expand(struct pxl_text *xml, char *lines)
{
    const char *open = NULL;
    write_element(xml, "filter", strsep(&lines, "\n"));
    for (char *line; (line = strsep(&lines, "\n"));) {
        const bool is_child = *line == ' ';
        const char *name = strsep(&line, ";") + is_child;
        if (open && !is_child)
            pxl_text_printf(xml, "</%s>", open);
        write_element(xml, name, line);
        if (is_child)
            pxl_text_printf(xml, "</%s>", name);
        else
            open = name;
    }
    if (open)
        pxl_text_printf(xml, "</%s>", open);
    pxl_text_printf(xml, "</filter>");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pxl_text xml = {0};
    char *lines = size && *data != '<' ? strndup((const char *)data, size) : NULL;
    if (lines)
        expand(&xml, lines);
    pixcl_filter *filter;
    if (pixcl_filter_parse_svg(small_context(), lines ? (const void *)xml.chars : data,
                               lines ? xml.length : size, size % 32 ? NULL : "f", &filter,
                               NULL) == PIXCL_OK)
        check_filter(filter, size);
    free(xml.chars);
    free(lines);
    return 0;
}
