/* An output row is a sum over its run of input rows. Cut at the edges of blocks of rows, it is a
 * sum of parts, each of which reads one block. So the parts stream, and are few enough to hold. */
#include "ops/geometry/shrink.h"

#include <math.h>

/* With a run this short, or a picture this small, the rows under the filter are few enough. */
enum { LONGEST_RUN = 192, TALLEST_PICTURE = 4608, LARGEST_PICTURE = 1 << 25, SHORTEST_BLOCK = 64 };

struct blocks {
    const struct pxl_runs *runs;
    int height, rows, count;
    int parts; /* that each has room for */
};

static int first_block(const struct blocks *blocks, int output)
{
    return blocks->runs->starts[output] / blocks->rows;
}

static int last_block(const struct blocks *blocks, int output)
{
    return (blocks->runs->starts[output] + blocks->runs->taps - 1) / blocks->rows;
}

/* A taller block takes more memory, and a shorter one makes more parts to hold. */
static struct blocks cut_blocks(const struct pxl_resample *filter, struct pxl_rect domain)
{
    const double balance = 3 * sqrt((double)domain.y1 * filter->x.length / domain.x1);
    struct blocks blocks = {&filter->y, domain.y1,
                            (int)PXL_CLAMP(balance, SHORTEST_BLOCK, filter->y.taps)};
    blocks.count = pxl_ceil_div(blocks.height, blocks.rows);
    for (int first = 0, last = 0; last < filter->y.length; last++) {
        while (last_block(&blocks, first) < first_block(&blocks, last))
            first++;
        blocks.parts = PXL_MAX(blocks.parts, last - first + 1);
    }
    return blocks;
}

/* The outputs that read a block are neighbours, so they take its parts in turn. */
static int part_of(const struct blocks *blocks, int block, int output)
{
    return block * blocks->parts + output % blocks->parts;
}

static struct pxl_runs part_runs(struct pxl_builder *b, const struct blocks *blocks)
{
    const struct pxl_runs *runs = blocks->runs;
    const int length = blocks->count * blocks->parts;
    int *starts = PXL_SCRATCH(b, int, length);
    float *weights = pxl_scratch(b, (size_t)length, (size_t)blocks->rows * sizeof(float));
    for (int i = 0; weights && i < length; i++)
        starts[i] = PXL_MIN(i / blocks->parts * blocks->rows, blocks->height - blocks->rows);
    for (int output = 0; weights && output < runs->length; output++) {
        for (int k = 0; k < runs->taps; k++) {
            const int row = runs->starts[output] + k,
                      part = part_of(blocks, row / blocks->rows, output);
            weights[(ptrdiff_t)part * blocks->rows + row - starts[part]] =
                runs->weights[(ptrdiff_t)output * runs->taps + k];
        }
    }
    return (struct pxl_runs){0, length, blocks->rows, starts, weights};
}

static struct pxl_runs joining_runs(struct pxl_builder *b, const struct blocks *blocks)
{
    const struct pxl_runs *runs = blocks->runs;
    const int spanned = PXL_MIN(pxl_ceil_div(runs->taps, blocks->rows) + 1, blocks->count);
    const int taps = spanned * blocks->parts;
    int *starts = PXL_SCRATCH(b, int, runs->length);
    float *weights = pxl_scratch(b, (size_t)runs->length, (size_t)taps * sizeof(float));
    for (int output = 0; weights && output < runs->length; output++) {
        starts[output] =
            PXL_MIN(first_block(blocks, output), blocks->count - spanned) * blocks->parts;
        for (int block = first_block(blocks, output); block <= last_block(blocks, output); block++)
            weights[(ptrdiff_t)output * taps + part_of(blocks, block, output) - starts[output]] = 1;
    }
    return (struct pxl_runs){runs->origin, runs->length, taps, starts, weights};
}

bool pxl_shrinks_in_blocks(int taps, struct pxl_rect domain)
{
    return taps > LONGEST_RUN &&
           (domain.y1 > TALLEST_PICTURE || pxl_rect_area(domain) > LARGEST_PICTURE);
}

void pxl_shrink(struct pxl_builder *b, struct pxl_resample filter, struct pxl_rect domain,
                const pxl_value *in, int count, pxl_value *out)
{
    if (pxl_failed(b) || !pxl_shrinks_in_blocks(filter.y.taps, domain)) {
        pxl_resample(b, filter, pxl_clamped_border(domain), in, count, out);
        return;
    }
    const struct blocks blocks = cut_blocks(&filter, domain);
    const struct pxl_resample parts = {filter.x, part_runs(b, &blocks), .comes_first = true};
    pxl_resample(b, parts, pxl_clamped_border(domain), in, count, out);
    const struct pxl_resample join = {pxl_identity_runs(b, 0, filter.x.length),
                                      joining_runs(b, &blocks)};
    pxl_resample(b, join, pxl_clamped_border(pxl_rect_sized(filter.x.length, parts.y.length)), out,
                 count, out);
}
