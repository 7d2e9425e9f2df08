#include "graph/picture.h"

#include <math.h>
#include <stdlib.h>

#include "graph/picture.maths.h"

/* The fields of a pixcl_format. */
enum {
    CHANNELS_MASK = 0xf,
    REVERSED = 0x10,
    LAYOUT_MASK = 0xff,
    SAMPLE_SHIFT = 8,
    SAMPLE_MASK = 0xf
};

bool pxl_format_is_valid(pixcl_format format)
{
    const unsigned layout = format & LAYOUT_MASK;
    const unsigned sample = format & ~(unsigned)(LAYOUT_MASK | PIXCL_PREMULTIPLIED);
    return ((layout >= PIXCL_GRAY && layout <= PIXCL_RGBA) || layout == PIXCL_BGR ||
            layout == PIXCL_BGRA) &&
           (sample == PIXCL_U8 || sample == PIXCL_U16 || sample == PIXCL_F32);
}

struct pxl_layout pxl_format_layout(pixcl_format format)
{
    return (struct pxl_layout){(enum pxl_sample)(format >> SAMPLE_SHIFT & SAMPLE_MASK),
                               (int)(format & CHANNELS_MASK)};
}

pixcl_format pxl_layout_format(struct pxl_layout layout)
{
    return (pixcl_format)layout.sample << SAMPLE_SHIFT | (pixcl_format)layout.channels;
}

pixcl_format pxl_natural_format(const pxl_picture *picture)
{
    const int channels = (picture->implies_color || !pxl_is_gray(picture) ? 3 : 1) +
                         (picture->has_alpha || picture->implies_alpha);
    return pxl_layout_format((struct pxl_layout){picture->depth, channels});
}

/* Where a format stores the colour channel `channel`. */
static int stored_at(pixcl_format format, int channel)
{
    return (format & CHANNELS_MASK) < 3 ? 0 : format & REVERSED ? PXL_B - channel : channel;
}

pxl_picture pxl_resized(struct pxl_builder *b, pxl_picture picture, double width, double height)
{
    const bool fits = pxl_check_size(b, width, height);
    picture.reframing |= width != picture.width || height != picture.height ? PXL_CUT : 0;
    picture.page_is_stored = false;
    picture.width = fits ? (int)width : 1;
    picture.height = fits ? (int)height : 1;
    picture.page = pxl_bounds(&picture);
    return picture;
}

pxl_picture pxl_picture_of(struct pxl_builder *b, struct pxl_source *source, pixcl_format format)
{
    const struct pxl_layout layout = source->pixels.layout;
    pxl_picture picture = {.has_alpha = layout.channels % 2 == 0,
                           .implies_color = layout.channels > 2,
                           .depth = layout.sample};
    picture = pxl_resized(b, picture, source->pixels.rect.x1, source->pixels.rect.y1);
    picture.reframing = 0;
    picture.premultiplied = picture.has_alpha && (format & PIXCL_PREMULTIPLIED);

    pxl_value stored[4];
    pxl_read_source(b, source, stored);
    for (int c = PXL_R; c <= PXL_B; c++)
        picture.ch[c] = stored[stored_at(format, c)];
    picture.ch[PXL_A] = picture.has_alpha ? stored[layout.channels - 1] : pxl_constant(1);
    return picture;
}

/* The inputs of the group that gives `value`, if it comes from `stage`; else NULL. */
static const pxl_value *inputs_of(pxl_value value, const struct pxl_stage *stage)
{
    const struct pxl_node *node = value.node;
    if (!node || node->kind != PXL_NODE_POINT || node->call.stage != stage)
        return NULL;
    return &node->inputs[value.lane / stage->outputs * stage->inputs];
}

/* The scale is a power of two, so that nothing is rounded. */
static pxl_picture scale_integers(struct pxl_builder *b, pxl_picture picture,
                                  struct pxl_datatype datatype, int direction)
{
    const int bits = datatype.full_bits ? datatype.full_bits
                                        : 8 * datatype.bytes - (datatype.kind == PXL_SIGNED);
    if (datatype.bytes && datatype.kind != PXL_FLOATING)
        pxl_point_each(b, PXL_CALL(scaled, ldexpf(1, direction * bits)), picture.ch,
                       pxl_channel_count(&picture), picture.ch);
    return picture;
}

