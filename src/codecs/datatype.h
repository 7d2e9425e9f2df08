/* Samples that are signed, or wider than a float. They become floats as they are decoded. */
#ifndef PXL_CODECS_DATATYPE_H
#define PXL_CODECS_DATATYPE_H

#include "codecs/codec.h"

/* The type of the samples that a decoder delivers, whether or not the header names one. */
struct pxl_datatype pxl_stored_datatype(const struct pxl_header *header);

/* A long double holds every such number exactly. */
long double pxl_number_at(const uint8_t *row, size_t index, struct pxl_datatype datatype);

/* Integers are rounded and limited to their range, and NaN becomes 0. */
void pxl_store_floats(uint8_t *to, const float *from, size_t count, struct pxl_datatype datatype);

/* Wraps `*reader`, which gives the header's datatype, in one that gives floats of the same value.
 */
pixcl_status pxl_datatype_to_floats(const struct pxl_header *header, struct pxl_reader **reader,
                                    pixcl_error *err);

#endif
