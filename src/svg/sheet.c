/* Mistakes are passed over as CSS Syntax 3 says, so the same rules survive as in a browser. */
#include "svg/sheet.h"

#include "svg/condition.h"
#include "svg/href.h"
#include "svg/tokens.h"

enum { DEEPEST_BLOCK = 32 };

struct reader {
    struct pxl_budget *budget;
    const char *cursor;
    const char *counted; /* the place that is on `line`, or NULL if that is where everything is */
    unsigned long line;
    bool has_foreign_namespace; /* as the sheet's default */
    const char *layers[PXL_MOST_LAYERS];
    int layer_count, declaration_count;
    struct pxl_rules rules;
};

/* The selectors of a rule. Most rules set nothing of interest, so they are read only on demand. */
struct subject {
    const char *start, *end; /* `start` is NULL once they are read */
    struct subject *outer;
    struct pxl_selector_list list;
};

struct block {
    struct subject *subject; /* NULL outside any rule */
    enum pxl_truth applies;
    int layer, depth;
};

static struct subject any_element(void)
{
    static const char universal[] = "*";
    return (struct subject){universal, universal + 1};
}

static unsigned long current_line(struct reader *r)
{
    for (; r->counted && r->counted < r->cursor; r->counted++)
        r->line += *r->counted == '\n';
    return r->line;
}

static const struct pxl_selector_list *selectors_of(struct reader *r, struct subject *subject)
{
    if (subject && subject->start) {
        subject->list = pxl_read_selectors(r->budget, subject->start, subject->end,
                                           selectors_of(r, subject->outer));
        subject->start = NULL;
    }
    return subject ? &subject->list : NULL;
}

/* Declarations */

/* The name, if it is a custom property or one that a filter may depend on; otherwise NULL. */
static const char *property_named(struct reader *r, const char *start, const char *end)
{
    static const char *const properties[] = {
        "all",          "color",         "color-interpolation-filters",
        "color-scheme", "flood-color",   "font",
        "font-size",    "flood-opacity", "lighting-color"};
    if (pxl_starts_with(start, "--"))
        return pxl_css_unescaped(r->budget, start, end);
    if (memchr(start, '\\', (size_t)(end - start)))
        start = pxl_css_unescaped(r->budget, start, end);
    for (int i = 0; i < COUNT(properties); i++)
        if (pxl_css_take(&(const char *){start}, properties[i]))
            return properties[i];
    return NULL;
}

static void add_rule(struct reader *r, struct pxl_rule rule)
{
    struct pxl_rule *kept = PXL_BUDGET_NEW(r->budget, struct pxl_rule);
    if (!kept)
        return;
    *kept = rule;
    kept->next = r->rules.first;
    r->rules.first = kept;
    r->rules.count++;
}

static void declare(struct reader *r, const struct block *block, struct pxl_declaration declaration)
{
    struct pxl_declaration *kept = PXL_BUDGET_NEW(r->budget, struct pxl_declaration);
    const struct pxl_selector_list *list = selectors_of(r, block->subject);
    if (!kept)
        return;
    *kept = declaration;
    kept->line = current_line(r);
    kept->order = r->declaration_count++;
    kept->layer = block->layer;
    if (!list) {
        add_rule(r, (struct pxl_rule){kept});
        return;
    }
    const bool is_doubtful =
        list->is_doubtful || block->applies == PXL_MAYBE || r->has_foreign_namespace;
    for (const struct pxl_selector *s = list->first; s && !pxl_failed(r->budget->b); s = s->next)
        add_rule(r, (struct pxl_rule){kept, s, is_doubtful});
}

/* Reads up to `end`. */
static void read_declaration(struct reader *r, const struct block *block, const char *end)
{
    const char *name_end = pxl_css_name_end(r->cursor), *colon = pxl_css_skip(name_end);
    const char *property = *colon == ':' ? property_named(r, r->cursor, name_end) : NULL;
    if (property) {
        const char *bang = pxl_css_find(colon + 1, "!;}");
        const char *rest = bang < end ? pxl_css_skip(bang + 1) : end;
        const bool is_important = pxl_css_take(&rest, "important") && pxl_css_skip(rest) == end;
        const char *value = pxl_css_copy(r->budget, colon + 1, is_important ? bang : end);
        declare(r, block, (struct pxl_declaration){property, value, .is_important = is_important});
    }
    r->cursor = end;
}

