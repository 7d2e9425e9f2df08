/* ImageMagick's measures of how far apart two pictures are, as its version 7.1.2 defines them. */
#ifndef PXL_DIFF_DISTORTION_H
#define PXL_DIFF_DISTORTION_H

#include "engine/image.h"

enum pxl_distortion_metric {
    PXL_DISTORTION_AE,    /* the share of pixels that differ by more than the fuzz */
    PXL_DISTORTION_MAE,   /* the mean gap */
    PXL_DISTORTION_MSE,   /* the mean squared gap */
    PXL_DISTORTION_RMSE,  /* its root */
    PXL_DISTORTION_PSNR,  /* as a share of PXL_BEST_PSNR, and so 1 for equal pictures */
    PXL_DISTORTION_PAE,   /* the largest gap */
    PXL_DISTORTION_FUZZ,  /* the mean square of the gaps that are past the fuzz */
    PXL_DISTORTION_NCC,   /* (1 - correlation) / 2 */
    PXL_DISTORTION_DSSIM, /* (1 - SSIM) / 2 */
};

enum { PXL_BEST_PSNR = 120 };

/* The numbers run from 0 to 1. */
struct pxl_distortion {
    double all;
    struct {
        int channel; /* PXL_R and so on */
        double value;
    } each[4];
    int count;
    double area; /* in pixels */
};

/* `args` may give "fuzz" and "channels", as for the operation "highlight". */
pixcl_status pxl_measure_distortion(const pixcl_image *first, const pixcl_image *second,
                                    enum pxl_distortion_metric metric, const pixcl_arg *args,
                                    size_t arg_count, struct pxl_distortion *out, pixcl_error *err);

#endif
