/* The pixels are counted in cells, which are as fine as their number allows. The group of cells
 * with the largest squared error is halved until there are enough groups, and then rounds of
 * k-means move the cells between them. */
#include "color/quantize.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "color/nearest.h"

enum { SLOT_BITS = 15, MOST_CELLS = 1 << (SLOT_BITS - 1), PIXELS_BETWEEN_CHECKS = 1 << 18 };

/* Of some pixels' shades. */
struct total {
    int64_t count, sums[4];
};

struct cell {
    struct total total;
    struct pxl_shade shade; /* its corner while pixels are counted, and then its mean */
};

struct group {
    int first, end; /* among the cells */
    struct pxl_shade mean;
    int axis;      /* along which it is widest */
    int64_t error; /* 0 if it cannot be split */
};

struct quantizer {
    int coarseness; /* a cell's side is 2 to this power */
    int cell_count, group_count;
    uint16_t slots[1 << SLOT_BITS]; /* a hash table of the cells' indexes plus 1 */
    struct cell cells[MOST_CELLS];
    struct group groups[PXL_MAX_COLORS];
};

static void add_total(struct total *to, const struct total *more)
{
    to->count += more->count;
    for (int c = 0; c < 4; c++)
        to->sums[c] += more->sums[c];
}

static struct pxl_shade mean_of(const struct total *total)
{
    struct pxl_shade mean = {0};
    for (int c = 0; total->count && c < 4; c++)
        mean.at[c] = (int16_t)((total->sums[c] + total->count / 2) / total->count);
    return mean;
}

static void add_cell(struct quantizer *q, struct cell cell)
{
    uint64_t corner;
    memcpy(&corner, &cell.shade, sizeof corner);
    corner &= (uint16_t)(UINT16_MAX << q->coarseness) * UINT64_C(0x0001000100010001);
    memcpy(&cell.shade, &corner, sizeof corner);
    uint64_t slot = corner * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    for (; q->slots[slot]; slot = (slot + 1) % COUNT(q->slots)) {
        struct cell *known = &q->cells[q->slots[slot] - 1];
        if (memcmp(&known->shade, &corner, sizeof corner) == 0) {
            add_total(&known->total, &cell.total);
            return;
        }
    }
    q->cells[q->cell_count++] = cell;
    q->slots[slot] = (uint16_t)q->cell_count;
}

static void coarsen(struct quantizer *q)
{
    q->coarseness++;
    q->cell_count = 0;
    memset(q->slots, 0, sizeof q->slots);
    for (int i = 0; i < MOST_CELLS; i++)
        add_cell(q, q->cells[i]);
}

/* Clear pixels are left out, since they get a colour of their own. */
static pixcl_status count_pixels(struct quantizer *q, const uint32_t *pixels, size_t count,
                                 bool *has_clear, pixcl_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (i % PIXELS_BETWEEN_CHECKS == 0)
            TRY(pxl_check_cancelled(err));
        const struct pxl_shade shade = pxl_shade_of(pixels[i]);
        const int16_t *at = shade.at;
        if (pxl_alpha(pixels[i]))
            add_cell(q, (struct cell){{1, {at[0], at[1], at[2], at[3]}}, shade});
        else
            *has_clear = true;
        while (q->cell_count == MOST_CELLS)
            coarsen(q);
    }
    for (int i = 0; i < q->cell_count; i++)
        q->cells[i].shade = mean_of(&q->cells[i].total);
    return PIXCL_OK;
}

static struct group group_of(const struct quantizer *q, int first, int end)
{
    struct total total = {0};
    for (int i = first; i < end; i++)
        add_total(&total, &q->cells[i].total);
    struct group group = {first, end, mean_of(&total)};
    int64_t errors[4] = {0};
    for (int i = first; i < end; i++)
        for (int c = 0; c < 4; c++) {
            const int64_t gap = q->cells[i].shade.at[c] - group.mean.at[c];
            errors[c] += gap * gap * q->cells[i].total.count;
        }
    for (int c = 0; c < 4; c++) {
        group.error += errors[c];
        group.axis = errors[c] > errors[group.axis] ? c : group.axis;
    }
    return group;
}

