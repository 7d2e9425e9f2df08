/* Expat itself reads no external entity, and limits how far internal ones expand. */
#include "svg/document.h"

#include <expat.h>
#include <stdlib.h>

#include "svg/encoding.h"
#include "svg/tokens.h"

/* Expat writes a name as its namespace, a space and the rest. */
#define SVG_PREFIX PXL_SVG_NAMESPACE " "
#define XHTML_PREFIX "http://www.w3.org/1999/xhtml "

struct reader {
    struct pxl_builder *b;
    XML_Parser parser;
    struct pxl_tree tree;
    struct pxl_sheet *sheets, **sheets_end;
    struct pxl_sheet *style; /* of the <style> that is open at `style_depth`, or NULL */
    int style_depth;
    struct pxl_text css; /* its text so far */
    char encoding[64];   /* one that is declared, and that Expat lacks */
};

static unsigned long current_line(const struct reader *r)
{
    return XML_GetCurrentLineNumber(r->parser);
}

/* Ends every handler. */
static void stop_on_failure(struct reader *r)
{
    if (r->css.failed)
        pxl_refuse_memory(r->b);
    if (pxl_failed(r->b))
        XML_StopParser(r->parser, XML_FALSE);
}

/* Style sheets */

/* Gives NULL for a sheet in another language, and after a failure. */
static struct pxl_sheet *add_sheet(struct reader *r, const char *const *attributes)
{
    const char *type = pxl_attribute_in(attributes, "type"),
               *media = pxl_attribute_in(attributes, "media");
    if (type && *type && !pxl_css_is(type, "text/css"))
        return NULL;
    media = media ? pxl_tree_keep_text(&r->tree, media, strlen(media)) : "";
    struct pxl_sheet *sheet = PXL_SCRATCH(r->b, struct pxl_sheet, 1);
    if (!sheet)
        return NULL;
    *sheet = (struct pxl_sheet){"", media, .line = current_line(r)};
    *r->sheets_end = sheet;
    r->sheets_end = &sheet->next;
    return sheet;
}

static void add_link(struct reader *r, const char *const *attributes)
{
    const char *href = pxl_attribute_in(attributes, "href");
    struct pxl_sheet *sheet = href ? add_sheet(r, attributes) : NULL;
    if (sheet) {
        sheet->text = pxl_tree_keep_text(&r->tree, href, strlen(href));
        sheet->is_link = true;
    }
}

static void look_for_sheet(struct reader *r, const char *name, const char **attributes)
{
    if (strcmp(name, XHTML_PREFIX "link") == 0) {
        const char *rel = pxl_attribute_in(attributes, "rel");
        if (rel && pxl_css_is(rel, "stylesheet"))
            add_link(r, attributes);
    } else if (strcmp(name, "style") == 0 || strcmp(name, XHTML_PREFIX "style") == 0) {
        r->style = add_sheet(r, attributes);
        r->style_depth = r->tree.depth;
        r->css.length = 0;
    }
}

/* What <?xml-stylesheet?> holds is written as attributes, but Expat leaves it whole. */
static void on_instruction(void *user, const char *target, const char *data)
{
    struct reader *r = user;
    if (strcmp(target, "xml-stylesheet") != 0 || r->tree.depth)
        return;
    const char *attributes[2 * 6 + 1] = {0};
    char *rest = pxl_tree_keep_text(&r->tree, data, strlen(data));
    for (int i = 0; rest && i + 2 < COUNT(attributes); i += 2) {
        rest += strspn(rest, PXL_CSS_SPACES);
        char *quote = strpbrk(rest, "\"'"), *close = quote ? strchr(quote + 1, *quote) : NULL;
        if (!close)
            break;
        *close = rest[strcspn(rest, PXL_CSS_SPACES "=\"'")] = '\0';
        attributes[i] = rest;
        attributes[i + 1] = quote + 1;
        rest = close + 1;
    }
    add_link(r, attributes);
    stop_on_failure(r);
}

static bool is_in_style(const struct reader *r)
{
    return r->style && r->tree.depth == r->style_depth;
}

static void on_text(void *user, const char *text, int length)
{
    struct reader *r = user;
    if (!is_in_style(r))
        return;
    if (r->css.length == 0)
        r->style->line = current_line(r);
    pxl_text_append(&r->css, text, (size_t)length);
    stop_on_failure(r);
}

