#include "svg/cascade.h"

#include <stdlib.h>

#include "svg/match.h"
#include "svg/tokens.h"

/* From the lowest: attributes, layers, the rest of the sheets and `style`. Then comes what is
 * important, with the layers in reverse. */
enum {
    STYLE_LEVEL = PXL_NO_LAYER + 1,
    IMPORTANT_LEVEL,
    IMPORTANT_STYLE_LEVEL = IMPORTANT_LEVEL + PXL_NO_LAYER + 1
};

struct pxl_cascade_entry {
    const char *property, *key;
    const struct pxl_rule *rule;
};

struct candidate {
    struct pxl_declaration declaration;
    int level;
    uint64_t specificity;
};

struct contest {
    struct pxl_cascade *cascade;
    const struct pxl_element *element;
    const struct pxl_property *property;
    struct candidate winner; /* among the rules that surely apply */
    struct candidate rival;  /* the highest of those that may */
};

static int by_property_and_key(const void *left, const void *right)
{
    const struct pxl_cascade_entry *a = left, *b = right;
    const int order = strcmp(a->property, b->property);
    return order ? order : strcmp(a->key, b->key);
}

static void index_rules(struct pxl_cascade *cascade, struct pxl_rules rules)
{
    struct pxl_cascade_entry *entries =
        pxl_budget_alloc(&cascade->budget, (size_t)rules.count * sizeof *entries);
    if (!entries)
        return;
    struct pxl_cascade_entry *entry = entries;
    for (const struct pxl_rule *rule = rules.first; rule; rule = rule->next, entry++) {
        *entry = (struct pxl_cascade_entry){rule->declaration->property, rule->selector->key, rule};
        if (!pxl_spend(&cascade->budget, strlen(entry->property) + strlen(entry->key)))
            return;
    }
    qsort(entries, (size_t)rules.count, sizeof *entries, by_property_and_key);
    cascade->entries = entries;
    cascade->entry_count = rules.count;
}

struct pxl_cascade pxl_cascade_of(struct pxl_builder *b, const struct pxl_document *document)
{
    struct pxl_cascade cascade = {
        {b}, .own_rules = PXL_SCRATCH(b, const struct pxl_rules *, document->element_count)};
    const struct pxl_rules rules = pxl_read_sheets(&cascade.budget, document->sheets);
    index_rules(&cascade, rules);
    cascade.unfetched_line = rules.unfetched_line;
    return cascade;
}

static int level_of(const struct pxl_rule *rule)
{
    const int layer = rule->declaration->layer;
    if (!rule->declaration->is_important)
        return rule->selector ? layer : STYLE_LEVEL;
    if (!rule->selector)
        return IMPORTANT_STYLE_LEVEL;
    return IMPORTANT_LEVEL + PXL_NO_LAYER - (layer == PXL_UNKNOWN_LAYER ? 0 : layer);
}

static bool outranks(const struct candidate *a, const struct candidate *b)
{
    if (!a->declaration.value || !b->declaration.value)
        return a->declaration.value != NULL;
    if (a->level != b->level)
        return a->level > b->level;
    if (a->specificity != b->specificity)
        return a->specificity > b->specificity;
    return a->declaration.order > b->declaration.order;
}

static bool is_valid(struct contest *c, const char *value)
{
    return pxl_spend(&c->cascade->budget, strlen(value)) &&
           !(c->property->is_mistake && c->property->is_mistake(value));
}

static void offer(struct contest *c, const struct pxl_rule *rule)
{
    const struct pxl_selector *selector = rule->selector;
    const struct candidate candidate = {*rule->declaration, level_of(rule),
                                        selector ? selector->specificity : 0};
    if (!outranks(&candidate, &c->winner))
        return;
    const enum pxl_truth applies =
        selector ? pxl_selector_matches(&c->cascade->budget, selector, c->element) : PXL_YES;
    if (applies == PXL_NO || !is_valid(c, candidate.declaration.value))
        return;
    if (applies == PXL_YES && !rule->is_doubtful)
        c->winner = candidate;
    else if (outranks(&candidate, &c->rival))
        c->rival = candidate;
}

