#include "loader/host.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "engine/render.h"
#include "loader/kernels.h"
#include "loader/steps.h"

/* Memory for a picture's work, which is soon written, and so not zeroed. */
static uint8_t *take(struct pxl_builder *b, size_t size)
{
    uint8_t *memory = pxl_failed(b) ? NULL : pxl_alloc_large(size + PXL_LOADER_PADDING);
    if (!memory)
        pxl_refuse_memory(b);
    return memory && pxl_hold(b, free, memory) ? memory : NULL;
}

/* Rows that are not needed are read all the same, over one that is to spare, since they may be
 * damaged. */
static pixcl_status read_rows(struct pxl_reader *reader, const struct pxl_pixels *pixels,
                              int height, pixcl_error *err)
{
    const struct pxl_rect rect = pixels->rect;
    uint8_t *spare = pixels->data + (size_t)pxl_rect_height(rect) * pixels->stride;
    if (rect.y0 > 0)
        TRY(reader->read(reader, spare, 0, rect.y0, err));
    TRY(reader->read(reader, pixels->data, pixels->stride, pxl_rect_height(rect), err));
    return rect.y1 < height ? reader->read(reader, spare, 0, height - rect.y1, err) : PIXCL_OK;
}

/* Pixels that include those needed. A plain file needs no plan, and so none of a job's overhead. */
static struct pxl_pixels decode(const struct pxl_load *load, struct pxl_item_plan *plan,
                                struct pxl_pool *pool)
{
    struct pxl_builder *b = &plan->b;
    const struct pxl_rect needed = plan->needed;
    struct pxl_pixels pixels = {.layout = {PXL_U8, pxl_is_gray(&plan->picture) ? 1 : 3},
                                .rect = needed};
    if (plan->file)
        pixels = (struct pxl_pixels){.layout = plan->file->source.pixels.layout,
                                     .rect = {0, needed.y0, plan->picture.width, needed.y1}};
    pixels.stride = (size_t)pxl_rect_width(pixels.rect) * pxl_pixel_size(pixels.layout);
    pixels.data = take(b, pixels.stride * ((size_t)pxl_rect_height(needed) + 1));
    if (!plan->file) {
        struct pxl_goal goal = pxl_picture_goal(b, plan->picture, pxl_layout_format(pixels.layout));
        goal.area = needed;
        if (!pxl_failed(b))
            pxl_render_into(load->context, &goal, &pixels, NULL, &b->error);
        return pixels;
    }
    const struct pxl_port_request request = {.wanted = needed,
                                             .pool = pool,
                                             .isa = load->context->cpu.isa,
                                             .log = &load->log,
                                             .threads =
                                                 pxl_ceil_div(pxl_pool_threads(pool), load->count)};
    struct pxl_reader *reader;
    if (!pxl_failed(b) && pxl_file_read(plan->file, &request, &reader, &b->error) == PIXCL_OK) {
        read_rows(reader, &pixels, plan->picture.height, &b->error);
        reader->close(reader);
    }
    return pixels;
}

static struct pxl_loader_rows new_rows(struct pxl_builder *b, struct pxl_rect rect, int channels)
{
    const size_t stride = (size_t)pxl_rect_width(rect) * (size_t)channels;
    return (struct pxl_loader_rows){take(b, stride * (size_t)pxl_rect_height(rect)), stride,
                                    pxl_rect_width(rect), pxl_rect_height(rect)};
}

/* As Pillow's convert("RGB") and convert("L") do, it drops any alpha. */
static struct pxl_loader_rows with_channels(struct pxl_builder *b, const struct pxl_pixels *pixels,
                                            struct pxl_rect rect, int channels)
{
    const int given = pixels->layout.channels;
    if (given == channels)
        return (struct pxl_loader_rows){pxl_pixel_at(pixels, rect.x0, rect.y0), pixels->stride,
                                        pxl_rect_width(rect), pxl_rect_height(rect)};
    const struct pxl_loader_rows rows = new_rows(b, rect, channels);
    const int step = given >= 3;
    uint8_t *to = rows.bytes;
    for (int y = rect.y0; to && y < rect.y1 && !pxl_is_cancelled(); y++) {
        const uint8_t *from = pxl_pixel_at(pixels, rect.x0, y);
        for (int x = 0; x < rows.width; x++, from += given, to += channels) {
            if (channels == 1)
                *to = (uint8_t)pxl_loader_gray(from[0], from[step], from[2 * step]);
            else
                memcpy(to, (const uint8_t[]){from[0], from[step], from[2 * step]}, 3);
        }
    }
    return rows;
}

static void resize(const struct pxl_load *load, struct pxl_item_plan *plan,
                   const struct pxl_pixels *pixels, uint8_t *place)
{
    const struct pxl_loader_kernels *kernels = pxl_loader_kernels_for(load->context->cpu.isa);
    const int channels = load->channels;
    const struct pxl_loader_rows from = with_channels(&plan->b, pixels, plan->needed, channels),
                                 between = new_rows(&plan->b, pxl_item_between(plan), channels),
                                 to = {place, (size_t)load->width * (size_t)channels, load->width,
                                       load->height};
    void *scratch =
        take(&plan->b, 32 * ((size_t)from.width * (size_t)channels + PXL_LOADER_PADDING));
    if (pxl_failed(&plan->b))
        return;
    if (plan->resize.down_first) {
        kernels->down(from, between, channels, &plan->resize.y, scratch);
        kernels->across(between, to, channels, &plan->resize.x, scratch);
    } else {
        kernels->across(from, between, channels, &plan->resize.x, scratch);
        kernels->down(between, to, channels, &plan->resize.y, scratch);
    }
}

