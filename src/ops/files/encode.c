#include "ops/files/encode.h"

#include <string.h>

#include "codecs/source.h"
#include "codecs/tags/refresh.h"
#include "color/model.h"
#include "color/profile.h"
#include "engine/image.h"
#include "engine/render.h"
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "ops/files/encode.maths.h"
#include "ops/files/inks.h"
#include "ops/geometry/resize.h"

struct save_args {
    int quality, depth;
    enum pxl_compression compress;
    struct pxl_rgba background;
    bool true_color;
};

static const struct pxl_param save_params[] = {
    PXL_QUALITY_PARAM(struct save_args, "The output's quality, or the effort to compress it"),
    PXL_COMPRESS_PARAM(struct save_args, "The output's compression"),
    {"depth", &pxl_integer, offsetof(struct save_args, depth), .min = 1, .max = 32,
     .setting = "-depth",
     .help = "Bits a sample, where 32 is floating point; by default the input's"},
    {"background", &pxl_color, offsetof(struct save_args, background), .initial = "white",
     .setting = "-background", .help = "What shows through, in a format without alpha"},
    {"true_color", &pxl_boolean, offsetof(struct save_args, true_color),
     .help = "Stores red, green and blue samples, even where grey or a palette would lose nothing"},
};

const struct pxl_param *pxl_save_param(int index)
{
    if (index < COUNT(save_params))
        return &save_params[index];
    index -= COUNT(save_params);
    for (const struct pxl_codec *const *codec = pxl_codecs; *codec;
         index -= (*codec++)->param_count)
        if (index < (*codec)->param_count)
            return &(*codec)->params[index];
    return NULL;
}

struct saving {
    struct pxl_builder b;
    pixcl_image *image;
    struct pxl_target *target;
    struct pxl_goal goal;
    struct pxl_tags tags;
    struct pxl_encoding encoding;
};

const struct pxl_param *pxl_find_save_param(const char *name)
{
    const struct pxl_param *param;
    for (int i = 0; (param = pxl_save_param(i)) && !pxl_param_find(param, 1, name);)
        i++;
    return param;
}

/* Options that only other tables know are passed over. The caller's follow any that
 * pixcl_apply_steps() left with the image, and so win. */
static void bind_options(struct saving *saving, const struct pxl_param *params, int param_count,
                         void *fields)
{
    struct pxl_blob left = pxl_tags_of(&saving->image->picture)->settings;
    pixcl_arg *args = PXL_SCRATCH(&saving->b, pixcl_arg, left.size + saving->target->option_count);
    size_t count = 0, kept = 0;
    for (struct pxl_item setting; args && pxl_list_next(&left, &setting);)
        args[count++] = (pixcl_arg)PIXCL_TEXT(setting.name, setting.value);
    for (size_t i = 0; args && i < saving->target->option_count; i++)
        args[count++] = saving->target->options[i];
    for (size_t i = 0; i < count; i++)
        if (pxl_param_find(params, param_count, args[i].name) || !pxl_find_save_param(args[i].name))
            args[kept++] = args[i];
    pxl_bind(&saving->b, params, param_count, args, kept, fields);
}

static pxl_picture flattened(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba background)
{
    pxl_match_color(b, &picture, &background);
    /* A background that is itself transparent shows white. */
    pxl_picture under = pxl_filled(picture, background);
    const float alpha = under.ch[PXL_A].constant;
    for (int c = PXL_R; c <= PXL_B; c++)
        under.ch[c] = pxl_constant(under.ch[c].constant * alpha + (1 - alpha));
    return pxl_blend(b, PXL_BLEND_OVER, picture, pxl_without_alpha(b, under));
}

static pxl_picture with_depth(struct pxl_builder *b, pxl_picture picture, int bits)
{
    if (bits > 16)
        picture = pxl_without_datatype(b, picture);
    picture.depth = bits <= 8 ? PXL_U8 : bits <= 16 ? PXL_U16 : PXL_F32;
    if (bits % 8 == 0 || bits > 16)
        return picture;
    const float top = (float)((1 << bits) - 1);
    return pxl_map_channels(b, picture, PXL_CALL(reduce_depth, top, 1 / top), PXL_DEFAULT_CHANNELS);
}

/* One of the codec's settings that bear on more than its encoder, or NULL if it lacks that. */
static const void *setting_of(const struct pxl_codec *codec, const void *settings, const char *name)
{
    const struct pxl_param *param = pxl_param_find(codec->params, codec->param_count, name);
    return param ? (const char *)settings + param->offset : NULL;
}

