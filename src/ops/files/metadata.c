#include "ops/files/metadata.h"

#include <stdlib.h>

#include "codecs/tags/exif_fields.h"
#include "codecs/tags/refresh.h"
#include "codecs/tags/texts.h"
#include "color/profile.h"
#include "ops/core/op.h"

static void free_tags(void *tags)
{
    pxl_tags_free(tags);
    free(tags);
}

struct pxl_tags *pxl_tags_to_edit(struct pxl_builder *b, const pxl_picture *picture)
{
    struct pxl_tags *tags = calloc(1, sizeof *tags);
    if (!tags)
        pxl_refuse_memory(b);
    if (tags && pxl_hold(b, free_tags, tags) && !pxl_failed(b))
        pxl_tags_copy(pxl_tags_of(picture), tags, &b->error);
    return pxl_failed(b) ? NULL : tags;
}

/* PXL_BLOCKS for any other name. */
static enum pxl_block block_named(const char *name)
{
    int block = 0;
    while (block < PXL_BLOCKS && !pxl_same_name(name, pxl_block_names[block]))
        block++;
    return (enum pxl_block)block;
}

/* NULL for any other name. */
static const char *field_named(const char *name)
{
    return pxl_starts_with(name, PXL_EXIF_PREFIX) ? name + strlen(PXL_EXIF_PREFIX) : NULL;
}

static pixcl_status check_name(const char *name, pixcl_error *err)
{
    if (block_named(name) < PXL_BLOCKS || field_named(name) || pxl_same_name(name, "comment") ||
        pxl_same_name(name, "density"))
        return PIXCL_OK;
    return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                    "expected icc, exif, xmp, iptc, 8bim, comment, density, or exif: and a field");
}

/* Reading */

/* Lists what is text, with only those of EXIF's fields that match a pattern. */
static pixcl_status list_texts(const struct pxl_tags *tags, const char *fields,
                               struct pxl_blob *list, pixcl_error *err)
{
    char density[64];
    pxl_format(density, sizeof density, "%.10gx%.10g", tags->x_dpi, tags->y_dpi);
    TRY(pxl_tags_list_comment(tags, list, err));
    TRY(pxl_texts_set(list, "density", tags->x_dpi > 0 ? density : NULL, err));
    TRY(pxl_exif_list(tags->exif, fields, list, err));
    /* These are only where other fields lie. */
    TRY(pxl_texts_set(list, PXL_EXIF_PREFIX "ExifOffset", NULL, err));
    TRY(pxl_texts_set(list, PXL_EXIF_PREFIX "GPSInfo", NULL, err));
    return pxl_texts_set(list, PXL_EXIF_PREFIX "InteroperabilityOffset", NULL, err);
}

static pixcl_status add_line(struct pxl_blob *lines, const char *line, pixcl_error *err)
{
    TRY(pxl_blob_append(lines, line, strlen(line), err));
    return pxl_blob_append(lines, "\n", 1, err);
}

static pixcl_status get_names(const struct pxl_tags *tags, struct pxl_blob *list,
                              struct pxl_blob *names, pixcl_error *err)
{
    for (int block = 0; block < PXL_BLOCKS; block++)
        if (pxl_tags_block(tags, block).size)
            TRY(add_line(names, pxl_block_names[block], err));
    TRY(list_texts(tags, "*", list, err));
    struct pxl_blob rest = *list;
    for (struct pxl_item item; pxl_list_next(&rest, &item);)
        TRY(add_line(names, item.name, err));
    return pxl_blob_append(names, "", 1, err);
}

/* `list` is room to work in. */
static pixcl_status get(const struct pxl_tags *tags, const char *name, struct pxl_blob *list,
                        struct pxl_blob *value, pixcl_error *err)
{
    TRY(check_name(name, err));
    if (block_named(name) < PXL_BLOCKS) {
        const struct pxl_blob block = pxl_tags_block(tags, block_named(name));
        TRY(pxl_blob_set(value, block.bytes, block.size, err));
        return pxl_blob_append(value, "", block.size > 0, err);
    }
    char usual[64];
    const char *field = field_named(name);
    if (field) {
        TRY(pxl_exif_name(field, &field, err));
        pxl_format(usual, sizeof usual, PXL_EXIF_PREFIX "%s", field);
    }
    TRY(list_texts(tags, field ? field : "", list, err));
    const char *text = pxl_texts_find(*list, field ? usual : name);
    return text ? pxl_blob_set(value, text, strlen(text) + 1, err) : PIXCL_OK;
}

pixcl_status pxl_get_metadata(const pxl_picture *picture, const char *name, struct pxl_blob *value,
                              pixcl_error *err)
{
    struct pxl_tags tags;
    struct pxl_blob list = {0};
    pixcl_status status = pxl_tags_as_saved(picture, &tags, err);
    if (status == PIXCL_OK)
        status = name ? get(&tags, name, &list, value, err) : get_names(&tags, &list, value, err);
    value->size -= value->size > 0;
    pxl_blob_clear(&list);
    pxl_tags_free(&tags);
    return status;
}

/* Setting */

