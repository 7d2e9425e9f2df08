/* feConvolveMatrix. */
#include <math.h>

#include "ops/fe/convolve.maths.h"
#include "ops/fe/kinds.h"

enum { LARGEST_ORDER = 64, WIDEST_SPACING = 64 };

struct kernel {
    int columns, rows;
    struct pxl_tap spacing;
    struct pxl_rect extent; /* what the pixel (0, 0) reads; empty if the arguments are at odds */
};

struct pxl_tap pxl_fe_spacing(const struct pxl_fe_place *place, struct pxl_xy length)
{
    if (length.x <= 0 || length.y <= 0)
        return (struct pxl_tap){1, 1};
    const struct pxl_xy pixels = pxl_fe_lengths(place, length.x, length.y);
    return (struct pxl_tap){(int)PXL_CLAMP(round(pixels.x), 1, WIDEST_SPACING + 1),
                            (int)PXL_CLAMP(round(pixels.y), 1, WIDEST_SPACING + 1)};
}

void pxl_fe_check_spacing(struct pxl_builder *b, struct pxl_tap spacing)
{
    if (PXL_MAX(spacing.dx, spacing.dy) > WIDEST_SPACING)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the kernel's unit length is past the limit of %d pixels",
                   WIDEST_SPACING);
}

static struct kernel kernel_of(const struct pxl_fe_place *place,
                               const struct pxl_fe_convolve_args *args)
{
    struct kernel kernel = {(int)fmax(args->order.x, 0), (int)fmax(args->order.y, 0),
                            pxl_fe_spacing(place, args->kernel_unit_length)};
    const bool aimed = args->target.count == 2;
    const int x = aimed ? pxl_fe_pixels(args->target.values[0]) : kernel.columns / 2;
    const int y = aimed ? pxl_fe_pixels(args->target.values[1]) : kernel.rows / 2;
    if (args->kernel_matrix.count == kernel.columns * kernel.rows &&
        (aimed || args->target.count == 0) && x >= 0 && x < kernel.columns && y >= 0 &&
        y < kernel.rows)
        kernel.extent = (struct pxl_rect){-x * kernel.spacing.dx, -y * kernel.spacing.dy,
                                          (kernel.columns - 1 - x) * kernel.spacing.dx + 1,
                                          (kernel.rows - 1 - y) * kernel.spacing.dy + 1};
    return kernel;
}

static const struct pxl_tap *taps_of(struct pxl_builder *b, const struct kernel *kernel,
                                     const struct pxl_fe_convolve_args *args)
{
    const double *values = args->kernel_matrix.values;
    const int count = args->kernel_matrix.count;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    const double divisor = args->divisor != 0 ? args->divisor : fabs(sum) > 1e-6 ? sum : 1;

    struct pxl_tap *taps = PXL_SCRATCH(b, struct pxl_tap, count);
    for (int i = 0; taps && i < count; i++) {
        const double weight = values[count - 1 - i] / divisor;
        taps[i] = (struct pxl_tap){kernel->extent.x0 + i % kernel->columns * kernel->spacing.dx,
                                   kernel->extent.y0 + i / kernel->columns * kernel->spacing.dy,
                                   (float)PXL_CLAMP(weight, -PXL_FE_LARGEST, PXL_FE_LARGEST)};
    }
    return taps;
}

static struct pxl_rect read_by(const struct kernel *kernel, struct pxl_rect area)
{
    const struct pxl_rect extent = kernel->extent;
    if (pxl_rect_empty(extent))
        return extent;
    return (struct pxl_rect){area.x0 + extent.x0, area.y0 + extent.y0, area.x1 + extent.x1 - 1,
                             area.y1 + extent.y1 - 1};
}

static struct pxl_rect convolve_reach(const struct pxl_fe_place *place, const void *given,
                                      int input)
{
    (void)input;
    const struct pxl_fe_convolve_args *args = given;
    const struct kernel kernel = kernel_of(place, args);
    return pxl_fe_surround_reach(args->edge_mode, place->region, read_by(&kernel, place->area));
}

