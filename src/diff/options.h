/* The options of pixcl_compare(). */
#ifndef PXL_DIFF_OPTIONS_H
#define PXL_DIFF_OPTIONS_H

#include "diff/ignore.h"
#include "diff/metric.h"

/* How many different pixels pass. */
struct pxl_allowance {
    double amount;
    bool percent;
};

struct pxl_diff_options {
    const struct pxl_metric *metric;
    const char *metric_name;
    double threshold; /* NaN if there is none */
    struct pxl_ignored ignored;
    struct pxl_allowance allowance;
    bool include_aa, pictures;
};

/* Those of a comparison that is given none. */
extern const struct pxl_diff_options pxl_exact_options;

/* The result lasts as long as the builder. */
struct pxl_diff_options pxl_diff_options_read(struct pxl_builder *b, const pixcl_arg *args,
                                              size_t arg_count);

#endif
