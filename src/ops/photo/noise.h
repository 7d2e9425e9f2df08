/* Random numbers that depend only on a seed and a position. */
#ifndef PXL_OPS_PHOTO_NOISE_H
#define PXL_OPS_PHOTO_NOISE_H

#include "params/param.h"

struct pxl_seed {
    bool given;
    uint64_t bits;
};

/* The parameter type of a struct pxl_seed: an integer that may be wider than an int. */
extern const struct pxl_type pxl_seed;

/* The parameter of the steps that obey -seed, for a field `struct pxl_seed seed`. */
#define PXL_SEED_PARAM(type)                                                                     \
    {                                                                                            \
        "seed", &pxl_seed, offsetof(type, seed),                                                 \
            .min = -1e15, .max = 1e15, .setting = "-seed",                                       \
            .help = "The same seed gives the same noise. Without one it varies, but for plasma:" \
    }

/* Those that were given, or else new ones. */
uint64_t pxl_seed_bits(struct pxl_seed seed);

/* Four numbers between 0 and 1. Each call moves `state` on, and so gives draws that are independent
 * of the last. */
void pxl_uniform_draws(struct pxl_builder *b, uint64_t *state, pxl_value x, pxl_value y,
                       pxl_value out[4]);

enum pxl_noise {
    PXL_GAUSSIAN_NOISE,
    PXL_IMPULSE_NOISE,
    PXL_LAPLACIAN_NOISE,
    PXL_MULTIPLICATIVE_NOISE,
    PXL_POISSON_NOISE,
    PXL_RANDOM_NOISE,
    PXL_UNIFORM_NOISE
};

/* A straight picture, with noise in every channel. */
pxl_picture pxl_noisy(struct pxl_builder *b, pxl_picture in, enum pxl_noise kind, float amount,
                      uint64_t state);

#endif
