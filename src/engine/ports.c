#include "engine/ports.h"

#include "graph/region.h"

/* A decoder may be this far ahead. With only one band, each hiccup of the engine would stop it. */
enum { BANDS_AHEAD = 2 };

struct pxl_open_port {
    struct pxl_port *port;     /* NULL before it is opened, and once it is closed */
    int first_band, last_band; /* of those that it is open for */
    struct pxl_rect wanted;    /* by any band */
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
            if (!pxl_rect_empty(used)) {
                item->first_band = PXL_MAX(band - BANDS_AHEAD, 0);
                item->last_band = PXL_MAX(item->last_band, band);
            }
            item->wanted = pxl_rect_union(item->wanted, used);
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

/* A plan that only copies has two buffers, the sink's and the source's. */
static const struct pxl_pixels *memory_to_lend(const struct pxl_bands *bands, int buffer)
{
    if (!bands->are_for_cpu || !pxl_plan_only_copies(bands->plan))
        return NULL;
    const struct pxl_pixels *other = pxl_end_pixels(bands, 1 - buffer);
    const bool is_alike = other->data && !other->device && !other->plane_stride &&
                          !other->ring_rows &&
                          pxl_rect_equal(other->rect, pxl_end_pixels(bands, buffer)->rect);
    return is_alike ? other : NULL;
}

static pixcl_status open_port(struct pxl_ports *ports, struct pxl_open_port *item, int first_band,
                              pixcl_error *err)
{
    const struct pxl_bands *bands = ports->bands;
    struct pxl_source *source = bands->plan->buffers[buffer_of(ports, item)].source;
    struct pxl_pixels *coded = &bands->coded_on_device[buffer_of(ports, item)];
    struct pxl_port_request request = ports->request;
    request.rows = source ? rows_to_hold(item, bands->count) : 2 * bands->rows;
    request.wanted = item->wanted;
    request.threads = pxl_ceil_div(request.threads, PXL_MAX(ports->count - 1, 1));
    request.lent = memory_to_lend(bands, buffer_of(ports, item));
    if (coded->device)
        return pxl_open_held(coded, &request, &item->port, err);
    if (!source)
        return bands->sink->open(bands->sink, &request, &item->port, err);
    TRY(source->open(source, &request, &item->port, err));
    if (item->port->release)
        item->port->release(item->port, item->rows[first_band].keep_from);
    return PIXCL_OK;
}

static bool is_decoded_on_host(const struct pxl_ports *ports, const struct pxl_open_port *item)
{
    const int buffer = buffer_of(ports, item);
    return item != ports->items && pxl_end_coding(ports->bands, buffer).speed &&
           !ports->bands->coded_on_device[buffer].device;
}

static void close_port(struct pxl_open_port *item)
{
    if (item->port && item->port->close)
        item->port->close(item->port);
    item->port = NULL;
}

/* A decoder is open only for the bands that read it, since a long strip of files has thousands. */
static pixcl_status follow_band(struct pxl_ports *ports, struct pxl_open_port *item, int index,
                                pixcl_error *err)
{
    if (index <= item->last_band)
        return item->port || index < item->first_band ? PIXCL_OK
                                                      : open_port(ports, item, index, err);
    if (item->port && item->port->finish)
        TRY(item->port->finish(item->port, err));
    close_port(item);
    return PIXCL_OK;
}

pixcl_status pxl_ports_open(struct pxl_ports *ports, const struct pxl_bands *bands,
                            struct pxl_port_request request, pixcl_error *err)
{
    struct pxl_arena *arena = request.arena;
    ports->failed = true;
    const struct pxl_plan *plan = bands->plan;
    const int count = plan->buffer_count - plan->pass_count + 1;
    struct pxl_open_port *items = PXL_NEW(arena, struct pxl_open_port, count);
    struct pxl_pixels *buffers = PXL_NEW(arena, struct pxl_pixels, plan->buffer_count);
    for (int i = 0; i < count; i++)
        if (!items || !buffers || !(items[i].rows = PXL_NEW(arena, struct span, bands->count + 1)))
            return pxl_out_of_memory(err);
    *ports = (struct pxl_ports){bands, request, items, count, buffers, true};
    chart_rows(ports);
    EACH_PORT (item, ports) {
        if (!is_decoded_on_host(ports, item)) {
            item->first_band = 0;
            item->last_band = bands->count - 1;
        }
        if (item->first_band == 0)
            TRY(open_port(ports, item, 0, err));
    }
    ports->failed = false;
    return PIXCL_OK;
}

pixcl_status pxl_ports_reopen(struct pxl_ports *ports, int index, pixcl_error *err)
{
    EACH_PORT (item, ports)
        if (item->port &&
            item->port->pixels == &ports->bands->coded_on_device[buffer_of(ports, item)])
            TRY(open_port(ports, item, index, err));
    return PIXCL_OK;
}

pixcl_status pxl_ports_attach(struct pxl_ports *ports, struct pxl_run *run, pixcl_error *err)
{
    EACH_PORT (item, ports)
        if (item->port && item->port->attach)
            TRY(item->port->attach(item->port, run, err));
    return PIXCL_OK;
}

/* Here and in finishing, the sink's comes last, so that a damaged input is what gets reported. */
pixcl_status pxl_ports_acquire(struct pxl_ports *ports, int index, struct pxl_band *band,
                               pixcl_error *err)
{
    ports->failed = true;
    for (int i = 1; i <= ports->count; i++) {
        struct pxl_open_port *item = &ports->items[i % ports->count];
        const int buffer = buffer_of(ports, item);
        TRY(follow_band(ports, item, index, err));
        if (item->port && item->port->acquire)
            TRY(item->port->acquire(item->port, item->rows[index].need_to, err));
        ports->buffers[buffer] =
            item->port ? *item->port->pixels : *pxl_end_pixels(ports->bands, buffer);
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
        if (item->port && item->port->release)
            item->port->release(item->port, item->rows[index + 1].keep_from);
}

pixcl_status pxl_ports_finish(struct pxl_ports *ports, pixcl_error *err)
{
    for (int i = 1; i <= ports->count; i++) {
        struct pxl_port *port = ports->items[i % ports->count].port;
        if (port && port->finish)
            TRY(port->finish(port, err));
    }
    return PIXCL_OK;
}

void pxl_ports_close(struct pxl_ports *ports)
{
    for (int i = 0; i < ports->count; i++)
        close_port(&ports->items[i]);
    ports->count = 0;
}
