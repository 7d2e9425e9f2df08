/* All that an image has besides its pixels, as JSON, so that it can go to another process or
 * library and come back. */
#include <stdlib.h>

#include "base/json.h"
#include "codecs/codec.h"
#include "codecs/tags/refresh.h"
#include "color/model.h"
#include "color/profile.h"
#include "engine/image.h"

static const char *const blob_names[PXL_TAG_BLOBS] = {"icc",       "xmp",   "exif",
                                                      "photoshop", "texts", "settings"};
static const char hex_digits[16] = "0123456789abcdef";

static void add_numbers(struct pxl_json *json, const char *name, const double *numbers, int count)
{
    cJSON *list = pxl_json_array(json, json->root, name);
    for (int i = 0; i < count; i++)
        pxl_json_number(json, list, NULL, numbers[i]);
}

#define ADD(json, name, ...) \
    add_numbers(json, name, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

static void add_blob(struct pxl_json *json, const char *name, struct pxl_blob blob)
{
    char *text = blob.size ? calloc(blob.size + 1, 2) : NULL;
    for (size_t i = 0; text && i < 2 * blob.size; i++)
        text[i] = hex_digits[blob.bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    if (text)
        pxl_json_text(json, json->root, name, text);
    json->failed |= blob.size && !text;
    free(text);
}

static void describe_storage(struct pxl_json *json, const struct pxl_tags *tags)
{
    const struct pxl_timing *timing = &tags->timing;
    const struct pxl_rect stored = timing->stored;
    ADD(json, "storage", tags->compression, tags->bits, tags->paletted, tags->interlaced,
        tags->pending);
    ADD(json, "timing", timing->delay, timing->plays, timing->disposal, timing->is_whole,
        timing->is_unoptimized);
    ADD(json, "redrawn", stored.x0, stored.y0, stored.x1, stored.y1);
    if (tags->format)
        pxl_json_text(json, json->root, "codec", tags->format);
}

static void describe(struct pxl_json *json, const pxl_picture *picture, const struct pxl_tags *tags)
{
    const struct pxl_rect page = picture->page;
    pxl_json_number(json, json->root, "format", pxl_exact_format(picture));
    ADD(json, "samples", picture->depth, picture->implies_color, picture->linear,
        picture->implies_alpha);
    ADD(json, "datatype", picture->datatype.kind, picture->datatype.bytes,
        picture->datatype.full_bits);
    ADD(json, "page", page.x0, page.y0, page.x1, page.y1, picture->page_is_stored);
    ADD(json, "dpi", tags->x_dpi, tags->y_dpi);
    ADD(json, "coding", tags->jpeg_quality, tags->chroma_x, tags->chroma_y, tags->lossless);
    ADD(json, "origin", (double)tags->origin_size, tags->origin_pages);
    ADD(json, "model", tags->model);
    ADD(json, "unitless", tags->unitless[0], tags->unitless[1]);
    ADD(json, "cicp", tags->cicp[0], tags->cicp[1], tags->cicp[2], tags->cicp[3]);
    describe_storage(json, tags);
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        add_blob(json, blob_names[i], tags->blobs[i]);
}

pixcl_status pixcl_image_properties(const pixcl_image *image, char **json, pixcl_error *err)
{
    const pxl_picture *picture = &image->picture;
    struct pxl_tags tags;
    *json = NULL;
    pixcl_status status = pxl_tags_as_saved(picture, &tags, err);
    if (status == PIXCL_OK) {
        struct pxl_json tree = pxl_json_new();
        describe(&tree, picture, &tags);
        status = pxl_json_finish(&tree, json, err);
    }
    pxl_tags_free(&tags);
    return status;
}

struct reading {
    struct pxl_builder b;
    cJSON *root;
};

static double number(struct reading *r, const char *name, int index, double fallback, double least,
                     double most)
{
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(r->root, name);
    const double value =
        cJSON_GetNumberValue(cJSON_IsArray(list) ? cJSON_GetArrayItem(list, index) : list);
    if (list && !(value >= least && value <= most))
        pxl_refuse(&r->b, PIXCL_ERR_ARGUMENT, "%s: expected numbers from %g to %g", name, least,
                   most);
    return list && !pxl_failed(&r->b) ? value : fallback;
}

static void read_blob(struct reading *r, const char *name, struct pxl_blob *blob)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(r->root, name);
    const char *text = item ? cJSON_GetStringValue(item) : "";
    const size_t length = text ? strlen(text) : 1;
    uint8_t *bytes = PXL_SCRATCH(&r->b, uint8_t, length / 2);
    bool is_hex = length % 2 == 0;
    for (size_t i = 0; bytes && is_hex && i < length; i++) {
        const char *digit = memchr(hex_digits, text[i] | 0x20, sizeof hex_digits);
        is_hex = digit != NULL;
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (digit ? digit - hex_digits : 0));
    }
    if (!is_hex)
        pxl_refuse(&r->b, PIXCL_ERR_ARGUMENT, "%s: expected pairs of hexadecimal digits", name);
    if (!pxl_failed(&r->b))
        pxl_blob_set(blob, bytes, length / 2, &r->b.error);
}

static void read_colors(struct reading *r, bool gray, struct pxl_tags *tags)
{
    const double gamma = number(r, "gamma", 0, 0, 0, 1e5);
    struct pxl_colorimetry colors = {.gamma = gamma > 0 ? 1 / gamma : 0};
    for (int i = 0; i < 8; i++)
        colors.xy[i / 2][i % 2] = number(r, "chromaticity", i, 0, 0, 1e5);
    for (int i = 0; i < PXL_CICP_BYTES; i++)
        tags->cicp[i] = (uint8_t)number(r, "cicp", i, 0, 0, UINT8_MAX);
    tags->model = (int)number(r, "model", 0, 0, 0, PXL_MODEL_CMYK);
    if (pxl_profile_channels(tags->icc) % 2 == 0)
        pxl_blob_clear(&tags->icc);
    struct pxl_exif exif = {0};
    if (!pxl_failed(&r->b) && pxl_exif_parse(&exif, tags->exif, &r->b.error) == PIXCL_OK) {
        pxl_colorimetry_from_exif(&exif, &colors);
        pxl_describe_colors(tags, &colors, gray, &r->b.error);
    }
    pxl_arena_free(&exif.arena);
}