/* An animation's frames never are, since a later one may have colour. */
static bool is_stored_as_gray(const pxl_picture *picture, const struct pxl_target *target,
                              const struct save_args *args, const void *settings)
{
    const struct pxl_codec *codec = target->codec;
    if (target->book && codec->animates)
        return false;
    const int *storage = setting_of(codec, settings, "color_type");
    if (!codec->gray || !codec->color)
        return codec->gray;
    return storage && *storage ? *storage & PXL_STORE_GRAY
                               : pxl_is_gray(picture) && !args->true_color;
}

static pxl_picture in_colors(struct pxl_builder *b, pxl_picture picture,
                             const struct pxl_target *target, const struct save_args *args,
                             const void *settings, int *channels)
{
    const struct pxl_codec *codec = target->codec;
    picture = pxl_in_model(b, picture, PXL_MODEL_RGB);
    if (picture.has_alpha && !codec->alpha)
        picture = flattened(b, picture, args->background);
    const int colors = is_stored_as_gray(&picture, target, args, settings) ? 1 : 3;
    *channels = colors + picture.has_alpha;
    /* A grey file cannot hold an RGB profile, nor the other way round. */
    return codec->profile && pxl_profile_channels(pxl_tags_of(&picture)->icc) == colors
               ? picture
               : pxl_without_profile(b, picture);
}

/* The picture as the format can hold it, in `*layout`. */
static pxl_picture fitted(struct saving *saving, const struct save_args *args, const void *settings,
                          struct pxl_layout *layout, bool *inks)
{
    struct pxl_builder *b = &saving->b;
    const struct pxl_codec *codec = saving->target->codec;
    pxl_picture picture = saving->image->picture;
    const bool needs_rgb = args->true_color || args->compress == PXL_COMPRESS_FAX ||
                           args->compress == PXL_COMPRESS_GROUP4 ||
                           args->compress == PXL_COMPRESS_WEBP;
    int channels = 4;
    *inks = codec->inks && !needs_rgb && pxl_take_inks(b, saving->image, &picture);
    if (!*inks)
        picture = in_colors(b, picture, saving->target, args, settings, &channels);
    if (args->depth)
        picture = with_depth(b, picture, args->depth);
    const enum pxl_sample deepest =
        codec->deepest_with ? codec->deepest_with(settings) : codec->deepest;
    *layout = (struct pxl_layout){PXL_MIN(picture.depth, deepest), channels};
    return picture;
}

/* The file whose very pixels are to be written, or NULL. */
static const struct pxl_file *copied_file(const pxl_picture *picture, struct pxl_layout layout)
{
    const struct pxl_file *file = pxl_file_behind(picture);
    const bool is_copied = file && (!picture->reframing || picture->datatype.bytes > 2) &&
                           !picture->premultiplied &&
                           pxl_layout_format(file->header.layout) == pxl_layout_format(layout);
    return is_copied ? file : NULL;
}

/* Floats would round the widest samples, so those go from the decoder to the encoder as bytes. */
static void copy_stored_rows(struct saving *saving, const struct pxl_file *file)
{
    struct pxl_file *stored = pxl_file_as_stored(&saving->b, file);
    if (!stored)
        return;
    saving->goal = (struct pxl_goal){stored->source.pixels.rect, stored->source.pixels.layout};
    pxl_read_source(&saving->b, &stored->source, saving->goal.channels);
    saving->encoding.rows_are_stored = true;
    saving->encoding.orientation = file->orientation;
}

