/* White balance, on the assumption that the world is grey on average. */
#include "color/model.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/photo/statistics.h"

static pxl_picture lower_white_balance(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    pixcl_statistics *statistics = PXL_SCRATCH(b, pixcl_statistics, 4);
    if (!statistics || pxl_is_gray(&in))
        return in;
    pxl_picture lab = pxl_in_model(b, in, PXL_MODEL_LAB), fine = lab;
    fine.depth = PXL_MAX(fine.depth, PXL_U16);
    if (pxl_failed(b) || pxl_take_statistics(b->context, &fine, statistics, &b->error) != PIXCL_OK)
        return in;
    for (int c = PXL_G; c <= PXL_B; c++) /* a and b, which are 0.5 for grey */
        lab.ch[c] = pxl_multiply_add(b, pxl_all(lab.ch[PXL_R]),
                                     pxl_flat(1.1 * (0.5 - statistics[c].mean)), pxl_all(lab.ch[c]))
                        .ch[0];
    return pxl_in_model(b, lab, PXL_MODEL_RGB);
}

const struct pxl_op pxl_op_white_balance = {
    .name = "white_balance",
    .help = "Take away the average colour's cast, most where the picture is light; it measures the "
            "picture at once",
    .lower = lower_white_balance,
    PXL_STEP("-white-balance", .example = "-white-balance"),
};
