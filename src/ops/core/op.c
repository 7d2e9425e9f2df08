#include "ops/core/op.h"

#include <assert.h>
#include <math.h>

#include "color/model.h"
#include "color/profile.h"

static void add(struct pxl_step_args *args, pixcl_arg arg)
{
    assert(args->count < COUNT(args->items));
    args->items[args->count++] = arg;
}

void pxl_step_number(struct pxl_step_args *args, const char *name, double number)
{
    if (!isnan(number))
        add(args, (pixcl_arg)PIXCL_NUMBER(name, number));
}

void pxl_step_text(struct pxl_step_args *args, const char *name, const char *text)
{
    add(args, (pixcl_arg)PIXCL_TEXT(name, text));
}

static bool is_separator(char c)
{
    return c == 'x' || c == 'X' || c == ',';
}

bool pxl_step_scan(struct pxl_step_args *args, const char *text, double *numbers, int most,
                   bool *percent)
{
    for (int i = 0; i < most; i++)
        numbers[i] = NAN;
    if (percent)
        *percent = strchr(text, '%') != NULL;

    const char *cursor = pxl_skip_spaces(text);
    int count = *cursor == 'x' || *cursor == 'X';
    do {
        if (count > 0 && is_separator(*cursor))
            cursor = pxl_skip_spaces(cursor + 1);
        if (count == most || !pxl_scan_number(&cursor, &numbers[count++])) {
            pxl_refuse(args->b, PIXCL_ERR_ARGUMENT,
                       *cursor ? "cannot read '%.40s'" : "a number is missing%s", cursor);
            return false;
        }
        cursor = pxl_skip_spaces(cursor + (*cursor == '%'));
    } while (*cursor);
    return true;
}

pxl_picture pxl_keep_channels(struct pxl_builder *b, pxl_picture before, pxl_picture after,
                              unsigned channels)
{
    if (pxl_model_of(&before) == PXL_MODEL_CMYK)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "this step cannot change CMYK; convert it with -colorspace sRGB");
    const unsigned all = before.has_alpha ? 0xf : 0x7;
    if ((channels & all) == all)
        return after;
    before = pxl_straight(b, before);
    after = pxl_straight(b, after);
    for (int c = 0; c < pxl_channel_count(&before); c++)
        if (channels >> c & 1)
            before.ch[c] = after.ch[c];
    return before;
}

pxl_picture pxl_map_channels(struct pxl_builder *b, pxl_picture in, struct pxl_call call,
                             unsigned channels)
{
    pxl_picture out = in = pxl_straight(b, in);
    pxl_point_each(b, call, in.ch, pxl_channel_count(&in), out.ch);
    return pxl_keep_channels(b, in, out, channels);
}

pxl_picture pxl_map_color(struct pxl_builder *b, pxl_picture picture, struct pxl_call call,
                          const pxl_value *inputs)
{
    const bool gray = pxl_is_gray(&picture);
    pxl_point(b, call, inputs, picture.ch);
    if (gray)
        picture.ch[PXL_G] = picture.ch[PXL_B] = picture.ch[PXL_R];
    return picture;
}

bool pxl_step_gives(const struct pxl_step_args *args, const char *name)
{
    for (int i = 0; i < args->count; i++)
        if (strcmp(args->items[i].name, name) == 0)
            return true;
    return false;
}

void pxl_match_colors(struct pxl_builder *b, const struct pxl_op *op, pxl_picture *picture,
                      void *args)
{
    for (int i = 0; i < op->param_count; i++)
        if (op->params[i].type == &pxl_color)
            pxl_match_color(b, picture, (struct pxl_rgba *)((char *)args + op->params[i].offset));
}
