/* A load on the CPU. */
#ifndef PXL_LOADER_HOST_H
#define PXL_LOADER_HOST_H

#include "loader/item.h"

/* Decodes and resizes an open picture into its `place`, or else fails it and writes zeros. */
void pxl_load_item_on_host(const struct pxl_load *load, struct pxl_item_plan *plan,
                           struct pxl_pool *pool, uint8_t *place);

/* From a stack of bytes on the host, through any steps, to the tensor. */
pixcl_status pxl_load_finish_on_host(const struct pxl_load *load, uint8_t *stack, pixcl_error *err);

pixcl_status pxl_load_on_host(const struct pxl_load *load, pixcl_error *err);

#endif
