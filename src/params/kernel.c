#include "params/kernel.h"

#include <math.h>

#include "params/geometry.h"

#define LARGEST_WEIGHT 1e9
#define SEPARATORS " \t\n\r\f,"

bool pxl_check_weights(struct pxl_builder *b, double count)
{
    if (count > PXL_MAX_KERNEL_WEIGHTS)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%.10g weights are past the limit of %d", count,
                   PXL_MAX_KERNEL_WEIGHTS);
    return !pxl_failed(b);
}

static struct pxl_kernel centered(int width, int height)
{
    return (struct pxl_kernel){width, height, (width - 1) / 2, (height - 1) / 2, NULL};
}

/* The shape that the text before a colon gives. */
static struct pxl_kernel read_shape(struct pxl_builder *b, const char *text, size_t length)
{
    char *shape = PXL_SCRATCH(b, char, length + 1);
    if (!shape)
        return centered(1, 1);
    memcpy(shape, text, length);
    struct pxl_geometry g;
    if (strpbrk(shape, "%!^@<>.") || !pxl_geometry_parse(shape, &g) || !g.has_size || g.has_zero) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.40s' is not a size such as 3x3 or 3x3+0+0", shape);
        return centered(1, 1);
    }
    const double width = ceil(g.width > 0 ? g.width : g.height);
    const double height = ceil(g.height > 0 ? g.height : g.width);
    if (!pxl_check_weights(b, width * height))
        return centered(1, 1);

    struct pxl_kernel kernel = centered((int)width, (int)height);
    kernel.x = g.has_offset ? g.x : kernel.x;
    kernel.y = g.has_y ? g.y : kernel.y;
    if (kernel.x < 0 || kernel.x >= kernel.width || kernel.y < 0 || kernel.y >= kernel.height)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the origin %+d%+d is outside %dx%d", kernel.x, kernel.y,
                   kernel.width, kernel.height);
    return kernel;
}

static struct pxl_kernel square_of(struct pxl_builder *b, int count)
{
    const int side = (int)sqrt(count);
    if (count == 0 || side * side != count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "%d values make no square; put the size before them, as in '3x1: 1,2,1'", count);
    return centered(side, side);
}

static struct pxl_numbers read_weights(struct pxl_builder *b, const char *text)
{
    const size_t most = strlen(text) / 2 + 1;
    double *weights = PXL_SCRATCH(b, double, PXL_MIN(most, PXL_MAX_KERNEL_WEIGHTS));
    int count = 0;
    while (weights && *(text += strspn(text, SEPARATORS)) && !pxl_failed(b)) {
        const size_t length = strcspn(text, SEPARATORS);
        const bool gap =
            (length == 1 && *text == '-') || (length == 3 && pxl_starts_with(text, "nan"));
        const char *end = text;
        double weight = 0;
        if (!gap && (!pxl_scan_number(&end, &weight) || end != text + length))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.*s' is not a number", (int)PXL_MIN(length, 40),
                       text);
        else if (count == PXL_MAX_KERNEL_WEIGHTS)
            pxl_refuse(b, PIXCL_ERR_LIMIT, "the weights are past the limit of %d", count);
        else
            weights[count++] = weight;
        text += length;
    }
    return (struct pxl_numbers){weights, count};
}

void pxl_check_kernel(struct pxl_builder *b, const struct pxl_kernel *kernel)
{
    for (int i = 0; !pxl_failed(b) && kernel->weights && i < kernel->width * kernel->height; i++)
        if (!(fabs(kernel->weights[i]) <= LARGEST_WEIGHT))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%g is outside the limits of -1e9 to 1e9",
                       kernel->weights[i]);
}

static void convert_kernel(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    (void)param;
    const char *text = arg->type == PIXCL_ARG_TEXT ? arg->pointer : NULL;
    const char *colon = text ? strchr(text, ':') : NULL;
    struct pxl_kernel kernel = colon ? read_shape(b, text, (size_t)(colon - text)) : centered(1, 1);
    struct pxl_numbers weights = {0};
    if (text)
        weights = read_weights(b, colon ? colon + 1 : text);
    else if (arg->type != PIXCL_ARG_NUMBERS || !arg->pointer)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected text or a list of numbers");
    else if (pxl_check_weights(b, (double)arg->count))
        weights = (struct pxl_numbers){arg->pointer, (int)arg->count};

    if (!colon)
        kernel = square_of(b, weights.count);
    else if (weights.count != kernel.width * kernel.height)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%dx%d needs %d values, not %d", kernel.width,
                   kernel.height, kernel.width * kernel.height, weights.count);
    kernel.weights = weights.values;
    pxl_check_kernel(b, &kernel);
    *(struct pxl_kernel *)field = kernel;
}

const struct pxl_type pxl_kernel = {"kernel", convert_kernel};
