/* Drawing what MVG describes: figures, text, single pixels, floods and other pictures. */
#include <math.h>

#include "color/profile.h"
#include "ops/compose/operators.h"
#include "ops/core/fuzz.h"
#include "ops/core/op.h"
#include "ops/draw/flood.h"
#include "ops/files/load.h"
#include "ops/geometry/resize.h"
#include "text/figures.h"
#include "text/mvg.h"
#include "text/texture.h"
#include "text/typeset.h"

struct draw_args {
    struct pxl_text_style style;
    const char *primitives;
    double fuzz;
    struct pxl_rgba border;
    const pxl_picture *texture;
};

struct artist {
    struct pxl_builder *b;
    struct pxl_mvg mvg;
    struct pxl_fonts fonts;
    struct pxl_font_choice choice; /* the latest, */
    struct pxl_font_file file;     /* and what it led to */
    double fuzz; /* ImageMagick counts -fuzz for both colours here, which widens it */
};

/* An opacity takes the place of a colour's own alpha, unless that is "none". */
static void fade(struct pxl_rgba *color, double opacity)
{
    if (opacity < 1 && color->ch[PXL_A] > 0)
        color->ch[PXL_A] = (float)opacity;
}

static struct pxl_text_style style_of(const struct pxl_mvg_state *state)
{
    struct pxl_text_style style = state->style;
    fade(&style.paint.fill, state->fill_opacity);
    fade(&style.paint.stroke_color, state->stroke_opacity);
    return style;
}

/* Reads a point, and gives it in the picture's coordinates. */
static struct pxl_spot read_spot(struct artist *a)
{
    double v[2];
    pxl_mvg_numbers(a->b, &a->mvg.cursor, v, 2);
    return pxl_placed_spot(&a->mvg.state.placing, (struct pxl_spot){v[0], v[1]});
}

static int nearest(double v)
{
    return (int)fmin(fmax(ceil(v - 0.5), -PXL_MAX_SIDE), PXL_MAX_SIDE);
}

static void paint_pixel(struct artist *a, int x, int y)
{
    struct pxl_path path = {a->b, PXL_IN_PLACE};
    pxl_path_rectangle(&path, (struct pxl_spot){x - 0.5, y - 0.5},
                       (struct pxl_spot){x + 0.5, y + 0.5});
    pxl_draw_mark(
        &a->mvg.drawing, &path,
        (struct pxl_ink){PXL_SHADE_AREA, style_of(&a->mvg.state).paint.fill, .reach = 0.5});
    pxl_path_free(&path);
}

static void draw_point(struct artist *a)
{
    const struct pxl_spot at = read_spot(a);
    paint_pixel(a, nearest(at.x), nearest(at.y));
}

static void flood(struct artist *a, bool only_alpha)
{
    static const struct pxl_keyword methods[] = {
        {"point", PXL_FLOOD_POINT},      {"replace", PXL_FLOOD_ALIKE},
        {"floodfill", PXL_FLOOD_JOINED}, {"filltoborder", PXL_FLOOD_BOUNDED},
        {"reset", PXL_FLOOD_ALL},        {0}};
    const struct pxl_spot at = read_spot(a);
    const struct pxl_flood flood = {(enum pxl_flood_method)pxl_mvg_choice(&a->mvg, methods),
                                    nearest(at.x),
                                    nearest(at.y),
                                    a->fuzz,
                                    style_of(&a->mvg.state).paint.fill,
                                    a->mvg.state.border,
                                    only_alpha};
    if (flood.method == PXL_FLOOD_POINT && !only_alpha && flood.color.ch[PXL_A] == 1)
        paint_pixel(a, flood.x, flood.y); /* which costs no stage of its own */
    else if (!pxl_failed(a->b))
        a->mvg.drawing.picture = pxl_flooded(a->b, pxl_drawn(&a->mvg.drawing), &flood);
}

static void draw_color(struct artist *a)
{
    flood(a, false);
}

static void draw_alpha(struct artist *a)
{
    flood(a, true);
}

static void draw_text(struct artist *a)
{
    const struct pxl_text_style style = style_of(&a->mvg.state);
    const struct pxl_spot at = read_spot(a);
    const struct pxl_lines lines = pxl_lines_of(a->b, pxl_mvg_word(&a->mvg));
    if (!a->file.path || style.font.name != a->choice.name ||
        style.font.family != a->choice.family || style.font.weight != a->choice.weight ||
        style.font.slant != a->choice.slant) {
        a->choice = style.font;
        a->file = pxl_look_up_font(a->b, &a->choice);
    }
    struct pxl_font *font = pxl_font_open(&a->fonts, a->file, pxl_style_size(a->b, &style));
    struct pxl_placing placing = a->mvg.state.placing;
    placing.x0 = at.x;
    placing.y0 = at.y;
    if (font)
        pxl_typeset(&a->mvg.drawing, font, &style, lines, placing);
}