/* The key is the first `length` characters of its text. */
static int compare(const struct pxl_cascade_entry *entry, const char *property, const char *key,
                   size_t length)
{
    int order = strcmp(entry->property, property);
    order = order ? order : strncmp(entry->key, key, length);
    return order ? order : entry->key[length] != '\0';
}

static void offer_keyed(struct contest *c, const char *property, const char *key, size_t length)
{
    struct pxl_cascade *cascade = c->cascade;
    const size_t cost = strlen(property) + length;
    int low = 0;
    for (int high = cascade->entry_count; low < high && pxl_spend(&cascade->budget, cost);) {
        const int middle = low + (high - low) / 2;
        if (compare(&cascade->entries[middle], property, key, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; pxl_spend(&cascade->budget, cost) && low < cascade->entry_count &&
           compare(&cascade->entries[low], property, key, length) == 0;
         low++)
        offer(c, cascade->entries[low].rule);
}

static void offer_sheets(struct contest *c, const char *property)
{
    const char *id = pxl_attribute(c->element, "id"), *classes = pxl_attribute(c->element, "class");
    offer_keyed(c, property, "", 0);
    offer_keyed(c, property, c->element->local_name, strlen(c->element->local_name));
    if (id)
        offer_keyed(c, property, id, strlen(id));
    if (!classes || !pxl_spend(&c->cascade->budget, strlen(classes)))
        return;
    for (size_t length; *(classes = pxl_skip_spaces(classes)); classes += length) {
        length = strcspn(classes, PXL_CSS_SPACES);
        offer_keyed(c, property, classes, length);
    }
}

static const struct pxl_rule *own_rules(struct contest *c)
{
    const struct pxl_rules **kept = &c->cascade->own_rules[c->element->index];
    if (!*kept) {
        struct pxl_rules *rules = PXL_BUDGET_NEW(&c->cascade->budget, struct pxl_rules);
        if (!rules)
            return NULL;
        *rules = pxl_read_style_attribute(&c->cascade->budget, c->element);
        *kept = rules;
    }
    return (*kept)->first;
}

static void offer_all(struct contest *c, const char *property)
{
    const size_t cost = strlen(property);
    for (const struct pxl_rule *rule = own_rules(c); rule && pxl_spend(&c->cascade->budget, cost);
         rule = rule->next)
        if (strcmp(rule->declaration->property, property) == 0)
            offer(c, rule);
    if (c->cascade->entry_count)
        offer_sheets(c, property);
}

static void offer_attribute(struct contest *c)
{
    const char *text = pxl_attribute(c->element, c->property->name);
    const char *value = text ? pxl_css_copy(&c->cascade->budget, text, text + strlen(text)) : NULL;
    if (value && is_valid(c, value))
        c->winner.declaration =
            (struct pxl_declaration){c->property->name, value, c->element->line};
}

struct pxl_declaration pxl_cascaded(struct pxl_cascade *cascade, const struct pxl_element *element,
                                    const struct pxl_property *property)
{
    if (!pxl_spend(&cascade->budget, 1 + element->attribute_count))
        return (struct pxl_declaration){0};
    struct contest c = {cascade, element, property};
    offer_all(&c, property->name);
    if (property->shorthand)
        offer_all(&c, property->shorthand);
    if (!pxl_starts_with(property->name, "--"))
        offer_all(&c, "all");
    if (!c.winner.declaration.value)
        offer_attribute(&c);
    if (outranks(&c.rival, &c.winner))
        pxl_refuse(cascade->budget.b, PIXCL_ERR_FORMAT,
                   "cannot tell whether '%.40s: %.60s' on line %lu applies, as pixcl does not "
                   "evaluate its selector or its at-rule",
                   c.rival.declaration.property, c.rival.declaration.value,
                   c.rival.declaration.line);
    return pxl_failed(cascade->budget.b) ? (struct pxl_declaration){0} : c.winner.declaration;
}
