/* Turning and shearing by any angle. */
#include <math.h>

#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "ops/geometry/distort.h"
#include "ops/geometry/orient.h"
#include "ops/geometry/page.h"
#include "ops/geometry/viewport.h"

struct rotate_args {
    double angle;
    enum shape { ANY_SHAPE, WIDE, TALL } only;
    struct pxl_sampling sampling;
};

static pxl_picture lower_rotate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    static const enum pxl_orientation turns[] = {PXL_UPRIGHT, PXL_TURN_90, PXL_TURN_180,
                                                 PXL_TURN_270};
    const struct rotate_args *args = given;
    if ((args->only == WIDE && in.width <= in.height) ||
        (args->only == TALL && in.width >= in.height))
        return in;
    if (fmod(args->angle, 90) == 0)
        return pxl_orient(b, in, turns[pxl_floor_mod((int)(args->angle / 90), 4)]);
    return pxl_turned(b, in, args->angle, pxl_centre_on_page(&in), args->sampling);
}

static void parse_rotate(struct pxl_step_args *args, const char *const *words)
{
    const char *cursor = pxl_skip_spaces(words[0]);
    double angle;
    if (!pxl_scan_number(&cursor, &angle) || cursor[strspn(cursor, "<> ")]) {
        pxl_step_text(args, "angle", words[0]); /* which then says what is wrong */
        return;
    }
    pxl_step_number(args, "angle", angle);
    if (strpbrk(cursor, "<>"))
        pxl_step_text(args, "only", strchr(cursor, '>') ? "Wide" : "Tall");
}

static const struct pxl_keyword shapes[] = {
    {"Any", ANY_SHAPE}, {"Wide", WIDE}, {"Tall", TALL}, {0}};

static const struct pxl_param rotate_params[] = {
    {"angle", &pxl_number, offsetof(struct rotate_args, angle), .min = -36000, .max = 36000,
     .required = true, .help = "Degrees clockwise"},
    {"only", &pxl_choice, offsetof(struct rotate_args, only), .keywords = shapes, .initial = "Any",
     .help = "The shape of the pictures to turn; the step's > is Wide, and < is Tall"},
    PXL_SAMPLING_PARAMS(struct rotate_args),
    PXL_FILTER_DEFINES(offsetof(struct rotate_args, sampling.filter)),
};

const struct pxl_op pxl_op_rotate = {
    .name = "rotate",
    .help = "Turn by any angle; right angles only move the pixels",
    .departures = "At a right angle, a page that -crop left is reset.",
    PXL_PARAMS(struct rotate_args, rotate_params),
    .lower = lower_rotate,
    PXL_STEP("-rotate", "ANGLE[>|<]", .parse = parse_rotate, .example = "-rotate 90"),
};

struct shear_args {
    double x, y;
    struct pxl_rgba background;
};

/* Rows slide, and then the columns of the result. Each is interpolated along itself. */
static pxl_picture lower_shear(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct shear_args *args = given;
    const double across = -tan(args->x * M_PI / 180), down = tan(args->y * M_PI / 180);
    if (across == 0 && down == 0)
        return in;
    const double width = in.width + fabs(across) * in.height;
    const double height = fabs(down) * in.width + fabs(1 + across * down) * in.height;
    const double left = ceil((in.width - width) / 2 - 0.5),
                 top = ceil((in.height - height) / 2 - 0.5);

    /* ImageMagick slides about the centres of these pixels. */
    const double added = floor(fabs(across) * in.height + 0.5);
    const double row = in.height / 2.0 + 0.5,
                 column = (in.width + added) / 2 - ceil(added / 2) + 0.5;
    const struct pxl_projection columns_back = {
        {{1, 0, left}, {-down, 1, top - down * (left - column)}, {0, 0, 1}}};
    const struct pxl_projection rows_back = {{{1, -across, across * row}, {0, 1, 0}, {0, 0, 1}}};
    const struct pxl_sampling sampling = {
        {PXL_FILTER_POINT}, PXL_INTERPOLATE_BILINEAR, PXL_VIRTUAL_BACKGROUND, args->background};
    const pxl_picture out = pxl_projected(
        b, pxl_over_color(b, in, args->background), pxl_projection_product(rows_back, columns_back),
        -across, (struct pxl_size){floor(width + 0.5), floor(height + 0.5)}, &sampling);
    return pxl_on_page(out, pxl_rect_shift(pxl_bounds(&out), in.page.x0, in.page.y0));
}

static void parse_shear(struct pxl_step_args *args, const char *const *words)
{
    double angles[2];
    if (pxl_step_scan(args, words[0], angles, 2, NULL)) {
        pxl_step_number(args, "x", angles[0]);
        pxl_step_number(args, "y", isnan(angles[1]) ? angles[0] : angles[1]);
    }
}

static const struct pxl_param shear_params[] = {
    {"x", &pxl_number, offsetof(struct shear_args, x), .min = -89.9, .max = 89.9, .initial = "0",
     .help = "Degrees by which the top leans to the right"},
    {"y", &pxl_number, offsetof(struct shear_args, y), .min = -89.9, .max = 89.9, .initial = "0",
     .help = "Degrees by which the right side then drops; the step's default is X"},
    PXL_BACKGROUND_PARAM(struct shear_args),
};

const struct pxl_op pxl_op_shear = {
    .name = "shear",
    .help = "Slide the rows, and then the columns, into a parallelogram on the background",
    .departures = "The result has alpha only if the background does.",
    PXL_PARAMS(struct shear_args, shear_params),
    .lower = lower_shear,
    PXL_STEP("-shear", "X[xY]", .parse = parse_shear, .example = "-background navy -shear 20x5"),
};
