#include "svg/match.h"

#include "svg/tokens.h"

enum { DEEPEST_MATCH = 256, TEST_COST = 4 };

struct matcher {
    struct pxl_budget *budget;
    int depth;
};

struct outcome {
    enum pxl_truth truth;
    /* It failed for want of an ancestor, so starting from an element further up fails too. Without
     * this, each descendant combinator would multiply the work by the document's depth. */
    bool is_final;
};

static bool starts_with(const char *text, const struct pxl_attribute_test *test, size_t length)
{
    return test->ignores_case ? pxl_starts_with(text, test->value)
                              : strncmp(text, test->value, length) == 0;
}

static bool has_word(const char *text, const struct pxl_attribute_test *test, size_t length)
{
    for (size_t size; *(text = pxl_skip_spaces(text)); text += size) {
        size = strcspn(text, PXL_CSS_SPACES);
        if (size == length && starts_with(text, test, length))
            return true;
    }
    return false;
}

static bool has_part(struct pxl_budget *budget, const char *text,
                     const struct pxl_attribute_test *test, size_t length)
{
    for (; *text && pxl_spend(budget, length); text++)
        if (starts_with(text, test, length))
            return true;
    return false;
}

static bool has_attribute(struct pxl_budget *budget, const struct pxl_attribute_test *test,
                          const struct pxl_element *element)
{
    const char *text = pxl_attribute(element, test->name);
    pxl_spend(budget, element->attribute_count);
    if (!text || !test->relation)
        return text != NULL;
    const size_t size = strlen(text), length = strlen(test->value);
    if (!pxl_spend(budget, size + length) || length > size)
        return false;
    switch (test->relation) {
    case '=':
        return length == size && starts_with(text, test, length);
    case '|':
        return (length == size || text[length] == '-') && starts_with(text, test, length);
    case '^':
        return length && starts_with(text, test, length);
    case '$':
        return length && starts_with(text + size - length, test, length);
    case '*':
        return length && has_part(budget, text, test, length);
    default:
        return has_word(text, test, length);
    }
}

static bool has_position(struct pxl_budget *budget, const struct pxl_position_test *test,
                         const struct pxl_element *element)
{
    const size_t cost = TEST_COST + (test->of_type ? strlen(element->name) : 0);
    int position = 0;
    for (const struct pxl_element *sibling = element; sibling && pxl_spend(budget, cost);
         sibling = test->from_end ? sibling->next : sibling->previous)
        position += !test->of_type || strcmp(sibling->name, element->name) == 0;
    const int distance = position - test->offset;
    return test->step ? distance % test->step == 0 && distance / test->step >= 0 : distance == 0;
}

static enum pxl_truth truth_of(bool holds)
{
    return holds ? PXL_YES : PXL_NO;
}

static struct outcome run(struct matcher m, const struct pxl_test *test,
                          const struct pxl_element *element);

static enum pxl_truth any_of(struct matcher m, const struct pxl_selector *list,
                             const struct pxl_element *element)
{
    enum pxl_truth any = PXL_NO;
    for (; list && any != PXL_YES && !pxl_failed(m.budget->b); list = list->next)
        any = pxl_or(any, run(m, list->tests, element).truth);
    return any;
}

static enum pxl_truth passes(struct matcher m, const struct pxl_test *test,
                             const struct pxl_element *element)
{
    switch (test->kind) {
    case PXL_TEST_TYPE:
        return truth_of(pxl_spend(m.budget, strlen(test->type)) &&
                        strcmp(element->local_name, test->type) == 0);
    case PXL_TEST_ATTRIBUTE:
        return truth_of(has_attribute(m.budget, &test->attribute, element));
    case PXL_TEST_POSITION:
        return element->knows_siblings ? truth_of(has_position(m.budget, &test->position, element))
                                       : PXL_MAYBE;
    case PXL_TEST_ROOT:
        return truth_of(!element->parent);
    case PXL_TEST_ANY_OF:
        return any_of(m, test->list, element);
    case PXL_TEST_NONE_OF:
        return pxl_not(any_of(m, test->list, element));
    default:
        return PXL_MAYBE;
    }
}

static struct outcome follow(struct matcher m, const struct pxl_test *combinator,
                             const struct pxl_element *element)
{
    const enum pxl_test_kind kind = combinator->kind;
    const bool goes_up = kind == PXL_TO_PARENT || kind == PXL_TO_ANCESTOR;
    if (!goes_up && !element->knows_siblings)
        return (struct outcome){PXL_MAYBE};
    enum pxl_truth any = PXL_NO;
    while (any != PXL_YES && (element = goes_up ? element->parent : element->previous)) {
        const struct outcome outcome = run(m, combinator->next, element);
        if (kind == PXL_TO_PARENT || kind == PXL_TO_PREVIOUS)
            return outcome;
        any = pxl_or(any, outcome.truth);
        if (outcome.is_final)
            break;
    }
    return (struct outcome){any, goes_up && any == PXL_NO};
}

static struct outcome run(struct matcher m, const struct pxl_test *test,
                          const struct pxl_element *element)
{
    if (!pxl_spend(m.budget, TEST_COST))
        return (struct outcome){PXL_NO, true};
    if (++m.depth > DEEPEST_MATCH)
        return (struct outcome){PXL_MAYBE};
    enum pxl_truth all = PXL_YES;
    for (; test && all != PXL_NO && pxl_spend(m.budget, TEST_COST); test = test->next) {
        if (test->kind >= PXL_TO_PARENT) {
            const struct outcome rest = follow(m, test, element);
            return (struct outcome){pxl_and(all, rest.truth), rest.is_final};
        }
        all = pxl_and(all, passes(m, test, element));
    }
    return (struct outcome){all};
}

enum pxl_truth pxl_selector_matches(struct pxl_budget *budget, const struct pxl_selector *selector,
                                    const struct pxl_element *element)
{
    return run((struct matcher){budget}, selector->tests, element).truth;
}
