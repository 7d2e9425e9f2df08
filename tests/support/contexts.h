#ifndef TESTS_SUPPORT_CONTEXTS_H
#define TESTS_SUPPORT_CONTEXTS_H

#include "support/support.h"

/* Computes a recipe in one of the test contexts, as straight floats. */
struct picture compute_in(int context, recipe_fn *recipe, const void *user);

void release_test_contexts(void);

#endif
