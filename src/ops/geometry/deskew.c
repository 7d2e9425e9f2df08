/* Straightening a scan. Ink is summed along lines of every slope up to 1 in 8, by Götz and
 * Druckmüller's fast Radon transform. Along lines of text, the sums change most from row to row. */
#include "ops/geometry/deskew.h"

#include <math.h>

#include "base/cancel.h"
#include "ops/core/fuzz.h"
#include "ops/core/reuse.h"
#include "ops/geometry/computed.h"
#include "ops/geometry/deskew.maths.h"
#include "ops/geometry/distort.h"

enum { CELL = 8 }; /* pixels of a row that are counted together */

/* Column after column of cells. Their count is a power of two. */
struct radon {
    uint32_t *cells, *spare;
    ptrdiff_t columns, rows;
};

static void count_ink(const struct radon *r, const uint8_t *ink, int width, bool mirrored)
{
    const int used = pxl_ceil_div(width, CELL);
    memset(r->cells, 0, (size_t)(r->columns * r->rows) * sizeof *r->cells);
    for (int y = 0; y < r->rows; y++) {
        const uint8_t *row = ink + (ptrdiff_t)y * width;
        for (int cell = 0, x = 0; cell < used; cell++, x += CELL) {
            uint64_t bytes = 0;
            if (x + CELL <= width)
                memcpy(&bytes, row + x, CELL);
            else
                memcpy(&bytes, row + x, (size_t)(width - x));
            const uint64_t ones = UINT64_MAX / 255; /* whose product adds up the bytes */
            r->cells[(mirrored ? used - 1 - cell : cell) * r->rows + y] =
                (bytes & ones) * ones >> 56;
        }
    }
}

static void add_lowered(uint32_t *restrict sums, const uint32_t *left, const uint32_t *right,
                        ptrdiff_t drop, ptrdiff_t rows)
{
    const ptrdiff_t both = PXL_MAX(rows - drop, 0);
    for (ptrdiff_t y = 0; y < both; y++)
        sums[y] = left[y] + right[y + drop];
    memcpy(sums + both, left + both, (size_t)(rows - both) * sizeof *sums);
}

/* Leaves in column i the sums along lines that drop by i rows over the whole width. Each round
 * joins the lines of two neighbouring strips. */
static void transform(struct radon *r)
{
    for (ptrdiff_t strip = 1; strip < r->columns && !pxl_is_cancelled(); strip *= 2) {
        for (ptrdiff_t column = 0; column < r->columns; column++) {
            const ptrdiff_t drop = column % (2 * strip);
            const uint32_t *left = r->cells + (column - drop + drop / 2) * r->rows;
            add_lowered(r->spare + column * r->rows, left, left + strip * r->rows, (drop + 1) / 2,
                        r->rows);
        }
        *r = (struct radon){r->spare, r->cells, r->columns, r->rows};
    }
}

static double contrast_of(const uint32_t *sums, ptrdiff_t rows)
{
    double total = 0;
    for (ptrdiff_t y = 1; y < rows; y++) {
        const double change = (double)sums[y] - sums[y - 1];
        total += change * change;
    }
    return total;
}

/* Degrees clockwise. Of equal slopes, the one that rises most is taken. */
static double correction(struct pxl_builder *b, const uint8_t *ink, int width, int height)
{
    struct radon r = {.columns = 1, .rows = height};
    while (r.columns * CELL < width)
        r.columns *= 2;
    r.cells = PXL_SCRATCH(b, uint32_t, r.columns * r.rows);
    r.spare = PXL_SCRATCH(b, uint32_t, r.columns * r.rows);
    double most = 0, slope = 0;
    for (int sign = -1; r.spare && sign <= 1; sign += 2) {
        count_ink(&r, ink, width, sign < 0);
        transform(&r);
        for (ptrdiff_t i = 0; i < r.columns; i++) {
            const ptrdiff_t drop = sign < 0 ? r.columns - 1 - i : i;
            const double contrast = contrast_of(r.cells + drop * r.rows, r.rows);
            slope = contrast > most ? (double)(sign * drop) / (double)(r.columns * CELL) : slope;
            most = fmax(most, contrast);
        }
    }
    if (!pxl_failed(b))
        pxl_check_cancelled(&b->error);
    return -atan(slope) * 180 / M_PI;
}

struct deskew_args {
    double threshold;
    struct pxl_sampling sampling;
};

static double angle_of(struct pxl_builder *b, pxl_picture in, const struct deskew_args *args)
{
    const pxl_picture straight = pxl_straight(b, in);
    const pxl_value is_ink = pxl_point1(b, PXL_CALL(is_ink, (float)args->threshold), straight.ch);
    const uint8_t *ink =
        pxl_compute_now(b, &is_ink, (struct pxl_layout){PXL_U8, 1}, pxl_bounds(&in));
    return ink ? correction(b, ink, in.width, in.height) : 0;
}

static pxl_picture lower_deskew(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct deskew_args *args = given;
    in = pxl_in_memory(b, in);
    const double angle = angle_of(b, in, args);
    return pxl_failed(b) ? in : pxl_turned(b, in, angle, (struct pxl_position){0}, args->sampling);
}

static const struct pxl_param deskew_params[] = {
    {"threshold", &pxl_fuzz, offsetof(struct deskew_args, threshold), .initial = "40%",
     .help = "A pixel with a channel below this is ink: a percentage, or up to 65535"},
    PXL_SAMPLING_PARAMS(struct deskew_args),
};

double pxl_deskew_angle(struct pxl_builder *b, pxl_picture in, const pixcl_arg *args, size_t count)
{
    struct deskew_args fields = {0};
    pxl_bind(b, deskew_params, COUNT(deskew_params), args, count, &fields);
    return angle_of(b, in, &fields);
}

static const struct pxl_step deskew_steps[] = {
    {"-deskew", "THRESHOLD[%]", .gives = {"threshold"}, .example = "-rotate 3 -deskew 40%"},
};

const struct pxl_op pxl_op_deskew = {
    .name = "deskew",
    .help =
        "Straighten lines of text that slope by up to 7 degrees; it computes the picture at once",
    PXL_PARAMS(struct deskew_args, deskew_params),
    .lower = lower_deskew,
    PXL_STEPS(deskew_steps),
};
