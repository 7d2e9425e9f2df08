/* Cropping to what draws the eye, by the measures of smartcrop.js and libvips: edges, the colour of
 * skin, and redness. They are taken on a small copy. */
#include <math.h>

#include "ops/core/reuse.h"
#include "ops/geometry/computed.h"
#include "ops/geometry/page.h"
#include "ops/geometry/resize.h"

enum { SIDE = 32 };

struct smart_crop_args {
    struct pxl_geometry geometry;
};

/* CIE XYZ, with white's Y at 100. */
struct xyz {
    double x, y, z;
};

static struct xyz xyz_of(const float *linear)
{
    const double r = linear[PXL_R], g = linear[PXL_G], b = linear[PXL_B];
    return (struct xyz){41.24 * r + 35.76 * g + 18.05 * b, 21.26 * r + 71.52 * g + 7.22 * b,
                        1.93 * r + 11.92 * g + 95.05 * b};
}

static double lab_curve(double share)
{
    return share > 0.008856 ? cbrt(share) : 7.787 * share + 16.0 / 116;
}

/* Dark pixels have no colour to speak of. */
static double color_score(struct xyz c)
{
    if (!(c.y > 5))
        return 0;
    const double length = sqrt(c.x * c.x + c.y * c.y + c.z * c.z);
    const double x = c.x / length - 0.78, y = c.y / length - 0.57, z = c.z / length - 0.44;
    const double skin = 100 - 100 * sqrt(x * x + y * y + z * z);
    return skin + 500 * (lab_curve(c.x / 95.047) - lab_curve(c.y / 100));
}

static struct xyz color_at(const float *small, int x, int y)
{
    return xyz_of(small +
                  3 * (ptrdiff_t)(PXL_CLAMP(y, 0, SIDE - 1) * SIDE + PXL_CLAMP(x, 0, SIDE - 1)));
}

static double score_at(const float *small, int x, int y)
{
    const struct xyz own = color_at(small, x, y);
    const double around = color_at(small, x - 1, y).y + color_at(small, x + 1, y).y +
                          color_at(small, x, y - 1).y + color_at(small, x, y + 1).y;
    return 5 * fabs(4 * own.y - around) + color_score(own);
}

/* Blurs the rows with a Gaussian that is cut off at a fifth of its height, and transposes them. */
static void blur_rows(double from[SIDE][SIDE], double sigma, double to[SIDE][SIDE])
{
    const int radius = (int)(sigma * sqrt(2 * log(5)));
    memset(to, 0, SIDE * sizeof *to);
    for (int k = -radius; k <= radius; k++) {
        const double weight = exp(-k * k / (2 * sigma * sigma));
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                to[x][y] += weight * from[y][PXL_CLAMP(x + k, 0, SIDE - 1)];
    }
}

/* The index of the small copy's pixel with the best surroundings. */
static int most_striking(const float *small, double sigma)
{
    double scores[SIDE][SIDE], blurred[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            scores[y][x] = score_at(small, x, y);
    blur_rows(scores, sigma, blurred);
    blur_rows(blurred, sigma, scores);
    int best = 0;
    for (int i = 1; i < SIDE * SIDE; i++)
        best = scores[i / SIDE][i % SIDE] > scores[best / SIDE][best % SIDE] ? i : best;
    return best;
}

/* Where `length` starts, to be centred on a position of the small copy. */
static int start_around(int position, int length, int room)
{
    return PXL_CLAMP((int)((int64_t)position * room / SIDE) - length / 2, 0, room - length);
}

static pxl_picture lower_smart_crop(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pxl_geometry *g = &((const struct smart_crop_args *)given)->geometry;
    if (g->has_offset)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "it takes a size, and finds the offset itself");
    const struct pxl_size size = pxl_geometry_region(b, g, in.width, in.height);
    const int width = (int)fmin(size.width, in.width), height = (int)fmin(size.height, in.height);

    in = pxl_in_memory(b, in);
    pxl_picture copy = pxl_resize(b, in, (struct pxl_size){SIDE, SIDE}, PXL_FILTER_LANCZOS);
    copy = pxl_premultiplied(b, pxl_linear(b, copy));
    const float *small =
        pxl_compute_now(b, copy.ch, (struct pxl_layout){PXL_F32, 3}, pxl_bounds(&copy));
    if (!small)
        return in;
    const double diagonal = SIDE * hypot((double)width / in.width, (double)height / in.height);
    const int best = most_striking(small, fmax(diagonal / 10, 1));
    const int x = start_around(best % SIDE, width, in.width);
    const int y = start_around(best / SIDE, height, in.height);
    return pxl_cut(b, in, (struct pxl_rect){x, y, x + width, y + height});
}

static const struct pxl_param smart_crop_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct smart_crop_args, geometry), .required = true,
     .help = "The size to keep: in pixels, in percent, or the largest with a ratio such as 1:1"},
};

const struct pxl_op pxl_op_smart_crop = {
    .name = "smart_crop",
    .help =
        "Keep the region with the most detail, skin and colour; it computes the picture at once",
    .departures = "ImageMagick has no such step. It follows libvips's attention crop.",
    PXL_PARAMS(struct smart_crop_args, smart_crop_params),
    .lower = lower_smart_crop,
    PXL_STEP("-smart-crop", "[W][xH|:H][%]", .gives = {"geometry"}, .example = "-smart-crop 1:1"),
};
