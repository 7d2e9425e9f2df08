/* Whether a selector picks an element. */
#ifndef PXL_SVG_MATCH_H
#define PXL_SVG_MATCH_H

#include "svg/selector.h"
#include "svg/tree.h"
#include "svg/truth.h"

enum pxl_truth pxl_selector_matches(struct pxl_budget *budget, const struct pxl_selector *selector,
                                    const struct pxl_element *element);

#endif
