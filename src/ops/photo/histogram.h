/* How the steps that stretch a histogram are told how much of it to give up. */
#ifndef PXL_OPS_PHOTO_HISTOGRAM_H
#define PXL_OPS_PHOTO_HISTOGRAM_H

#include "ops/core/op.h"

/* The parameters of "BLACKxWHITE%", for the fields `double black, white` and `bool percent`. */
#define PXL_STRETCH_PARAMS(type)                                                                   \
    {"black",     &pxl_number,    offsetof(type, black),                                           \
     .max = 1e15, .initial = "0", .help = "How many of the darkest pixels may become black"},      \
        {"white",     &pxl_number,    offsetof(type, white),                                       \
         .max = 1e15, .initial = "0", .help = "How many of the lightest pixels may become white"}, \
    {                                                                                              \
        "percent", &pxl_boolean, offsetof(type, percent),                                          \
            .initial = "false",                                                                    \
            .help = "Whether black and white are percentages of all the pixels"                    \
    }

void pxl_parse_stretch(struct pxl_step_args *args, const char *const *words);

#endif