pxl_picture pxl_with_datatype(struct pxl_builder *b, pxl_picture picture,
                              struct pxl_datatype datatype)
{
    picture.datatype = datatype;
    return scale_integers(b, picture, datatype, -1);
}

pxl_picture pxl_without_datatype(struct pxl_builder *b, pxl_picture picture)
{
    picture = scale_integers(b, picture, picture.datatype, 1);
    picture.datatype = (struct pxl_datatype){0};
    return picture;
}

pxl_picture pxl_in_scale_of(struct pxl_builder *b, pxl_picture picture, const pxl_picture *other)
{
    if (picture.depth != PXL_F32 || other->depth != PXL_F32 ||
        memcmp(&picture.datatype, &other->datatype, sizeof picture.datatype) == 0)
        return picture;
    /* Alpha is a share, in any type. */
    pxl_picture scaled = picture = pxl_straight(b, picture);
    scaled = pxl_with_datatype(b, pxl_without_datatype(b, scaled), other->datatype);
    scaled.ch[PXL_A] = picture.ch[PXL_A];
    return scaled;
}

/* The source node that `value` is read from with no arithmetic, or NULL. */
static const struct pxl_node *moved_from(pxl_value value)
{
    while (value.node && (value.node->kind == PXL_NODE_VIEW ||
                          (value.node->kind == PXL_NODE_GATHER && value.node->gather.only_moves)))
        value = value.node->inputs[value.lane];
    return value.node && value.node->kind == PXL_NODE_SOURCE ? value.node : NULL;
}

pixcl_format pxl_exact_format(const pxl_picture *picture)
{
    const struct pxl_node *source = moved_from(picture->ch[PXL_R]);
    for (int c = PXL_G; c <= PXL_A; c++)
        if (moved_from(picture->ch[c]) != source && !pxl_is_constant(picture->ch[c], 1))
            source = NULL;
    const struct pxl_layout layout = {source ? source->source->pixels.layout.sample : PXL_F32,
                                      (pxl_is_gray(picture) ? 1 : 3) + picture->has_alpha};
    return pxl_layout_format(layout) | (picture->premultiplied ? PIXCL_PREMULTIPLIED : 0);
}

static pxl_picture scale_by_alpha(struct pxl_builder *b, pxl_picture picture, struct pxl_call call)
{
    const bool gray = pxl_is_gray(&picture);
    pxl_point(b, call, picture.ch, picture.ch);
    if (gray)
        picture.ch[PXL_G] = picture.ch[PXL_B] = picture.ch[PXL_R];
    return picture;
}

pxl_picture pxl_straight(struct pxl_builder *b, pxl_picture picture)
{
    if (picture.premultiplied && !pxl_is_constant(picture.ch[PXL_A], 1))
        picture = scale_by_alpha(b, picture, PXL_PLAIN(unpremultiply));
    picture.premultiplied = false;
    return picture;
}

/* Steps back over an unpremultiplication, if nothing has changed the picture since. */
static bool undo_unpremultiply(pxl_picture *picture)
{
    pxl_picture before = *picture;
    for (int c = PXL_R; c <= PXL_B; c++) {
        const pxl_value *inputs = inputs_of(picture->ch[c], &stage_unpremultiply);
        if (!inputs || !pxl_same_value(inputs[PXL_A], picture->ch[PXL_A]))
            return false;
        before.ch[c] = inputs[picture->ch[c].lane];
    }
    *picture = before;
    return true;
}

pxl_picture pxl_premultiplied(struct pxl_builder *b, pxl_picture picture)
{
    if (!picture.premultiplied && !pxl_is_constant(picture.ch[PXL_A], 1) &&
        !undo_unpremultiply(&picture)) {
        bool finite = picture.depth != PXL_F32; /* whose alpha may be huge too */
        for (int c = PXL_R; c <= PXL_A; c++)
            finite &= picture.ch[c].node && picture.ch[c].node->finite;
        picture = scale_by_alpha(b, picture, PXL_PLAIN(premultiply));
        if (picture.ch[PXL_R].node)
            picture.ch[PXL_R].node->finite = finite;
    }
    picture.premultiplied = picture.has_alpha;
    return picture;
}