/* Moves the cells that lie below `cut` to the group's start, and returns where they end. */
static int partition(struct quantizer *q, const struct group *group, int cut)
{
    int middle = group->first;
    for (int i = group->first; i < group->end; i++)
        if (q->cells[i].shade.at[group->axis] < cut) {
            const struct cell cell = q->cells[i];
            q->cells[i] = q->cells[middle];
            q->cells[middle++] = cell;
        }
    return middle;
}

static void split(struct quantizer *q, struct group *group)
{
    const int mean = group->mean.at[group->axis];
    int middle = partition(q, group, mean + 1);
    if (middle == group->end)
        middle = partition(q, group, mean);
    if (middle == group->first || middle == group->end) {
        group->error = 0;
        return;
    }
    q->groups[q->group_count++] = group_of(q, middle, group->end);
    *group = group_of(q, group->first, middle);
}

static void form_groups(struct quantizer *q, struct pxl_color_budget budget)
{
    q->groups[q->group_count++] = group_of(q, 0, q->cell_count);
    while (q->group_count < budget.most) {
        struct group *worst = q->groups;
        for (int i = 1; i < q->group_count; i++)
            worst = q->groups[i].error > worst->error ? &q->groups[i] : worst;
        if (worst->error <= budget.slack)
            return;
        split(q, worst);
    }
}

/* Moves each of the means to the middle of the cells that are nearest to it. */
static void refine(const struct quantizer *q, struct pxl_shade *means)
{
    struct pxl_shades sorted;
    struct total totals[PXL_MAX_COLORS] = {0};
    pxl_shades_sort(&sorted, means, q->group_count);
    for (int i = 0; i < q->cell_count; i++)
        add_total(&totals[pxl_nearest_shade(&sorted, q->cells[i].shade)], &q->cells[i].total);
    for (int i = 0; i < q->group_count; i++)
        if (totals[i].count)
            means[i] = mean_of(&totals[i]);
}

static void add_means(struct quantizer *q, struct pxl_color_budget budget,
                      struct pxl_palette *palette)
{
    form_groups(q, budget);
    struct pxl_shade means[PXL_MAX_COLORS] = {0};
    for (int i = 0; i < q->group_count; i++)
        means[i] = q->groups[i].mean;
    /* With few colours, a round is quicker and gains more. */
    for (int rounds = PXL_CLAMP(512 / budget.most, 3, 12); rounds > 0; rounds--)
        refine(q, means);
    for (int i = 0; i < q->group_count; i++)
        pxl_palette_add(palette, pxl_color_of(means[i]));
}

pixcl_status pxl_choose_palette(const uint32_t *pixels, size_t count,
                                struct pxl_color_budget budget, struct pxl_palette *palette,
                                pixcl_error *err)
{
    *palette = (struct pxl_palette){0};
    if (!budget.slack && pxl_palette_collect(palette, pixels, count) &&
        palette->count <= budget.most)
        return PIXCL_OK;
    *palette = (struct pxl_palette){0};
    struct quantizer *q = calloc(1, sizeof *q);
    if (!q)
        return pxl_out_of_memory(err);
    bool has_clear = false;
    const pixcl_status status = count_pixels(q, pixels, count, &has_clear, err);
    if (has_clear && budget.most > 1)
        pxl_palette_add(palette, 0);
    budget.most -= palette->count;
    if (status == PIXCL_OK && q->cell_count)
        add_means(q, budget, palette);
    free(q);
    return status;
}

pixcl_status pxl_quantize_pixels(const uint32_t *pixels, int width, int height,
                                 struct pxl_color_budget budget, enum pxl_dither dither,
                                 struct pxl_palette *palette, uint8_t *indexes, pixcl_error *err)
{
    TRY(pxl_choose_palette(pixels, (size_t)width * (size_t)height, budget, palette, err));
    pxl_palette_sort(palette);
    return pxl_map_to_palette(pixels, width, height, palette, dither, indexes, err);
}
