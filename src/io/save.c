/* Images to files and to bytes. */
#include <string.h>

#include "engine/image.h"
#include "engine/render.h"
#include "io/codec.h"
#include "ops/op.h"

struct save_args {
    int quality, depth;
    enum pxl_compression compress;
    const char *background;
};

static const struct pxl_keyword compressions[] = {
    {"Undefined", PXL_COMPRESS_DEFAULT},
    {"None", PXL_COMPRESS_NONE},
    {"Zip", PXL_COMPRESS_ZIP},
    {"LZW", PXL_COMPRESS_LZW},
    {"RLE", PXL_COMPRESS_RLE},
    {"JPEG", PXL_COMPRESS_JPEG},
    {"Zstd", PXL_COMPRESS_ZSTD},
    {"Lossless", PXL_COMPRESS_LOSSLESS},
    {NULL},
};

static const struct pxl_param save_params[] = {
    {"quality", &pxl_integer, offsetof(struct save_args, quality), .max = 100,
     .setting = "-quality",
     .help = "JPEG and WebP quality, where 100 makes WebP lossless; for PNG, ten times the effort"},
    {"compress", &pxl_choice, offsetof(struct save_args, compress), .keywords = compressions,
     .setting = "-compress",
     .help = "TIFF's compression; None also gives plain PNM, and Lossless gives lossless WebP"},
    {"depth", &pxl_integer, offsetof(struct save_args, depth), .min = 1, .max = 32,
     .setting = "-depth",
     .help = "Bits a sample, where 32 is floating point; by default the input's"},
    {"background", &pxl_string, offsetof(struct save_args, background), .initial = "white",
     .setting = "-background", .help = "What shows through, in a format without alpha"},
};

const struct pxl_op pxl_op_save = {
    .name = "save",
    .help = "Write the image to a file",
    PXL_PARAMS(struct save_args, save_params),
};

struct saving {
    struct pxl_builder b;
    pixcl_context *context;
    const struct pxl_codec *codec;
    struct pxl_goal goal;
    struct pxl_encoding encoding;
};

/* The caller's options follow the image's own, and so win. */
static struct save_args bind_options(struct pxl_builder *b, const pixcl_image *image,
                                     const pixcl_arg *options, size_t option_count)
{
    struct save_args args = {0};
    const size_t own = image->save_option_count, count = own + option_count;
    pixcl_arg *all = PXL_SCRATCH(b, pixcl_arg, count + 1);
    for (size_t i = 0; all && i < count; i++)
        all[i] = i < own ? image->save_options[i] : options[i - own];
    if (all)
        pxl_bind(b, save_params, COUNT(save_params), all, count, &args);
    return args;
}

static pixcl_status prepare(struct saving *saving, const pixcl_image *image,
                            const pixcl_arg *options, size_t option_count)
{
    struct pxl_builder *b = &saving->b;
    const struct pxl_codec *codec = saving->codec;
    const struct save_args args = bind_options(b, image, options, option_count);
    pxl_picture picture = image->picture;
    if (codec->longest_side && PXL_MAX(picture.width, picture.height) > codec->longest_side)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%dx%d is past %s's limit of %d pixels a side",
                   picture.width, picture.height, codec->name, codec->longest_side);
    TRY(b->error.status);

    if (args.depth)
        picture.depth = args.depth <= 8 ? PXL_U8 : args.depth <= 16 ? PXL_U16 : PXL_F32;
    const bool gray = codec->gray && (pxl_is_gray(&picture) || !codec->color);
    const struct pxl_layout layout = {PXL_MIN(picture.depth, codec->deepest),
                                      (gray ? 1 : 3) + (picture.has_alpha && codec->alpha)};
    saving->goal = pxl_picture_goal(b, picture, pxl_layout_format(layout));
    saving->encoding = (struct pxl_encoding){
        .width = picture.width,
        .height = picture.height,
        .layout = layout,
        .tags = pxl_tags_of(&picture),
        .quality = args.quality,
        .compression = args.compress,
        .pool = saving->context->cpu.pool,
    };
    return b->error.status;
}

