#ifndef TESTS_SUPPORT_CONTEXTS_H
#define TESTS_SUPPORT_CONTEXTS_H

#include "support/support.h"

/* Computes a recipe in one of the test contexts, as straight floats. */
struct picture compute_in(int context, recipe_fn *recipe, const void *user);

/* The kernels that a context has queued so far. */
long launches_in(const pixcl_context *context);

void release_test_contexts(void);

#endif
