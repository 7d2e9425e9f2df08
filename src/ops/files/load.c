#include "ops/files/load.h"

#include <stdlib.h>
#include <string.h>
#include <tiff.h>
#include <unistd.h>

#include "base/cancel.h"
#include "codecs/source.h"
#include "codecs/tags/xmp.h"
#include "color/cmyk.h"
#include "color/profile.h"
#include "ops/geometry/orient.h"

enum { WHOLE_FILE = INT32_MAX };

static const pxl_picture placeholder = {.width = 1, .height = 1, .depth = PXL_U8};

static void warn(const struct pxl_builder *b, const struct pxl_file *file, const char *message)
{
    pxl_log(&b->log, PIXCL_LOG_WARNING, "%s%s%s", file->name, *file->name ? ": " : "", message);
}

static pixcl_status read_header(const struct pxl_file *file, struct pxl_header *header,
                                pixcl_error *err)
{
    const struct pxl_page *page = file->pages->animated ? NULL : &file->pages->items[file->page];
    const struct pxl_decoding decoding = {
        file->input, page, 1, .only_header = true, .pages = file->pages, file->density};
    struct pxl_reader *reader = NULL;
    const pixcl_status status = file->codec->decode(&decoding, header, &reader, err);
    if (reader)
        reader->close(reader);
    return status;
}

/* The format's own field comes first, then EXIF, and then XMP. */
static pixcl_status take_orientation(struct pxl_file *file, struct pxl_header *header,
                                     const struct pxl_exif *exif, pixcl_error *err)
{
    double orientation = header->orientation
                             ? header->orientation
                             : pxl_exif_number(exif, PXL_EXIF_IMAGE, TIFFTAG_ORIENTATION, 0);
    if (orientation == 0)
        TRY(pxl_xmp_orientation(header->tags.xmp, &orientation, err));
    file->orientation = orientation > PXL_UPRIGHT && orientation <= PXL_TURN_270
                            ? (enum pxl_orientation)orientation
                            : PXL_UPRIGHT;
    if (file->stays_turned && file->orientation != PXL_UPRIGHT) {
        header->tags.pending = file->orientation;
        file->orientation = PXL_UPRIGHT;
    }
    return PIXCL_OK;
}

