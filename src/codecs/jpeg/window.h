/* Decoding a scan's symbols on all threads, a window of its bytes at a time, so that memory does
 * not grow with the picture. A window holds whole MCUs. */
#ifndef PXL_CODECS_JPEG_WINDOW_H
#define PXL_CODECS_JPEG_WINDOW_H

#include "codecs/jpeg/kernels.h"
#include "codecs/jpeg/stuffing.h"

struct pxl_jpeg_window;

/* The tables outlast it. NULL if memory ran out. */
struct pxl_jpeg_window *pxl_jpeg_window_new(const struct pxl_jpeg_tables *tables,
                                            struct pxl_cursor start, struct pxl_jpeg_cpu cpu);
void pxl_jpeg_window_free(struct pxl_jpeg_window *window);

/* Moves on to the next MCUs, and returns the number of the one after them; or 0 if the scan looks
 * damaged. */
int pxl_jpeg_window_advance(struct pxl_jpeg_window *window);

/* A place between two of a window's MCUs. Any number of threads may each have one. */
struct pxl_jpeg_bookmark {
    int chunk;
    const struct pxl_jpeg_token *token;
    struct pxl_jpeg_sums sums;
};

struct pxl_jpeg_bookmark pxl_jpeg_window_find(const struct pxl_jpeg_window *window, int mcu);

/* Gives the coefficients of the next `count` MCUs, and may write one more after them. */
void pxl_jpeg_window_read(const struct pxl_jpeg_window *window, struct pxl_jpeg_bookmark *bookmark,
                          int count, int16_t *coefficients);

#endif