static pixcl_status prepare(struct saving *saving)
{
    struct pxl_builder *b = &saving->b;
    const struct pxl_codec *codec = saving->target->codec;
    pixcl_image *image = saving->image;
    struct save_args args = {0};
    void *settings = pxl_scratch(b, 1, codec->args_size);
    bind_options(saving, save_params, COUNT(save_params), &args);
    bind_options(saving, codec->params, codec->param_count, settings);
    pxl_picture picture = image->picture;
    if (codec->longest_side && PXL_MAX(picture.width, picture.height) > codec->longest_side)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%dx%d is past %s's limit of %d pixels a side",
                   picture.width, picture.height, codec->name, codec->longest_side);
    TRY(b->error.status);

    struct pxl_layout layout;
    bool inks;
    picture = fitted(saving, &args, settings, &layout, &inks);
    const struct pxl_tags *tags = pxl_tags_of(&picture);
    const struct pxl_file *copied = copied_file(&picture, layout);
    if (copied) { /* its rows are written as they were stored */
        picture.reframing = 0;
        picture.width = (int)copied->header.width;
        picture.height = (int)copied->header.height;
    }
    const struct pxl_facts facts = {picture.width,       picture.height,    layout.channels <= 2,
                                    tags->icc.size != 0, picture.reframing, copied != NULL};
    TRY(pxl_tags_refresh(tags, &facts, &saving->tags, &b->error));
    /* A file stays lossless, but one in another format is as small as is usual there. */
    saving->tags.lossless &= !tags->format || strcmp(tags->format, *codec->extensions) == 0;
    saving->goal = pxl_picture_goal(b, picture, pxl_layout_format(layout));
    saving->encoding = (struct pxl_encoding){
        .width = picture.width,
        .height = picture.height,
        .layout = layout,
        .datatype = layout.sample == PXL_F32 ? picture.datatype : (struct pxl_datatype){0},
        .page = picture.page_is_stored ? picture.page : (struct pxl_rect){0},
        .inks = inks,
        .bits = args.depth % 8 && args.depth < 16 ? args.depth : 0,
        .tags = &saving->tags,
        .settings = settings,
        .pool = image->context->cpu.pool,
        .threads = pxl_context_share(image->context),
        .isa = image->context->cpu.isa,
        .true_color = args.true_color,
    };
    if (copied && saving->encoding.datatype.bytes > 2)
        copy_stored_rows(saving, copied);
    if (image->palette && codec->palette && !saving->target->option_count &&
        !saving->target->book) {
        saving->goal.layout = saving->encoding.layout = (struct pxl_layout){PXL_U8, 1};
        saving->goal.channels[0] = image->palette_index;
        saving->encoding.palette = image->palette;
    }
    return b->error.status;
}

static pixcl_status encode(struct saving *saving)
{
    pixcl_error *err = &saving->b.error;
    struct pxl_target *target = saving->target;
    struct pxl_encoder *encoder = NULL;
    saving->encoding.output = &target->output;
    pixcl_status status = target->book
                              ? target->book->add(target->book, &saving->encoding, &encoder, err)
                              : target->codec->encode(&saving->encoding, &encoder, err);
    if (status == PIXCL_OK) {
        struct pxl_sink sink = pxl_writer_sink(&encoder->writer);
        status = pxl_render(saving->image->context, &saving->goal, &sink, err);
        target->input_failed = status != PIXCL_OK && !encoder->writer.has_failed;
    }
    if (encoder)
        encoder->close(encoder);
    return status;
}

static pixcl_status encode_as_it_is(pixcl_image *image, struct pxl_target *target, pixcl_error *err)
{
    struct saving saving = {pxl_context_builder(image->context), image, target};
    if (prepare(&saving) == PIXCL_OK)
        encode(&saving);
    pxl_tags_free(&saving.tags);
    return pxl_builder_finish(&saving.b, err);
}

static pixcl_status encode_square(pixcl_image *image, int side, struct pxl_target *target,
                                  pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(image->context);
    const pxl_picture square =
        pxl_resize(&b, image->picture, (struct pxl_size){side, side}, PXL_FILTER_AUTO);
    pixcl_image *resized;
    TRY(pxl_image_finish(image->context, &b, square, &resized, err));
    const pixcl_status status = encode_as_it_is(resized, target, err);
    pxl_image_release(resized);
    return status;
}

/* They are pages of the target's book, or else of one of their own. */
static pixcl_status encode_squares(pixcl_image *image, struct pxl_numbers sides,
                                   struct pxl_target *target, pixcl_error *err)
{
    struct pxl_book *given = target->book;
    pixcl_status status =
        given ? PIXCL_OK : target->codec->open_book(&target->output, &target->book, err);
    for (int i = 0; status == PIXCL_OK && i < sides.count; i++)
        status = encode_square(image, (int)sides.values[i], target, err);
    if (status == PIXCL_OK && !given)
        status = target->book->finish(target->book, err);
    if (target->book != given)
        target->book->close(target->book);
    target->book = given;
    return status;
}

pixcl_status pxl_encode_picture(pixcl_image *image, struct pxl_target *target, pixcl_error *err)
{
    const struct pxl_codec *codec = target->codec;
    if (!pxl_param_find(codec->params, codec->param_count, "auto_resize"))
        return encode_as_it_is(image, target, err);
    struct saving saving = {pxl_context_builder(image->context), image, target};
    void *settings = pxl_scratch(&saving.b, 1, codec->args_size);
    bind_options(&saving, codec->params, codec->param_count, settings);
    if (!pxl_failed(&saving.b)) {
        const struct pxl_numbers *sides = setting_of(codec, settings, "auto_resize");
        if (sides->count)
            encode_squares(image, *sides, target, &saving.b.error);
        else
            encode_as_it_is(image, target, &saving.b.error);
    }
    return pxl_builder_finish(&saving.b, err);
}
