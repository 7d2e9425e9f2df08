#ifndef PXL_CODECS_PNM_READ_H
#define PXL_CODECS_PNM_READ_H

#include "codecs/codec.h"

pxl_list_fn pxl_list_pnm;
pxl_decode_fn pxl_decode_pnm;

#endif