void pxl_load_item_on_host(const struct pxl_load *load, struct pxl_item_plan *plan,
                           struct pxl_pool *pool, uint8_t *place)
{
    const struct pxl_pixels pixels =
        pxl_failed(&plan->b) ? (struct pxl_pixels){0} : decode(load, plan, pool);
    if (!pxl_failed(&plan->b))
        resize(load, plan, &pixels, place);
    if (pxl_failed(&plan->b))
        memset(place, 0, pxl_load_picture_size(load));
}

struct work {
    const struct pxl_load *load;
    struct pxl_pool *pool; /* for one picture */
    struct pxl_pixels stack;
    uint8_t *tensor;
};

static void store(const struct work *work, int index, const void *from)
{
    const struct pxl_load *load = work->load;
    struct pxl_loader_store store = {
        .from = from,
        .has_floats = work->stack.layout.sample == PXL_F32,
        .is_planar = load->options.layout == PXL_NCHW,
        .pixels = (size_t)load->width * (size_t)load->height,
        .channels = load->channels,
        .type = load->tensor.type,
        .to = work->tensor + load->tensor.size / (size_t)load->count * (size_t)index,
    };
    pxl_load_scalings(load, index, store.has_floats ? 1 : 255, store.scalings);
    pxl_loader_kernels_for(load->context->cpu.isa)->store(&store);
}

static void store_from_stack(void *user, int index)
{
    const struct work *work = user;
    if (!pxl_is_cancelled())
        store(work, index, pxl_pixel_at(&work->stack, 0, index * work->load->height));
}

/* With no stack, it goes on to the tensor while it is in the cache. */
static void load_item(void *user, int index)
{
    const struct work *work = user;
    const struct pxl_load *load = work->load;
    if (pxl_is_cancelled())
        return;
    struct pxl_item_plan plan = {0};
    pxl_item_open(load, index, &plan);
    uint8_t *own = work->stack.data ? NULL : malloc(pxl_load_picture_size(load));
    uint8_t *place = work->stack.data ? pxl_pixel_at(&work->stack, 0, index * load->height) : own;
    if (place)
        pxl_load_item_on_host(load, &plan, work->pool, place);
    else
        plan.b.error.status = pxl_out_of_memory(&plan.b.error);
    pxl_item_close(load, index, &plan);
    if (own)
        store(work, index, own);
    free(own);
}

/* Calls `item` for each picture, with the tensor or a stand-in for it on the host. */
static pixcl_status fill_tensor(struct work *work, void (*item)(void *work, int index),
                                pixcl_error *err)
{
    const struct pxl_load *load = work->load;
    struct pxl_tensor copy = {0};
    work->tensor = pxl_tensor_bytes(&load->tensor);
    if (!work->tensor) {
        TRY(pxl_tensor_like(load->context, &load->tensor, false, &copy, err));
        work->tensor = pxl_tensor_bytes(&copy);
    }
    pxl_pool_for(load->context->cpu.pool, load->count, item, work);
    const pixcl_status status =
        copy.managed ? pxl_tensor_copy(load->context, &load->tensor, &copy, err) : PIXCL_OK;
    pxl_tensor_release(copy.managed);
    return status;
}

pixcl_status pxl_load_finish_on_host(const struct pxl_load *load, uint8_t *stack, pixcl_error *err)
{
    struct work work = {load, .stack = pxl_load_stack(load, PXL_U8)};
    work.stack.data = stack;
    if (!load->word_count)
        return fill_tensor(&work, store_from_stack, err);
    struct pxl_pixels floats =
        pxl_pixels_alloc((struct pxl_layout){PXL_F32, load->channels}, work.stack.rect, 0);
    struct pxl_sink sink = pxl_memory_sink(&floats, NULL);
    pixcl_status status = floats.data
                              ? pxl_load_run_steps(load, load->context, work.stack, &sink, err)
                              : pxl_out_of_memory(err);
    work.stack = floats;
    if (status == PIXCL_OK)
        status = fill_tensor(&work, store_from_stack, err);
    pxl_pixels_free(&floats);
    return status;
}

static pixcl_status load_through_stack(struct work *work, pixcl_error *err)
{
    const struct pxl_load *load = work->load;
    work->stack = pxl_pixels_alloc(work->stack.layout, work->stack.rect, 0);
    if (!work->stack.data)
        return pxl_out_of_memory(err);
    pxl_pool_for(load->context->cpu.pool, load->count, load_item, work);
    const pixcl_status status = pxl_load_finish_on_host(load, work->stack.data, err);
    pxl_pixels_free(&work->stack);
    return status;
}

pixcl_status pxl_load_on_host(const struct pxl_load *load, pixcl_error *err)
{
    /* With pictures enough for all the threads, sharing out one's work would only cost time. */
    struct pxl_pool *shared = load->context->cpu.pool, *alone = pxl_pool_new(1);
    struct work work = {load, load->count >= 2 * pxl_pool_threads(shared) ? alone : shared,
                        pxl_load_stack(load, PXL_U8)};
    const pixcl_status status = !alone             ? pxl_out_of_memory(err)
                                : load->word_count ? load_through_stack(&work, err)
                                                   : fill_tensor(&work, load_item, err);
    pxl_pool_free(alone);
    return status;
}
