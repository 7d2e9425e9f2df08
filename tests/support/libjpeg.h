/* libjpeg-turbo as a reference, through its own interface alone. */
#ifndef TESTS_SUPPORT_LIBJPEG_H
#define TESTS_SUPPORT_LIBJPEG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The caller frees `bytes` of both. */

struct file {
    uint8_t *bytes;
    size_t size;
};

struct raster {
    int width, height, channels;
    uint8_t *bytes;
};

struct jpeg_recipe {
    int quality, across, down;
    bool optimize, progressive;
    unsigned interval;   /* MCUs between restart markers */
    uint32_t table_seed; /* unless 0, each component gets quantiser steps and Huffman tables of its
                            own */
};

struct file libjpeg_encode(const struct raster *raster, const struct jpeg_recipe *recipe);

/* Gives no bytes if it fails. `*warned` receives whether it made anything up or passed anything
 * over. */
struct raster libjpeg_decode(struct file file, int shrink, bool *warned);

static inline size_t raster_size(const struct raster *raster)
{
    return (size_t)raster->width * (size_t)raster->height * (size_t)raster->channels;
}

#endif
