/* CSS selectors, read into tests that are run from the subject outwards. */
#ifndef PXL_SVG_SELECTOR_H
#define PXL_SVG_SELECTOR_H

#include "svg/budget.h"

enum pxl_test_kind {
    PXL_TEST_TYPE,
    PXL_TEST_ATTRIBUTE, /* ids and classes too */
    PXL_TEST_POSITION,
    PXL_TEST_ROOT,
    PXL_TEST_ANY_OF,
    PXL_TEST_NONE_OF,
    PXL_TEST_UNKNOWN,
    /* The combinators. The tests after one are for the element that it leads to. */
    PXL_TO_PARENT,
    PXL_TO_ANCESTOR,
    PXL_TO_PREVIOUS,
    PXL_TO_EARLIER
};

struct pxl_attribute_test {
    const char *name, *value;
    char relation; /* '=', what stands before that in "~=" and the like, or 0 for any value */
    bool ignores_case;
};

/* The element is number step * n + offset among its siblings, for some n from 0 up. */
struct pxl_position_test {
    int step, offset;
    bool from_end, of_type;
};

struct pxl_test {
    enum pxl_test_kind kind;
    const struct pxl_test *next;
    union {
        const char *type;
        struct pxl_attribute_test attribute;
        struct pxl_position_test position;
        const struct pxl_selector *list;
    };
};

struct pxl_selector {
    const struct pxl_test *tests;
    uint64_t specificity;
    const char *key;                 /* a class, id or type that its subject must have, or "" */
    const struct pxl_selector *next; /* in its list */
};

struct pxl_selector_list {
    const struct pxl_selector *first; /* NULL if the list is malformed, which voids its rule */
    bool is_doubtful;                 /* a browser may find it malformed */
};

/* Reads the selectors of a rule. `outer` has those of the rule that it is nested in, or is NULL. */
struct pxl_selector_list pxl_read_selectors(struct pxl_budget *budget, const char *start,
                                            const char *end, const struct pxl_selector_list *outer);

#endif