/* Links */

/* Browsers fetch nothing for an SVG that is shown as an image, and such links are nearly always to
 * fonts. A sheet in a file is part of the drawing. */
static void meet_link(struct reader *r, const char *address)
{
    struct pxl_builder *b = r->budget->b;
    const int length = (int)PXL_MIN(strcspn(address, "\"')\n"), 80);
    if (pxl_is_network_url(address)) {
        r->rules.unfetched_line = current_line(r);
        pxl_log(&b->log, PIXCL_LOG_WARNING, "line %lu: the style sheet '%.*s' is not fetched",
                current_line(r), length, address);
    } else if (*address != '#') {
        pxl_refuse(b, PIXCL_ERR_FORMAT,
                   "line %lu: the style sheet '%.*s' is outside the document; put its rules in a "
                   "<style>",
                   current_line(r), length, address);
    }
}

static void read_import(struct reader *r, const char *prelude)
{
    pxl_css_take_function(&prelude, "url");
    prelude = pxl_skip_spaces(prelude);
    meet_link(r, prelude + (*prelude == '"' || *prelude == '\''));
}

/* At-rules */

/* Numbers the layer that `text` names. A block without a name is a layer of its own. */
static int layer_named(struct reader *r, const char *text)
{
    const char *end = pxl_css_name_end(text), *name = pxl_css_unescaped(r->budget, text, end);
    int index = *name ? 0 : r->layer_count;
    while (index < r->layer_count && strcmp(r->layers[index], name) != 0)
        index++;
    if (index == PXL_MOST_LAYERS)
        return PXL_UNKNOWN_LAYER;
    r->layers[index] = name;
    r->layer_count = PXL_MAX(r->layer_count, index + 1);
    return *end == '.' ? PXL_UNKNOWN_LAYER : index + 1;
}

/* A layer within another is not ranked. */
static void enter_layers(struct reader *r, const char *names, struct block *block)
{
    const bool is_nested = block->layer != PXL_NO_LAYER;
    do {
        block->layer = is_nested ? PXL_UNKNOWN_LAYER : layer_named(r, pxl_css_skip(names));
        names = pxl_css_find(names, ",");
    } while (*names++ == ',');
    if (block->layer == PXL_UNKNOWN_LAYER)
        block->applies = pxl_and(block->applies, PXL_MAYBE);
}

static void read_namespace(struct reader *r, const char *prelude)
{
    const char *name_end = pxl_css_name_end(prelude);
    const bool has_prefix = name_end > prelude && *name_end != '(';
    r->has_foreign_namespace |= !has_prefix && !strstr(prelude, PXL_SVG_NAMESPACE);
}

/* @property can give a custom property a first value, and stop it from being inherited. */
static void read_registration(struct reader *r, const char *name)
{
    struct subject anything = any_element();
    const struct block anywhere = {&anything, PXL_MAYBE, 1};
    const char *property = pxl_css_unescaped(r->budget, name, pxl_css_name_end(name));
    declare(r, &anywhere, (struct pxl_declaration){property, "@property"});
}

static void read_keyframes(struct reader *r, const char *brace)
{
    const size_t length = (size_t)(pxl_css_find(brace + 1, "}") - brace);
    if (memmem(brace, length, "flood-", strlen("flood-")) ||
        memmem(brace, length, "lighting-", strlen("lighting-")))
        pxl_log(&r->budget->b->log, PIXCL_LOG_WARNING, "line %lu: animations are not run",
                current_line(r));
}

/* Acts on an at-rule's prelude, and returns whether the rules in its block apply. */
static enum pxl_truth read_prelude(struct reader *r, const char *end, struct block *inner)
{
    const char *name = r->cursor + 1;
    const char *prelude = pxl_css_copy(r->budget, pxl_css_name_end(name), end);
    if (pxl_css_take(&name, "media"))
        return pxl_media_holds(prelude);
    if (pxl_css_take(&name, "supports"))
        return pxl_supports_holds(prelude);
    if (pxl_css_take(&name, "container") || pxl_css_take(&name, "scope"))
        return PXL_MAYBE;
    if (pxl_css_take(&name, "layer")) {
        enter_layers(r, prelude, inner);
        return inner->applies;
    }
    if (pxl_css_take(&name, "import"))
        read_import(r, prelude);
    else if (pxl_css_take(&name, "namespace"))
        read_namespace(r, prelude);
    else if (pxl_css_take(&name, "property"))
        read_registration(r, prelude);
    else if (pxl_css_take(&name, "keyframes") && *end == '{')
        read_keyframes(r, end);
    return PXL_NO;
}

