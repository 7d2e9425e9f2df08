#include "ops/files/save.h"

#include <string.h>

#include "engine/image.h"

static pixcl_status check_pages_are_spared(const pixcl_image *image, const char *path,
                                           pixcl_error *err)
{
    const struct pxl_tags *tags = pxl_tags_of(&image->picture);
    struct stat old;
    if (tags->origin_pages <= 1 || stat(path, &old) != 0 ||
        (uint64_t)old.st_size != tags->origin_size)
        return PIXCL_OK;
    return pxl_fail(
        err, PIXCL_ERR_ARGUMENT,
        "it holds %d pictures, and would be left with one; if that is meant, open %.300s[0]",
        tags->origin_pages, path);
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

static pixcl_status encode(const pixcl_image *image, struct pxl_target *target, pixcl_error *err)
{
    const int pages = pxl_tags_of(&image->picture)->origin_pages;
    const struct pxl_log log = pxl_context_callbacks(image->context).log;
    if (pages > 1)
        pxl_log(&log, PIXCL_LOG_WARNING, "only the first of a file's %d pictures is written",
                pages);
    return pxl_encode_picture(image, target, err);
}

pixcl_status pxl_save(const pixcl_image *image, const char *path, const pixcl_arg *options,
                      size_t option_count, pixcl_error *err)
{
    struct pxl_target target = {NULL, options, option_count, PXL_OUTPUT_TO_MEMORY};
    pixcl_error error = {0};
    const bool saved =
        choose_codec(&path, &target.codec, &error) == PIXCL_OK &&
        check_pages_are_spared(image, path, &error) == PIXCL_OK &&
        pxl_output_open(&target.output, path, target.codec->patches, &error) == PIXCL_OK &&
        encode(image, &target, &error) == PIXCL_OK &&
        pxl_output_commit(&target.output, &error) == PIXCL_OK;
    pxl_output_close(&target.output);
    if (!saved && !target.input_failed)
        pxl_error_prefix(&error, "%s", pxl_output_name(path));
    return pxl_error_copy(err, &error);
}

pixcl_status pxl_encode(const pixcl_image *image, const char *format, const pixcl_arg *options,
                        size_t option_count, struct pxl_blob *file, pixcl_error *err)
{
    struct pxl_target target = {NULL, options, option_count, PXL_OUTPUT_TO_MEMORY};
    TRY(pxl_codec_for_extension(format + (*format == '.'), &target.codec, err));
    const pixcl_status status = encode(image, &target, err);
    if (status == PIXCL_OK) {
        *file = (struct pxl_blob){target.output.bytes, target.output.length};
        target.output.bytes = NULL;
    }
    pxl_output_close(&target.output);
    return status;
}
