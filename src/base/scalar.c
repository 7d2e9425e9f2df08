#include "base/scalar.maths.h"

const uint32_t pxl_unseen_zero = 0;
