/* The colour matrix. */
#include "ops/core/op.h"
#include "ops/photo/matrix.maths.h"
#include "params/kernel.h"

/* ImageMagick's rows and columns are R, G, B, CMYK's black, alpha and the offset. */
enum { ALPHA_INDEX = 4, OFFSET_INDEX = 5, MATRIX_SIDE = 6 };

struct matrix_args {
    struct pxl_kernel matrix;
};

static double entry(const struct pxl_kernel *matrix, int row, int column)
{
    const bool given = row < matrix->height && column < matrix->width;
    return given ? matrix->weights[row * matrix->width + column] : row == column;
}

/* A row in its simplest form for the picture, so that rows with equal results are equal. */
static struct matrix_row row_for(const pxl_picture *in, const struct pxl_kernel *matrix, int row)
{
    double r = entry(matrix, row, PXL_R), g = entry(matrix, row, PXL_G);
    double b = entry(matrix, row, PXL_B), a = entry(matrix, row, ALPHA_INDEX);
    double offset = entry(matrix, row, OFFSET_INDEX);
    if (pxl_is_gray(in)) {
        r += g + b;
        g = b = 0;
    }
    if (!in->ch[PXL_A].node) {
        offset += a * in->ch[PXL_A].constant;
        a = 0;
    }
    return (struct matrix_row){(float)r, (float)g, (float)b, (float)a, (float)offset};
}

static bool same_row(struct matrix_row x, struct matrix_row y)
{
    return x.r == y.r && x.g == y.g && x.b == y.b && x.a == y.a && x.offset == y.offset;
}

static pxl_value by_row(struct pxl_builder *b, const pxl_picture *in, struct matrix_row row)
{
    return pxl_point1(b, (struct pxl_call){&stage_matrix_row, &row}, in->ch);
}

static void mix_colors(struct pxl_builder *b, const pxl_picture *in,
                       const struct pxl_kernel *matrix, pxl_value *out)
{
    struct matrix_row rows[3];
    struct matrix_rgb rgb;
    bool reads_alpha = false;
    for (int c = PXL_R; c <= PXL_B; c++) {
        rows[c] = row_for(in, matrix, c);
        rgb.r[c] = rows[c].r;
        rgb.g[c] = rows[c].g;
        rgb.b[c] = rows[c].b;
        rgb.offset[c] = rows[c].offset;
        reads_alpha |= rows[c].a != 0;
    }
    if (same_row(rows[PXL_R], rows[PXL_G]) && same_row(rows[PXL_R], rows[PXL_B]))
        out[PXL_R] = out[PXL_G] = out[PXL_B] = by_row(b, in, rows[PXL_R]);
    else if (!reads_alpha)
        pxl_point(b, (struct pxl_call){&stage_matrix_rgb, &rgb}, in->ch, out);
    else
        for (int c = PXL_R; c <= PXL_B; c++)
            out[c] = by_row(b, in, rows[c]);
}

static pxl_picture lower_color_matrix(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct pxl_kernel *matrix = &((const struct matrix_args *)given)->matrix;
    if (matrix->width > MATRIX_SIDE || matrix->height > MATRIX_SIDE)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%dx%d is larger than 6x6", matrix->width,
                   matrix->height);
    pxl_picture out = in = pxl_straight(b, in);
    mix_colors(b, &in, matrix, out.ch);
    const struct matrix_row alpha = row_for(&in, matrix, ALPHA_INDEX);
    if (in.has_alpha && !same_row(alpha, (struct matrix_row){.a = 1}))
        out.ch[PXL_A] = by_row(b, &in, alpha);
    return out;
}

static const struct pxl_param matrix_params[] = {
    {"matrix", &pxl_kernel, offsetof(struct matrix_args, matrix), .required = true,
     .help = "The top left of a 6x6 identity matrix, row by row. It multiplies the column "
             "(R, G, B, 0, A, 1), so alpha is the fifth row and column and the offset the sixth "
             "column"},
};

const struct pxl_op pxl_op_color_matrix = {
    .name = "color_matrix",
    .help = "Mix the straight channels by a matrix",
    .departures = "In a picture without alpha, A is 1; ImageMagick reads 0. A grey picture may "
                  "become colour.",
    PXL_PARAMS(struct matrix_args, matrix_params),
    .lower = lower_color_matrix,
    .colors = true,
    PXL_STEP("-color-matrix", "'[W[xH]:] VALUES'", .gives = {"matrix"},
             .example = "-color-matrix '0.393 0.769 0.189  0.349 0.686 0.168  0.272 0.534 0.131'"),
};
