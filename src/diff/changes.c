#include "diff/changes.h"

#include "diff/findings.h"
#include "diff/stored.h"

enum {
    /* Changes are located to columns this wide, which is more than twice any metric's spread. */
    COLUMN_WIDTH = 32,
    /* Computing this many equal columns costs less than starting on another part. */
    WIDEST_GAP = 4,
};

struct changes {
    int spread, column_count;
    struct pxl_rect *columns; /* around each one's changes */
    struct pxl_rect *parts;
};

static void find_in_row(struct changes *changes, const struct pxl_pixels sides[2], int width, int y)
{
    const size_t size = pxl_pixel_size(sides->layout);
    const uint8_t *old = pxl_pixel_at(&sides[0], 0, y), *new = pxl_pixel_at(&sides[1], 0, y);
    if (memcmp(old, new, (size_t)width * size) == 0)
        return;
    for (int x = 0; x < width; x += COLUMN_WIDTH) {
        const struct pxl_rect run = {x, y, PXL_MIN(x + COLUMN_WIDTH, width), y + 1};
        const size_t at = (size_t)x * size;
        struct pxl_rect *column = &changes->columns[x / COLUMN_WIDTH];
        if (memcmp(old + at, new + at, (size_t)pxl_rect_width(run) * size) != 0)
            *column = pxl_rect_union(*column, run);
    }
}

/* Takes the changes from `*column` on, up to the next wide gap. */
static struct pxl_rect take_part(struct changes *changes, int *column)
{
    struct pxl_rect part = {0};
    for (int gap = 0; *column < changes->column_count && gap <= WIDEST_GAP; ++*column) {
        struct pxl_rect *change = &changes->columns[*column];
        gap = pxl_rect_empty(*change) ? gap + 1 : 0;
        part = pxl_rect_union(part, *change);
        *change = (struct pxl_rect){0};
    }
    return part;
}

/* A plan with one source compares it with itself, which only checks it for damage. */
static void narrow(struct pxl_sink *sink, const struct pxl_plan *plan,
                   const struct pxl_rect *regions, struct pxl_band *band)
{
    struct changes *changes = sink->state;
    const struct pxl_rect whole = *band->parts;
    const int spread = changes->spread, first = plan->pass_count;
    if (plan->buffer_count > first + 2)
        return;
    const struct pxl_rect near = pxl_rect_intersect(
        pxl_rect_intersect(pxl_rect_grow(whole, 0, spread), plan->goal.area), regions[first]);
    for (int y = near.y0; plan->buffer_count == first + 2 && y < near.y1; y++)
        find_in_row(changes, &band->buffers[first], whole.x1, y);
    band->parts = changes->parts;
    band->part_count = 0;
    for (int column = 0; column < changes->column_count;) {
        const struct pxl_rect part =
            pxl_rect_intersect(pxl_rect_grow(take_part(changes, &column), spread, spread), whole);
        if (!pxl_rect_empty(part))
            changes->parts[band->part_count++] = part;
    }
}

static bool are_stored_alike(const pxl_picture sides[2])
{
    const struct pxl_source *old = pxl_unchanged_source(&sides[0]),
                            *new = pxl_unchanged_source(&sides[1]);
    if (!old || !new || pxl_loading_hides_differences(sides))
        return false;
    bool alike =
        !old->pixels.device && !new->pixels.device && !old->pixels.plane_stride &&
        !new->pixels.plane_stride &&pxl_layout_format(old->pixels.layout) ==
            pxl_layout_format(new->pixels.layout) &&
        sides[0].depth == sides[1].depth &&sides[0].premultiplied == sides[1].premultiplied;
    for (int c = PXL_R; c <= PXL_A; c++)
        alike &= sides[0].ch[c].lane == sides[1].ch[c].lane &&
                 !sides[0].ch[c].node == !sides[1].ch[c].node;
    return alike;
}

void pxl_skip_equal_bytes(struct pxl_builder *b, const pxl_picture sides[2],
                          const struct pxl_metric *metric, struct pxl_sink *sink)
{
    struct changes *changes = are_stored_alike(sides) ? PXL_SCRATCH(b, struct changes, 1) : NULL;
    if (!changes)
        return;
    const int count = pxl_ceil_div(sides->width, COLUMN_WIDTH);
    *changes = (struct changes){metric->spread, count, PXL_SCRATCH(b, struct pxl_rect, count),
                                PXL_SCRATCH(b, struct pxl_rect, count)};
    sink->state = changes;
    sink->narrow = narrow;
}
