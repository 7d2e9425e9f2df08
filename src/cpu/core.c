#include "cpu/core.h"

#include <stdlib.h>

#include "graph/region.h"

static const struct pxl_core_functions *const kinds[] = {
    [PXL_NODE_SEPARABLE] = &pxl_separable_core, [PXL_NODE_RESAMPLE] = &pxl_resample_core,
    [PXL_NODE_STENCIL] = &pxl_stencil_core,     [PXL_NODE_WINDOW] = &pxl_window_core,
    [PXL_NODE_MEDIAN] = &pxl_median_core,       [PXL_NODE_GATHER] = &pxl_gather_core,
};

bool pxl_core_init(struct pxl_core *core, const struct pxl_pass *pass,
                   struct pxl_workspace *workspace)
{
    *core =
        (struct pxl_core){.pass = pass, .kind = kinds[pass->core->kind], .workspace = workspace};
    return core->kind->init(core);
}

bool pxl_core_advance(struct pxl_core *core, struct pxl_rect output)
{
    core->output = pxl_core_output(core->pass, output);
    return core->kind->advance(core);
}

void pxl_core_results(void *user, const float *const *controls, const float **out, int x, int y,
                      int count)
{
    struct pxl_core *core = user;
    core->kind->give(core, controls, out, x + core->pass->core_dx, y + core->pass->core_dy, count);
}

void pxl_core_free(struct pxl_core *core)
{
    free(core->loaded.data);
    free(core->columns.data);
    free(core->results.data);
    free(core->scratch.data);
}

bool pxl_core_init_inputs(struct pxl_core *core, int most_rows)
{
    core->rows = PXL_NEW(&core->workspace->arena, float *, most_rows);
    return core->rows && pxl_machine_init(&core->load, &core->pass->load, NULL, core->workspace);
}

/* Fills the columns of `row` that lie beyond the border from those inside it. `row` is at reach.x0.
 */
static void extend_row(float *row, struct pxl_border border, struct pxl_rect reach,
                       struct pxl_rect read)
{
    const int low = border.domain.x0, high = border.domain.x1;
    for (int x = reach.x0; x < PXL_MIN(read.x0, reach.x1); x++)
        row[x - reach.x0] = row[pxl_edge_index(border.x, x, low, high) - reach.x0];
    for (int x = PXL_MAX(read.x1, reach.x0); x < reach.x1; x++)
        row[x - reach.x0] = row[pxl_edge_index(border.x, x, low, high) - reach.x0];
}

/* If the load program would only copy an earlier pass's ring, that ring; else NULL. */
static const struct pxl_ring *ring_to_borrow(const struct pxl_core *core, struct pxl_rect reach,
                                             struct pxl_rect read)
{
    const struct pxl_program *program = &core->pass->load;
    const struct pxl_instruction *load = &program->code[0];
    if (program->length > 1 || load->opcode != PXL_DO_LOAD || load->view.dx || load->view.dy ||
        !pxl_rect_contains(load->view.clip, read))
        return NULL;
    for (int lane = 0; lane < program->output_count; lane++)
        if (program->outputs[lane] != lane)
            return NULL;
    /* An extension must fit the margins, or it would overwrite what another reader needs. */
    const struct pxl_ring *ring = &core->workspace->rings[load->buffer];
    const bool fits =
        (reach.x0 >= read.x0 || (read.x0 == ring->x0 && read.x0 - reach.x0 <= PXL_MARGIN)) &&
        (reach.x1 <= read.x1 || (read.x1 == ring->x1 && reach.x1 - read.x1 <= PXL_MARGIN));
    return ring->data && fits && read.y0 <= reach.y0 && read.y1 >= reach.y1 ? ring : NULL;
}

bool pxl_core_load(struct pxl_core *core, struct pxl_rect output)
{
    const struct pxl_border border = core->pass->core->border;
    struct pxl_rect reach = pxl_core_reach(core->pass->core, output);
    const struct pxl_rect read = pxl_border_region(border, reach);
    const int lanes = pxl_core_lanes(core);
    int first = reach.y0;
    core->inputs = ring_to_borrow(core, reach, read);
    if (!core->inputs) {
        core->inputs = &core->loaded;
        /* Every column is filled, since the next tile keeps the rows if it has the same shape. */
        reach.x0 = PXL_MIN(reach.x0, read.x0);
        reach.x1 = PXL_MAX(reach.x1, read.x1);
        if (!pxl_ring_shape(&core->loaded, lanes, reach.x0, reach.x1, pxl_rect_height(reach)))
            return false;
        first = pxl_ring_advance(&core->loaded, reach.y0, reach.y1);
        core->load.rows_ahead = reach.y1 - first;
        for (int y = first; y < reach.y1; y++)
            pxl_machine_fill(&core->load, read.x0,
                             pxl_edge_index(border.y, y, border.domain.y0, border.domain.y1),
                             pxl_rect_width(read), &core->loaded, y);
    }
    for (int y = first; y < reach.y1 && (reach.x0 < read.x0 || reach.x1 > read.x1); y++)
        for (int lane = 0; lane < lanes; lane++)
            extend_row(pxl_ring_at(core->inputs, lane, reach.x0, y), border, reach, read);
    return true;
}

void pxl_core_give_results(struct pxl_core *core, const float *const *controls, const float **out,
                           int x, int y, int count)
{
    (void)controls, (void)count;
    for (int lane = 0; lane < core->results.lanes; lane++)
        out[lane] = pxl_ring_at(&core->results, lane, x, y);
}
