/* A <filter> element as an effect: finding it, following its links, and wiring its primitives. */
#include <stdlib.h>

#include "svg/elements.h"
#include "svg/style.h"
#include "svg/values.h"

enum { MOST_LINKS = 64, LISTED_LENGTH = 600 };

/* A filter, and those that it inherits from in turn. */
struct lineage {
    const struct pxl_element *filters[MOST_LINKS + 1];
    int count;
};

struct wiring {
    struct pxl_builder *b;
    struct pxl_cascade cascade;
    struct pxl_effect effect;
    const char *results[PXL_MAX_PRIMITIVES]; /* each one's name, or NULL */
    int merged;
};

static const char *const frame_names[4] = {"x", "y", "width", "height"};

static const struct pxl_element *find_filter(const struct pxl_element *filters, const char *id)
{
    for (; filters; filters = filters->next_filter) {
        const char *own = pxl_attribute(filters, "id");
        if (own && strcmp(own, id) == 0)
            break;
    }
    return filters;
}

static void refuse_id(struct pxl_builder *b, const struct pxl_element *filters, const char *id)
{
    struct pxl_text list = {0};
    for (; filters && list.length < LISTED_LENGTH; filters = filters->next_filter) {
        const char *own = pxl_attribute(filters, "id");
        if (own)
            pxl_text_printf(&list, "%s%.80s", list.length ? ", " : "", own);
    }
    if (list.failed)
        pxl_refuse_memory(b);
    pxl_refuse(b, PIXCL_ERR_ARGUMENT, "no filter has the id '%.80s'; %s%s%s", id,
               list.length ? "the ids are " : "none has an id", list.length ? list.chars : "",
               filters ? ", ..." : "");
    free(list.chars);
}

static bool is_among(const struct lineage *lineage, const struct pxl_element *filter)
{
    for (int i = 0; i < lineage->count; i++)
        if (lineage->filters[i] == filter)
            return true;
    return false;
}

/* It ends at a link that dangles or closes a cycle. */
static struct lineage lineage_of(struct pxl_builder *b, const struct pxl_element *filters,
                                 const struct pxl_element *filter)
{
    struct lineage lineage = {0};
    while (filter && !is_among(&lineage, filter)) {
        if (lineage.count == COUNT(lineage.filters)) {
            pxl_refuse(b, PIXCL_ERR_LIMIT, "line %lu: past the limit of %d links between filters",
                       filter->line, MOST_LINKS);
            break;
        }
        lineage.filters[lineage.count++] = filter;
        const char *href = pxl_href(filter);
        filter = *href == '#' ? find_filter(filters, href + 1) : NULL;
    }
    return lineage;
}

static void read_frame(struct wiring *w, const struct pxl_element *element, struct pxl_frame *frame)
{
    for (int i = 0; i < COUNT(frame_names); i++)
        pxl_read_length(&w->cascade, element, frame_names[i], &frame->lengths[i]);
}

static void read_units(const struct pxl_element *filter, const char *name, bool *in_bbox)
{
    static const struct pxl_keyword units[] = {
        {"userSpaceOnUse", false}, {"objectBoundingBox", true}, {0}};
    int value;
    if (pxl_svg_keyword(pxl_attribute(filter, name), units, &value))
        *in_bbox = value;
}

/* Overwrites `*input` if the attribute names something that the newest primitive can read. */
static void read_input(struct wiring *w, const struct pxl_element *element, const char *attribute,
                       int *input)
{
    static const struct pxl_keyword sources[] = {{"SourceGraphic", PXL_SOURCE_GRAPHIC},
                                                 {"SourceAlpha", PXL_SOURCE_ALPHA},
                                                 {"BackgroundImage", PXL_NO_SOURCE},
                                                 {"BackgroundAlpha", PXL_NO_SOURCE},
                                                 {0}};
    static const struct pxl_keyword paints[] = {{"FillPaint"}, {"StrokePaint"}, {0}};
    const char *name = pxl_attribute(element, attribute);
    if (pxl_svg_keyword(name, paints, &(int){0}))
        pxl_refuse(w->b, PIXCL_ERR_FORMAT,
                   "%.40s is a shape's paint, which an image does not have; use an feFlood", name);
    if (pxl_svg_keyword(name, sources, input)) {
        if (*input == PXL_NO_SOURCE)
            pxl_log(&w->b->log, PIXCL_LOG_WARNING,
                    "line %lu: %.40s is transparent, since nothing lies behind the image",
                    element->line, name);
        return;
    }
    for (int i = 0; name && *name && i < w->effect.count - 1; i++)
        if (w->results[i] && strcmp(w->results[i], name) == 0)
            *input = PXL_FIRST_RESULT + i;
}