static pixcl_status take_exif(struct pxl_file *file, struct pxl_header *header, pixcl_error *err)
{
    struct pxl_tags *tags = &header->tags;
    struct pxl_exif exif = {0};
    pixcl_status status = pxl_exif_parse(&exif, tags->exif, err);
    if (status == PIXCL_OK) {
        if (tags->x_dpi == 0)
            pxl_tags_set_density(tags,
                                 pxl_exif_number(&exif, PXL_EXIF_IMAGE, TIFFTAG_XRESOLUTION, 0),
                                 pxl_exif_number(&exif, PXL_EXIF_IMAGE, TIFFTAG_YRESOLUTION, 0),
                                 pxl_exif_number(&exif, PXL_EXIF_IMAGE, TIFFTAG_RESOLUTIONUNIT, 0));
        pxl_colorimetry_from_exif(&exif, &header->colors);
        status = take_orientation(file, header, &exif, err);
    }
    pxl_arena_free(&exif.arena);
    return status;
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

static pxl_picture on_canvas(pxl_picture picture, const struct pxl_header *header)
{
    const int64_t x = header->canvas.x, y = header->canvas.y;
    const int64_t width = header->canvas.width ? header->canvas.width : header->width;
    const int64_t height = header->canvas.height ? header->canvas.height : header->height;
    if (PXL_MAX(PXL_MAX(llabs(x), llabs(y)), PXL_MAX(width, height)) > PXL_MAX_SIDE)
        return picture;
    picture.page = (struct pxl_rect){(int)-x, (int)-y, (int)(width - x), (int)(height - y)};
    picture.page_is_stored = !pxl_rect_equal(picture.page, pxl_bounds(&picture));
    return picture;
}

/* Once the file has its header. */
static pxl_picture picture_of(struct pxl_builder *b, struct pxl_file *file, struct pxl_tags tags)
{
    const struct pxl_header *header = &file->header;
    file->source.coding =
        header->coding.speed ? header->coding : (struct pxl_coding){PXL_CODING_SPEED};
    file->source.pixels.layout = pxl_delivered_layout(header);
    file->source.pixels.rect = pxl_rect_sized((int)header->width, (int)header->height);
    pxl_picture stored = pxl_file_picture(b, file);
    /* A frame is played as RGBA, but steps must treat it as they do the first. */
    if (pxl_file_is_played(file) && !file->pages->may_be_clear) {
        stored.ch[PXL_A] = pxl_constant(1);
        stored.has_alpha = stored.implies_alpha = false;
    }
    file->loaded = pxl_orient(b, on_canvas(stored, header), file->orientation);
    const struct pxl_page *page = &file->pages->items[file->page];
    if (file->pages->animated || file->pages->is_sequence)
        tags.timing =
            (struct pxl_timing){page->delay, file->pages->plays, page->disposal, true, page->rect};
    if (file->orientation != PXL_UPRIGHT)
        tags.timing.stored = (struct pxl_rect){0};
    tags.format = *file->codec->extensions;
    tags.origin_size = pxl_input_size(file->input);
    tags.origin_pages = file->is_chosen ? 1 : file->pages->count + file->header.has_movie;
    return pxl_tagged(b, file->loaded, &tags);
}

static pixcl_status understand(struct pxl_builder *b, struct pxl_file *file,
                               struct pxl_header *header)
{
    TRY(read_header(file, header, &b->error));
    if (header->width == 0 || header->height == 0)
        pxl_refuse(b, PIXCL_ERR_FORMAT, "the picture has no pixels");
    if (!pxl_check_size(b, (double)header->width, (double)header->height))
        return b->error.status;
    if (header->warning)
        warn(b, file, header->warning);
    TRY(take_exif(file, header, &b->error));
    take_profile(b, file, header);
    if (!header->inks && !header->lab)
        TRY(pxl_describe_colors(&header->tags, &header->colors, header->layout.channels < 3,
                                &b->error));
    if (file->pages->animated)
        file->pages->may_be_clear |= header->layout.channels % 2 == 0;
    file->header = *header;
    file->header.tags = (struct pxl_tags){0};
    return PIXCL_OK;
}

static pxl_picture load_page(struct pxl_builder *b, struct pxl_file *file)
{
    struct pxl_header header = {0};
    understand(b, file, &header);
    if (pxl_is_cancelled()) /* which may have passed for a damaged tag */
        (void)pxl_cancelled(&b->error);
    const pxl_picture picture = !pxl_failed(b) ? picture_of(b, file, header.tags) : placeholder;
    pxl_tags_free(&header.tags);
    return picture;
}

/* A negative index counts from the end. */
static bool choose_page(struct pxl_builder *b, struct pxl_file *file, int index)
{
    const int count = file->pages->count;
    if (index < -count || index >= count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "there is no picture [%d]; the file has %d", index,
                   count);
    file->page = index < 0 ? index + count : index;
    file->is_chosen = true;
    return !pxl_failed(b);
}

/* A few bytes can add a frame as large as the whole animation. */
static bool check_length(struct pxl_builder *b, const struct pxl_file *file)
{
    enum { MOST_FULL_FRAMES = 256 };
    const struct pxl_header *header = &file->header;
    const int count = file->pages->count;
    if ((double)header->width * (double)header->height * count >
        (double)b->max_pixels * MOST_FULL_FRAMES)
        pxl_refuse(b, PIXCL_ERR_LIMIT,
                   "%d frames of %lldx%lld are past the limit of %d times max-pixels", count,
                   (long long)header->width, (long long)header->height, MOST_FULL_FRAMES);
    return !pxl_failed(b);
}

int pxl_page_count(const pxl_picture *picture)
{
    const struct pxl_file *file = pxl_file_behind(picture);
    return file && !file->is_chosen ? file->pages->count : 1;
}

pxl_picture pxl_load_page(struct pxl_builder *b, pxl_picture picture, int index)
{
    if (pxl_page_count(&picture) == 1) {
        if (index != 0 && index != -1)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "there is no picture [%d]; the file has 1", index);
        return picture;
    }
    struct pxl_file *file = pxl_file_copy(b, pxl_file_behind(&picture));
    if (!file || !choose_page(b, file, index))
        return placeholder;
    if (file->page > 0 && (file->pages->animated || file->pages->is_sequence) &&
        !check_length(b, file))
        return placeholder;
    if (file->page > 0 && !file->pages->animated) {
        pxl_blob_clear(&file->cmyk_profile);
        picture = load_page(b, file);
        if (pxl_failed(b))
            pxl_error_prefix(&b->error, "%s[%d]", file->name, file->page);
        return picture;
    }
    /* An animation's frames share all but their pixels. */
    if (file->page > 0)
        file->header.layout.channels = 4;
    return picture_of(b, file, *pxl_tags_of(&picture));
}

