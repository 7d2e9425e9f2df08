#include "codecs/jpeg/rows.h"

#include <string.h>

#include "base/arena.h"
#include "codecs/jpeg/frame.h"

enum {
    /* For each thread at once: enough to pay for waking it, and few enough to stay in its cache. */
    PIXELS_AT_ONCE = 1 << 18,
    PIXELS_A_TASK = 1 << 15,
    BLOCKS_A_TASK = 1 << 10,
};

static int side_of(const struct pxl_jpeg_frame *frame, int component, int blocks)
{
    return component ? frame->chroma_side : blocks * frame->luma_side;
}

int pxl_jpeg_rows_at_once(const struct pxl_jpeg_frame *frame, int threads)
{
    const int mcu_pixels = PXL_JPEG_BLOCK * frame->across * frame->down;
    const int rows = pxl_ceil_div(PIXELS_AT_ONCE / mcu_pixels * threads, frame->columns);
    return PXL_MIN(rows, frame->rows) * side_of(frame, 0, frame->down);
}

bool pxl_jpeg_rows_start(struct pxl_jpeg_rows *rows)
{
    const struct pxl_jpeg_frame *frame = rows->frame;
    rows->mcus = pxl_jpeg_mcus_for(frame, rows->wanted);
    for (int c = 0; c < frame->channels; c++) {
        rows->strides[c] =
            (size_t)pxl_round_up(frame->columns * side_of(frame, c, frame->across), 64) +
            PXL_JPEG_PLANE_PADDING;
        rows->offsets[c + 1] =
            rows->offsets[c] + rows->strides[c] * (size_t)side_of(frame, c, frame->down);
    }
    /* Rows need not start with an MCU, and chroma reads a row beyond them each way. */
    const int at_once =
        pxl_jpeg_rows_at_once(frame, rows->cpu.threads) / side_of(frame, 0, frame->down);
    rows->ring_rows = PXL_MIN(at_once + 2, frame->rows);
    rows->samples = pxl_alloc_large((size_t)rows->ring_rows * rows->offsets[frame->channels]);
    return rows->samples != NULL;
}

static uint8_t *samples_at(const struct pxl_jpeg_rows *rows, int component, int y)
{
    const int height = side_of(rows->frame, component, rows->frame->down);
    return rows->samples +
           (size_t)(y / height % rows->ring_rows) * rows->offsets[rows->frame->channels] +
           rows->offsets[component] + (size_t)(y % height) * rows->strides[component];
}

void pxl_jpeg_transform(struct pxl_jpeg_rows *rows, int first, int count,
                        const int16_t *coefficients)
{
    const struct pxl_jpeg_frame *frame = rows->frame;
    struct pxl_jpeg_planes planes;
    for (int c = 0; c < frame->channels; c++) {
        planes.samples[c] =
            samples_at(rows, c, first / frame->columns * side_of(frame, c, frame->down));
        planes.strides[c] = rows->strides[c];
    }
    if (!rows->cpu.kernels->inverse(frame, coefficients, first % frame->columns, count, &planes))
        rows->is_out_of_range = true;
}

/* A run of MCUs or of rows, and how many of them a task takes. */
struct tasks {
    struct pxl_jpeg_rows *rows;
    int first, end, each;
    uint8_t *pixels; /* of the first row */
    size_t stride;
};

static void share(struct tasks tasks, void (*task)(void *tasks, int index))
{
    if (tasks.first < tasks.end)
        pxl_pool_for(tasks.rows->cpu.pool, pxl_ceil_div(tasks.end - tasks.first, tasks.each), task,
                     &tasks);
}

static void transform_some(void *user, int index)
{
    const struct tasks *tasks = user;
    struct pxl_jpeg_rows *rows = tasks->rows;
    const int columns = rows->frame->columns;
    const int first = tasks->first + index * tasks->each,
              end = PXL_MIN(first + tasks->each, tasks->end);
    for (int row = first - first % columns; row < end; row += columns) {
        const int from = PXL_MAX(first, row + rows->mcus.x0),
                  to = PXL_MIN(end, row + rows->mcus.x1);
        if (from < to)
            rows->supply.give(rows->supply.state, from, to - from, rows);
    }
}

/* MCUs that are not wanted are still passed through, so that damage in them is found. */
static bool transform_up_to(struct pxl_jpeg_rows *rows, int end)
{
    const struct pxl_jpeg_frame *frame = rows->frame;
    while (rows->transformed < end) {
        if (rows->transformed == rows->at_hand &&
            !(rows->at_hand = rows->supply.advance(rows->supply.state)))
            return false;
        const int reached = PXL_MIN(end, rows->at_hand);
        share((struct tasks){rows, PXL_MAX(rows->transformed, rows->mcus.y0 * frame->columns),
                             PXL_MIN(reached, rows->mcus.y1 * frame->columns),
                             BLOCKS_A_TASK / frame->blocks},
              transform_some);
        rows->transformed = reached;
    }
    return !rows->is_out_of_range;
}

static void color_row(const struct pxl_jpeg_rows *rows, int y, uint8_t *pixels)
{
    const struct pxl_jpeg_frame *frame = rows->frame;
    const struct pxl_rect wanted = rows->wanted;
    struct pxl_jpeg_row row = {samples_at(rows, 0, y)};
    if (frame->channels == 1) {
        memcpy(pixels + wanted.x0, row.luma + wanted.x0, (size_t)pxl_rect_width(wanted));
        return;
    }
    for (int c = 0; c < 2; c++) {
        row.chroma[c][0] = samples_at(rows, c + 1, y >> frame->halved_y);
        row.chroma[c][1] =
            samples_at(rows, c + 1,
                       pxl_jpeg_neighbor(y, frame->halved_y, frame->smooth, frame->chroma_height));
    }
    rows->cpu.kernels->color(frame, &row, y, wanted.x0, wanted.x1, pixels);
}

static void color_some(void *user, int index)
{
    const struct tasks *tasks = user;
    const int first = tasks->first + index * tasks->each;
    for (int y = first; y < PXL_MIN(first + tasks->each, tasks->end); y++)
        color_row(tasks->rows, y, tasks->pixels + (size_t)(y - tasks->first) * tasks->stride);
}

bool pxl_jpeg_rows_read(struct pxl_jpeg_rows *rows, int y, int count, uint8_t *pixels,
                        size_t stride)
{
    const struct pxl_jpeg_frame *frame = rows->frame;
    const struct pxl_rect asked = {0, y, frame->width, y + count};
    if (!transform_up_to(rows, pxl_jpeg_mcus_for(frame, asked).y1 * frame->columns))
        return false;
    const struct pxl_rect part = pxl_rect_intersect(asked, rows->wanted);
    if (!pxl_rect_empty(part))
        share((struct tasks){rows, part.y0, part.y1,
                             pxl_ceil_div(PIXELS_A_TASK, pxl_rect_width(part)),
                             pixels + (size_t)(part.y0 - y) * stride, stride},
              color_some);
    return true;
}
