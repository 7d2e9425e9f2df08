#include "engine/image.h"
#include "graph/tags.h"
#include "steps/interpreter.h"
#include "steps/registry.h"

pixcl_status pixcl_apply(pixcl_image *in, const char *name, const pixcl_arg *args, size_t arg_count,
                         pixcl_image **out, pixcl_error *err)
{
    *out = NULL;
    if (!in || !name)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the operation's name is NULL");
    for (int i = 0; i < pxl_op_count; i++) {
        if (strcmp(pxl_ops[i]->name, name) == 0) {
            const pixcl_status status =
                pxl_apply_op(in->context, pxl_ops[i], in, args, arg_count, out, err);
            if (status != PIXCL_OK)
                pxl_error_prefix(err, "%s", name);
            return status;
        }
    }
    struct pxl_nearest nearest = {.word = name};
    for (int i = 0; i < pxl_op_count; i++)
        pxl_nearest_offer(&nearest, pxl_ops[i]->name);
    struct pxl_builder b = {0};
    pxl_refuse_unknown(&b, "operation", &nearest);
    return pxl_builder_finish(&b, err);
}

static void add_setting(struct pxl_builder *b, struct pxl_blob *list, const char *name,
                        const char *text)
{
    if (!pxl_failed(b))
        pxl_list_add(list, name, (struct pxl_blob){(uint8_t *)text, strlen(text)}, &b->error);
}

/* The caller saves the image in a call of its own, so the encoder's settings wait with its tags. */
static pxl_picture with_settings(struct pxl_builder *b, pxl_picture picture,
                                 const struct pxl_step_args *settings)
{
    struct pxl_tags tags = *pxl_tags_of(&picture);
    struct pxl_blob earlier = tags.settings;
    tags.settings = (struct pxl_blob){0};
    for (struct pxl_item setting; pxl_list_next(&earlier, &setting);)
        if (!pxl_step_gives(settings, setting.name))
            add_setting(b, &tags.settings, setting.name, setting.value);
    for (int i = 0; i < settings->count; i++)
        add_setting(b, &tags.settings, settings->items[i].name, settings->items[i].pointer);
    picture = pxl_tagged(b, picture, &tags);
    pxl_blob_clear(&tags.settings);
    return picture;
}

pixcl_status pixcl_apply_steps(pixcl_context *context, pixcl_image *in, const char *const *words,
                               size_t word_count, const pixcl_arg *images, size_t image_count,
                               pixcl_image **out, pixcl_error *err)
{
    *out = NULL;
    for (size_t i = 0; i < word_count; i++)
        if (!words[i])
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "word %zu is NULL", i + 1);
    /* Passing over one would load a file of its name instead. */
    for (size_t i = 0; i < image_count; i++)
        if (!images[i].name || images[i].type != PIXCL_ARG_IMAGE || !images[i].pointer)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "named image %zu lacks a name or an image",
                            i + 1);
    if (in && in->context != context)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image belongs to another context");

    pixcl_image *result;
    struct pxl_step_args settings;
    TRY(pxl_run_steps(context, in, (struct pxl_steps){words, word_count, images, image_count},
                      &result, &settings, err));
    struct pxl_builder b = pxl_context_builder(context);
    const pxl_picture picture =
        settings.count ? with_settings(&b, result->picture, &settings) : result->picture;
    const pixcl_status status = pxl_image_relabel(result, &b, picture, out, err);
    pxl_image_release(result);
    return status;
}
