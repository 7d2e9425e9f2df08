#include "steps/raw.h"

#include <stdlib.h>

#include "codecs/files/input.h"
#include "engine/pipe.h"
#include "engine/render.h"
#include "params/geometry.h"
#include "steps/expand.h"

/* The channels that a prefix or else an extension stands for, or 0. Moves past a prefix. */
static pixcl_format channels_of(const char **name)
{
    static const struct pxl_keyword kinds[] = {
        {"gray", PIXCL_GRAY}, {"graya", PIXCL_GRAY_ALPHA}, {"rgb", PIXCL_RGB},
        {"rgba", PIXCL_RGBA}, {"bgr", PIXCL_BGR},          {"bgra", PIXCL_BGRA},
    };
    const char *dot = strchr(*name, ':') ? NULL : strrchr(*name, '.');
    for (const struct pxl_keyword *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        const size_t length = strlen(kind->name);
        const bool is_prefix = pxl_starts_with(*name, kind->name) && (*name)[length] == ':';
        *name += is_prefix ? length + 1 : 0;
        if (is_prefix || (dot && pxl_same_keyword(dot + 1, kind->name)))
            return (pixcl_format)kind->value;
    }
    return 0;
}

static pixcl_format sample_of(struct pxl_script *s, const char *otherwise)
{
    const char *depth = pxl_setting(s, "-depth") ? pxl_setting(s, "-depth") : otherwise;
    if (strcmp(depth, "8") != 0 && strcmp(depth, "16") != 0)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "raw pixels need -depth 8 or -depth 16");
    return *depth == '8' ? PIXCL_U8 : PIXCL_U16;
}

static void put_in_order(const struct pxl_script *s, uint8_t *bytes, size_t size,
                         pixcl_format format)
{
    const char *order = pxl_setting(s, "-endian");
    if (pxl_format_layout(format).sample != PXL_U16 || !order || !pxl_same_keyword(order, "MSB"))
        return;
    for (size_t i = 0; i + 1 < size; i += 2) {
        const uint8_t first = bytes[i];
        bytes[i] = bytes[i + 1];
        bytes[i + 1] = first;
    }
}

/* `pixels` has all but its data, which is read from `offset` on. */
static pixcl_image *read_picture(struct pxl_script *s, const struct pxl_input *input,
                                 uint64_t offset, struct pxl_pixels pixels, pixcl_format format)
{
    const size_t size = pixels.stride * (size_t)pixels.rect.y1;
    struct pxl_builder b = pxl_context_builder(s->context);
    struct pxl_source *source = (pixels.data = malloc(size)) ? pxl_source_wrap(pixels) : NULL;
    if (!source) {
        free(pixels.data);
        pxl_refuse_memory(&s->b);
        return NULL;
    }
    pxl_source_on_end(source, free, pixels.data);
    if (pxl_input_read(input, offset, pixels.data, size, &b.error) == PIXCL_OK)
        put_in_order(s, pixels.data, size, format);
    pixcl_image *image;
    pxl_image_finish(s->context, &b, pxl_picture_of(&b, source, format), &image, &s->b.error);
    pxl_source_release(source);
    return image;
}

static void read_pictures(struct pxl_script *s, const char *path, const struct pxl_input *input,
                          struct pxl_rect rect, pixcl_format format)
{
    struct pxl_pixels pixels = {.layout = pxl_format_layout(format), .rect = rect};
    pixels.stride = (size_t)rect.x1 * pxl_pixel_size(pixels.layout);
    const uint64_t total = pxl_input_size(input), each = pixels.stride * (uint64_t)rect.y1;
    if (total == 0 || total % each != 0)
        pxl_refuse(&s->b, PIXCL_ERR_FORMAT, "it has %llu bytes, and a picture takes %llu",
                   (unsigned long long)total, (unsigned long long)each);
    for (int scene = 0; (uint64_t)scene < total / each && !pxl_failed(&s->b); scene++) {
        pixcl_image *image = read_picture(s, input, (uint64_t)scene * each, pixels, format);
        pxl_entries_add(&s->b, &s->entries,
                        (struct pxl_entry){image, PXL_NO_PAGE, .name = path, .file_size = total,
                                           .file_width = rect.x1, .file_height = rect.y1,
                                           .scene = scene});
        pxl_image_release(image);
    }
}

bool pxl_script_read_raw(struct pxl_script *s, const char *name, const char *pages)
{
    const char *word = name;
    const pixcl_format channels = channels_of(&name);
    if (!channels || pxl_failed(&s->b) || (name == word && !pxl_setting(s, "-size")))
        return false;
    const pixcl_format format = channels | sample_of(s, "16");
    struct pxl_geometry size = {0};
    if (!pxl_setting(s, "-size") || !pxl_geometry_parse(pxl_setting(s, "-size"), &size) ||
        size.has_offset)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "raw pixels need -size WxH");
    if (pages)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "raw pictures cannot be chosen by number; use -delete");
    struct pxl_input *input = NULL;
    if (pxl_check_size(&s->b, size.width, size.height) &&
        pxl_input_open(name, &input, &s->b.error) == PIXCL_OK)
        read_pictures(s, name, input, pxl_rect_sized((int)size.width, (int)size.height), format);
    pxl_input_release(input);
    if (pxl_failed(&s->b))
        pxl_error_prefix(&s->b.error, "%.300s", name);
    return true;
}

struct gathering {
    struct pxl_writer writer;
    size_t row_size;
    struct pxl_text bytes;
};

static pixcl_status gather_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                                int count, pixcl_error *err)
{
    struct gathering *g = (struct gathering *)writer;
    for (int y = 0; y < count; y++, rows += stride)
        pxl_text_append(&g->bytes, (const char *)rows, g->row_size);
    return g->bytes.failed ? pxl_fail(err, PIXCL_ERR_MEMORY, "out of memory") : PIXCL_OK;
}

static void gather(struct pxl_script *s, const pxl_picture *picture, pixcl_format channels,
                   struct gathering *g)
{
    const pixcl_format format = channels | sample_of(s, picture->depth == PXL_U8 ? "8" : "16");
    if (pxl_failed(&s->b))
        return;
    struct pxl_builder b = pxl_context_builder(s->context);
    const struct pxl_goal goal = pxl_picture_goal(&b, *picture, format);
    g->row_size = (size_t)picture->width * pxl_pixel_size(goal.layout);
    struct pxl_sink sink = pxl_writer_sink(&g->writer);
    const size_t start = g->bytes.length;
    if (!pxl_failed(&b) && pxl_render(s->context, &goal, &sink, &b.error) == PIXCL_OK)
        put_in_order(s, (uint8_t *)g->bytes.chars + start, g->bytes.length - start, format);
    pxl_builder_finish(&b, &s->b.error);
}

bool pxl_script_write_raw(struct pxl_script *s, const char *name)
{
    const pixcl_format channels = channels_of(&name);
    if (!channels)
        return false;
    struct gathering g = {{gather_rows}};
    for (int i = 0; i < pxl_script_length(s) && !pxl_failed(&s->b); i++) {
        pixcl_image *image = pxl_entry_image(s, &pxl_script_list(s)[i]);
        if (image)
            gather(s, &image->picture, channels, &g);
        pxl_image_release(image);
    }
    pxl_script_emit(s, *name ? name : "-", g.bytes.chars, g.bytes.length);
    free(g.bytes.chars);
    return true;
}