/* "image OPERATOR X,Y W,H FILE", where a size of 0,0 is the file's own. */
static void draw_image(struct artist *a)
{
    struct pxl_builder *b = a->b;
    const struct pxl_mvg_state *state = &a->mvg.state;
    const struct pxl_operator how = {pxl_mvg_choice(&a->mvg, pxl_operators)};
    const struct pxl_spot at = read_spot(a);
    double size[2];
    pxl_mvg_numbers(b, &a->mvg.cursor, size, 2);
    const char *path = pxl_mvg_word(&a->mvg);
    if (state->placing.xx != 1 || state->placing.yy != 1 || state->placing.xy != 0 ||
        state->placing.yx != 0 || state->fill_opacity < 1)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "an image can be moved, but not turned, scaled or faded");
    if (pxl_failed(b))
        return;
    pxl_picture below = pxl_drawn(&a->mvg.drawing), image = pxl_load_path(b, path);
    if (pxl_failed(b))
        return;
    image = pxl_in_scale_of(b, image, &below);
    pxl_match_profiles(b, &below, &image, 1);
    if (size[0] != 0 && size[1] != 0)
        image = pxl_resize(b, image, (struct pxl_size){round(size[0]), round(size[1])},
                           PXL_FILTER_AUTO);
    const struct pxl_rect rect =
        pxl_geometry_place(&(struct pxl_geometry){.x = nearest(at.x), .y = nearest(at.y)},
                           (enum pxl_gravity)PXL_MAX(state->style.gravity, PXL_NORTH_WEST),
                           (struct pxl_size){image.width, image.height}, below.width, below.height);
    a->mvg.drawing.picture = pxl_compose(b, how, image, below, rect.x0, rect.y0);
}

static void draw_figure(struct artist *a, const char *keyword)
{
    struct pxl_path path = {a->b, a->mvg.state.placing};
    const struct pxl_text_style style = style_of(&a->mvg.state);
    if (pxl_same_keyword(keyword, "path"))
        pxl_mvg_path_data(&path, pxl_mvg_word(&a->mvg));
    else if (!pxl_mvg_figure(&path, keyword, &a->mvg.cursor))
        pxl_refuse(a->b, PIXCL_ERR_ARGUMENT, "pixcl has no such keyword of drawing");
    pxl_draw_shape(&a->mvg.drawing, &path, &style.paint);
    pxl_path_free(&path);
}

static void run_keyword(struct artist *a, const char *keyword)
{
    static const struct {
        const char *name;
        void (*draw)(struct artist *a);
    } primitives[] = {{"point", draw_point}, {"color", draw_color}, {"alpha", draw_alpha},
                      {"matte", draw_alpha}, {"text", draw_text},   {"image", draw_image}};
    for (int i = 0; i < COUNT(primitives); i++) {
        if (pxl_same_keyword(keyword, primitives[i].name)) {
            primitives[i].draw(a);
            return;
        }
    }
    if (!pxl_mvg_set(&a->mvg, keyword))
        draw_figure(a, keyword);
}

static pxl_picture drawn(struct pxl_builder *b, pxl_picture in, const void *given,
                         const struct pxl_text_style *style)
{
    const struct draw_args *args = given;
    struct artist a = {b,
                       {{b, in}, {*style, PXL_IN_PLACE, 1, 1, args->border}},
                       {b},
                       .fuzz = args->fuzz * M_SQRT2};
    struct pxl_paint *paint = &a.mvg.state.style.paint;
    paint->antialias = args->style.antialias;
    paint->even_odd = true;
    paint->stroke.miter_limit = 10;
    if (!pxl_mvg_start(&a.mvg, args->primitives))
        return in;
    for (const char *keyword; (keyword = pxl_mvg_keyword(&a.mvg));) {
        run_keyword(&a, keyword);
        if (pxl_failed(b))
            pxl_error_prefix(&b->error, "%.40s", keyword);
    }
    return pxl_drawn(&a.mvg.drawing);
}

static pxl_picture lower_draw(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct draw_args *args = given;
    return pxl_with_texture(b, in, args->texture, drawn, args, args->style);
}

static const struct pxl_param draw_params[] = {
    {"primitives", &pxl_string, offsetof(struct draw_args, primitives), .required = true,
     .help = "What to draw, in MVG, as in 'fill red circle 50,50 50,10'"},
    PXL_STYLE_PARAMS,
    PXL_FUZZ_PARAM(struct draw_args),
    {"border_color", &pxl_color, offsetof(struct draw_args, border), .initial = "#dfdfdf",
     .setting = "-bordercolor", .help = "The colour of a border"},
    PXL_TEXTURE_PARAM(struct draw_args),
};

const struct pxl_op pxl_op_draw = {
    .name = "draw",
    .help = "Draw shapes, text and other images on the image",
    .departures = "Gradients, patterns, masks and clipping are lacking. An image gains no extra "
                  "row and column. Text is as for -annotate, and "
                  "its outline is never dashed. Primitives that start with @ name no file.",
    PXL_PARAMS(struct draw_args, draw_params),
    .lower = lower_draw,
    .colors = true,
    .hides = true,
    PXL_STEP("-draw", "PRIMITIVES", .gives = {"primitives"},
             .example = "-fill '#ffd70080' -stroke white -strokewidth 3 -draw 'roundRectangle "
                        "20,20 140,90 12,12'"),
};