static pxl_picture change_transfer(struct pxl_builder *b, pxl_picture picture, struct pxl_call call,
                                   const struct pxl_stage *inverse)
{
    picture = pxl_straight(b, picture);
    picture.linear = !picture.linear;
    const pxl_value *before[3];
    bool cancels = true;
    for (int c = PXL_R; c <= PXL_B; c++) {
        before[c] = inputs_of(picture.ch[c], inverse);
        cancels &= before[c] != NULL;
    }
    if (!cancels)
        pxl_point_each(b, call, picture.ch, 3, picture.ch);
    for (int c = PXL_R; cancels && c <= PXL_B; c++)
        picture.ch[c] = *before[c];
    return picture;
}

pxl_picture pxl_linear(struct pxl_builder *b, pxl_picture picture)
{
    return picture.linear ? picture
                          : change_transfer(b, picture, PXL_PLAIN(to_linear), &stage_to_srgb);
}

pxl_picture pxl_srgb(struct pxl_builder *b, pxl_picture picture)
{
    return picture.linear ? change_transfer(b, picture, PXL_PLAIN(to_srgb), &stage_to_linear)
                          : picture;
}

pxl_value pxl_before_conversion(pxl_value value)
{
    const bool converted = inputs_of(value, &stage_unpremultiply) ||
                           inputs_of(value, &stage_to_linear) || inputs_of(value, &stage_to_srgb);
    return converted ? value.node->inputs[value.lane] : pxl_constant(0);
}

pxl_value pxl_luma(struct pxl_builder *b, const pxl_picture *picture)
{
    return pxl_is_gray(picture) ? picture->ch[PXL_R] : pxl_point1(b, PXL_PLAIN(luma), picture->ch);
}

/* Devices differ in the bits of a NaN that they compute, and in whether they keep denormals. */
static void settle_floats(struct pxl_builder *b, pxl_value *values, int count)
{
    pxl_value computed[4] = {{0}};
    for (int i = 0; i < count; i++)
        if (values[i].node && !values[i].node->finite && !moved_from(values[i]))
            computed[i] = values[i];
    pxl_point_each(b, PXL_PLAIN(settled), computed, count, computed);
    for (int i = 0; i < count; i++)
        values[i] = computed[i].node ? computed[i] : values[i];
}

struct pxl_goal pxl_picture_goal(struct pxl_builder *b, pxl_picture picture, pixcl_format format)
{
    struct pxl_goal goal = {.area = pxl_bounds(&picture), .layout = pxl_format_layout(format)};
    const int channels = goal.layout.channels;
    const bool has_alpha = channels % 2 == 0;
    picture = has_alpha && (format & PIXCL_PREMULTIPLIED) ? pxl_premultiplied(b, picture)
                                                          : pxl_straight(b, picture);
    if (goal.layout.sample == PXL_F32)
        picture = pxl_without_datatype(b, picture);
    else if (picture.datatype.full_bits) /* whose scale is one more than that integer */
        pxl_point_each(b, PXL_CALL(scaled, 1 / (1 - ldexpf(1, -picture.datatype.full_bits))),
                       picture.ch, 3, picture.ch);
    for (int c = PXL_R; c <= PXL_B; c++)
        goal.channels[stored_at(format, c)] = picture.ch[c];
    if (channels < 3)
        goal.channels[0] = pxl_luma(b, &picture);
    if (has_alpha)
        goal.channels[channels - 1] = picture.ch[PXL_A];
    if (goal.layout.sample == PXL_F32)
        settle_floats(b, goal.channels, channels);
    return goal;
}

void pxl_picture_retain(const pxl_picture *picture)
{
    for (int c = PXL_R; c <= PXL_A; c++)
        pxl_node_retain(picture->ch[c].node);
    if (picture->metadata)
        atomic_fetch_add(&picture->metadata->references, 1);
}

void pxl_picture_release(const pxl_picture *picture)
{
    for (int c = PXL_R; c <= PXL_A; c++)
        pxl_node_release(picture->ch[c].node);
    if (picture->metadata && atomic_fetch_sub(&picture->metadata->references, 1) == 1)
        free(picture->metadata);
}