/* Blocks */

static void read_contents(struct reader *r, const struct block *block);

/* Reads from an opening brace to after the closing one. */
static void read_block(struct reader *r, const char *brace, struct block block)
{
    r->cursor = brace + 1;
    if (block.applies == PXL_NO)
        r->cursor = pxl_css_find(r->cursor, "}");
    else if (++block.depth > DEEPEST_BLOCK)
        pxl_refuse(r->budget->b, PIXCL_ERR_LIMIT, "line %lu: past the limit of %d nested rules",
                   current_line(r), DEEPEST_BLOCK);
    else
        read_contents(r, &block);
    r->cursor += *r->cursor == '}';
}

static void read_at_rule(struct reader *r, const struct block *outer)
{
    const char *end = pxl_css_find(r->cursor, outer->depth ? ";{}" : ";{");
    struct subject anything = any_element();
    struct block inner = *outer;
    if (pxl_css_take(&(const char *){r->cursor}, "@scope"))
        inner.subject = &anything;
    const enum pxl_truth holds = read_prelude(r, end, &inner);
    inner.applies = pxl_and(outer->applies, holds);
    if (*end == '{')
        read_block(r, end, inner);
    else
        r->cursor = end + (*end == ';');
}

/* A declaration, or a rule with its block. Outside a rule, a semicolon ends nothing. */
static void read_item(struct reader *r, const struct block *outer)
{
    const char *end = pxl_css_find(r->cursor, outer->subject ? ";{}" : outer->depth ? "{}" : "{");
    if (*end == '{') {
        struct subject subject = {r->cursor, end, outer->subject};
        read_block(r, end, (struct block){&subject, outer->applies, outer->layer, outer->depth});
    } else if (outer->subject) {
        read_declaration(r, outer, end);
        r->cursor += *end == ';';
    } else {
        r->cursor = end;
    }
}

static void read_contents(struct reader *r, const struct block *block)
{
    while (*(r->cursor = pxl_css_skip(r->cursor)) && !pxl_failed(r->budget->b)) {
        if (block->depth && *r->cursor == '}')
            break;
        if (!block->depth && pxl_starts_with(r->cursor, "<!--"))
            r->cursor += strlen("<!--");
        else if (!block->depth && pxl_starts_with(r->cursor, "-->"))
            r->cursor += strlen("-->");
        else if (*r->cursor == '@')
            read_at_rule(r, block);
        else
            read_item(r, block);
    }
}

struct pxl_rules pxl_read_sheets(struct pxl_budget *budget, const struct pxl_sheet *sheets)
{
    struct reader r = {budget};
    for (const struct pxl_sheet *sheet = sheets; sheet; sheet = sheet->next) {
        const struct block top = {NULL, pxl_media_holds(sheet->media), PXL_NO_LAYER};
        r.cursor = r.counted = sheet->text;
        r.line = sheet->line;
        r.has_foreign_namespace = false;
        if (top.applies != PXL_NO && sheet->is_link)
            meet_link(&r, sheet->text);
        else if (top.applies != PXL_NO)
            read_contents(&r, &top);
    }
    return r.rules;
}

struct pxl_rules pxl_read_style_attribute(struct pxl_budget *budget,
                                          const struct pxl_element *element)
{
    const char *text = pxl_attribute(element, "style");
    const struct block block = {NULL, PXL_YES, PXL_NO_LAYER};
    struct reader r = {budget, text ? text : "", .line = element->line};
    while (*(r.cursor = pxl_css_skip(r.cursor)) && !pxl_failed(budget->b)) {
        read_declaration(&r, &block, pxl_css_find(r.cursor, ";"));
        r.cursor += *r.cursor == ';';
    }
    return r.rules;
}
