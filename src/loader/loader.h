/* Many pictures to one tensor. Each is decoded, cropped, resized and flipped into its place in a
 * stack of 8-bit pictures. Any steps then run once on the whole stack, which is last scaled into
 * the tensor. */
#ifndef PXL_LOADER_LOADER_H
#define PXL_LOADER_LOADER_H

#include "loader/loader.maths.h"
#include "ops/geometry/pillow_weights.h"
#include "tensor/tensor.h"

/* Each list is empty, or has one picture's numbers for all, or each picture's in turn. */
struct pxl_load_options {
    struct pxl_numbers crop, window, box, flip, flop, gain;
    int short_side;
    enum pxl_pillow_filter resample;
    struct pxl_numbers mean, deviation;
    enum pxl_load_layout { PXL_NCHW, PXL_NHWC } layout;
};

struct pxl_load {
    pixcl_context *context;
    pixcl_item *items;
    int count;
    struct pxl_load_options options;
    const char *const *words; /* of the steps */
    size_t word_count;

    struct pxl_tensor tensor;
    int width, height, channels; /* of each picture in it */
    struct pxl_log log;
};

/* Once its tensor is described, binds the options and checks them against it and the items. */
void pxl_load_bind(struct pxl_builder *b, struct pxl_load *load, const pixcl_arg *options,
                   size_t option_count);

/* A picture's `count` numbers of a list, or NULL. */
const double *pxl_load_numbers(struct pxl_numbers list, int count, int index);

/* For each of a picture's channels. Its samples have `full` as their full scale. One that failed
 * gives zeros. */
void pxl_load_scalings(const struct pxl_load *load, int index, float full,
                       struct pxl_loader_scaling *scalings);

static inline size_t pxl_load_picture_size(const struct pxl_load *load)
{
    return (size_t)load->width * (size_t)load->height * (size_t)load->channels;
}

/* The stack's pixels, as yet nowhere. */
static inline struct pxl_pixels pxl_load_stack(const struct pxl_load *load, enum pxl_sample sample)
{
    return (struct pxl_pixels){.stride = (size_t)load->width * (size_t)load->channels * sample,
                               .layout = {sample, load->channels},
                               .rect = pxl_rect_sized(load->width, load->height * load->count)};
}

#endif