static struct pxl_rect read_rect(struct reading *r, const char *name, struct pxl_rect rect)
{
    int *edges[] = {&rect.x0, &rect.y0, &rect.x1, &rect.y1};
    for (int i = 0; i < COUNT(edges); i++)
        *edges[i] = (int)number(r, name, i, *edges[i], -4.0 * PXL_MAX_SIDE, 4.0 * PXL_MAX_SIDE);
    return rect;
}

static void read_storage(struct reading *r, struct pxl_tags *tags)
{
    tags->compression = (enum pxl_compression)number(r, "storage", 0, 0, 0, PXL_COMPRESS_WEBP);
    tags->bits = (int)number(r, "storage", 1, 0, 0, 64);
    tags->paletted = number(r, "storage", 2, 0, 0, 1) != 0;
    tags->interlaced = number(r, "storage", 3, 0, 0, 1) != 0;
    tags->pending = (enum pxl_orientation)number(r, "storage", 4, 0, 0, PXL_TURN_270);
    tags->timing = (struct pxl_timing){
        .delay = number(r, "timing", 0, 0, 0, 1e12),
        .plays = (int)number(r, "timing", 1, 0, 0, INT32_MAX),
        .disposal = (enum pxl_disposal)number(r, "timing", 2, 0, 0, PXL_RESTORE),
        .is_whole = number(r, "timing", 3, 0, 0, 1) != 0,
        .is_unoptimized = number(r, "timing", 4, 0, 0, 1) != 0,
        .stored = read_rect(r, "redrawn", (struct pxl_rect){0})};
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(r->root, "codec"));
    for (const struct pxl_codec *const *codec = pxl_codecs; name && *codec; codec++)
        if (strcmp(name, *(*codec)->extensions) == 0)
            tags->format = *(*codec)->extensions;
}

static pxl_picture with_tags(struct reading *r, pxl_picture picture)
{
    struct pxl_tags tags = {
        .jpeg_quality = (int)number(r, "coding", 0, 0, 0, 100),
        .chroma_x = (int)number(r, "coding", 1, 0, 0, 4),
        .chroma_y = (int)number(r, "coding", 2, 0, 0, 4),
        .lossless = number(r, "coding", 3, 0, 0, 1) != 0,
        .origin_size = (uint64_t)number(r, "origin", 0, 0, 0, 1e18),
        .origin_pages = (int)number(r, "origin", 1, 0, 0, INT32_MAX),
        .unitless = {number(r, "unitless", 0, 0, 0, 1e9), number(r, "unitless", 1, 0, 0, 1e9)}};
    pxl_tags_set_density(&tags, number(r, "dpi", 0, 0, 0, 1e12), number(r, "dpi", 1, 0, 0, 1e12),
                         PXL_PER_INCH);
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        read_blob(r, blob_names[i], &tags.blobs[i]);
    read_storage(r, &tags);
    read_colors(r, pxl_is_gray(&picture), &tags);
    picture = pxl_tagged(&r->b, picture, &tags);
    pxl_tags_free(&tags);
    return picture;
}

static pxl_picture with_state(struct reading *r, pxl_picture picture)
{
    const int depth = (int)number(r, "samples", 0, picture.depth, PXL_U8, PXL_F32);
    const struct pxl_datatype datatype = {
        (enum pxl_number_kind)number(r, "datatype", 0, 0, 0, PXL_FLOATING),
        (int)number(r, "datatype", 1, 0, 0, 8), (int)number(r, "datatype", 2, 0, 0, 64)};
    const int bytes = datatype.bytes;
    if (depth == 3 || (bytes & (bytes - 1)) ||
        (bytes && datatype.kind == PXL_FLOATING && bytes != 8))
        pxl_refuse(&r->b, PIXCL_ERR_ARGUMENT, "there is no such type of sample");
    if (picture.depth == PXL_F32)
        picture = pxl_with_datatype(&r->b, pxl_without_datatype(&r->b, picture), datatype);
    picture.datatype = datatype;
    picture.depth = (enum pxl_sample)depth;
    picture.implies_color |= number(r, "samples", 1, 0, 0, 1) != 0;
    picture.linear = number(r, "samples", 2, picture.linear, 0, 1) != 0;
    picture.implies_alpha |= number(r, "samples", 3, 0, 0, 1) != 0;
    picture.page = read_rect(r, "page", picture.page);
    picture.page_is_stored = number(r, "page", 4, picture.page_is_stored, 0, 1) != 0;
    picture.reframing = 0;
    return picture;
}

pixcl_status pixcl_image_with_properties(pixcl_image *image, const char *json, pixcl_image **out,
                                         pixcl_error *err)
{
    errno = 0;
    struct reading r = {pxl_context_builder(image->context), json ? cJSON_Parse(json) : NULL};
    if (!r.root && errno == ENOMEM)
        pxl_refuse_memory(&r.b);
    if (!cJSON_IsObject(r.root))
        pxl_refuse(&r.b, PIXCL_ERR_ARGUMENT, "the properties are not a JSON object");
    const pxl_picture picture = with_tags(&r, with_state(&r, image->picture));
    cJSON_Delete(r.root);
    return pxl_image_finish(image->context, &r.b, picture, out, err);
}
