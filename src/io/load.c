#include "io/load.h"

#include <stdlib.h>
#include <string.h>

#include "engine/image.h"
#include "io/codec.h"

struct file_source {
    struct pxl_source source;
    const struct pxl_codec *codec;
    struct pxl_input *input;
    int shrink;
    int64_t max_pixels;
    char name[]; /* for messages; empty for bytes */
};

/* A codec's reader, with the file's name put into its errors. */
struct file_reader {
    struct pxl_reader reader;
    const struct file_source *file;
    struct pxl_reader *decoder;
};

static pixcl_status named(const char *name, pixcl_status status, pixcl_error *err)
{
    if (status != PIXCL_OK && *name)
        pxl_error_prefix(err, "%s", name);
    return status;
}

static pixcl_status read_file(struct pxl_reader *base, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    const struct file_reader *reader = (struct file_reader *)base;
    return named(reader->file->name,
                 reader->decoder->read(reader->decoder, rows, stride, count, err), err);
}

static void close_file(struct pxl_reader *base)
{
    struct file_reader *reader = (struct file_reader *)base;
    if (reader->decoder)
        reader->decoder->close(reader->decoder);
    free(reader);
}

static pixcl_status open_decoder(struct file_reader *reader, pixcl_error *err)
{
    const struct file_source *file = reader->file;
    TRY(pxl_input_check(file->input, err));
    struct pxl_header header = {0};
    const struct pxl_decoding decoding = {file->input, file->shrink};
    const pixcl_status status = file->codec->decode(&decoding, &header, &reader->decoder, err);
    pxl_tags_free(&header.tags);
    TRY(status);
    const struct pxl_pixels *pixels = &file->source.pixels;
    if (header.width != pixels->rect.x1 || header.height != pixels->rect.y1 ||
        pxl_layout_format(header.layout) != pxl_layout_format(pixels->layout))
        return pxl_fail(err, PIXCL_ERR_IO, "the file was overwritten after it was opened");
    return PIXCL_OK;
}

static pixcl_status open_file(struct pxl_source *source, struct pxl_reader **out, pixcl_error *err)
{
    const struct file_source *file = (struct file_source *)source;
    struct file_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return pxl_out_of_memory(err);
    *reader = (struct file_reader){{read_file, close_file}, file};
    const pixcl_status status = open_decoder(reader, err);
    if (status == PIXCL_OK)
        *out = &reader->reader;
    else
        close_file(&reader->reader);
    return named(file->name, status, err);
}

static void destroy_file(struct pxl_source *source)
{
    pxl_input_release(((struct file_source *)source)->input);
    free(source);
}

static void release_source(void *source)
{
    pxl_source_release(source);
}

/* Takes over `input`. The builder holds the result, which is NULL after a failure. */
static struct file_source *new_file(struct pxl_builder *b, struct pxl_input *input,
                                    const char *name)
{
    struct file_source *file = malloc(sizeof *file + strlen(name) + 1);
    if (!file) {
        pxl_input_release(input);
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
        return NULL;
    }
    *file = (struct file_source){
        .source = {.references = 1, .destroy = destroy_file, .open = open_file},
        .input = input,
        .shrink = 1,
        .max_pixels = b->max_pixels,
    };
    memcpy(file->name, name, strlen(name) + 1);
    return pxl_hold(b, release_source, file) ? file : NULL;
}

static pixcl_status read_header(struct file_source *file, struct pxl_header *header,
                                pixcl_error *err)
{
    TRY(pxl_codec_for_content(file->input, &file->codec, err));
    struct pxl_reader *reader = NULL;
    const struct pxl_decoding decoding = {file->input, file->shrink, .only_header = true};
    const pixcl_status status = file->codec->decode(&decoding, header, &reader, err);
    if (reader)
        reader->close(reader);
    return status;
}

static pxl_picture load(struct pxl_builder *b, struct pxl_input *input, const char *name)
{
    pxl_picture picture = {.width = 1, .height = 1, .depth = PXL_U8};
    struct file_source *file = input ? new_file(b, input, name) : NULL;
    struct pxl_header header = {0};
    if (file && read_header(file, &header, &b->error) == PIXCL_OK &&
        pxl_check_size(b, (double)header.width, (double)header.height)) {
        file->source.pixels.layout = header.layout;
        file->source.pixels.rect = pxl_rect_sized((int)header.width, (int)header.height);
        picture = pxl_picture_of(b, &file->source, pxl_layout_format(header.layout));
        picture = pxl_tagged(b, picture, &header.tags);
    }
    pxl_tags_free(&header.tags);
    return picture;
}

pxl_picture pxl_load_path(struct pxl_builder *b, const char *path)
{
    if (pxl_failed(b))
        return load(b, NULL, "");
    pxl_codec_for_prefix(&path);
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    struct pxl_input *input;
    pxl_input_open(path, &input, &b->error);
    const pxl_picture picture = load(b, input, name);
    named(name, b->error.status, &b->error);
    return picture;
}

pxl_picture pxl_load_bytes(struct pxl_builder *b, const void *bytes, size_t size)
{
    struct pxl_input *input = NULL;
    if (!pxl_failed(b))
        pxl_input_copy(bytes, size, &input, &b->error);
    return load(b, input, "");
}

pixcl_status pixcl_image_load(pixcl_context *context, const char *path, pixcl_image **out,
                              pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!path)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the path is NULL");
    return pxl_image_finish(context, &b, pxl_load_path(&b, path), out, err);
}

pixcl_status pixcl_image_decode(pixcl_context *context, const void *bytes, size_t size,
                                pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!bytes && size)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the bytes are NULL");
    return pxl_image_finish(context, &b, pxl_load_bytes(&b, bytes, size), out, err);
}
