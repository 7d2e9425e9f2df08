/* Noise. A draw is a hash of the seed and the pixel's position, so it does not depend on the order
 * in which pixels are computed, or on the device. */
#include "ops/photo/noise.h"

#include <math.h>
#include <time.h>

#include "ops/core/op.h"
#include "ops/photo/noise.maths.h"

struct noise_args {
    enum pxl_noise kind;
    double attenuate;
    struct pxl_seed seed;
    unsigned channels;
};

/* A number for each channel. */
struct draws {
    pxl_value ch[4];
};

uint64_t pxl_seed_bits(struct pxl_seed seed)
{
    static atomic_uint calls;
    if (seed.given)
        return seed.bits;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint32_t high = pxl_scramble((uint32_t)now.tv_sec) + calls++;
    return (uint64_t)high << 32 | (uint32_t)now.tv_nsec;
}

void pxl_uniform_draws(struct pxl_builder *b, uint64_t *state, pxl_value x, pxl_value y,
                       pxl_value out[4])
{
    *state += 0x9e3779b97f4a7c15u;
    const uint32_t low = (uint32_t)*state, high = (uint32_t)(*state >> 32);
    const uint32_t column_key = pxl_scramble(low + pxl_scramble(high));
    const uint32_t row_key = pxl_scramble(high + column_key);
    pxl_point(b, PXL_CALL(draw_uniform, column_key, row_key), PXL_VALUES(x, y), out);
}

static struct draws uniform_draws(struct pxl_builder *b, uint64_t *state)
{
    struct draws draws;
    pxl_uniform_draws(b, state, pxl_x(b), pxl_y(b), draws.ch);
    return draws;
}

/* Uniform draws, sent through a stage that gives them another distribution. */
static struct draws shaped_draws(struct pxl_builder *b, uint64_t *state, struct pxl_call shape)
{
    struct draws draws = uniform_draws(b, state);
    pxl_point_each(b, shape, draws.ch, COUNT(draws.ch) / shape.stage->inputs, draws.ch);
    return draws;
}

/* Runs a stage on each channel's value and as many of its `draws` as the stage takes. */
static pxl_picture disturb(struct pxl_builder *b, pxl_picture in, struct pxl_call call,
                           const struct draws *draws)
{
    pxl_value inputs[PXL_MAX_LANES], *next = inputs;
    for (int c = 0; c < pxl_channel_count(&in); c++) {
        *next++ = in.ch[c];
        for (int i = 0; i < call.stage->inputs - 1; i++)
            *next++ = draws[i].ch[c];
    }
    pxl_point_each(b, call, inputs, pxl_channel_count(&in), in.ch);
    return in;
}

pxl_picture pxl_noisy(struct pxl_builder *b, pxl_picture in, enum pxl_noise kind, float amount,
                      uint64_t state)
{
    struct draws draws[2];
    if (kind == PXL_GAUSSIAN_NOISE || kind == PXL_MULTIPLICATIVE_NOISE)
        draws[0] = shaped_draws(b, &state, PXL_PLAIN(draw_normal));
    else if (kind == PXL_LAPLACIAN_NOISE)
        draws[0] = shaped_draws(b, &state, PXL_PLAIN(draw_laplace));
    else
        draws[0] = uniform_draws(b, &state);

    switch (kind) {
    case PXL_GAUSSIAN_NOISE:
        return disturb(b, in, PXL_CALL(add_noise, 0, amount * 5 / 64), draws);
    case PXL_IMPULSE_NOISE:
        return disturb(b, in, PXL_CALL(impulse_noise, amount / 20), draws);
    case PXL_LAPLACIAN_NOISE:
        return disturb(b, in, PXL_CALL(add_noise, 0, amount * 5 / 128), draws);
    case PXL_MULTIPLICATIVE_NOISE:
        return disturb(b, in, PXL_CALL(multiply_noise, amount / 4), draws);
    case PXL_POISSON_NOISE: {
        const float photons = 12.5f * amount;
        draws[1] = shaped_draws(b, &state, PXL_PLAIN(draw_normal));
        return disturb(b, in, PXL_CALL(poisson_noise, photons, pxl_reciprocal(photons)), draws);
    }
    case PXL_RANDOM_NOISE:
        for (int c = 0; c < pxl_channel_count(&in); c++)
            in.ch[c] = pxl_constant(0);
        return disturb(b, in, PXL_CALL(add_noise, 0, amount), draws);
    default:
        return disturb(b, in, PXL_CALL(add_noise, 0.5f, amount / 64), draws);
    }
}

static pxl_picture lower_noise(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct noise_args *args = given;
    const uint64_t seed = pxl_seed_bits(args->seed);
    in = pxl_straight(b, in);
    return pxl_keep_channels(b, in, pxl_noisy(b, in, args->kind, (float)args->attenuate, seed),
                             args->channels);
}

static void convert_seed(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    double number;
    pxl_number.convert(b, param, arg, &number);
    if (number != floor(number))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%g is not a whole number", number);
    *(struct pxl_seed *)field = (struct pxl_seed){true, (uint64_t)(int64_t)number};
}

const struct pxl_type pxl_seed = {"integer", convert_seed};

static const struct pxl_keyword kinds[] = {
    {"Gaussian", PXL_GAUSSIAN_NOISE},   {"Impulse", PXL_IMPULSE_NOISE},
    {"Laplacian", PXL_LAPLACIAN_NOISE}, {"Multiplicative", PXL_MULTIPLICATIVE_NOISE},
    {"Poisson", PXL_POISSON_NOISE},     {"Random", PXL_RANDOM_NOISE},
    {"Uniform", PXL_UNIFORM_NOISE},     {0},
};

static const struct pxl_param noise_params[] = {
    {"kind", &pxl_choice, offsetof(struct noise_args, kind), .keywords = kinds,
     .initial = "Gaussian", .help = "The distribution; Random replaces the picture"},
    {"attenuate", &pxl_number, offsetof(struct noise_args, attenuate), .max = 1e6, .initial = "1",
     .setting = "-attenuate", .help = "Scales the noise; for Poisson, more gives less"},
    PXL_SEED_PARAM(struct noise_args),
    PXL_CHANNELS_PARAM(struct noise_args),
};

const struct pxl_op pxl_op_noise = {
    .name = "noise",
    .help = "Add random noise, drawn apart for each channel",
    .departures = "The distributions are ImageMagick's, but a seed gives other numbers. A grey "
                  "image gets coloured noise.",
    PXL_PARAMS(struct noise_args, noise_params),
    .lower = lower_noise,
    .hides = true,
    PXL_STEP("+noise", "KIND", .gives = {"kind"}, .example = "-seed 1 +noise Gaussian"),
};
