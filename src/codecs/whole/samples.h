/* Single samples as shares of full scale, for conversions that are too rare to need speed. */
#ifndef PXL_CODECS_WHOLE_SAMPLES_H
#define PXL_CODECS_WHOLE_SAMPLES_H

#include "base/pixels.h"

static inline float pxl_share_at(const uint8_t *row, int index, enum pxl_sample sample)
{
    return sample == PXL_U8    ? (float)row[index] / UINT8_MAX
           : sample == PXL_U16 ? (float)((const uint16_t *)row)[index] / UINT16_MAX
                               : ((const float *)row)[index];
}

static inline void pxl_put_share(uint8_t *row, int index, enum pxl_sample sample, float share)
{
    const float within = share > 0 ? PXL_MIN(share, 1) : 0;
    if (sample == PXL_U8)
        row[index] = (uint8_t)(within * UINT8_MAX + 0.5f);
    else if (sample == PXL_U16)
        ((uint16_t *)row)[index] = (uint16_t)(within * UINT16_MAX + 0.5f);
    else
        ((float *)row)[index] = share;
}

#endif
