#include "svg/computed.h"

#include <stdlib.h>

#include "svg/tokens.h"

enum { DEEPEST_VARIABLE = 32, LONGEST_VALUE = 1 << 16 };

struct expansion {
    struct pxl_cascade *cascade;
    const struct pxl_element *element;
    unsigned long line;
    struct pxl_text text;
};

static struct pxl_computed compute(struct pxl_cascade *cascade, const struct pxl_element *element,
                                   const struct pxl_property *property, int depth);

static void expand(struct expansion *e, const char *start, const char *end, int depth);

/* `arguments` follow "var(". Returns their end. */
static const char *expand_variable(struct expansion *e, const char *arguments, int depth)
{
    struct pxl_budget *budget = &e->cascade->budget;
    const char *start = pxl_skip_spaces(arguments), *end = pxl_css_name_end(start);
    const char *comma = pxl_skip_spaces(end), *close = pxl_css_find(comma, ")");
    const struct pxl_property custom = {pxl_css_unescaped(budget, start, end), .inherits = true};
    if (!pxl_starts_with(custom.name, "--") || (comma < close && *comma != ','))
        pxl_refuse(budget->b, PIXCL_ERR_FORMAT, "'var(%.40s' on line %lu is malformed", arguments,
                   e->line);
    if (depth == DEEPEST_VARIABLE)
        pxl_refuse(
            budget->b, PIXCL_ERR_LIMIT,
            "var(%.40s) on line %lu refers to itself, or is past the limit of %d nested var()",
            custom.name, e->line, DEEPEST_VARIABLE);
    const char *value = compute(e->cascade, e->element, &custom, depth + 1).text;
    if (value)
        pxl_text_append(&e->text, value, strlen(value));
    else if (*comma == ',')
        expand(e, comma + 1, close, depth + 1);
    else
        pxl_refuse(budget->b, PIXCL_ERR_FORMAT, "var(%.40s) on line %lu is not defined",
                   custom.name, e->line);
    return close + (*close == ')');
}

static void expand(struct expansion *e, const char *start, const char *end, int depth)
{
    struct pxl_budget *budget = &e->cascade->budget;
    while (start < end && !pxl_failed(budget->b)) {
        const char *from = start;
        if (pxl_css_take_function(&start, "var")) {
            /* The spaces keep its tokens apart from their neighbours. */
            pxl_text_append(&e->text, " ", 1);
            start = expand_variable(e, start, depth);
            pxl_text_append(&e->text, " ", 1);
        } else {
            start = pxl_css_token_end(start);
            pxl_text_append(&e->text, from, (size_t)(start - from));
        }
        pxl_spend(budget, (size_t)(start - from));
        if (e->text.length > LONGEST_VALUE)
            pxl_refuse(budget->b, PIXCL_ERR_LIMIT,
                       "the value on line %lu is past the limit of %d bytes", e->line,
                       LONGEST_VALUE);
    }
}

static const char *expanded(struct pxl_cascade *cascade, const struct pxl_element *element,
                            struct pxl_declaration declared, int depth)
{
    if (!declared.value || !strchr(declared.value, '('))
        return declared.value;
    struct expansion e = {cascade, element, declared.line};
    expand(&e, declared.value, declared.value + strlen(declared.value), depth);
    if (e.text.failed)
        pxl_refuse_memory(cascade->budget.b);
    const char *chars = e.text.chars ? e.text.chars : "";
    const char *text = pxl_css_copy(&cascade->budget, chars, chars + e.text.length);
    free(e.text.chars);
    return text;
}

/* No browser sets these properties by a sheet of its own, so reverting unsets them. */
static bool unsets(const char *value)
{
    return pxl_css_is(value, "unset") || pxl_css_is(value, "revert");
}

static struct pxl_computed compute(struct pxl_cascade *cascade, const struct pxl_element *element,
                                   const struct pxl_property *property, int depth)
{
    struct pxl_computed value = {0};
    for (; element; element = element->parent) {
        const struct pxl_declaration declared = pxl_cascaded(cascade, element, property);
        const char *text = expanded(cascade, element, declared, depth);
        const bool is_unset = !text || unsets(text);
        value = (struct pxl_computed){NULL, element, declared.line};
        if (pxl_failed(cascade->budget.b) ||
            (is_unset ? !property->inherits : pxl_css_is(text, "initial")))
            break;
        if (!is_unset && !pxl_css_is(text, "inherit")) {
            value.text = text;
            break;
        }
    }
    return value;
}

struct pxl_computed pxl_compute(struct pxl_cascade *cascade, const struct pxl_element *element,
                                const struct pxl_property *property)
{
    return compute(cascade, element, property, 0);
}

bool pxl_may_suit_any_property(const char *value)
{
    return strchr(value, '(') || unsets(value) || pxl_css_is(value, "inherit") ||
           pxl_css_is(value, "initial") || pxl_css_is(value, "revert-layer");
}