static pxl_picture biased(struct pxl_builder *b, pxl_picture sums, double bias, bool alpha_too)
{
    const struct pxl_call call = PXL_CALL(fe_bias, (float)bias);
    pxl_value *ch = sums.ch;
    if (alpha_too)
        ch[PXL_A] = pxl_point1(b, call, PXL_VALUES(ch[PXL_A], pxl_constant(1)));
    const pxl_value alpha = pxl_fe_product(b, ch[PXL_A], pxl_constant(1));
    pxl_point_each(b, call, PXL_VALUES(ch[PXL_R], alpha, ch[PXL_G], alpha, ch[PXL_B], alpha), 3,
                   ch);
    return sums;
}

static struct pxl_layer lower_convolve_matrix(struct pxl_builder *b,
                                              const struct pxl_fe_place *place,
                                              const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_convolve_args *args = given;
    const struct kernel kernel = kernel_of(place, args);
    pxl_fe_check_spacing(b, kernel.spacing);
    if (pxl_rect_empty(kernel.extent) && !place->lenient)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "an order of %dx%d needs that many numbers in kernel_matrix, which has %d, and "
                   "a target among them",
                   kernel.columns, kernel.rows, args->kernel_matrix.count);
    const struct pxl_tap *taps = pxl_rect_empty(kernel.extent) ? NULL : taps_of(b, &kernel, args);
    if (!taps)
        return PXL_TRANSPARENT;

    const struct pxl_fe_surround around = pxl_fe_surround(
        b, in->layer, args->edge_mode, place->region, read_by(&kernel, place->area));
    pxl_picture sums = args->preserve_alpha ? pxl_fe_bare(b, around.layer.picture)
                                            : pxl_premultiplied(b, around.layer.picture);
    pxl_stencil(b, taps, args->kernel_matrix.count, around.border, sums.ch,
                args->preserve_alpha ? 3 : 4, sums.ch);
    if (args->bias != 0)
        sums = biased(b, sums, args->bias, !args->preserve_alpha);

    struct pxl_layer out = {pxl_fe_clamped(b, sums), around.layer.extent};
    if (!args->preserve_alpha)
        out.extent = args->bias > 0 ? place->area
                                    : pxl_rect_grow(out.extent, pxl_rect_width(kernel.extent),
                                                    pxl_rect_height(kernel.extent));
    return out;
}

static const struct pxl_param convolve_matrix_params[] = {
    PXL_FE_PARAM(struct pxl_fe_convolve_args, kernel_matrix, pxl_list, NULL,
                 "The weights, row by row; they are turned 180 degrees"),
    {"order", &pxl_xy, offsetof(struct pxl_fe_convolve_args, order), .max = LARGEST_ORDER,
     .initial = "3", .help = "The kernel's side, or its columns and rows"},
    PXL_FE_PARAM(struct pxl_fe_convolve_args, divisor, pxl_number, "0",
                 "Divides the sum; 0 means the sum of the weights"),
    PXL_FE_PARAM(struct pxl_fe_convolve_args, bias, pxl_number, "0", "Added to the sum"),
    PXL_FE_PARAM(struct pxl_fe_convolve_args, target, pxl_list, NULL,
                 "The column and row that lie on the output pixel; by default the middle"),
    PXL_FE_CHOICE(struct pxl_fe_convolve_args, edge_mode, pxl_fe_edges, "duplicate",
                  "What lies beyond the edge"),
    {"preserve_alpha", &pxl_boolean, offsetof(struct pxl_fe_convolve_args, preserve_alpha),
     .initial = "false", .help = "Convolve the straight colour, and leave alpha alone"},
    PXL_FE_SPACING_PARAM(struct pxl_fe_convolve_args),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(convolve_matrix, struct pxl_fe_convolve_args, 1, convolve_reach,
              "Convolve with a kernel, as SVG's feConvolveMatrix");
