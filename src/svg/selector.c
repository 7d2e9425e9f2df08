#include "svg/selector.h"

#include <stdlib.h>

#include "svg/tokens.h"

enum { DEEPEST_LIST = 16 };

/* A specificity is three counts in one number. */
#define TYPE_WEIGHT UINT64_C(1)
#define CLASS_WEIGHT (TYPE_WEIGHT << 20)
#define ID_WEIGHT (CLASS_WEIGHT << 20)
#define TOP_WEIGHT (ID_WEIGHT << 20)

struct reader {
    struct pxl_budget *budget;
    const char *cursor;
    const struct pxl_selector_list *outer;
    struct pxl_selector *selector; /* the one being read */
    int depth;
    bool is_malformed, is_doubtful, names_outer;
};

static bool is_well(const struct reader *r)
{
    return !r->is_malformed && !pxl_failed(r->budget->b);
}

static bool take(struct reader *r, char c)
{
    const bool found = *r->cursor == c;
    r->cursor += found;
    return found;
}

static void skip(struct reader *r)
{
    r->cursor = pxl_css_skip(r->cursor);
}

static void add(struct reader *r, struct pxl_test test, uint64_t weight)
{
    struct pxl_test *kept = PXL_BUDGET_NEW(r->budget, struct pxl_test);
    if (!kept)
        return;
    *kept = test;
    kept->next = r->selector->tests;
    r->selector->tests = kept;
    r->selector->specificity = PXL_MIN(r->selector->specificity + weight, TOP_WEIGHT);
}

static uint64_t heaviest(struct reader *r, const struct pxl_selector *list)
{
    uint64_t most = 0;
    for (; list && pxl_spend(r->budget, 1); list = list->next)
        most = PXL_MAX(most, list->specificity);
    return most;
}

static const char *read_name(struct reader *r)
{
    const char *start = r->cursor;
    r->cursor = pxl_css_name_end(start);
    r->is_malformed |= r->cursor == start;
    return pxl_css_unescaped(r->budget, start, r->cursor);
}

/* Types and attributes */

/* Passes over a namespace's prefix. Prefixes are not looked up, so only "*|" is certain. */
static bool take_prefix(struct reader *r)
{
    const bool any = *r->cursor == '*';
    const char *bar = any ? r->cursor + 1 : pxl_css_name_end(r->cursor);
    if (bar[0] != '|' || bar[1] == '=')
        return false;
    r->cursor = bar + 1;
    r->is_doubtful |= !any;
    return true;
}

static void read_type(struct reader *r)
{
    take_prefix(r);
    if (!take(r, '*') && pxl_css_name_end(r->cursor) > r->cursor)
        add(r, (struct pxl_test){PXL_TEST_TYPE, .type = read_name(r)}, TYPE_WEIGHT);
}

static void add_attribute(struct reader *r, struct pxl_attribute_test test, uint64_t weight)
{
    add(r, (struct pxl_test){PXL_TEST_ATTRIBUTE, .attribute = test}, weight);
}

static const char *read_value(struct reader *r)
{
    const char *start = r->cursor;
    if (*start != '"' && *start != '\'')
        return read_name(r);
    r->cursor = pxl_css_token_end(start);
    r->is_malformed |= r->cursor == start + 1 || r->cursor[-1] != *start;
    return is_well(r) ? pxl_css_unescaped(r->budget, start + 1, r->cursor - 1) : "";
}

static void read_comparison(struct reader *r, struct pxl_attribute_test *test)
{
    test->relation = *r->cursor;
    r->cursor += *r->cursor && strchr("~|^$*", *r->cursor);
    r->is_malformed |= !take(r, '=');
    skip(r);
    test->value = read_value(r);
    skip(r);
    test->ignores_case = pxl_css_take(&r->cursor, "i");
    r->is_doubtful |= pxl_css_take(&r->cursor, "s");
    skip(r);
}

static void read_attribute(struct reader *r)
{
    skip(r);
    const bool has_prefix = take_prefix(r);
    struct pxl_attribute_test test = {read_name(r)};
    skip(r);
    if (*r->cursor != ']')
        read_comparison(r, &test);
    r->is_malformed |= !take(r, ']');
    if (has_prefix)
        add(r, (struct pxl_test){PXL_TEST_UNKNOWN}, CLASS_WEIGHT);
    else
        add_attribute(r, test, CLASS_WEIGHT);
}

/* Pseudo-classes */

static bool is_among(const char *name, const char *const *names)
{
    while (*names && !pxl_css_is(name, *names))
        names++;
    return *names != NULL;
}

static void add_unknown(struct reader *r, const char *name, uint64_t weight)
{
    static const char *const standard[] = {"any-link", "dir",  "empty", "has",
                                           "lang",     "link", "scope", NULL};
    r->is_doubtful |= !is_among(name, standard);
    add(r, (struct pxl_test){PXL_TEST_UNKNOWN}, weight);
}

