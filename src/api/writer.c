/* Files of several pictures. */
#include <stdlib.h>
#include <string.h>

#include "ops/files/save.h"

struct pixcl_writer {
    struct pxl_saver saver;
    struct pxl_builder b; /* holds copies of what the saver borrows */
    bool is_over;
};

static void *copy_of(struct pxl_builder *b, const void *given, size_t count, size_t size)
{
    void *copy = given ? pxl_scratch(b, count + 1, size) : NULL;
    return copy ? memcpy(copy, given, count * size) : NULL;
}

static const char *text_of(struct pxl_builder *b, const char *text)
{
    return copy_of(b, text, text ? strlen(text) : 0, 1);
}

static const pixcl_arg *options_of(struct pxl_builder *b, const pixcl_arg *given, size_t count)
{
    pixcl_arg *options = copy_of(b, given, count, sizeof *given);
    for (pixcl_arg *o = options; options && o < options + count; o++) {
        o->name = text_of(b, o->name);
        o->pointer = o->type == PIXCL_ARG_TEXT ? text_of(b, o->pointer)
                     : o->type == PIXCL_ARG_NUMBERS
                         ? copy_of(b, o->pointer, o->count, sizeof(double))
                         : NULL;
    }
    return options;
}

pixcl_status pixcl_writer_new(const char *path, const char *format, const pixcl_arg *options,
                              size_t option_count, pixcl_writer **out, pixcl_error *err)
{
    const struct pxl_codec *codec = NULL;
    *out = NULL;
    if (!path == !format)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "give either a path or a format");
    if (format)
        TRY(pxl_codec_for_extension(format + (*format == '.'), &codec, err));
    pixcl_writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return pxl_out_of_memory(err);
    writer->saver = pxl_saver_begin(text_of(&writer->b, path),
                                    options_of(&writer->b, options, option_count), option_count);
    writer->saver.target.codec = codec;
    writer->saver.copies = writer->saver.screen.replaces = true;
    const pixcl_status status = pxl_error_copy(err, &writer->b.error);
    if (status == PIXCL_OK)
        *out = writer;
    else
        pixcl_writer_release(writer);
    return status;
}

static pixcl_status check_open(const pixcl_writer *writer, pixcl_error *err)
{
    return writer->is_over
               ? pxl_fail(err, PIXCL_ERR_ARGUMENT, "the writer has finished, or has failed")
               : PIXCL_OK;
}

pixcl_status pixcl_writer_add(pixcl_writer *writer, pixcl_image *image, pixcl_error *err)
{
    TRY(check_open(writer, err));
    const pixcl_status status = image ? pxl_saver_add(&writer->saver, image, err)
                                      : pxl_fail(err, PIXCL_ERR_ARGUMENT, "the image is NULL");
    writer->is_over = status != PIXCL_OK;
    return status;
}

pixcl_status pixcl_writer_finish(pixcl_writer *writer, void **bytes, size_t *size, pixcl_error *err)
{
    TRY(check_open(writer, err));
    if (!writer->saver.path && (!bytes || !size))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "there is nowhere to put the bytes");
    struct pxl_blob file = {0};
    writer->is_over = true;
    const pixcl_status status = pxl_saver_finish(&writer->saver, &file, err);
    if (bytes && size) {
        *bytes = file.bytes;
        *size = file.size;
    }
    return status;
}

void pixcl_writer_release(pixcl_writer *writer)
{
    if (!writer)
        return;
    pxl_saver_close(&writer->saver);
    pxl_builder_finish(&writer->b, NULL);
    free(writer);
}