static bool is_merge_node(const struct pxl_element *element)
{
    return strcmp(element->name, "feMergeNode") == 0;
}

static int count_merge_nodes(struct wiring *w, const struct pxl_element *merge)
{
    int count = 0;
    for (const struct pxl_element *child = merge->children; child; child = child->next)
        count += is_merge_node(child);
    w->merged += count;
    if (w->merged > PXL_MAX_PRIMITIVES)
        pxl_refuse(w->b, PIXCL_ERR_LIMIT, "the filter is past the limit of %d feMergeNode elements",
                   PXL_MAX_PRIMITIVES);
    return count;
}

static void warn_of_animation(struct wiring *w, const struct pxl_element *element)
{
    for (const struct pxl_element *child = element->children; child; child = child->next)
        if (strcmp(child->name, "animate") == 0 || strcmp(child->name, "set") == 0)
            pxl_log(&w->b->log, PIXCL_LOG_WARNING, "line %lu: animations are not run", child->line);
}

static void add_primitive(struct wiring *w, const struct pxl_element *element,
                          const struct pxl_fe *kind, const char *folder)
{
    const bool merges = kind->inputs == PXL_FE_ANY;
    struct pxl_primitive *primitive = pxl_effect_add(
        w->b, &w->effect, kind, merges ? count_merge_nodes(w, element) : kind->inputs);
    if (!primitive)
        return;
    int *input = primitive->inputs;
    for (const struct pxl_element *child = element->children; merges && child; child = child->next)
        if (is_merge_node(child))
            read_input(w, child, "in", input++);
    for (int i = 0; i < kind->inputs; i++)
        read_input(w, element, i ? "in2" : "in", input++);
    w->results[w->effect.count - 1] = pxl_attribute(element, "result");
    primitive->linear = pxl_works_in_linear_light(&w->cascade, element);
    read_frame(w, element, &primitive->subregion);
    warn_of_animation(w, element);
    pxl_element_read(&w->cascade, element, folder, primitive->args);
}

static void add_primitives(struct wiring *w, const struct pxl_element *filter, const char *folder)
{
    for (const struct pxl_element *child = filter->children; child && !pxl_failed(w->b);
         child = child->next) {
        const struct pxl_fe *kind = pxl_element_kind(child);
        if (kind)
            add_primitive(w, child, kind, folder);
        if (pxl_failed(w->b))
            pxl_error_prefix(&w->b->error, "line %lu", child->line);
    }
}

/* For a filter that has found no primitives. */
static void refuse_outside_link(struct pxl_builder *b, const struct pxl_element *filter)
{
    const char *href = pxl_href(filter);
    if (*href && *href != '#')
        pxl_refuse(b, PIXCL_ERR_FORMAT, "line %lu: the filter '%.80s' is in another document",
                   filter->line, href);
}

struct pxl_effect pxl_effect_from_svg(struct pxl_builder *b, const char *bytes, size_t size,
                                      const char *id, const char *folder)
{
    const struct pxl_document document = pxl_read_document(b, bytes, size);
    const struct pxl_element *filters = document.filters;
    const struct pxl_element *filter = id ? find_filter(filters, id) : filters;
    if (!filters)
        pxl_refuse(b, PIXCL_ERR_FORMAT, "the document has no <filter>");
    else if (!filter)
        refuse_id(b, filters, id);

    struct wiring w = {
        b,
        pxl_cascade_of(b, &document),
        {.region =
             {{{PXL_PERCENT, -10}, {PXL_PERCENT, -10}, {PXL_PERCENT, 120}, {PXL_PERCENT, 120}}},
         .region_in_bbox = true}};
    const struct lineage lineage = lineage_of(b, filters, filter);
    for (int i = lineage.count - 1; i >= 0; i--) {
        read_frame(&w, lineage.filters[i], &w.effect.region);
        read_units(lineage.filters[i], "filterUnits", &w.effect.region_in_bbox);
        read_units(lineage.filters[i], "primitiveUnits", &w.effect.primitives_in_bbox);
    }
    for (int i = 0; i < lineage.count && w.effect.count == 0; i++)
        add_primitives(&w, lineage.filters[i], folder);
    if (lineage.count && w.effect.count == 0)
        refuse_outside_link(b, lineage.filters[lineage.count - 1]);
    return w.effect;
}