/* Its line breaks stay, so that messages name the right lines. */
static void on_comment(void *user, const char *text)
{
    for (; is_in_style(user) && (text = strchr(text, '\n')); text++)
        on_text(user, text, 1);
}

/* Parsing */

static void on_start(void *user, const char *name, const char **attributes)
{
    struct reader *r = user;
    if (strncmp(name, SVG_PREFIX, strlen(SVG_PREFIX)) == 0)
        name += strlen(SVG_PREFIX);
    pxl_tree_open(&r->tree, name, attributes, current_line(r));
    if (!r->style)
        look_for_sheet(r, name, attributes);
    stop_on_failure(r);
}

static void on_end(void *user, const char *name)
{
    (void)name;
    struct reader *r = user;
    if (is_in_style(r)) {
        r->style->text = pxl_tree_keep_text(&r->tree, r->css.chars, r->css.length);
        r->style = NULL;
    }
    pxl_tree_close(&r->tree);
    stop_on_failure(r);
}

static void on_unread_entity(void *user, const char *name, int is_parameter)
{
    struct reader *r = user;
    if (!is_parameter && (r->tree.filter_depth || r->style))
        pxl_refuse(r->b, PIXCL_ERR_FORMAT, "line %lu: the entity '%.60s' is outside the document",
                   current_line(r), name);
    stop_on_failure(r);
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base,
                              const char *address, const char *public_id)
{
    (void)context, (void)base, (void)public_id;
    on_unread_entity(XML_GetUserData(parser), address, false);
    return XML_STATUS_OK;
}

/* Expat's own way to add an encoding cannot express them all, so this only notes the name. */
static int on_unknown_encoding(void *user, const char *name, XML_Encoding *table)
{
    (void)table;
    struct reader *r = user;
    pxl_format(r->encoding, sizeof r->encoding, "%s", name);
    return XML_STATUS_ERROR;
}

static void refuse_xml(const struct reader *r)
{
    const enum XML_Error error = XML_GetErrorCode(r->parser);
    if (error == XML_ERROR_NO_MEMORY)
        pxl_refuse_memory(r->b);
    else if (error != XML_ERROR_UNKNOWN_ENCODING || !*r->encoding)
        pxl_refuse(r->b, PIXCL_ERR_FORMAT, "line %lu, column %lu: malformed XML: %s",
                   current_line(r), XML_GetCurrentColumnNumber(r->parser) + 1,
                   XML_ErrorString(error));
}

/* `encoding` overrules the document's own, unless it is NULL. */
static void parse(struct reader *r, const char *bytes, size_t size, const char *encoding)
{
    if (size > PXL_MAX_SVG_SIZE)
        pxl_refuse(r->b, PIXCL_ERR_LIMIT, "the document is past the limit of %d MiB",
                   PXL_MAX_SVG_SIZE >> 20);
    r->parser = pxl_failed(r->b) ? NULL : XML_ParserCreateNS(encoding, ' ');
    if (!r->parser) {
        pxl_refuse_memory(r->b);
        return;
    }
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, on_start, on_end);
    XML_SetCharacterDataHandler(r->parser, on_text);
    XML_SetCommentHandler(r->parser, on_comment);
    XML_SetProcessingInstructionHandler(r->parser, on_instruction);
    XML_SetSkippedEntityHandler(r->parser, on_unread_entity);
    XML_SetExternalEntityRefHandler(r->parser, on_external_entity);
    XML_SetUnknownEncodingHandler(r->parser, on_unknown_encoding, r);
    if (XML_Parse(r->parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK)
        refuse_xml(r);
    XML_ParserFree(r->parser);
}

struct pxl_document pxl_read_document(struct pxl_builder *b, const char *bytes, size_t size)
{
    struct reader r = {b, .tree = pxl_tree_start(b)};
    r.sheets_end = &r.sheets;
    parse(&r, bytes, size, NULL);
    if (*r.encoding) {
        struct pxl_text utf8 = {0};
        pxl_append_as_utf8(b, r.encoding, bytes, size, &utf8);
        parse(&r, utf8.chars, utf8.length, "UTF-8");
        free(utf8.chars);
    }
    pxl_tree_finish(&r.tree);
    free(r.css.chars);
    if (pxl_failed(b))
        return (struct pxl_document){0};
    return (struct pxl_document){r.tree.first_filter, r.sheets, r.tree.element_count};
}
