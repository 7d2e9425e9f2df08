/* Expat reads no external entity unless it is given a handler for them, and limits how far internal
 * ones expand. */
#include "svg/document.h"

#include <expat.h>

enum { DEEPEST_NESTING = 1024, MOST_ELEMENTS = 100000, KEPT_LEVELS = 3 };

/* Expat writes a name as its namespace, a space and the rest. */
#define SVG_NAMESPACE "http://www.w3.org/2000/svg "
#define XLINK_NAMESPACE "http://www.w3.org/1999/xlink "

struct level {
    struct pxl_style style;
    struct pxl_element **tail; /* where its next child goes, if children are kept */
};

struct reader {
    struct pxl_builder *b;
    XML_Parser parser;
    struct level *levels;
    int depth, filter_depth; /* the second is 0 outside a filter */
    struct pxl_element *filters, **last_filter;
    int element_count;
    size_t kept_size;
};

const char *pxl_attribute(const struct pxl_element *element, const char *name)
{
    for (const char **attribute = element->attributes; *attribute; attribute += 2)
        if (strcmp(attribute[0], name) == 0)
            return attribute[1];
    return NULL;
}

const char *pxl_href(const struct pxl_element *element)
{
    const char *href = pxl_attribute(element, "href");
    return href ? href : pxl_attribute(element, XLINK_NAMESPACE "href");
}

static char *append(char **room, const char *text)
{
    char *copy = *room;
    *room = stpcpy(copy, text) + 1;
    return copy;
}

static struct pxl_element *keep(struct reader *r, const char *name, const char **attributes)
{
    size_t count = 0, size = strlen(name) + 1;
    for (; attributes[count]; count++)
        size += strlen(attributes[count]) + 1;
    r->kept_size += size;
    if (++r->element_count > MOST_ELEMENTS || r->kept_size > PXL_MAX_SVG_SIZE)
        pxl_refuse(r->b, PIXCL_ERR_LIMIT, "the filters are past the limit of %d elements or %d MiB",
                   MOST_ELEMENTS, PXL_MAX_SVG_SIZE >> 20);
    struct pxl_element *element = PXL_SCRATCH(r->b, struct pxl_element, 1);
    const char **copies = PXL_SCRATCH(r->b, const char *, count + 1);
    char *room = PXL_SCRATCH(r->b, char, size);
    if (!element || !copies || !room)
        return NULL;
    for (size_t i = 0; i < count; i++)
        copies[i] = append(&room, attributes[i]);
    *element = (struct pxl_element){append(&room, name), copies, r->levels[r->depth].style,
                                    XML_GetCurrentLineNumber(r->parser)};
    return element;
}

static void open_element(struct reader *r, const char *name, const char **attributes)
{
    struct level *level = &r->levels[r->depth], *parent = level - 1;
    *level = (struct level){pxl_style_of(attributes, &parent->style), NULL};
    if (strncmp(name, SVG_NAMESPACE, strlen(SVG_NAMESPACE)) == 0)
        name += strlen(SVG_NAMESPACE);

    const bool is_filter = !r->filter_depth && strcmp(name, "filter") == 0;
    struct pxl_element ***tail = is_filter ? &r->last_filter : &parent->tail;
    struct pxl_element *element = *tail ? keep(r, name, attributes) : NULL;
    if (!element)
        return;
    **tail = element;
    *tail = &element->next;
    if (is_filter)
        r->filter_depth = r->depth;
    if (r->depth - r->filter_depth + 1 < KEPT_LEVELS)
        level->tail = &element->children;
}

static void on_start(void *user, const char *name, const char **attributes)
{
    struct reader *r = user;
    if (++r->depth > DEEPEST_NESTING)
        pxl_refuse(r->b, PIXCL_ERR_LIMIT, "line %lu: past the limit of %d nested elements",
                   XML_GetCurrentLineNumber(r->parser), DEEPEST_NESTING);
    else
        open_element(r, name, attributes);
    if (pxl_failed(r->b))
        XML_StopParser(r->parser, XML_FALSE);
}

static void on_end(void *user, const char *name)
{
    (void)name;
    struct reader *r = user;
    if (r->depth-- == r->filter_depth)
        r->filter_depth = 0;
}

static void refuse_xml(struct pxl_builder *b, XML_Parser parser)
{
    const enum XML_Error error = parser ? XML_GetErrorCode(parser) : XML_ERROR_NO_MEMORY;
    if (error == XML_ERROR_NO_MEMORY)
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
    else
        pxl_refuse(b, PIXCL_ERR_FORMAT, "line %lu, column %lu: malformed XML: %s",
                   XML_GetCurrentLineNumber(parser), XML_GetCurrentColumnNumber(parser) + 1,
                   XML_ErrorString(error));
}

const struct pxl_element *pxl_svg_filters(struct pxl_builder *b, const char *bytes, size_t size)
{
    if (size > PXL_MAX_SVG_SIZE)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the document is past the limit of %d MiB",
                   PXL_MAX_SVG_SIZE >> 20);
    struct reader r = {.b = b, .levels = PXL_SCRATCH(b, struct level, DEEPEST_NESTING + 1)};
    if (!r.levels)
        return NULL;
    r.levels[0].style = pxl_initial_style;
    r.last_filter = &r.filters;
    r.parser = XML_ParserCreateNS(NULL, ' ');
    if (r.parser) {
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, on_start, on_end);
    }
    if (!r.parser || XML_Parse(r.parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK)
        refuse_xml(b, r.parser);
    XML_ParserFree(r.parser);
    return pxl_failed(b) ? NULL : r.filters;
}
