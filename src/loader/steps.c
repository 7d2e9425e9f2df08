#include "loader/steps.h"

#include "engine/image.h"
#include "engine/render.h"
#include "graph/planner/planner.h"
#include "steps/interpreter.h"

static const char mixes_pictures[] = "a batch's steps must work on each pixel alone, whatever its "
                                     "place, with no other image and no histogram";

/* While the steps are checked there are no pixels, and a step that looks at them is refused. */
static pixcl_status refuse_port(struct pxl_source *source, const struct pxl_port_request *request,
                                struct pxl_port **port, pixcl_error *err)
{
    (void)source, (void)request, (void)port;
    return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s", mixes_pictures);
}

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
    else if (!pxl_pixels_are_held(&stack))
        source->open = refuse_port;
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

static bool reads_any(const int *registers, int count, const struct pxl_instruction *of)
{
    for (int i = 0; i < count; i++)
        if (registers[i] >= of->first_output && registers[i] < of->first_output + of->outputs)
            return true;
    return false;
}

/* A position is one in the stack and not in a picture, which only random draws can do with. */
static bool only_seeds_draws(const struct pxl_program *program,
                             const struct pxl_instruction *position)
{
    for (const struct pxl_instruction *i = position + 1; i < program->code + program->length; i++)
        if (reads_any(i->inputs, i->input_count, position) &&
            (i->opcode != PXL_DO_STAGE || strcmp(i->node->call.stage->name, "draw_uniform") != 0))
            return false;
    return !reads_any(program->outputs, program->output_count, position);
}

static bool is_local(const struct pxl_program *program, const struct pxl_instruction *i,
                     struct pxl_rect all)
{
    if (i->opcode == PXL_DO_STAGE)
        return !i->node->call.survey;
    if (i->opcode == PXL_DO_POSITION)
        return only_seeds_draws(program, i);
    return i->view.dx == 0 && i->view.dy == 0 &&
           (i->opcode == PXL_DO_SET || pxl_rect_contains(i->view.clip, all));
}

static bool keeps_to_each_pixel(const struct pxl_plan *plan, struct pxl_rect all)
{
    bool keeps = pxl_rect_equal(plan->goal.area, all) && plan->buffer_count <= plan->pass_count + 1;
    for (const struct pxl_pass *pass = plan->passes; pass < plan->passes + plan->pass_count;
         pass++) {
        keeps &= !pass->core;
        for (const struct pxl_instruction *i = pass->store.code;
             i < pass->store.code + pass->store.length; i++)
            keeps &= is_local(&pass->store, i, all);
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
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "%s", mixes_pictures);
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
