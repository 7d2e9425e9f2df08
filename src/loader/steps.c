#include "loader/steps.h"

#include "engine/image.h"
#include "engine/render.h"
#include "graph/planner/planner.h"
#include "steps/interpreter.h"

static void release_image(void *image)
{
    pxl_image_release(image);
}

/* The builder holds what the goal reads. */
static struct pxl_goal goal_of_steps(struct pxl_builder *b, const struct pxl_load *load,
                                     pixcl_context *context, struct pxl_pixels stack)
{
    struct pxl_builder own = pxl_context_builder(context);
    struct pxl_source *source = pxl_source_wrap(stack);
    if (!source)
        pxl_refuse_memory(&own);
    const pxl_picture picture =
        source ? pxl_picture_of(&own, source, pxl_layout_format(stack.layout)) : (pxl_picture){0};
    pxl_source_release(source);
    pixcl_image *in = NULL, *out = NULL;
    if (pxl_image_finish(context, &own, picture, &in, &b->error) == PIXCL_OK)
        pxl_run_steps(context, in, (struct pxl_steps){load->words, load->word_count}, &out,
                      &(struct pxl_step_args){0}, &b->error);
    pxl_image_release(in);
    if (!out || !pxl_hold(b, release_image, out))
        return (struct pxl_goal){0};
    return pxl_picture_goal(b, out->picture,
                            pxl_layout_format((struct pxl_layout){PXL_F32, load->channels}));
}

static bool keeps_to_each_pixel(const struct pxl_plan *plan, struct pxl_rect all)
{
    bool keeps = pxl_rect_equal(plan->goal.area, all) && plan->buffer_count <= plan->pass_count + 1;
    for (const struct pxl_pass *pass = plan->passes; pass < plan->passes + plan->pass_count;
         pass++) {
        keeps &= !pass->core;
        for (const struct pxl_instruction *i = pass->store.code;
             i < pass->store.code + pass->store.length; i++)
            keeps &= i->opcode == PXL_DO_STAGE
                         ? !i->node->call.survey
                         : i->view.dx == 0 && i->view.dy == 0 &&
                               (i->opcode == PXL_DO_SET || pxl_rect_contains(i->view.clip, all));
    }
    return keeps;
}

pixcl_status pxl_load_check_steps(const struct pxl_load *load, pixcl_error *err)
{
    if (!load->word_count)
        return PIXCL_OK;
    struct pxl_builder b = pxl_context_builder(load->context);
    const struct pxl_pixels stack = pxl_load_stack(load, PXL_U8);
    const struct pxl_goal goal = goal_of_steps(&b, load, load->context, stack);
    struct pxl_plan plan = {0};
    if (!pxl_failed(&b) && pxl_plan_make(&plan, &goal, true, &b.error) == PIXCL_OK &&
        !keeps_to_each_pixel(&plan, stack.rect))
        pxl_refuse(
            &b, PIXCL_ERR_ARGUMENT,
            "a batch's steps must work on each pixel alone, with no other image and no histogram");
    pxl_plan_free(&plan);
    return pxl_builder_finish(&b, err);
}

pixcl_status pxl_load_run_steps(const struct pxl_load *load, pixcl_context *context,
                                struct pxl_pixels stack, struct pxl_sink *sink, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    const struct pxl_goal goal = goal_of_steps(&b, load, context, stack);
    if (!pxl_failed(&b))
        pxl_render(context, &goal, sink, &b.error);
    return pxl_builder_finish(&b, err);
}
