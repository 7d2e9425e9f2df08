/* Images to files and to bytes. */
#include <string.h>

#include "engine/image.h"
#include "engine/render.h"
#include "io/codec.h"
#include "io/exif.h"
#include "io/profile.h"
#include "io/save.maths.h"
#include "ops/blend.h"
#include "ops/op.h"

struct save_args {
    int quality, depth;
    enum pxl_compression compress;
    struct pxl_rgba background;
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
    {"background", &pxl_color, offsetof(struct save_args, background), .initial = "white",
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
    struct pxl_tags tags;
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

static pxl_picture flattened(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba background)
{
    /* A background that is itself transparent shows white. */
    pxl_picture under = pxl_filled(picture, background);
    const float alpha = under.ch[PXL_A].constant;
    for (int c = PXL_R; c <= PXL_B; c++)
        under.ch[c] = pxl_constant(under.ch[c].constant * alpha + (1 - alpha));
    return pxl_blend(b, PXL_BLEND_OVER, picture, pxl_without_alpha(b, under));
}

static pxl_picture with_depth(struct pxl_builder *b, pxl_picture picture, int bits)
{
    picture.depth = bits <= 8 ? PXL_U8 : bits <= 16 ? PXL_U16 : PXL_F32;
    if (bits % 8 == 0 || bits > 16)
        return picture;
    const float top = (float)((1 << bits) - 1);
    return pxl_map_channels(b, picture, PXL_CALL(reduce_depth, top, 1 / top), PXL_DEFAULT_CHANNELS);
}

/* XMP repeats the orientation, as an attribute or as an element. */
static void reset_xmp_orientation(struct pxl_blob xmp)
{
    static const char name[] = "tiff:Orientation";
    uint8_t *at = xmp.size ? memmem(xmp.bytes, xmp.size, name, strlen(name)) : NULL;
    if (!at)
        return;
    const uint8_t *end = xmp.bytes + xmp.size;
    for (at += strlen(name); at < end && strchr("=>'\" \t\r\n", *at);)
        at++;
    if (at < end && *at >= '2' && *at <= '8')
        *at = '1';
}

/* A copy of the picture's tags, brought up to date. */
static struct pxl_tags tags_for(struct pxl_builder *b, pxl_picture picture)
{
    picture = pxl_tagged(b, picture, pxl_tags_of(&picture));
    if (pxl_failed(b))
        return (struct pxl_tags){0};
    struct pxl_tags tags = *pxl_tags_of(&picture);
    pxl_exif_refresh(&tags.exif, picture.width, picture.height);
    reset_xmp_orientation(tags.xmp);
    return tags;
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

    const bool tiff_jpeg = codec->encode == pxl_encode_tiff && args.compress == PXL_COMPRESS_JPEG;
    if (picture.has_alpha && !codec->alpha)
        picture = flattened(b, picture, args.background);
    const int colors = codec->gray && (pxl_is_gray(&picture) || !codec->color) ? 1 : 3;
    /* A grey file cannot hold an RGB profile, nor the other way round. */
    if (pxl_profile_channels(pxl_tags_of(&picture)->icc) != colors)
        picture = pxl_without_profile(b, picture);
    if (args.depth)
        picture = with_depth(b, picture, args.depth);
    const struct pxl_layout layout = {tiff_jpeg ? PXL_U8 : PXL_MIN(picture.depth, codec->deepest),
                                      colors + picture.has_alpha};
    saving->tags = tags_for(b, picture);
    saving->goal = pxl_picture_goal(b, picture, pxl_layout_format(layout));
    saving->encoding = (struct pxl_encoding){
        .width = picture.width,
        .height = picture.height,
        .layout = layout,
        .tags = &saving->tags,
        .quality = args.quality,
        .compression = args.compress,
        .pool = saving->context->cpu.pool,
        .log = &b->log,
    };
    if (image->palette && codec->encode == pxl_encode_png && !args.depth) {
        saving->goal.layout = saving->encoding.layout = (struct pxl_layout){PXL_U8, 1};
        saving->goal.channels[0] = image->palette_index;
        saving->encoding.palette = image->palette;
    }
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
    TRY(pxl_check_prefix(*path, err));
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