pxl_picture pxl_with_block(struct pxl_builder *b, pxl_picture picture, enum pxl_block block,
                           struct pxl_blob bytes)
{
    if (block == PXL_ICC)
        return bytes.size ? pxl_assign_profile(b, picture, bytes) : pxl_without_profile(b, picture);
    struct pxl_tags *tags = pxl_tags_to_edit(b, &picture);
    if (!tags || pxl_tags_set_block(tags, block, bytes, &b->error) != PIXCL_OK)
        return picture;
    return pxl_tagged(b, picture, tags);
}

static pxl_picture with_density(struct pxl_builder *b, pxl_picture picture, double x, double y)
{
    const bool swaps = picture.reframing & PXL_TRANSPOSED;
    struct pxl_tags *tags = pxl_tags_to_edit(b, &picture);
    if (!tags || pxl_tags_change_density(tags, swaps ? y : x, swaps ? x : y, &b->error) != PIXCL_OK)
        return picture;
    return pxl_tagged(b, picture, tags);
}

static pxl_picture with_density_text(struct pxl_builder *b, pxl_picture picture, const char *text)
{
    double x = 0, y = 0;
    bool is_read = text && pxl_scan_number(&text, &x);
    y = x;
    if (is_read && *text == 'x') {
        text++;
        is_read = pxl_scan_number(&text, &y);
    }
    if (text && (!is_read || *text))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected pixels an inch, as in 300 or 300x150");
    return with_density(b, picture, x, y);
}

static pxl_picture with_text(struct pxl_builder *b, pxl_picture picture, const char *keyword,
                             const char *text)
{
    struct pxl_tags *tags = pxl_tags_to_edit(b, &picture);
    if (!tags || pxl_tags_set_text(tags, keyword, text && *text ? text : NULL, &b->error))
        return picture;
    return pxl_tagged(b, picture, tags);
}

pxl_picture pxl_with_metadata(struct pxl_builder *b, pxl_picture picture, const char *name,
                              struct pxl_blob value)
{
    if (value.size > PXL_MAX_TAG_BYTES)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%zu bytes are past the limit of %d", value.size,
                   PXL_MAX_TAG_BYTES);
    if (pxl_failed(b) || check_name(name, &b->error) != PIXCL_OK)
        return picture;
    if (block_named(name) < PXL_BLOCKS)
        return pxl_with_block(b, picture, block_named(name), value);

    char *text = value.bytes ? PXL_SCRATCH(b, char, value.size + 1) : NULL;
    if (text && strlen(memcpy(text, value.bytes, value.size)) < value.size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the text holds a null byte");
    if (pxl_same_name(name, "density"))
        return with_density_text(b, picture, text);
    if (pxl_same_name(name, "comment"))
        return with_text(b, picture, "Comment", text);
    struct pxl_tags *tags = pxl_tags_to_edit(b, &picture);
    if (!tags || pxl_tags_set_field(tags, field_named(name), text, &b->error) != PIXCL_OK)
        return picture;
    return pxl_tagged(b, picture, tags);
}

struct density_args {
    double x, y;
    int units;
};

static pxl_picture lower_density(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct density_args *args = given;
    const double inch = args->units == PXL_PER_CENTIMETRE ? 2.54 : 1;
    return with_density(b, in, args->x * inch, (args->y > 0 ? args->y : args->x) * inch);
}

static const struct pxl_keyword units[] = {{"PixelsPerInch", PXL_PER_INCH},
                                           {"PixelsPerCentimeter", PXL_PER_CENTIMETRE},
                                           {"Undefined", PXL_PER_INCH},
                                           {0}};

static const struct pxl_param density_params[] = {
    {"x", &pxl_number, offsetof(struct density_args, x), .max = 1e6, .initial = "72",
     .help = "The pixels to a unit across, or 0 to remove the density"},
    {"y", &pxl_number, offsetof(struct density_args, y), .max = 1e6,
     .help = "The pixels to a unit down; by default the same"},
    {"units", &pxl_choice, offsetof(struct density_args, units), .keywords = units,
     .initial = "PixelsPerInch", .help = "What those count"},
};

const struct pxl_op pxl_op_density = {
    .name = "density",
    .help = "Say how large the picture is to be printed, and change no pixel",
    .departures = "Each format is written in its usual unit, and a density without a unit is in "
                  "inches.",
    PXL_PARAMS(struct density_args, density_params),
    .lower = lower_density,
};

struct comment_args {
    const char *text, *keyword;
};

static pxl_picture lower_comment(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct comment_args *args = given;
    return with_text(b, in, args->keyword, args->text);
}

static const struct pxl_param comment_params[] = {
    {"text", &pxl_string, offsetof(struct comment_args, text),
     .help = "What it says; without any, it is removed"},
    {"keyword", &pxl_string, offsetof(struct comment_args, keyword), .initial = "Comment",
     .help = "Its name. Only PNG holds texts of other names"},
};

static const struct pxl_step comment_steps[] = {
    {"-comment", "TEXT", .gives = {"text"}, .example = "-comment 'From the archive'"},
    {"+comment", .help = "Remove the comment", .example = "+comment"},
};

const struct pxl_op pxl_op_comment = {
    .name = "comment",
    .help = "Replace the comment",
    .departures = "A text that starts with @ is no file's name.",
    PXL_PARAMS(struct comment_args, comment_params),
    .lower = lower_comment,
    PXL_STEPS(comment_steps),
};
