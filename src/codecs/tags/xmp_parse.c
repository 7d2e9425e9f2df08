#include "codecs/tags/xmp_parse.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST = 128, MOST_PROPERTIES = 1 << 20, LONGEST_PREFIX = 32 };

static const struct {
    const char *prefix, *uri;
} namespaces[] = {
    {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
    {"tiff", "http://ns.adobe.com/tiff/1.0/"},
    {"exif", "http://ns.adobe.com/exif/1.0/"},
    {"xmp", "http://ns.adobe.com/xap/1.0/"},
    {"xmpGImg", "http://ns.adobe.com/xap/1.0/g/img/"},
    {"xmpNote", "http://ns.adobe.com/xmp/note/"},
    {"photoshop", "http://ns.adobe.com/photoshop/1.0/"},
    {"crs", "http://ns.adobe.com/camera-raw-settings/1.0/"},
    {"hdrgm", "http://ns.adobe.com/hdr-gain-map/1.0/"},
    {"HDRGainMap", "http://ns.apple.com/HDRGainMap/1.0/"},
    {"Container", "http://ns.google.com/photos/1.0/container/"},
    {"Device", "http://ns.google.com/photos/dd/1.0/device/"},
    {"GCamera", "http://ns.google.com/photos/1.0/camera/"},
    {"GDepth", "http://ns.google.com/photos/1.0/depthmap/"},
    {"GImage", "http://ns.google.com/photos/1.0/image/"},
    {"GPano", "http://ns.google.com/photos/1.0/panorama/"},
    {"mwg-rs", "http://www.metadataworkinggroup.com/schemas/regions/"},
    {"MP", "http://ns.microsoft.com/photo/1.2/"},
    {"Iptc4xmpExt", "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"},
};

/* Expat is not told of namespaces, since it would refuse the many packets that fail to declare one.
 */
struct parse {
    XML_Parser parser;
    const char *text;
    struct pxl_xmp_properties *found;
    size_t capacity;
    bool out_of_memory;
    char prefixes[COUNT(namespaces)][LONGEST_PREFIX]; /* what the packet calls each */
    size_t open[DEEPEST];
    int depth;
};

static bool is_declaration(const char *attribute)
{
    return strncmp(attribute, "xmlns", 5) == 0;
}

static void declare(struct parse *p, const char *attribute, const char *uri)
{
    for (int i = 0; i < COUNT(namespaces); i++)
        if (strcmp(uri, namespaces[i].uri) == 0)
            snprintf(p->prefixes[i], LONGEST_PREFIX, "%s:", attribute + 5 + (attribute[5] == ':'));
}

/* Returns NULL after stopping the parser. */
static struct pxl_xmp_property *add(struct parse *p, const char *name, size_t start)
{
    struct pxl_xmp_properties *found = p->found;
    if (found->count == p->capacity && p->capacity < MOST_PROPERTIES) {
        void *grown = realloc(found->items, (2 * p->capacity + 64) * sizeof *found->items);
        p->out_of_memory = !grown;
        found->items = grown ? grown : found->items;
        p->capacity += grown ? p->capacity + 64 : 0;
    }
    if (found->count == p->capacity || p->depth == DEEPEST) {
        XML_StopParser(p->parser, XML_FALSE);
        return NULL;
    }
    struct pxl_xmp_property *property = &found->items[found->count++];
    *property = (struct pxl_xmp_property){.start = start};
    snprintf(property->name, sizeof property->name, "%s", name);
    const char *colon = strchr(name, ':');
    for (int i = 0; i < COUNT(namespaces); i++)
        if (colon ? strncmp(name, p->prefixes[i], (size_t)(colon + 1 - name)) == 0
                  : *p->prefixes[i] == ':')
            snprintf(property->name, sizeof property->name, "%s:%s", namespaces[i].prefix,
                     colon ? colon + 1 : name);
    return property;
}

/* Expat has checked the tag that `at` lies in, and lists its attributes in order. */
static void add_attributes(struct parse *p, size_t at, const char **attributes)
{
    for (; *attributes; attributes += 2) {
        const size_t quote = at + strcspn(p->text + at, "'\""), start = at;
        at = (size_t)(strchr(p->text + quote + 1, p->text[quote]) + 1 - p->text);
        struct pxl_xmp_property *property =
            is_declaration(*attributes) ? NULL : add(p, *attributes, start);
        if (property) {
            property->end = at;
            property->value_start = quote + 1;
            property->value_end = at - 1;
        }
    }
}

static void on_start(void *user, const char *name, const char **attributes)
{
    struct parse *p = user;
    for (const char **attribute = attributes; *attribute; attribute += 2)
        if (is_declaration(*attribute))
            declare(p, attribute[0], attribute[1]);
    const size_t start = (size_t)XML_GetCurrentByteIndex(p->parser);
    struct pxl_xmp_property *element = add(p, name, start);
    if (!element)
        return;
    element->value_start = start + (size_t)XML_GetCurrentByteCount(p->parser);
    if (p->depth)
        p->found->items[p->open[p->depth - 1]].has_children = true;
    p->open[p->depth++] = p->found->count - 1;
    add_attributes(p, start + 1 + strlen(name), attributes);
}

static void on_end(void *user, const char *name)
{
    (void)name;
    struct parse *p = user;
    XML_ParsingStatus status;
    XML_GetParsingStatus(p->parser, &status);
    if (status.parsing != XML_PARSING)
        return;
    struct pxl_xmp_property *element = &p->found->items[p->open[--p->depth]];
    const size_t size = (size_t)XML_GetCurrentByteCount(p->parser);
    element->value_end = size ? (size_t)XML_GetCurrentByteIndex(p->parser) : element->value_start;
    element->end = element->value_end + size;
}

/* What an entity holds lies elsewhere in the bytes, and XMP has none. */
static void on_doctype(void *user, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((struct parse *)user)->parser, XML_FALSE);
}

pixcl_status pxl_xmp_parse(struct pxl_blob xmp, struct pxl_xmp_properties *properties,
                           pixcl_error *err)
{
    *properties = (struct pxl_xmp_properties){0};
    /* Null bytes pad some packets. Stopping at the first also keeps Expat from reading UTF-16. */
    const size_t length = xmp.size ? strnlen((const char *)xmp.bytes, xmp.size) : 0;
    if (length < 4 || xmp.bytes[0] >= 0xfe)
        return PIXCL_OK;
    char *text = strndup((const char *)xmp.bytes, length);
    struct parse p = {text ? XML_ParserCreate("UTF-8") : NULL, text, properties};
    p.out_of_memory = !p.parser;
    if (p.parser) {
        XML_SetUserData(p.parser, &p);
        XML_SetElementHandler(p.parser, on_start, on_end);
        XML_SetStartDoctypeDeclHandler(p.parser, on_doctype);
        const bool whole = XML_Parse(p.parser, text, (int)length, XML_TRUE) == XML_STATUS_OK;
        properties->understood =
            whole ? length : (size_t)PXL_MAX(XML_GetCurrentByteIndex(p.parser), 0);
        p.out_of_memory |= XML_GetErrorCode(p.parser) == XML_ERROR_NO_MEMORY;
        XML_ParserFree(p.parser);
    }
    free(text);
    return p.out_of_memory ? pxl_out_of_memory(err) : PIXCL_OK;
}