/* Tells the encoder's failures, which are about the output, from those of the job's inputs. */
struct watched_writer {
    struct pxl_writer writer;
    struct pxl_encoder *encoder;
    bool failed;
};

static pixcl_status write_watched(struct pxl_writer *base, const uint8_t *rows, size_t stride,
                                  int count, pixcl_error *err)
{
    struct watched_writer *watched = (struct watched_writer *)base;
    struct pxl_writer *writer = &watched->encoder->writer;
    const pixcl_status status = writer->write(writer, rows, stride, count, err);
    watched->failed = status != PIXCL_OK;
    return status;
}

static pixcl_status encode(struct saving *saving, struct pxl_output *output, bool *input_failed)
{
    pixcl_error *err = &saving->b.error;
    struct watched_writer watched = {{write_watched}};
    saving->encoding.output = output;
    pixcl_status status = saving->codec->encode(&saving->encoding, &watched.encoder, err);
    if (status == PIXCL_OK) {
        status = pxl_render(saving->context, &saving->goal,
                            (struct pxl_target){.writer = &watched.writer}, err);
        *input_failed = status != PIXCL_OK && !watched.failed;
    }
    if (watched.encoder)
        watched.encoder->close(watched.encoder);
    return status;
}

/* Finds the codec, and moves `*path` past any prefix that names it. */
static pixcl_status choose_codec(const char **path, const struct pxl_codec **codec,
                                 pixcl_error *err)
{
    *codec = pxl_codec_for_prefix(path);
    if (*codec)
        return PIXCL_OK;
    const char *dot = strrchr(*path, '.');
    if (!dot || strchr(dot, '/'))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "no format is named; add an extension, or a prefix as in png:%.80s", *path);
    return pxl_codec_for_extension(dot + 1, codec, err);
}

pixcl_status pixcl_image_save(pixcl_image *image, const char *path, const pixcl_arg *options,
                              size_t option_count, pixcl_error *err)
{
    if (!image || !path)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the path is NULL");
    struct saving saving = {pxl_context_builder(image->context), image->context};
    pixcl_error *error = &saving.b.error;
    struct pxl_output output = PXL_OUTPUT_TO_MEMORY;
    bool input_failed = false;
    const bool saved = choose_codec(&path, &saving.codec, error) == PIXCL_OK &&
                       prepare(&saving, image, options, option_count) == PIXCL_OK &&
                       pxl_output_open(&output, path, saving.codec->patches, error) == PIXCL_OK &&
                       encode(&saving, &output, &input_failed) == PIXCL_OK &&
                       pxl_output_commit(&output, error) == PIXCL_OK;
    pxl_output_close(&output);
    if (!saved && !input_failed)
        pxl_error_prefix(error, "%s", strcmp(path, "-") == 0 ? "standard output" : path);
    return pxl_builder_finish(&saving.b, err);
}

pixcl_status pixcl_image_encode(pixcl_image *image, const char *format, const pixcl_arg *options,
                                size_t option_count, void **bytes, size_t *size, pixcl_error *err)
{
    *bytes = NULL;
    *size = 0;
    if (!image || !format)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image or the format is NULL");
    struct saving saving = {pxl_context_builder(image->context), image->context};
    struct pxl_output output = PXL_OUTPUT_TO_MEMORY;
    bool input_failed;
    format += *format == '.';
    if (pxl_codec_for_extension(format, &saving.codec, &saving.b.error) == PIXCL_OK &&
        prepare(&saving, image, options, option_count) == PIXCL_OK &&
        encode(&saving, &output, &input_failed) == PIXCL_OK) {
        *bytes = output.bytes;
        *size = output.length;
        output.bytes = NULL;
    }
    pxl_output_close(&output);
    return pxl_builder_finish(&saving.b, err);
}
