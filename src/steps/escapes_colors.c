#include "steps/escapes_colors.h"

#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"
#include "engine/pipe.h"
#include "engine/render.h"

static double full_scale(const struct pxl_inquiry *q)
{
    return q->depth > 8 ? UINT16_MAX : UINT8_MAX;
}

static unsigned code_of(double value, double full)
{
    return value > 0 ? (unsigned)lround(fmin(value, 1) * full) : 0;
}

static bool is_eight_bit(const struct pxl_inquiry *q, const double rgba[4])
{
    bool is_exact = true;
    for (int c = 0; c < 3 + q->has_alpha; c++)
        is_exact &= fabs(rgba[c] * UINT8_MAX - code_of(rgba[c], UINT8_MAX)) < 1e-4;
    return is_exact;
}

/* In the unit that the colour's space has for that channel. */
static void say_channel(struct pxl_inquiry *q, const double rgba[4], int c)
{
    const enum pxl_model model = pxl_model_of(q->picture);
    const bool has_hue = model == PXL_MODEL_HSL || model == PXL_MODEL_HSB;
    const double v = rgba[c];
    if (has_hue && c == 0) {
        pxl_say_number(q, 360 * v);
    } else if (model == PXL_MODEL_LAB) {
        pxl_say_number(q, c ? UINT8_MAX * (v - 0.5) : 100 * v);
    } else if (model == PXL_MODEL_YCBCR || model == PXL_MODEL_CMY) {
        pxl_say_number(q, UINT8_MAX * v);
    } else if (!has_hue && is_eight_bit(q, rgba)) {
        pxl_say(q, "%u", code_of(v, UINT8_MAX));
    } else {
        pxl_say_number(q, 100 * v);
        pxl_say(q, "%%");
    }
}

void pxl_say_color(struct pxl_inquiry *q, const double rgba[4])
{
    pxl_say(q, "%s%s", pxl_inquiry_space(q).function, q->has_alpha ? "a" : "");
    for (int c = 0; c < (q->is_gray ? 1 : 3); c++) {
        pxl_say(q, c ? "," : "(");
        say_channel(q, rgba, c);
    }
    if (q->has_alpha)
        pxl_say(q, ",%.*g", q->subject.precision, rgba[PXL_A]);
    pxl_say(q, ")");
}

/* Of two names for one colour, ImageMagick takes cyan and magenta, and X11's numbered greys. */
static bool say_name(struct pxl_inquiry *q, uint32_t rgb)
{
    static const struct {
        uint32_t rgb;
        const char *name;
    } names[] = {
        {0x00ffff, "cyan"},
        {0xff00ff, "magenta"},
#define COLOR(name, rgb) {rgb, #name},
#include "color/names.def"
#undef COLOR
    };
    const uint32_t gray = rgb & 0xff, percent = (gray * 100 + 127) / 255;
    if (rgb == gray * 0x010101 && percent % 100 && floor(percent * 2.55 + 0.5) == gray) {
        pxl_say(q, "grey%u", percent);
        return true;
    }
    for (int i = 0; i < COUNT(names); i++) {
        if (names[i].rgb == rgb) {
            pxl_say(q, "%s", names[i].name);
            return true;
        }
    }
    return false;
}

void pxl_say_color_name(struct pxl_inquiry *q, const double rgba[4])
{
    const uint32_t rgb = code_of(rgba[PXL_R], UINT8_MAX) << 16 |
                         code_of(rgba[PXL_G], UINT8_MAX) << 8 | code_of(rgba[PXL_B], UINT8_MAX);
    const bool may_have_name =
        strcmp(pxl_inquiry_space(q).name, "sRGB") == 0 && is_eight_bit(q, rgba);
    if (may_have_name && rgb == 0 && rgba[PXL_A] == 0)
        pxl_say(q, "none");
    else if (!may_have_name || rgba[PXL_A] != 1 || !say_name(q, rgb))
        pxl_say_color(q, rgba);
}

void pxl_say_hex(struct pxl_inquiry *q, const double rgba[4])
{
    for (int c = 0; c < 3 + q->has_alpha; c++)
        pxl_say(q, "%0*X", q->depth > 8 ? 4 : 2, code_of(rgba[c], full_scale(q)));
}

