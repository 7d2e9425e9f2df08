/* A load's options. */
#include "loader/loader.h"

#include <math.h>

static const struct pxl_keyword layouts[] = {{"NCHW", PXL_NCHW}, {"NHWC", PXL_NHWC}, {0}};

#define FIELD(name) offsetof(struct pxl_load_options, name)

static const struct pxl_param params[] = {
    {"crop", &pxl_list, FIELD(crop), 0, PXL_MAX_SIDE},
    {"window", &pxl_list, FIELD(window), 0, 1e6},
    {"box", &pxl_list, FIELD(box), 0, PXL_MAX_SIDE},
    {"flip", &pxl_list, FIELD(flip), 0, 1},
    {"flop", &pxl_list, FIELD(flop), 0, 1},
    {"gain", &pxl_list, FIELD(gain), 0, 1e6},
    {"mean", &pxl_list, FIELD(mean), -1e6, 1e6},
    {"deviation", &pxl_list, FIELD(deviation), 1e-6, 1e6},
    {"short_side", &pxl_integer, FIELD(short_side), 1, PXL_MAX_SIDE},
    {"resample", &pxl_choice, FIELD(resample), .keywords = pxl_pillow_filters,
     .initial = "Bilinear"},
    {"layout", &pxl_choice, FIELD(layout), .keywords = layouts, .initial = "NCHW"},
};

static void check_count(struct pxl_builder *b, const char *name, struct pxl_numbers list, int each,
                        int pictures)
{
    if (list.count != 0 && list.count != each && list.count != (int64_t)each * pictures)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "%s: %d numbers are not %d for all the pictures, or for each of %d", name,
                   list.count, each, pictures);
}

static void check_whole(struct pxl_builder *b, const char *name, struct pxl_numbers list)
{
    for (int i = 0; i < list.count; i++)
        if (list.values[i] != floor(list.values[i]))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%s: %g is not a whole number", name, list.values[i]);
}

static void take_shape(struct pxl_builder *b, struct pxl_load *load)
{
    const struct pxl_tensor *tensor = &load->tensor;
    const bool is_planar = load->options.layout == PXL_NCHW;
    load->channels = (int)tensor->shape[is_planar ? 1 : 3];
    load->height = (int)tensor->shape[1 + is_planar];
    load->width = (int)tensor->shape[2 + is_planar];
    if (tensor->rank != 4 || *tensor->shape != load->count ||
        (load->channels != 1 && load->channels != 3))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the tensor is not %s, with N %d and C 1 or 3",
                   layouts[load->options.layout].name, load->count);
    if (tensor->type == PXL_TENSOR_U16)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a batch's type is uint8, float16, bfloat16 or float32");
    if (pxl_check_size(b, load->width, load->height) &&
        (int64_t)load->height * load->count > PXL_MAX_SIDE)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the batch's pictures have more than %d rows in all",
                   PXL_MAX_SIDE);
}

void pxl_load_bind(struct pxl_builder *b, struct pxl_load *load, const pixcl_arg *options,
                   size_t option_count)
{
    const struct pxl_load_options *o = &load->options;
    pxl_bind(b, params, COUNT(params), options, option_count, &load->options);
    if (pxl_failed(b))
        return;
    take_shape(b, load);
    check_count(b, "crop", o->crop, 4, load->count);
    check_count(b, "window", o->window, 4, load->count);
    check_count(b, "box", o->box, 4, load->count);
    check_count(b, "flip", o->flip, 1, load->count);
    check_count(b, "flop", o->flop, 1, load->count);
    check_count(b, "gain", o->gain, load->channels, load->count);
    if ((o->mean.count > 1 && o->mean.count != load->channels) ||
        (o->deviation.count > 1 && o->deviation.count != load->channels))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "the mean and the deviation have one number, or one for each channel");
    if (o->crop.count && o->window.count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "give a crop or a window, and not both");
    if (o->short_side && o->box.count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "give a box or a short side, and not both");
    if (o->short_side && o->short_side < PXL_MAX(load->width, load->height))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "short_side: %d cannot cover %dx%d", o->short_side,
                   load->width, load->height);
    if (load->tensor.type == PXL_TENSOR_U8 && (o->mean.count || o->deviation.count))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a mean and a deviation need a tensor of floats");
    check_whole(b, "crop", o->crop);
    check_whole(b, "flip", o->flip);
    check_whole(b, "flop", o->flop);
    /* No picture has such a mean, so it was meant for samples that go up to 255. */
    for (int i = 0; i < o->mean.count; i++)
        if (o->mean.values[i] > 1)
            pxl_refuse(
                b, PIXCL_ERR_ARGUMENT,
                "mean: %g is above full scale, which is 1; divide it and the deviation by 255",
                o->mean.values[i]);
    for (int i = 0; i < o->window.count; i++)
        if (i % 4 == 1 ? o->window.values[i] == 0
                       : o->window.values[i] > 1 || (i % 4 == 0 && o->window.values[i] == 0))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                       "window: its area and aspect are above 0, and its area, x and y at most 1");
}

const double *pxl_load_numbers(struct pxl_numbers list, int count, int index)
{
    return list.count ? list.values + (list.count > count ? (ptrdiff_t)index * count : 0) : NULL;
}

void pxl_load_scalings(const struct pxl_load *load, int index, float full,
                       struct pxl_loader_scaling *scalings)
{
    const double *gains = pxl_load_numbers(load->options.gain, load->channels, index);
    for (int c = 0; c < load->channels; c++) {
        const double *mean = pxl_load_numbers(load->options.mean, 1, c),
                     *given = pxl_load_numbers(load->options.deviation, 1, c);
        const double deviation = given ? *given : 1;
        scalings[c] = (struct pxl_loader_scaling){
            (float)((gains ? gains[c] : 1) * 255 / full),
            load->tensor.type == PXL_TENSOR_U8 ? 1 : (float)(1 / (255 * deviation)),
            mean ? (float)(-*mean / deviation) : 0};
        if (load->items[index].error.status != PIXCL_OK)
            scalings[c] = (struct pxl_loader_scaling){0};
    }
}
