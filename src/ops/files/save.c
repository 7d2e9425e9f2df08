#include "ops/files/save.h"

#include <string.h>

#include "codecs/source.h"
#include "engine/keep.h"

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

pixcl_status pxl_output_codec(const char **path, const pxl_picture *picture,
                              const struct pxl_codec **codec, pixcl_error *err)
{
    const char *given = *path, *own = pxl_tags_of(picture)->format;
    *codec = pxl_codec_for_prefix(path);
    if (*codec)
        return pxl_codec_for_extension(*(*codec)->extensions, codec, err);
    TRY(pxl_check_prefix(given, err));
    const char *dot = strrchr(given + pxl_folder_length(given), '.');
    if (dot && (!own || pxl_names_format(dot + 1)))
        return pxl_codec_for_extension(dot + 1, codec, err);
    return own && pxl_codec_for_extension(own, codec, NULL) == PIXCL_OK
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                          "no format is named; add an extension, or a prefix as in png:%.80s",
                          given);
}

struct pxl_saver pxl_saver_begin(const char *path, const pixcl_arg *options, size_t option_count)
{
    return (struct pxl_saver){
        {NULL, options, option_count, PXL_OUTPUT_TO_MEMORY}, path, .screen.keeps = true};
}

static pixcl_status open_output(struct pxl_saver *saver, bool is_book, pixcl_error *err)
{
    struct pxl_target *target = &saver->target;
    if (saver->path)
        TRY(pxl_output_codec(&saver->path, &saver->held->picture, &target->codec, err));
    if (is_book && !pxl_book_codec(target->codec))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "a %s file holds only one picture",
                        target->codec->name);
    if (is_book)
        target->codec = pxl_book_codec(target->codec);
    else if (saver->path)
        TRY(check_pages_are_spared(saver->held, saver->path, err));
    if (saver->path)
        TRY(pxl_output_open(&target->output, saver->path, is_book || target->codec->patches, err));
    return is_book ? target->codec->open_book(&target->output, &target->book, err) : PIXCL_OK;
}

static pixcl_status add_page(struct pxl_saver *saver, pixcl_image *image, pixcl_error *err)
{
    if (!saver->target.codec->animates)
        return pxl_encode_picture(image, &saver->target, err);
    pixcl_image *shown;
    saver->screen.copies = saver->copies;
    saver->screen.replaces |= !saver->target.codec->layers;
    pixcl_status status = pxl_screen_show(&saver->screen, image, &shown, err);
    saver->target.input_failed = status == PIXCL_ERR_FORMAT;
    if (status == PIXCL_OK)
        status = pxl_encode_picture(shown, &saver->target, err);
    pxl_image_release(shown);
    return status;
}

static pixcl_status add(struct pxl_saver *saver, pixcl_image *image, pixcl_error *err)
{
    if (saver->count++ == 0) {
        if (saver->copies && !pxl_file_behind(&image->picture))
            return pxl_keep(image, 0, &saver->held, err);
        saver->held = pxl_image_retain(image);
        return PIXCL_OK;
    }
    if (image->context != saver->held->context)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the images belong to different contexts");
    if (!saver->target.book) {
        TRY(open_output(saver, true, err));
        TRY(add_page(saver, saver->held, err));
    }
    return add_page(saver, image, err);
}

static pixcl_status write_alone(struct pxl_saver *saver, pixcl_error *err)
{
    TRY(open_output(saver, false, err));
    const int pages = pxl_tags_of(&saver->held->picture)->origin_pages;
    const struct pxl_log log = pxl_context_callbacks(saver->held->context).log;
    if (pages > 1)
        pxl_log(&log, PIXCL_LOG_WARNING, "only the first of a file's %d pictures is written",
                pages);
    return pxl_encode_picture(saver->held, &saver->target, err);
}

static pixcl_status finish(struct pxl_saver *saver, struct pxl_blob *file, pixcl_error *err)
{
    struct pxl_target *target = &saver->target;
    if (!saver->count)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "there is no picture to write");
    TRY(target->book ? target->book->finish(target->book, err) : write_alone(saver, err));
    if (saver->path)
        return pxl_output_commit(&target->output, err);
    *file = (struct pxl_blob){target->output.bytes, target->output.length};
    target->output.bytes = NULL;
    return PIXCL_OK;
}

static pixcl_status named(const struct pxl_saver *saver, pixcl_status status, pixcl_error *err)
{
    if (status != PIXCL_OK && saver->path && !saver->target.input_failed)
        pxl_error_prefix(err, "%s", pxl_output_name(saver->path));
    return status;
}

pixcl_status pxl_saver_add(struct pxl_saver *saver, pixcl_image *image, pixcl_error *err)
{
    return named(saver, add(saver, image, err), err);
}

pixcl_status pxl_saver_finish(struct pxl_saver *saver, struct pxl_blob *file, pixcl_error *err)
{
    return named(saver, finish(saver, file, err), err);
}

void pxl_saver_close(struct pxl_saver *saver)
{
    if (saver->target.book)
        saver->target.book->close(saver->target.book);
    pxl_output_close(&saver->target.output);
    pxl_screen_free(&saver->screen);
    pxl_image_release(saver->held);
}

static pixcl_status save_one(struct pxl_saver *saver, pixcl_image *image, struct pxl_blob *file,
                             pixcl_error *err)
{
    pixcl_status status = pxl_saver_add(saver, image, err);
    if (status == PIXCL_OK)
        status = pxl_saver_finish(saver, file, err);
    pxl_saver_close(saver);
    return status;
}

pixcl_status pxl_save(pixcl_image *image, const char *path, const pixcl_arg *options,
                      size_t option_count, pixcl_error *err)
{
    struct pxl_saver saver = pxl_saver_begin(path, options, option_count);
    return save_one(&saver, image, &(struct pxl_blob){0}, err);
}

pixcl_status pxl_encode(pixcl_image *image, const char *format, const pixcl_arg *options,
                        size_t option_count, struct pxl_blob *file, pixcl_error *err)
{
    struct pxl_saver saver = pxl_saver_begin(NULL, options, option_count);
    TRY(pxl_codec_for_extension(format + (*format == '.'), &saver.target.codec, err));
    return save_one(&saver, image, file, err);
}
