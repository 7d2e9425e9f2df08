/* Checking steps against formulas in double, each of which gives one value of the result. */
#ifndef TESTS_FORMULAS_H
#define TESTS_FORMULAS_H

#include <math.h>

#include "support/support.h"

struct place {
    const struct picture *in; /* the list of inputs */
    int x, y, c;
};

struct formula {
    const char *steps;
    double (*value)(struct place p);
};

/* Defines a formula in which `u` is the first input's value, `U` its pixel, and `V` the second's.
 */
#define FORMULA(name, expression)                                                      \
    static double name(struct place p)                                                 \
    {                                                                                  \
        const double *U = pixel_at(p.in, p.x, p.y), *V = pixel_at(p.in + 1, p.x, p.y); \
        const double u = U[p.c], v = V[p.c];                                           \
        (void)u, (void)v;                                                              \
        return expression;                                                             \
    }

static inline double luma_of(const double *pixel)
{
    return 0.212656 * pixel[0] + 0.715158 * pixel[1] + 0.072186 * pixel[2];
}

static inline double saturated(double v)
{
    return fmin(fmax(v, 0), 1);
}

/* The steps get the first `count` of two inputs. With `has_alpha`, the formulas give alpha too. */
static inline void expect_formulas(const struct picture in[2], int count, bool has_alpha,
                                   const struct formula *formulas, int formula_count,
                                   double tolerance)
{
    for (const struct formula *f = formulas; f < formulas + formula_count; f++) {
        const struct picture want = new_picture(in->width, in->height, has_alpha);
        for (int i = 0; i < in->width * in->height; i++)
            for (int c = 0; c < 3 + has_alpha; c++)
                want.pixels[i][c] = f->value((struct place){in, i % in->width, i / in->width, c});
        const struct picture got = run_steps(in, count, f->steps);
        expect_close(&got, &want, tolerance, f->steps);
    }
}

#endif