static void add_position(struct reader *r, struct pxl_position_test test, uint64_t weight)
{
    add(r, (struct pxl_test){PXL_TEST_POSITION, .position = test}, weight);
}

static void add_pseudo_class(struct reader *r, const char *name)
{
    /* Nobody points at a picture, and no pseudo-element is part of a filter. */
    static const char *const never[] = {
        "active",       "after",        "backdrop", "before", "checked",
        "disabled",     "first-line",   "focus",    "host",   "focus-visible",
        "focus-within", "first-letter", "hover",    "marker", "target",
        "placeholder",  "selection",    "visited",  NULL};
    const char *rest = strchr(name, '-');
    const bool of_type = rest && pxl_css_is(rest, "-of-type");
    const bool counts = of_type || (rest && pxl_css_is(rest, "-child"));
    const bool only = counts && pxl_starts_with(name, "only-");
    const bool last = counts && pxl_starts_with(name, "last-");
    if (only)
        add_position(r, (struct pxl_position_test){0, 1, true, of_type}, 0);
    if (only || last || (counts && pxl_starts_with(name, "first-")))
        add_position(r, (struct pxl_position_test){0, 1, last, of_type}, CLASS_WEIGHT);
    else if (pxl_css_is(name, "root"))
        add(r, (struct pxl_test){PXL_TEST_ROOT}, CLASS_WEIGHT);
    else if (is_among(name, never))
        add(r, (struct pxl_test){PXL_TEST_ANY_OF, .list = NULL}, CLASS_WEIGHT);
    else
        add_unknown(r, name, CLASS_WEIGHT);
}

/* Reads a sign, and digits unless there are none, which means 1. Returns whether there are any. */
static bool read_integer(struct reader *r, int *value)
{
    const int sign = take(r, '-') ? -1 : 1;
    if (sign > 0)
        take(r, '+');
    skip(r);
    const size_t digits = strspn(r->cursor, "0123456789");
    const long size = digits ? strtol(r->cursor, NULL, 10) : 1;
    *value = sign * (int)PXL_MIN(size, INT32_MAX / 2);
    r->cursor += digits;
    return digits > 0;
}

/* Reads An+B, and returns whether it is well formed. */
static bool read_formula(struct reader *r, struct pxl_position_test *test)
{
    test->step = 2;
    test->offset = pxl_css_take(&r->cursor, "odd");
    if (test->offset || pxl_css_take(&r->cursor, "even"))
        return true;
    const bool has_digits = read_integer(r, &test->step);
    if (!take(r, 'n') && !take(r, 'N')) {
        test->offset = test->step;
        test->step = 0;
        return has_digits;
    }
    skip(r);
    return (*r->cursor != '+' && *r->cursor != '-') || read_integer(r, &test->offset);
}

static bool read_position(struct reader *r, const char *name)
{
    const bool from_end = pxl_starts_with(name, "nth-last-");
    if (!pxl_starts_with(name, "nth-"))
        return false;
    name += strlen(from_end ? "nth-last-" : "nth-");
    struct pxl_position_test test = {.from_end = from_end, .of_type = pxl_css_is(name, "of-type")};
    if ((!test.of_type && !pxl_css_is(name, "child")) || !read_formula(r, &test) ||
        *pxl_css_skip(r->cursor) != ')')
        return false;
    add_position(r, test, CLASS_WEIGHT);
    return true;
}

static const struct pxl_selector *read_list(struct reader *r, char closer);

static bool read_inner_list(struct reader *r, const char *name)
{
    const bool negates = pxl_css_is(name, "not"), weighs = !pxl_css_is(name, "where");
    if ((!negates && weighs && !pxl_css_is(name, "is")) || r->depth == DEEPEST_LIST)
        return false;
    struct reader inner = {r->budget, r->cursor, r->outer, .depth = r->depth + 1};
    const struct pxl_selector *list = read_list(&inner, ')');
    r->is_doubtful |= inner.is_doubtful;
    r->names_outer |= inner.names_outer;
    if (list)
        add(r, (struct pxl_test){negates ? PXL_TEST_NONE_OF : PXL_TEST_ANY_OF, .list = list},
            weighs ? heaviest(r, list) : 0);
    return list != NULL;
}

