/* Resampling filters, with ImageMagick's names and expert settings. */
#ifndef PXL_OPS_GEOMETRY_FILTER_H
#define PXL_OPS_GEOMETRY_FILTER_H

#include "params/param.h"

enum pxl_filter {
    PXL_FILTER_AUTO, /* each operation has its own */
    PXL_FILTER_POINT,
    PXL_FILTER_BOX,
    PXL_FILTER_TRIANGLE,
    PXL_FILTER_HERMITE,
    PXL_FILTER_CATROM,
    PXL_FILTER_MITCHELL,
    PXL_FILTER_GAUSSIAN,
    PXL_FILTER_LANCZOS,
    PXL_FILTER_LANCZOS2,
    PXL_FILTER_LANCZOS_SHARP,
    PXL_FILTER_LANCZOS2_SHARP,
    PXL_FILTER_LANCZOS_RADIUS,
    PXL_FILTER_ROBIDOUX,
    PXL_FILTER_ROBIDOUX_SHARP,
    PXL_FILTER_SPLINE,
    PXL_FILTER_QUADRATIC,
    PXL_FILTER_LAGRANGE,
    PXL_FILTER_MAGIC_2013,
    PXL_FILTER_MAGIC_2021,
    PXL_FILTER_SINC,
    PXL_FILTER_JINC,
    PXL_FILTER_BARTLETT,
    PXL_FILTER_BLACKMAN,
    PXL_FILTER_BOHMAN,
    PXL_FILTER_COSINE,
    PXL_FILTER_HAMMING,
    PXL_FILTER_HANN,
    PXL_FILTER_KAISER,
    PXL_FILTER_PARZEN,
    PXL_FILTER_WELCH
};

extern const struct pxl_keyword pxl_filters[];

/* A filter as it is asked for. All but its name may be left as zero. */
struct pxl_filter_choice {
    enum pxl_filter name, weighting, window;
    int lobes;
    double blur, support, sigma;
    struct pxl_numbers b, c; /* since 0 is a value for these */
};

#define PXL_FILTER_NAME_PARAM(place, text)                                                       \
    {                                                                                            \
        "filter", &pxl_choice, place, .keywords = pxl_filters, .initial = "Auto",                \
                                      .setting = "-filter", .help = "The resampling filter" text \
    }

/* The parameter of the steps that obey -filter, for a field `enum pxl_filter filter`. */
#define PXL_FILTER_PARAM(type)  \
    PXL_FILTER_NAME_PARAM(      \
        offsetof(type, filter), \
        "; Auto is Mitchell to enlarge, with alpha or for a palette, else Lanczos")

#define PXL_IN_CHOICE(place, field) ((place) + offsetof(struct pxl_filter_choice, field))

/* The parameters of "-define filter:KEY", for a struct pxl_filter_choice at an offset. */
/* clang-format off */
#define PXL_FILTER_DEFINES(place)                                                                  \
    {"blur", &pxl_number, PXL_IN_CHOICE(place, blur), .min = 0.01, .max = 100,                     \
     .setting = "-define filter:blur", .help = "Widens the filter by this factor"},                \
    {"support", &pxl_number, PXL_IN_CHOICE(place, support), .min = 0.01, .max = 100,               \
     .setting = "-define filter:support", .help = "The radius at which the filter is cut off"},    \
    {"lobes", &pxl_integer, PXL_IN_CHOICE(place, lobes), .min = 1, .max = 16,                      \
     .setting = "-define filter:lobes", .help = "Of a windowed Sinc or Jinc, such as Lanczos"},    \
    {"filter_sigma", &pxl_number, PXL_IN_CHOICE(place, sigma), .min = 0.01, .max = 25,             \
     .setting = "-define filter:sigma", .help = "Of the Gaussian filter, in place of 0.5"},        \
    {"cubic_b", &pxl_list, PXL_IN_CHOICE(place, b), .min = -4, .max = 4,                           \
     .setting = "-define filter:b", .help = "The blurring of a cubic filter"},                     \
    {"cubic_c", &pxl_list, PXL_IN_CHOICE(place, c), .min = -4, .max = 4,                           \
     .setting = "-define filter:c", .help = "The ringing of a cubic filter"},                      \
    {"weighting", &pxl_choice, PXL_IN_CHOICE(place, weighting), .keywords = pxl_filters,           \
     .setting = "-define filter:filter", .help = "The filter's function, without its window"},     \
    {"window", &pxl_choice, PXL_IN_CHOICE(place, window), .keywords = pxl_filters,                 \
     .setting = "-define filter:window", .help = "The function that tapers the filter"}
/* clang-format on */

/* A filter that is ready to weigh. */
struct pxl_curve {
    enum pxl_filter weighting, window;
    double support, blur; /* it reaches as far as their product */
    double b, c, sigma;
};

/* `automatic` stands in for PXL_FILTER_AUTO. A `radial` filter weighs distances in the plane. */
struct pxl_curve pxl_curve_of(const struct pxl_filter_choice *choice, enum pxl_filter automatic,
                              bool radial);

/* Whether it is all of a cubic with its `b` and `c`, and no more. */
bool pxl_curve_is_cubic(const struct pxl_curve *curve);

/* Up to a factor, at a distance within its reach. */
double pxl_curve_weight(const struct pxl_curve *curve, double distance);

#endif
