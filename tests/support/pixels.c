#include "support/pixels.h"

#include <math.h>
#include <string.h>

double clamp(double v, double most)
{
    return fmax(fmin(v, most), 0);
}

bool is_inside(const struct picture *p, int x, int y)
{
    return x >= 0 && y >= 0 && x < p->width && y < p->height;
}

double premultiplied(const struct picture *p, int x, int y, int c)
{
    const double *pixel = pixel_at(p, x, y);
    return is_inside(p, x, y) * pixel[3] * (c < 3 ? pixel[c] : 1);
}

void store_premultiplied(const struct picture *p, int x, int y, const double sums[4])
{
    const double alpha = pixel_at(p, x, y)[3] = clamp(sums[3], 1);
    for (int c = 0; c < 3; c++)
        pixel_at(p, x, y)[c] = alpha > 0 ? clamp(sums[c], alpha) / alpha : 0;
}

struct picture blank_like(const struct picture *p)
{
    return new_picture(p->width, p->height, true);
}

void copy_pixel(const struct picture *to, int x, int y, const struct picture *from, int u, int v)
{
    if (is_inside(from, u, v))
        memcpy(pixel_at(to, x, y), pixel_at(from, u, v), sizeof *to->pixels);
}
