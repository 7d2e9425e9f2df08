/* Differences that loading hides: between inks or Lab colours that give one RGB, and between
 * numbers that round to one float. */
#ifndef PXL_DIFF_STORED_H
#define PXL_DIFF_STORED_H

#include "graph/picture.h"

/* Whether both pictures are straight from files that store such samples, and can be compared so. */
bool pxl_loading_hides_differences(const pxl_picture sides[2]);

/* 1 where those differ, and else 0. */
pxl_value pxl_stored_difference(struct pxl_builder *b, const pxl_picture sides[2]);

#endif
