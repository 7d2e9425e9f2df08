#include "steps/tween.h"

#include <math.h>

#include "diff/distortion.h"
#include "graph/tags.h"
#include "ops/core/quad.h"
#include "ops/geometry/resize.h"
#include "steps/apply.h"
#include "steps/grammar.h"

extern const struct pxl_op pxl_op_timing;

struct between_args {
    const pxl_picture *next;
    double share;
};

static pxl_picture lower_between(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct between_args *args = given;
    const struct pxl_size size = {
        round(in.width + args->share * (args->next->width - in.width)),
        round(in.height + args->share * (args->next->height - in.height))};
    in = pxl_premultiplied(b, pxl_resize(b, in, size, PXL_FILTER_AUTO));
    const pxl_picture next =
        pxl_premultiplied(b, pxl_resize(b, *args->next, size, PXL_FILTER_AUTO));
    in.premultiplied = in.has_alpha |= next.has_alpha;
    const pxl_quad both = pxl_mixed(b, pxl_quad_of(&in), pxl_quad_of(&next), pxl_flat(args->share));
    memcpy(in.ch, both.ch, (size_t)pxl_channel_count(&in) * sizeof *in.ch);
    return in;
}

static const struct pxl_param between_params[] = {
    {"next", &pxl_image, offsetof(struct between_args, next)},
    {"share", &pxl_number, offsetof(struct between_args, share), .max = 1},
};

/* As an operation, it has the two images brought to one profile. */
static const struct pxl_op between = {
    .name = "between", PXL_PARAMS(struct between_args, between_params), .lower = lower_between};

static void add_between(struct pxl_script *s, struct pxl_entry from, pixcl_image *to, double share,
                        struct pxl_entries *made)
{
    const pixcl_arg args[] = {PIXCL_IMAGE("next", to), PIXCL_NUMBER("share", share)};
    if (pxl_apply_op(s->context, &between, from.image, args, COUNT(args), &from.image,
                     &s->b.error) != PIXCL_OK)
        return;
    pxl_entries_add(&s->b, made, from);
    pxl_image_release(from.image);
}

void pxl_script_morph(struct pxl_script *s, const char *const *words)
{
    int count = 0;
    pxl_bind(&s->b, &(struct pxl_param){"count", &pxl_integer, .max = 10000}, 1,
             &(pixcl_arg)PIXCL_TEXT("count", *words), 1, &count);
    if (!pxl_script_has_images(s))
        return;
    struct pxl_entry *list = pxl_script_list(s);
    struct pxl_entries made = {0};
    for (int i = 0; i < pxl_script_length(s) && pxl_entry_settle(s, &list[i]); i++) {
        for (int k = 1; i > 0 && k <= count && !pxl_failed(&s->b); k++)
            add_between(s, list[i - 1], list[i].image, k / (count + 1.0), &made);
        pxl_entries_add(&s->b, &made, list[i]);
    }
    pxl_script_replace_list(s, &made);
}

static bool repeats(struct pxl_script *s, const pixcl_image *first, const pixcl_image *second)
{
    const char *fuzz = pxl_setting(s, "-fuzz");
    struct pxl_distortion found;
    return pxl_rect_equal(pxl_bounds(&first->picture), pxl_bounds(&second->picture)) &&
           pxl_rect_equal(first->picture.page, second->picture.page) &&
           pxl_measure_distortion(first, second, PXL_DISTORTION_AE,
                                  &(pixcl_arg)PIXCL_TEXT("fuzz", fuzz), fuzz != NULL, &found,
                                  &s->b.error) == PIXCL_OK &&
           found.all == 0;
}

static double delay_of(const struct pxl_entry *entry)
{
    return pxl_tags_of(&entry->image->picture)->timing.delay;
}

void pxl_script_remove_repeats(struct pxl_script *s)
{
    if (!pxl_script_has_images(s))
        return;
    struct pxl_entry *list = pxl_script_list(s);
    const int length = pxl_script_length(s);
    struct pxl_entries made = {0};
    for (int i = 0; i < length && pxl_entry_settle(s, &list[i]); i++) {
        if (i + 1 < length && pxl_entry_settle(s, &list[i + 1]) &&
            repeats(s, list[i].image, list[i + 1].image))
            pxl_script_each(
                s, (struct pxl_range){i + 1, i + 2}, &pxl_op_timing,
                &(pixcl_arg)PIXCL_NUMBER("delay", delay_of(&list[i]) + delay_of(&list[i + 1])), 1);
        else
            pxl_entries_add(&s->b, &made, list[i]);
    }
    pxl_script_replace_list(s, &made);
}
