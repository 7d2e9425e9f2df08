/* feTurbulence: Perlin noise, drawn exactly as the specification's reference code draws it. */
#include <math.h>

#include "ops/fe/kinds.h"
#include "ops/fe/turbulence.maths.h"

enum { MOST_OCTAVES = 32 };

/* Park and Miller's minimal standard generator. */
enum { MODULUS = 2147483647, MULTIPLIER = 16807 };

/* No lattice point is further out than this, so a wrap beyond it never happens. */
#define NO_WRAP 2e9

struct turbulence_args {
    struct pxl_fe_common common;
    struct pxl_xy base_frequency;
    int num_octaves;
    double seed;
    int fractal, stitch_tiles;
};

static int64_t first_state(double seed)
{
    const int64_t whole = (int64_t)seed;
    return whole <= 0 ? 1 - whole % (MODULUS - 1) : PXL_MIN(whole, MODULUS - 1);
}

static int draw(int64_t *state, int limit)
{
    *state = *state * MULTIPLIER % MODULUS;
    return (int)(*state % limit);
}

static float draw_gradient(int64_t *state)
{
    const double x = draw(state, 2 * FE_LATTICE) - FE_LATTICE;
    const double y = draw(state, 2 * FE_LATTICE) - FE_LATTICE;
    const double scale = FE_GRADIENT_ONE / fmax(sqrt(x * x + y * y), 1);
    return pxl_from_bits((uint32_t)lround(FE_GRADIENT_ZERO + x * scale) << 16 |
                         (uint32_t)lround(FE_GRADIENT_ZERO + y * scale));
}

static void draw_tables(double seed, float tables[4][FE_NOISE_TABLE])
{
    int64_t state = first_state(seed);
    float gradients[4][FE_LATTICE];
    for (int c = PXL_R; c <= PXL_A; c++)
        for (int i = 0; i < FE_LATTICE; i++)
            gradients[c][i] = draw_gradient(&state);

    int lattice[FE_LATTICE];
    for (int i = 0; i < FE_LATTICE; i++)
        lattice[i] = i;
    for (int i = FE_LATTICE - 1; i > 0; i--) {
        const int other = draw(&state, FE_LATTICE), swapped = lattice[i];
        lattice[i] = lattice[other];
        lattice[other] = swapped;
    }
    for (int c = PXL_R; c <= PXL_A; c++) {
        for (int i = 0; i < FE_LATTICE; i++) {
            tables[c][i] = PXL_ROUNDER + (float)(FE_LATTICE + lattice[i]);
            tables[c][FE_LATTICE + i] = tables[c][2 * FE_LATTICE + i] = gradients[c][lattice[i]];
        }
    }
}

/* One direction of an octave, for a tile from `low` up to `high`. Frequencies are per pixel. */
static struct fe_noise_axis octave_axis(double frequency, int octave, bool stitch, int low,
                                        int high)
{
    double wrap = NO_WRAP, period = 0;
    if (stitch && frequency > 0) {
        const double cells = frequency * (high - low), fewer = floor(cells), more = ceil(cells);
        period = cells * cells < fewer * more ? fewer : more;
        frequency = period / (high - low);
        wrap = ldexp(floor(low * frequency + 1e-9) + period, octave);
    }
    return (struct fe_noise_axis){(float)fmin(ldexp(frequency, octave), NO_WRAP),
                                  (float)PXL_CLAMP(wrap, -NO_WRAP, NO_WRAP),
                                  (float)fmin(ldexp(period, octave), 1e9)};
}

static struct pxl_layer lower_turbulence(struct pxl_builder *b, const struct pxl_fe_place *place,
                                         const struct pxl_fe_input *in, const void *given)
{
    (void)in;
    const struct turbulence_args *args = given;
    const struct pxl_rect tile = pxl_box_pixels(place->subregion);
    struct pxl_xy base = args->base_frequency;
    if (base.x < 0 || base.y < 0)
        base = (struct pxl_xy){0};
    float tables[4][FE_NOISE_TABLE];
    draw_tables(args->seed, tables);

    /* Fractal noise is (sum + 1) / 2, and turbulence is the sum of the octaves' sizes. */
    pxl_picture noise = {.has_alpha = true, .linear = place->linear};
    for (int c = PXL_R; c <= PXL_A; c++)
        noise.ch[c] = pxl_constant(args->fractal ? 0.5f : 0);
    for (int octave = 0; octave < args->num_octaves; octave++) {
        const struct fe_octave params = {
            octave_axis(base.x / place->scale, octave, args->stitch_tiles, tile.x0, tile.x1),
            octave_axis(base.y / place->scale, octave, args->stitch_tiles, tile.y0, tile.y1),
            (float)ldexp(1.0 / FE_GRADIENT_ONE, -octave - args->fractal),
            args->fractal ? UINT32_MAX : INT32_MAX};
        for (int c = PXL_R; c <= PXL_A; c++) {
            const struct pxl_call call = {&stage_fe_octave, &params, tables[c], FE_NOISE_TABLE};
            noise.ch[c] = pxl_point1(b, call, PXL_VALUES(pxl_x(b), pxl_y(b), noise.ch[c]));
        }
    }
    return (struct pxl_layer){pxl_fe_clamped(b, noise), place->area};
}

static const struct pxl_keyword types[] = {{"turbulence", false}, {"fractalNoise", true}, {0}};
static const struct pxl_keyword stitches[] = {{"noStitch", false}, {"stitch", true}, {0}};

static const struct pxl_param turbulence_params[] = {
    PXL_FE_PARAM(struct turbulence_args, base_frequency, pxl_xy, "0",
                 "Cells a pixel in the first octave, or one number for x and one for y"),
    {"num_octaves", &pxl_integer, offsetof(struct turbulence_args, num_octaves),
     .max = MOST_OCTAVES, .initial = "1", .help = "Each adds detail of half the size"},
    PXL_FE_PARAM(struct turbulence_args, seed, pxl_number, "0", "Chooses the pattern"),
    {"type", &pxl_choice, offsetof(struct turbulence_args, fractal), .keywords = types,
     .initial = "turbulence", .help = "Creased or cloudy"},
    PXL_FE_CHOICE(struct turbulence_args, stitch_tiles, stitches, "noStitch",
                  "Whether opposite edges of the subregion join"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(turbulence, struct turbulence_args, 0, NULL,
              "Fill with Perlin noise, as SVG's feTurbulence");
