#include "loader/item.h"

#include <math.h>

#include "base/cancel.h"
#include "ops/files/load.h"

/* A share of the area with an aspect, shrunk to fit, at a share of the room that is left each way.
 */
static struct pxl_rect window_in(const pxl_picture *picture, const double *window)
{
    const double area = window[0] * picture->width * picture->height, aspect = window[1];
    const double fitting =
        fmin(fmin(sqrt(area * aspect), picture->width), picture->height * aspect);
    const int width = (int)fmax(round(fitting), 1),
              height = (int)PXL_CLAMP(round(fitting / aspect), 1, picture->height);
    const int x = (int)fmin(window[2] * (picture->width - width + 1), picture->width - width);
    const int y = (int)fmin(window[3] * (picture->height - height + 1), picture->height - height);
    return (struct pxl_rect){x, y, x + width, y + height};
}

static struct pxl_rect crop_of(const struct pxl_load *load, int index, struct pxl_item_plan *plan)
{
    const double *given = pxl_load_numbers(load->options.crop, 4, index),
                 *window = pxl_load_numbers(load->options.window, 4, index);
    const struct pxl_rect all = pxl_bounds(&plan->picture);
    if (!given)
        return window ? window_in(&plan->picture, window) : all;
    const struct pxl_rect crop = {(int)given[0], (int)given[1], (int)given[2], (int)given[3]};
    if (pxl_rect_empty(crop) || !pxl_rect_contains(all, crop))
        pxl_refuse(&plan->b, PIXCL_ERR_ARGUMENT,
                   "the crop (%d, %d, %d, %d) is empty, or not within %dx%d", crop.x0, crop.y0,
                   crop.x1, crop.y1, all.x1, all.y1);
    return crop;
}

/* A half goes to the even side, as in torchvision. */
static void keep_middle(struct pxl_pillow_axis *axis, int length)
{
    const int spare = axis->length - length, first = (spare + (spare >> 1 & 1)) / 2;
    axis->starts += first;
    axis->weights += (ptrdiff_t)first * axis->taps;
    axis->length = length;
}

static struct pxl_pillow_resize resize_of(const struct pxl_load *load, int index,
                                          struct pxl_rect crop, struct pxl_builder *b)
{
    const struct pxl_load_options *o = &load->options;
    const int width = pxl_rect_width(crop), height = pxl_rect_height(crop);
    const int64_t side = o->short_side, shorter = PXL_MIN(width, height);
    const int64_t new_width = side ? side * width / shorter : load->width,
                  new_height = side ? side * height / shorter : load->height;
    pxl_check_size(b, (double)new_width, (double)new_height);
    struct pxl_pillow_resize resize =
        pxl_pillow_resize(b, width, height, pxl_load_numbers(o->box, 4, index), (int)new_width,
                          (int)new_height, o->resample);
    if (!pxl_failed(b)) {
        keep_middle(&resize.x, load->width);
        keep_middle(&resize.y, load->height);
    }
    return resize;
}

static void swap(int *a, int *b)
{
    const int first = *a;
    *a = *b;
    *b = first;
}

/* Narrows the inputs from `*low` up to `*high` to those that the axis reads. */
static void fit_axis(struct pxl_pillow_axis *axis, const double *flips, int *low, int *high)
{
    const int first = *axis->starts, last = axis->length - 1;
    *high = *low + axis->starts[last] + axis->taps;
    *low += first;
    for (int i = 0; i <= last; i++)
        axis->starts[i] -= first;
    for (ptrdiff_t i = 0; flips && *flips != 0 && i < last - i; i++) {
        swap(&axis->starts[i], &axis->starts[last - i]);
        for (int k = 0; k < axis->taps; k++)
            swap(&axis->weights[i * axis->taps + k], &axis->weights[(last - i) * axis->taps + k]);
    }
}

static const struct pxl_file *plain_file(const pxl_picture *picture)
{
    const struct pxl_file *file = pxl_file_behind(picture);
    return file && file->orientation == PXL_UPRIGHT &&
                   file->source.pixels.layout.sample == PXL_U8 && !picture->premultiplied
               ? file
               : NULL;
}

bool pxl_item_open(const struct pxl_load *load, int index, struct pxl_item_plan *plan)
{
    pixcl_item *item = &load->items[index];
    struct pxl_builder *b = &plan->b;
    *b = (struct pxl_builder){load->context->options.max_pixels, load->log};
    if (pxl_is_cancelled())
        (void)pxl_cancelled(&b->error);
    else if (!item->path && !item->bytes && item->size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the bytes are NULL");
    else
        plan->picture = item->path ? pxl_load_path(b, item->path)
                                   : pxl_load_lent_bytes(b, item->bytes, item->size);
    if (pxl_failed(b))
        return false;
    item->width = plan->picture.width;
    item->height = plan->picture.height;
    plan->file = plain_file(&plan->picture);
    struct pxl_rect *needed = &plan->needed;
    *needed = crop_of(load, index, plan);
    memcpy(item->crop, (const int[]){needed->x0, needed->y0, needed->x1, needed->y1},
           sizeof item->crop);
    plan->resize = resize_of(load, index, *needed, b);
    if (pxl_failed(b) && item->path)
        pxl_error_prefix(&b->error, "%s", item->path);
    if (pxl_failed(b))
        return false;
    fit_axis(&plan->resize.x, pxl_load_numbers(load->options.flop, 1, index), &needed->x0,
             &needed->x1);
    fit_axis(&plan->resize.y, pxl_load_numbers(load->options.flip, 1, index), &needed->y0,
             &needed->y1);
    return true;
}

void pxl_item_close(const struct pxl_load *load, int index, struct pxl_item_plan *plan)
{
    pixcl_error *error = &load->items[index].error;
    error->message[0] = '\0';
    error->status = pxl_builder_finish(&plan->b, error);
}