static void read_pseudo(struct reader *r)
{
    const bool is_element = take(r, ':');
    const char *name = read_name(r);
    if (take(r, '(')) {
        skip(r);
        const char *close = pxl_css_find(r->cursor, ")");
        if (is_element || (!read_inner_list(r, name) && !read_position(r, name)))
            add_unknown(r, name, TOP_WEIGHT);
        r->cursor = close;
        r->is_malformed |= !take(r, ')');
    } else {
        add_pseudo_class(r, name);
    }
    if (is_element) {
        add(r, (struct pxl_test){PXL_TEST_ANY_OF, .list = NULL}, 0);
        /* Little may follow one. */
        r->is_doubtful |= !strchr(",", *pxl_css_skip(r->cursor));
    }
}

/* Selectors */

/* Outside any rule, '&' is the root. */
static void add_outer(struct reader *r)
{
    r->names_outer = true;
    if (r->outer)
        add(r, (struct pxl_test){PXL_TEST_ANY_OF, .list = r->outer->first},
            heaviest(r, r->outer->first));
    else
        add(r, (struct pxl_test){PXL_TEST_ROOT}, 0);
}

static void read_compound(struct reader *r)
{
    const char *start = r->cursor;
    read_type(r);
    while (is_well(r)) {
        if (take(r, '#'))
            add_attribute(r, (struct pxl_attribute_test){"id", read_name(r), '='}, ID_WEIGHT);
        else if (take(r, '.'))
            add_attribute(r, (struct pxl_attribute_test){"class", read_name(r), '~'}, CLASS_WEIGHT);
        else if (take(r, '['))
            read_attribute(r);
        else if (take(r, ':'))
            read_pseudo(r);
        else if (take(r, '&'))
            add_outer(r);
        else if (pxl_starts_with(r->cursor, "/*"))
            r->cursor = pxl_css_token_end(r->cursor);
        else
            break;
    }
    r->is_malformed |= r->cursor == start;
}

static void read_combinator(struct reader *r)
{
    const enum pxl_test_kind kind = take(r, '>')   ? PXL_TO_PARENT
                                    : take(r, '+') ? PXL_TO_PREVIOUS
                                    : take(r, '~') ? PXL_TO_EARLIER
                                                   : PXL_TO_ANCESTOR;
    add(r, (struct pxl_test){kind}, 0);
    skip(r);
}

static void read_compounds(struct reader *r, char closer)
{
    for (read_compound(r); is_well(r); read_compound(r)) {
        const char *end = r->cursor;
        skip(r);
        if (*r->cursor == ',' || *r->cursor == closer)
            break;
        r->is_malformed |= r->cursor == end && !strchr(">+~", *end);
        read_combinator(r);
    }
}

/* A nested selector starts from the outer rule's, unless it places that itself with '&'. Which of
 * the two it does is known only once it has been read. */
static void read_selector(struct reader *r, char closer)
{
    skip(r);
    const char *start = r->cursor;
    const bool is_nested = r->outer && r->depth == 0;
    r->names_outer = r->depth > 0 && r->names_outer;
    if (!is_nested || !strchr(">+~", *start))
        read_compounds(r, closer);
    if (!is_nested || r->names_outer || !is_well(r))
        return;
    r->cursor = start;
    *r->selector = (struct pxl_selector){.next = r->selector->next};
    add_outer(r);
    read_combinator(r);
    read_compounds(r, closer);
}

static const char *key_of(const struct pxl_selector *selector)
{
    const char *key = "";
    for (const struct pxl_test *t = selector->tests; t && t->kind < PXL_TO_PARENT; t = t->next) {
        const struct pxl_attribute_test *a = t->kind == PXL_TEST_ATTRIBUTE ? &t->attribute : NULL;
        if (a && !a->ignores_case &&
            ((a->relation == '~' && strcmp(a->name, "class") == 0) ||
             (a->relation == '=' && strcmp(a->name, "id") == 0)))
            return a->value;
        if (t->kind == PXL_TEST_TYPE)
            key = t->type;
    }
    return key;
}

static const struct pxl_selector *read_list(struct reader *r, char closer)
{
    do {
        struct pxl_selector *selector = PXL_BUDGET_NEW(r->budget, struct pxl_selector);
        if (!selector)
            return NULL;
        selector->next = r->selector;
        r->selector = selector;
        read_selector(r, closer);
        selector->key = key_of(selector);
    } while (is_well(r) && take(r, ','));
    return is_well(r) ? r->selector : NULL;
}

struct pxl_selector_list pxl_read_selectors(struct pxl_budget *budget, const char *start,
                                            const char *end, const struct pxl_selector_list *outer)
{
    char *text = pxl_budget_alloc(budget, (size_t)(end - start) + 1);
    if (!text)
        return (struct pxl_selector_list){0};
    memcpy(text, start, (size_t)(end - start));
    struct reader r = {budget, text, outer, .is_malformed = outer && !outer->first,
                       .is_doubtful = outer && outer->is_doubtful};
    const struct pxl_selector *first = read_list(&r, '\0');
    return (struct pxl_selector_list){first, r.is_doubtful};
}