static int by_color(const void *a, const void *b)
{
    const struct pxl_color_count *first = a, *second = b;
    return (first->color > second->color) - (first->color < second->color);
}

void pxl_say_histogram(struct pxl_inquiry *q, const struct pxl_census *census)
{
    if (!census->colors)
        return;
    qsort(census->colors, census->color_count, sizeof *census->colors, by_color);
    for (size_t i = 0; i < census->color_count && !q->text->failed; i++) {
        if (pxl_check_cancelled(&q->b.error) != PIXCL_OK)
            return;
        double rgba[4];
        pxl_unpack_color(census->colors[i].color, rgba);
        pxl_say(q, "%14lld: ", (long long)census->colors[i].count);
        for (int c = 0; c < 3 + q->has_alpha; c++)
            pxl_say(q, "%c%g", c ? ',' : '(', rgba[c] * full_scale(q));
        pxl_say(q, ") #");
        pxl_say_hex(q, rgba);
        pxl_say(q, " ");
        pxl_say_color_name(q, rgba);
        pxl_say(q, "\n");
    }
}

pixcl_status pxl_list_colors(const struct pxl_subject *subject, int depth, struct pxl_text *text,
                             pixcl_error *err)
{
    struct pxl_inquiry q;
    pxl_inquiry_start(&q, subject, text);
    q.depth = depth ? depth : q.depth;
    pxl_take_census(&q.b, *q.picture, depth && depth <= 8 ? PXL_U8 : PXL_U16, PXL_ALL_COLORS,
                    &q.census);
    pxl_say_histogram(&q, &q.census);
    return pxl_inquiry_finish(&q, err);
}

struct lister {
    struct pxl_writer writer;
    struct pxl_inquiry *q;
    double steps; /* that -depth rounds to, or 0 */
    int y;
};

static void say_pixel(const struct lister *l, int x, const float *pixel)
{
    struct pxl_inquiry *q = l->q;
    double rgba[4];
    for (int c = 0; c < 4; c++)
        rgba[c] = l->steps ? code_of(pixel[c], l->steps) / l->steps : pixel[c];
    pxl_say(q, "%d,%d: ", x, l->y);
    for (int c = 0; c < 4; c++)
        if (c == PXL_R || (c == PXL_A ? q->has_alpha : !q->is_gray))
            pxl_say(q, "%c%u", c ? ',' : '(', code_of(rgba[c], full_scale(q)));
    pxl_say(q, ")  #");
    pxl_say_hex(q, rgba);
    pxl_say(q, "  ");
    pxl_say_color_name(q, rgba);
    pxl_say(q, "\n");
}

static pixcl_status list_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                              int count, pixcl_error *err)
{
    struct lister *l = (struct lister *)writer;
    for (int y = 0; y < count; y++, l->y++, rows += stride) {
        TRY(pxl_check_cancelled(err));
        for (int x = 0; x < l->q->picture->width; x++)
            say_pixel(l, x, (const float *)rows + (size_t)x * 4);
        if (l->q->text->failed)
            return pxl_out_of_memory(err);
    }
    return PIXCL_OK;
}

pixcl_status pxl_list_pixels(const struct pxl_subject *subject, int depth, struct pxl_text *text,
                             pixcl_error *err)
{
    struct pxl_inquiry q;
    pxl_inquiry_start(&q, subject, text);
    q.depth = depth ? depth : q.depth;
    pxl_picture picture = *q.picture;
    picture.datatype = (struct pxl_datatype){0}; /* so that full scale is 1 */
    pxl_say(&q, "# ImageMagick pixel enumeration: %d,%d,0,%.0f,%s%s\n", picture.width,
            picture.height, full_scale(&q), pxl_inquiry_space(&q).function, q.has_alpha ? "a" : "");
    struct lister l = {{list_rows}, &q, depth > 0 && depth <= 16 ? (1 << depth) - 1 : 0};
    const struct pxl_goal goal = pxl_picture_goal(&q.b, picture, PIXCL_RGBA | PIXCL_F32);
    struct pxl_sink sink = pxl_writer_sink(&l.writer);
    if (!pxl_failed(&q.b))
        pxl_render(q.b.context, &goal, &sink, &q.b.error);
    return pxl_inquiry_finish(&q, err);
}
