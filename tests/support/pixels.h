/* What the references of the filter primitives are written with. */
#ifndef TESTS_SUPPORT_PIXELS_H
#define TESTS_SUPPORT_PIXELS_H

#include "support/support.h"

#define EACH_PIXEL(picture)                    \
    for (int y = 0; y < (picture).height; y++) \
        for (int x = 0; x < (picture).width; x++)

/* Within 0..most. */
double clamp(double v, double most);

bool is_inside(const struct picture *p, int x, int y);

/* A premultiplied channel, with transparency beyond the edge. */
double premultiplied(const struct picture *p, int x, int y, int c);

/* Clamps as a primitive does. */
void store_premultiplied(const struct picture *p, int x, int y, const double sums[4]);

struct picture blank_like(const struct picture *p);

/* Does nothing if (u, v) is beyond the edge. */
void copy_pixel(const struct picture *to, int x, int y, const struct picture *from, int u, int v);

#endif
