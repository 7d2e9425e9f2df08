#include "support/jpeg_paths.h"

#include <stdlib.h>

#include "codecs/source.h"
#include "engine/render.h"
#include "ops/files/load.h"

static struct pxl_file *load(struct pxl_builder *b, struct file file, int shrink)
{
    const pxl_picture picture = pxl_load_bytes(b, file.bytes, file.size);
    return pxl_failed(b) ? NULL : pxl_file_shrunk(b, pxl_file_behind(&picture), shrink);
}

static struct raster new_raster(struct pxl_rect rect, struct pxl_layout layout)
{
    struct raster raster = {pxl_rect_width(rect), pxl_rect_height(rect), layout.channels};
    raster.bytes = calloc(raster_size(&raster) + 1, 1);
    return raster;
}

static struct decoded conclude(struct pxl_builder *b, struct raster raster)
{
    struct decoded decoded = {raster};
    if (pxl_builder_finish(b, &decoded.error) != PIXCL_OK) {
        free(raster.bytes);
        decoded.raster.bytes = NULL;
    }
    return decoded;
}

/* At least the last pixel is left. */
static struct pxl_rect within(struct pxl_rect crop, struct pxl_rect all)
{
    crop.x0 = PXL_MIN(crop.x0, all.x1 - 1);
    crop.y0 = PXL_MIN(crop.y0, all.y1 - 1);
    return pxl_rect_intersect(crop, all);
}

struct decoded decode_in_job(pixcl_context *context, struct file file, int shrink,
                             struct pxl_rect crop)
{
    struct pxl_builder b = pxl_context_builder(context);
    struct pxl_file *loaded = load(&b, file, shrink);
    struct raster raster = {0};
    if (loaded) {
        struct pxl_goal goal = {within(crop, loaded->source.pixels.rect),
                                loaded->source.pixels.layout};
        pxl_read_source(&b, &loaded->source, goal.channels);
        raster = new_raster(goal.area, goal.layout);
        const struct pxl_pixels to = {raster.bytes, (size_t)raster.width * (size_t)raster.channels,
                                      goal.layout, goal.area};
        pxl_render_into(context, &goal, &to, NULL, &b.error);
    }
    return conclude(&b, raster);
}

struct decoded decode_by_rows(pixcl_context *context, struct file file, int shrink,
                              struct pxl_rect crop)
{
    struct pxl_builder b = pxl_context_builder(context);
    struct pxl_file *loaded = load(&b, file, shrink);
    struct raster raster = {0};
    struct pxl_reader *reader;
    if (loaded && pxl_file_read(loaded, NULL, &reader, &b.error) == PIXCL_OK) {
        raster = new_raster(loaded->source.pixels.rect, loaded->source.pixels.layout);
        reader->read(reader, raster.bytes, (size_t)raster.width * (size_t)raster.channels,
                     raster.height, &b.error);
        reader->close(reader);
        crop_raster(&raster, crop);
    }
    return conclude(&b, raster);
}

void crop_raster(struct raster *raster, struct pxl_rect crop)
{
    crop = within(crop, pxl_rect_sized(raster->width, raster->height));
    const size_t size = (size_t)raster->channels, row = (size_t)pxl_rect_width(crop) * size;
    for (int y = crop.y0; y < crop.y1; y++)
        memmove(raster->bytes + (size_t)(y - crop.y0) * row,
                raster->bytes + ((size_t)y * (size_t)raster->width + (size_t)crop.x0) * size, row);
    raster->width = pxl_rect_width(crop);
    raster->height = pxl_rect_height(crop);
}

bool same_raster(const struct raster *a, const struct raster *b)
{
    return a->bytes && b->bytes && a->width == b->width && a->height == b->height &&
           a->channels == b->channels && memcmp(a->bytes, b->bytes, raster_size(a)) == 0;
}

bool same_outcome(const struct decoded *a, const struct decoded *b)
{
    return a->error.status == b->error.status &&
           (a->error.status ? strcmp(a->error.message, b->error.message) == 0
                            : same_raster(&a->raster, &b->raster));
}
