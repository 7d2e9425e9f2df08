#include "svg/tree.h"

#include <stdlib.h>

enum { DEEPEST_NESTING = 1024, MOST_ELEMENTS = 100000, KEPT_LEVELS = 3, KEPT_OVERHEAD = 256 };

#define XLINK_PREFIX "http://www.w3.org/1999/xlink "

/* An element that is open. Whether it has a filter in it is known only when one starts. */
struct pxl_open_element {
    size_t start, attribute_count; /* of its strings in the tree's `tags` */
    unsigned long line;
    struct pxl_element *element, *last_child; /* once they are kept */
};

const char *pxl_attribute_in(const char *const *attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

const char *pxl_attribute(const struct pxl_element *element, const char *name)
{
    return pxl_attribute_in(element->attributes, name);
}

const char *pxl_href(const struct pxl_element *element)
{
    const char *href = pxl_attribute(element, "href");
    href = href ? href : pxl_attribute(element, XLINK_PREFIX "href");
    return pxl_skip_spaces(href ? href : "");
}

char *pxl_tree_keep_text(struct pxl_tree *tree, const char *text, size_t length)
{
    tree->kept_size += length + KEPT_OVERHEAD;
    if (tree->kept_size > PXL_MAX_SVG_SIZE)
        pxl_refuse(tree->b, PIXCL_ERR_LIMIT, "the filters and styles are past the limit of %d MiB",
                   PXL_MAX_SVG_SIZE >> 20);
    char *copy = PXL_SCRATCH(tree->b, char, length + 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

static void push_string(struct pxl_tree *tree, const char *text)
{
    pxl_text_append(&tree->tags, text, strlen(text) + 1);
}

static void push_tag(struct pxl_tree *tree, const char *name, const char *const *attributes,
                     unsigned long line)
{
    struct pxl_open_element *level = &tree->levels[tree->depth];
    *level = (struct pxl_open_element){tree->tags.length, .line = line};
    push_string(tree, name);
    for (; *attributes; attributes += 2, level->attribute_count++) {
        push_string(tree, attributes[0]);
        push_string(tree, attributes[1]);
    }
    if (tree->tags.failed)
        pxl_refuse_memory(tree->b);
}

static void keep_level(struct pxl_tree *tree, int depth)
{
    struct pxl_open_element *level = &tree->levels[depth];
    const size_t end = depth < tree->depth ? level[1].start : tree->tags.length;
    const char *name =
        pxl_tree_keep_text(tree, tree->tags.chars + level->start, end - level->start);
    const char **attributes = PXL_SCRATCH(tree->b, const char *, 2 * level->attribute_count + 1);
    struct pxl_element *element = PXL_SCRATCH(tree->b, struct pxl_element, 1);
    if (!name || !attributes || !element)
        return;
    const char *text = name, *space = strrchr(name, ' ');
    for (size_t i = 0; i < 2 * level->attribute_count; i++)
        attributes[i] = text += strlen(text) + 1;
    *element = (struct pxl_element){name,
                                    space ? space + 1 : name,
                                    attributes,
                                    level->attribute_count,
                                    level->line,
                                    tree->element_count++,
                                    .knows_siblings = depth == 1,
                                    .parent = level[-1].element};
    level->element = element;
}

/* Keeps the newest element, and those that it lies in. Returns NULL after a failure. */
static struct pxl_element *keep_element(struct pxl_tree *tree)
{
    if (++tree->count_in_filters > MOST_ELEMENTS)
        pxl_refuse(tree->b, PIXCL_ERR_LIMIT, "the filters are past the limit of %d elements",
                   MOST_ELEMENTS);
    for (int depth = 1; depth <= tree->depth && !pxl_failed(tree->b); depth++)
        if (!tree->levels[depth].element)
            keep_level(tree, depth);
    return tree->levels[tree->depth].element;
}

static void keep_filter(struct pxl_tree *tree)
{
    struct pxl_element *filter = keep_element(tree);
    if (!filter)
        return;
    tree->filter_depth = tree->depth;
    *(tree->last_filter ? &tree->last_filter->next_filter : &tree->first_filter) = filter;
    tree->last_filter = filter;
}

static void keep_child(struct pxl_tree *tree)
{
    struct pxl_open_element *parent = &tree->levels[tree->depth - 1];
    struct pxl_element *child = keep_element(tree);
    if (!child)
        return;
    child->knows_siblings = true;
    child->previous = parent->last_child;
    *(child->previous ? &child->previous->next : &parent->element->children) = child;
    parent->last_child = child;
}

struct pxl_tree pxl_tree_start(struct pxl_builder *b)
{
    return (struct pxl_tree){b, .levels =
                                    PXL_SCRATCH(b, struct pxl_open_element, DEEPEST_NESTING + 1)};
}

void pxl_tree_open(struct pxl_tree *tree, const char *name, const char *const *attributes,
                   unsigned long line)
{
    if (tree->depth == DEEPEST_NESTING)
        pxl_refuse(tree->b, PIXCL_ERR_LIMIT, "line %lu: past the limit of %d nested elements", line,
                   DEEPEST_NESTING);
    if (pxl_failed(tree->b))
        return;
    tree->depth++;
    push_tag(tree, name, attributes, line);
    if (!tree->filter_depth && strcmp(name, "filter") == 0)
        keep_filter(tree);
    else if (tree->filter_depth && tree->depth - tree->filter_depth < KEPT_LEVELS)
        keep_child(tree);
}

void pxl_tree_close(struct pxl_tree *tree)
{
    if (pxl_failed(tree->b))
        return;
    if (tree->depth == tree->filter_depth)
        tree->filter_depth = 0;
    tree->tags.length = tree->levels[tree->depth--].start;
}

void pxl_tree_finish(struct pxl_tree *tree)
{
    free(tree->tags.chars);
}
