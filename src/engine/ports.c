#include "engine/ports.h"

#include "graph/region.h"

/* A decoder may be this far ahead. With only one band, each hiccup of the engine would stop it. */
enum { BANDS_AHEAD = 2 };

struct pxl_open_port {
    struct pxl_port *port;
    struct span {
        int keep_from, need_to;
    } * rows; /* for each band, and one more */
};

#define EACH_PORT(item, ports)                                                                \
    for (struct pxl_open_port *item = (ports)->items; item < (ports)->items + (ports)->count; \
         item++)

static int buffer_of(const struct pxl_ports *ports, const struct pxl_open_port *item)
{
    return ports->bands->plan->pass_count - 1 + (int)(item - ports->items);
}

/* Bands need not read downwards, so a row is kept until no later band reads it. */
static void chart_rows(struct pxl_ports *ports)
{
    const struct pxl_bands *bands = ports->bands;
    EACH_PORT (item, ports)
        item->rows[bands->count].keep_from = PXL_FAR;
    for (int band = bands->count - 1; band >= 0; band--) {
        pxl_plan_regions(bands->plan, pxl_band_area(bands, band), bands->regions);
        EACH_PORT (item, ports) {
            const struct pxl_rect used = bands->regions[buffer_of(ports, item)];
            const int later = item->rows[band + 1].keep_from;
            item->rows[band] = pxl_rect_empty(used)
                                   ? (struct span){later, -PXL_FAR}
                                   : (struct span){PXL_MIN(later, used.y0), used.y1};
        }
    }
}

static int rows_to_hold(const struct pxl_open_port *item, int band_count)
{
    int rows = 1;
    for (int band = 0; band < band_count; band++)
        if (item->rows[band].need_to > 0)
            rows = PXL_MAX(rows, item->rows[band].need_to -
                                     item->rows[PXL_MAX(band - BANDS_AHEAD, 0)].keep_from);
    return pxl_round_up(rows, 32);
}

pixcl_status pxl_ports_open(struct pxl_ports *ports, const struct pxl_bands *bands,
                            const struct pxl_job *job, struct pxl_arena *arena, pixcl_error *err)
{
    const struct pxl_plan *plan = bands->plan;
    const int count = plan->buffer_count - plan->pass_count + 1;
    struct pxl_open_port *items = PXL_NEW(arena, struct pxl_open_port, count);
    struct pxl_pixels *buffers = PXL_NEW(arena, struct pxl_pixels, plan->buffer_count);
    for (int i = 0; i < count; i++)
        if (!items || !buffers || !(items[i].rows = PXL_NEW(arena, struct span, bands->count + 1)))
            return pxl_out_of_memory(err);
    *ports = (struct pxl_ports){bands, items, count, buffers};
    chart_rows(ports);

    struct pxl_port_request request = {2 * bands->rows, job->pool, &job->log, arena};
    TRY(bands->sink->open(bands->sink, &request, &items->port, err));
    for (struct pxl_open_port *item = items + 1; item < items + count; item++) {
        struct pxl_source *source = plan->buffers[buffer_of(ports, item)].source;
        request.rows = rows_to_hold(item, bands->count);
        TRY(source->open(source, &request, &item->port, err));
        if (item->port->release)
            item->port->release(item->port, item->rows->keep_from);
    }
    return PIXCL_OK;
}

pixcl_status pxl_ports_attach(struct pxl_ports *ports, struct pxl_run *run, pixcl_error *err)
{
    EACH_PORT (item, ports)
        if (item->port->attach)
            TRY(item->port->attach(item->port, run, err));
    return PIXCL_OK;
}

/* Here and in finishing, the sink's comes last, so that a damaged input is what gets reported. */
pixcl_status pxl_ports_acquire(struct pxl_ports *ports, int index, struct pxl_band *band,
                               pixcl_error *err)
{
    ports->failed = true;
    for (int i = 1; i <= ports->count; i++) {
        const struct pxl_open_port *item = &ports->items[i % ports->count];
        if (item->port->acquire)
            TRY(item->port->acquire(item->port, item->rows[index].need_to, err));
        ports->buffers[buffer_of(ports, item)] = *item->port->pixels;
    }
    ports->failed = false;
    const struct pxl_bands *bands = ports->bands;
    if (bands->sink->narrow) {
        pxl_plan_regions(bands->plan, *band->parts, bands->regions);
        bands->sink->narrow(bands->sink, bands->plan, bands->regions, band);
    }
    return PIXCL_OK;
}

void pxl_ports_release(struct pxl_ports *ports, int index)
{
    EACH_PORT (item, ports)
        if (item->port->release)
            item->port->release(item->port, item->rows[index + 1].keep_from);
}

pixcl_status pxl_ports_finish(struct pxl_ports *ports, pixcl_error *err)
{
    for (int i = 1; i <= ports->count; i++) {
        struct pxl_port *port = ports->items[i % ports->count].port;
        if (port->finish)
            TRY(port->finish(port, err));
    }
    return PIXCL_OK;
}

void pxl_ports_close(struct pxl_ports *ports)
{
    for (int i = 0; i < ports->count; i++)
        if (ports->items[i].port && ports->items[i].port->close)
            ports->items[i].port->close(ports->items[i].port);
}