static pixcl_status list_pages(struct pxl_file *file, pixcl_error *err)
{
    TRY(pxl_codec_for_content(file->input, &file->codec, err));
    file->pages = pxl_pages_new();
    if (!file->pages)
        return pxl_out_of_memory(err);
    if (file->codec->list)
        TRY(file->codec->list(file->input, file->pages, err));
    return file->pages->count ? PIXCL_OK : pxl_pages_add(file->pages, (struct pxl_page){0}, err);
}

/* Releases `input`, which is NULL after a failure. */
static pxl_picture load(struct pxl_builder *b, struct pxl_input *input, const char *name, int index,
                        struct pxl_reading reading)
{
    struct pxl_file *file = pxl_file_new(b, input, name);
    pxl_input_release(input);
    if (!file || list_pages(file, &b->error) != PIXCL_OK)
        return placeholder;
    file->density = reading.density;
    file->stays_turned = reading.as_stored && !file->codec->is_shown_upright;
    if (index != WHOLE_FILE && !file->pages->animated)
        return choose_page(b, file, index) ? load_page(b, file) : placeholder;
    const pxl_picture first = load_page(b, file);
    return index == WHOLE_FILE || pxl_failed(b) ? first : pxl_load_page(b, first, index);
}

/* The path without ImageMagick's "[2]" for the third picture, unless that is part of the name. */
static const char *without_index(struct pxl_builder *b, const char *path, int *index)
{
    const char *bracket = strrchr(path, '[');
    char *end = NULL;
    const long number = bracket ? strtol(bracket + 1, &end, 10) : 0;
    *index = WHOLE_FILE;
    if (!bracket || end == bracket + 1 || strcmp(end, "]") != 0 || access(path, F_OK) == 0)
        return path;
    *index = (int)PXL_CLAMP(number, -WHOLE_FILE, WHOLE_FILE - 1);
    char *bare = PXL_SCRATCH(b, char, bracket - path + 1);
    return bare ? memcpy(bare, path, (size_t)(bracket - path)) : path;
}

pxl_picture pxl_load_path(struct pxl_builder *b, const char *path)
{
    return pxl_load_path_with(b, path, (struct pxl_reading){0});
}

pxl_picture pxl_load_path_with(struct pxl_builder *b, const char *path, struct pxl_reading reading)
{
    int index;
    const char *bare = without_index(b, path, &index), *unprefixed = bare;
    if (pxl_codec_for_prefix(&unprefixed) && access(bare, F_OK) != 0)
        bare = without_index(b, path + (unprefixed - bare), &index);
    if (pxl_failed(b))
        return placeholder;
    const char *name = strcmp(bare, "-") == 0 ? "standard input" : bare;
    struct pxl_input *input;
    (reading.is_one_of_many ? pxl_input_open_one_of_many : pxl_input_open)(bare, &input, &b->error);
    const pxl_picture picture = load(b, input, name, index, reading);
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%s", name);
    return picture;
}

pxl_picture pxl_load_bytes(struct pxl_builder *b, const void *bytes, size_t size)
{
    return pxl_load_bytes_with(b, bytes, size, (struct pxl_reading){0});
}

pxl_picture pxl_load_bytes_with(struct pxl_builder *b, const void *bytes, size_t size,
                                struct pxl_reading reading)
{
    struct pxl_input *input = NULL;
    if (!pxl_failed(b))
        pxl_input_copy_on(b->pool, bytes, size, &input, &b->error);
    return load(b, input, "", WHOLE_FILE, reading);
}

pxl_picture pxl_load_lent_bytes(struct pxl_builder *b, const void *bytes, size_t size)
{
    struct pxl_input *input = NULL;
    if (!pxl_failed(b))
        pxl_input_lend(bytes, size, &input, &b->error);
    return load(b, input, "", WHOLE_FILE, (struct pxl_reading){0});
}
