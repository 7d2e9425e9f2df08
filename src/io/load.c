#include "io/load.h"

#include <string.h>
#include <tiff.h>
#include <unistd.h>

#include "engine/image.h"
#include "io/cmyk.h"
#include "io/exif.h"
#include "io/file_source.h"
#include "io/profile.h"

static const pxl_picture placeholder = {.width = 1, .height = 1, .depth = PXL_U8};

static void warn(const struct pxl_builder *b, const struct pxl_file *file, const char *message)
{
    pxl_log(&b->log, PIXCL_LOG_WARNING, "%s%s%s", file->name, *file->name ? ": " : "", message);
}

static pixcl_status read_header(struct pxl_file *file, struct pxl_header *header, pixcl_error *err)
{
    TRY(pxl_codec_for_content(file->input, &file->codec, err));
    struct pxl_reader *reader = NULL;
    const struct pxl_decoding decoding = {file->input, file->shrink, .only_header = true};
    const pixcl_status status = file->codec->decode(&decoding, header, &reader, err);
    if (reader)
        reader->close(reader);
    return status;
}

static void take_exif(struct pxl_file *file, struct pxl_header *header)
{
    struct pxl_tags *tags = &header->tags;
    pxl_exif_tidy(&tags->exif);
    const double orientation = header->orientation
                                   ? header->orientation
                                   : pxl_exif_number(tags->exif, TIFFTAG_ORIENTATION);
    file->orientation = orientation > PXL_UPRIGHT && orientation <= PXL_TURN_270
                            ? (enum pxl_orientation)orientation
                            : PXL_UPRIGHT;
    if (tags->x_dpi == 0)
        pxl_tags_set_density(tags, pxl_exif_number(tags->exif, TIFFTAG_XRESOLUTION),
                             pxl_exif_number(tags->exif, TIFFTAG_YRESOLUTION),
                             pxl_exif_number(tags->exif, TIFFTAG_RESOLUTIONUNIT));
    if (file->orientation >= PXL_TRANSPOSE)
        pxl_tags_set_density(tags, tags->y_dpi, tags->x_dpi, PXL_PER_INCH);
}

/* A profile for inks goes to the decoder, and any other stays with the picture. */
static void take_profile(const struct pxl_builder *b, struct pxl_file *file,
                         struct pxl_header *header)
{
    struct pxl_blob *icc = &header->tags.icc;
    const int channels = pxl_profile_channels(*icc);
    if (header->inks && pxl_cmyk_can_use(*icc)) {
        file->cmyk_profile = *icc;
        *icc = (struct pxl_blob){0};
    } else if (header->lab) {
        pxl_blob_clear(icc); /* those colours need none */
    } else if (icc->size && (header->inks || (channels != 1 && channels != 3))) {
        warn(b, file, "its colour profile does not suit it, and is ignored");
        pxl_blob_clear(icc);
    }
}

static pxl_picture picture_of(struct pxl_builder *b, struct pxl_file *file,
                              struct pxl_header *header)
{
    if (header->width == 0 || header->height == 0)
        pxl_refuse(b, PIXCL_ERR_FORMAT, "the picture has no pixels");
    if (!pxl_check_size(b, (double)header->width, (double)header->height))
        return placeholder;
    take_exif(file, header);
    take_profile(b, file, header);
    file->premultiplied = header->premultiplied;
    file->source.pixels.layout = pxl_delivered_layout(header);
    file->source.pixels.rect = pxl_rect_sized((int)header->width, (int)header->height);
    file->loaded = pxl_orient(b, pxl_file_picture(b, file), file->orientation);
    return pxl_tagged(b, file->loaded, &header->tags);
}

/* Releases `input`, which is NULL after a failure. */
static pxl_picture load(struct pxl_builder *b, struct pxl_input *input, const char *name,
                        bool wants_first)
{
    struct pxl_file *file = pxl_file_new(b, input, name);
    pxl_input_release(input);
    struct pxl_header header = {0};
    const pxl_picture picture = file && read_header(file, &header, &b->error) == PIXCL_OK
                                    ? picture_of(b, file, &header)
                                    : placeholder;
    if (file && !pxl_failed(b) && header.has_more_pictures && !wants_first)
        warn(b, file, "only the first of its pictures is read");
    pxl_tags_free(&header.tags);
    return picture;
}

/* The path without ImageMagick's "[0]" for the first picture, unless that is part of the name. */
static const char *without_index(struct pxl_builder *b, const char *path)
{
    const char *index = strrchr(path, '[');
    if (!index || strcmp(index, "[0]") != 0 || access(path, F_OK) == 0)
        return path;
    char *bare = PXL_SCRATCH(b, char, index - path + 1);
    return bare ? memcpy(bare, path, (size_t)(index - path)) : path;
}

pxl_picture pxl_load_path(struct pxl_builder *b, const char *path)
{
    const char *unprefixed = path;
    if (pxl_codec_for_prefix(&unprefixed) && access(path, F_OK) != 0)
        path = unprefixed;
    const char *bare = without_index(b, path);
    if (pxl_failed(b))
        return placeholder;
    const char *name = strcmp(bare, "-") == 0 ? "standard input" : bare;
    struct pxl_input *input;
    pxl_input_open(bare, &input, &b->error);
    const pxl_picture picture = load(b, input, name, bare != path);
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%s", name);
    return picture;
}

pxl_picture pxl_load_bytes(struct pxl_builder *b, const void *bytes, size_t size)
{
    struct pxl_input *input = NULL;
    if (!pxl_failed(b))
        pxl_input_copy(bytes, size, &input, &b->error);
    return load(b, input, "", false);
}

pixcl_status pixcl_image_load(pixcl_context *context, const char *path, pixcl_image **out,
                              pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!path)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the path is NULL");
    return pxl_image_finish(context, &b, path ? pxl_load_path(&b, path) : placeholder, out, err);
}

pixcl_status pixcl_image_decode(pixcl_context *context, const void *bytes, size_t size,
                                pixcl_image **out, pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    if (!bytes && size)
        pxl_refuse(&b, PIXCL_ERR_ARGUMENT, "the bytes are NULL");
    return pxl_image_finish(context, &b, pxl_load_bytes(&b, bytes, size), out, err);
}
