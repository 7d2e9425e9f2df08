/* What the tests of pixcl_compare() share. */
#ifndef TESTS_SUPPORT_COMPARISONS_H
#define TESTS_SUPPORT_COMPARISONS_H

#include "support/support.h"

extern const char *const metrics[6];

struct pair {
    struct picture baseline, test;
};

/* Flat blocks with soft edges, as text has. `shift` moves the edges by a part of a pixel. */
struct picture blocks(int width, int height, bool has_alpha, double shift);

/* Scattered patches of moved edges and of noise, and a change in the last pixel. */
struct pair changed_pair(int width, int height, bool has_alpha, uint64_t seed);

/* An image in the first test context, whose rows come from a decoder. */
pixcl_image *through_png(const struct picture *picture);

/* Whether two results agree in all but their times and pictures. */
bool same_numbers(const pixcl_comparison *a, const pixcl_comparison *b);

#endif
