#include "steps/registry.h"

#include "color/profile.h"
#include "ops/files/inks.h"

#define OP(name) extern const struct pxl_op pxl_op_##name;
#include "steps/registry.def"
#undef OP

#define OP(name) &pxl_op_##name,
const struct pxl_op *const pxl_ops[] = {
#include "steps/registry.def"
};
#undef OP

const int pxl_op_count = COUNT(pxl_ops);

/* Brings the operation's other images to the scale and the colour profile of `in`. */
static void match_profiles(struct pxl_builder *b, const struct pxl_op *op, pxl_picture *in,
                           char *fields)
{
    for (int p = 0; p < op->param_count; p++) {
        const struct pxl_param *param = &op->params[p];
        void *field = fields + param->offset;
        const pxl_picture **one = param->type == &pxl_image ? (const pxl_picture **)field : NULL;
        pxl_picture *copy = one && *one ? PXL_SCRATCH(b, pxl_picture, 1) : NULL;
        if (copy) {
            *copy = pxl_in_scale_of(b, **one, in);
            *one = copy;
            pxl_match_profiles(b, in, copy, 1);
        } else if (param->type == &pxl_images) {
            const struct pxl_pictures *list = field;
            for (int i = 0; i < list->count; i++)
                list->items[i] = pxl_in_scale_of(b, list->items[i], in);
            pxl_match_profiles(b, in, list->items, list->count);
        }
    }
}

/* Whether an argument is of a kind that can colour a grey picture, whatever its value. */
static bool brings_color(const struct pxl_op *op, const pixcl_arg *args, size_t arg_count)
{
    for (size_t i = 0; i < arg_count; i++) {
        const pixcl_arg *arg = &args[i];
        const pixcl_image *image = arg->type == PIXCL_ARG_IMAGE ? arg->pointer : NULL;
        const struct pxl_param *param = pxl_param_find(op->params, op->param_count, arg->name);
        if (image ? image->picture.implies_color : param && param->type == &pxl_color)
            return true;
    }
    return false;
}

/* Whether an operation is to change some of the colour channels, and not the others. */
static bool splits_colors(const struct pxl_op *op, const char *fields)
{
    const struct pxl_param *param = pxl_param_find(op->params, op->param_count, "channels");
    const unsigned colors = param ? *(const unsigned *)(fields + param->offset) & 7 : 0;
    return colors != 0 && colors != 7;
}

static pixcl_status apply(pixcl_context *context, const struct pxl_op *op, pixcl_image *in,
                          const pixcl_arg *args, size_t arg_count, pixcl_image **out,
                          pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    for (size_t i = 0; i < arg_count; i++) {
        const pixcl_image *image = args[i].type == PIXCL_ARG_IMAGE ? args[i].pointer : NULL;
        if (image && image->context != context)
            pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the images belong to different contexts");
    }
    void *fields = pxl_scratch(&b, 1, op->args_size);
    pxl_bind(&b, op->params, op->param_count, args, arg_count, fields);

    pxl_picture picture =
        in ? in->picture : pxl_resized(&b, (pxl_picture){.has_alpha = true, .depth = PXL_U8}, 1, 1);
    if (!pxl_failed(&b)) {
        match_profiles(&b, op, &picture, fields);
        if (!op->step_count || !pxl_step_is_input(op->steps)) /* that one leaves `in` behind */
            pxl_match_colors(&b, op, &picture, fields);
        picture = op->lower(&b, picture, fields);
        picture.reframing |= op->hides ? PXL_COVERED : 0;
        picture.implies_color |= op->colors || brings_color(op, args, arg_count) ||
                                 splits_colors(op, fields) || !pxl_is_gray(&picture);
    }
    return pxl_image_finish(context, &b, picture, out, err);
}

static bool is_among(const char *name, const char *const *names, int count)
{
    while (count > 0 && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

/* Whether it does to each channel what it does to the others, and brings no colour of its own. */
static bool suits_inks(const struct pxl_op *op, const pixcl_arg *args, size_t arg_count,
                       const pixcl_image *in, const pixcl_image *out, bool has_profile)
{
    static const char *const always[] = {"resize",        "adaptive_resize",
                                         "resample",      "scale",
                                         "sample",        "crop",
                                         "shave",         "chop",
                                         "repage",        "page",
                                         "roll",          "flip",
                                         "flop",          "transpose",
                                         "transverse",    "auto_orient",
                                         "orient",        "blur",
                                         "gaussian_blur", "unsharp",
                                         "sharpen",       "comment",
                                         "density",       "timing",
                                         "strip_location"};
    static const char *const dropping_profiles[] = {"strip", "thumbnail", "remove_profiles"};
    for (size_t i = 0; i < arg_count; i++)
        if (pxl_same_keyword(args[i].name, "channels"))
            return false;
    const bool only_turns =
        strcmp(op->name, "rotate") == 0 &&
        pxl_rect_area(pxl_bounds(&in->picture)) == pxl_rect_area(pxl_bounds(&out->picture));
    return !out->picture.has_alpha &&
           (only_turns || is_among(op->name, always, COUNT(always)) ||
            (!has_profile && is_among(op->name, dropping_profiles, COUNT(dropping_profiles))));
}

pixcl_status pxl_apply_op(pixcl_context *context, const struct pxl_op *op, pixcl_image *in,
                          const pixcl_arg *args, size_t arg_count, pixcl_image **out,
                          pixcl_error *err)
{
    TRY(apply(context, op, in, args, arg_count, out, err));
    struct pxl_ink_planes inks = {0}, *made = &(*out)->inks;
    pixcl_status status = in ? pxl_inks_of(in, &inks, err) : PIXCL_OK;
    made->are_gone = true;
    if (status == PIXCL_OK && inks.cmy &&
        suits_inks(op, args, arg_count, in, *out, pxl_inks_profile(&inks).size)) {
        made->loaded = pxl_image_retain(inks.loaded);
        status = apply(context, op, inks.cmy, args, arg_count, &made->cmy, err);
        if (status == PIXCL_OK)
            status = apply(context, op, inks.black, args, arg_count, &made->black, err);
    }
    pxl_inks_release(&inks);
    if (status != PIXCL_OK) {
        pxl_image_release(*out);
        *out = NULL;
    }
    return status;
}

int pxl_count_parts(struct pxl_builder *b, const struct pxl_op *op, const pixcl_image *in,
                    const pixcl_arg *args, size_t arg_count)
{
    void *fields = op->count_parts ? pxl_scratch(b, 1, op->args_size) : NULL;
    if (fields)
        pxl_bind(b, op->params, op->param_count, args, arg_count, fields);
    return fields && !pxl_failed(b) ? op->count_parts(b, in->picture, fields) : 1;
}
