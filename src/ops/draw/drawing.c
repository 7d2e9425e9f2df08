#include "ops/draw/drawing.h"

#include <math.h>
#include <stdlib.h>

#include "ops/core/blend.h"

#define RASTER_SPEED 2e9

struct pxl_marks {
    struct pxl_source source;
    struct pxl_arena arena;
    struct pxl_mark *top, *bottom;
    struct pxl_marks *earlier; /* the layer that holds the marks under `bottom`, or NULL */
    struct pxl_rect rect;
    bool is_gray, is_one_color;
    pxl_picture laid; /* the picture with it on top; only to be compared */
};

static struct pxl_marks *marks_of(struct pxl_source *source)
{
    return (struct pxl_marks *)source;
}

/* In a loop, since the chain of earlier layers may be long. */
static void destroy_marks(struct pxl_source *source)
{
    for (struct pxl_marks *layer = marks_of(source), *earlier; layer; layer = earlier) {
        earlier = layer->earlier;
        pxl_arena_free(&layer->arena);
        free(layer);
        if (earlier && atomic_fetch_sub(&earlier->source.references, 1) != 1)
            break;
    }
}

static void release_marks(void *layer)
{
    pxl_source_release(layer);
}

static pixcl_status open_marks(struct pxl_source *source, const struct pxl_port_request *request,
                               struct pxl_port **port, pixcl_error *err)
{
    const struct pxl_marks *layer = marks_of(source);
    struct pxl_reader *reader =
        pxl_raster_reader(layer->top, layer->rect, source->pixels.layout.channels);
    return reader ? pxl_open_pipe(source, reader, request, port, err) : pxl_out_of_memory(err);
}

static struct pxl_marks *new_layer(struct pxl_builder *b)
{
    struct pxl_marks *layer = malloc(sizeof *layer);
    if (!layer) {
        pxl_refuse_memory(b);
        return NULL;
    }
    *layer = (struct pxl_marks){{1, destroy_marks, .coding = {RASTER_SPEED}, .open = open_marks},
                                .is_gray = true,
                                .is_one_color = true};
    return pxl_hold(b, release_marks, layer) ? layer : NULL;
}

static bool same_color(const float *a, const float *b)
{
    return a[PXL_R] == b[PXL_R] && a[PXL_G] == b[PXL_G] && a[PXL_B] == b[PXL_B];
}

/* The pixels of the picture that the ink may reach. */
static struct pxl_rect reach_of(const struct pxl_path *path, double reach,
                                const pxl_picture *picture)
{
    struct pxl_spot low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < path->count; i++) {
        const struct pxl_spot at = path->vertices[i].at;
        low = (struct pxl_spot){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (struct pxl_spot){fmax(high.x, at.x), fmax(high.y, at.y)};
    }
    return (struct pxl_rect){(int)PXL_CLAMP(floor(low.x - reach) + 1, 0, picture->width),
                             (int)PXL_CLAMP(floor(low.y - reach) + 1, 0, picture->height),
                             (int)PXL_CLAMP(floor(high.x + reach) + 1, 0, picture->width),
                             (int)PXL_CLAMP(floor(high.y + reach) + 1, 0, picture->height)};
}

static void add_mark(struct pxl_marks *layer, struct pxl_mark *mark)
{
    const float *color = mark->ink.color.ch;
    mark->under = layer->top;
    layer->top = mark;
    layer->bottom = layer->bottom ? layer->bottom : mark;
    layer->rect = pxl_rect_union(layer->rect, mark->rect);
    layer->is_gray &= color[PXL_R] == color[PXL_G] && color[PXL_R] == color[PXL_B];
    layer->is_one_color &= same_color(color, layer->bottom->ink.color.ch);
}

void pxl_draw_mark(struct pxl_drawing *drawing, const struct pxl_path *path, struct pxl_ink ink)
{
    struct pxl_builder *b = drawing->b;
    /* Marks that do not show count too, since they took as long to make. */
    if (path->count > PXL_MAX_VERTICES - drawing->vertex_count)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the drawing is past the limit of %d lines",
                   PXL_MAX_VERTICES);
    if (pxl_failed(b))
        return;
    drawing->vertex_count += path->count;
    const struct pxl_rect rect =
        reach_of(path, ink.shading == PXL_SHADE_FILL ? 1 : ink.reach, &drawing->picture);
    if (pxl_rect_empty(rect) || ink.color.ch[PXL_A] <= 0 ||
        (!drawing->layer && !(drawing->layer = new_layer(b))))
        return;
    const size_t size = (size_t)path->count * sizeof *path->vertices;
    struct pxl_mark *mark = pxl_arena_alloc(&drawing->layer->arena, 1, sizeof *mark + size);
    if (!mark) {
        pxl_refuse_memory(b);
        return;
    }
    for (int c = PXL_R; c <= PXL_A; c++)
        ink.color.ch[c] = pxl_saturate(ink.color.ch[c]);
    *mark = (struct pxl_mark){NULL, ink, rect, path->count};
    memcpy(mark->vertices, path->vertices, size);
    add_mark(drawing->layer, mark);
}

/* ImageMagick shades a thin stroke, and one that is round all over, by the distance from its path.
 * Any other is an outline to fill. */
static bool needs_outline(const struct pxl_path *path, const struct pxl_stroke *stroke,
                          double radius)
{
    const bool has_round_ends =
        stroke->cap == PXL_CAP_ROUND || path->vertices[path->count - 1].closes;
    return stroke->dashes.count ||
           (radius > 1 && !(has_round_ends && stroke->join == PXL_JOIN_ROUND));
}

void pxl_draw_shape(struct pxl_drawing *drawing, const struct pxl_path *path,
                    const struct pxl_paint *paint)
{
    if (path->count == 0)
        return;
    const double radius = paint->stroke.width * pxl_placing_scale(&path->placing) / 2;
    const bool is_stroked = paint->stroke_color.ch[PXL_A] > 0 && radius > 0;
    const bool is_outlined = is_stroked && needs_outline(path, &paint->stroke, radius);
    struct pxl_ink ink = {PXL_SHADE_FILL, paint->fill,
                          .reach = is_outlined ? 0.5 : 0.5 + fmin(radius, 0.5),
                          .even_odd = paint->even_odd, .is_jagged = !paint->antialias};
    pxl_draw_mark(drawing, path, ink);
    ink.color = paint->stroke_color;
    ink.even_odd = false;
    if (is_outlined) {
        struct pxl_path outline = pxl_stroke_outline(path, &paint->stroke);
        pxl_draw_mark(drawing, &outline, ink);
        pxl_path_free(&outline);
    } else if (is_stroked) {
        pxl_draw_mark(drawing, path,
                      (struct pxl_ink){PXL_SHADE_LINE, ink.color, radius, radius + 0.5,
                                       .is_jagged = ink.is_jagged});
    }
}

/* The inputs of the stage that pxl_blend() puts a layer over a picture with. */
enum { OVER_PAINT, OVER_BACKDROP, OVER_ALPHA, OVER_INPUTS };

/* The layer that is on top of `picture`, if nothing has been done to it since; else NULL. */
static struct pxl_marks *top_layer(const pxl_picture *picture)
{
    const struct pxl_node *node = picture->ch[PXL_R].node;
    if (!node || node->kind != PXL_NODE_POINT || node->call.stage->inputs != OVER_INPUTS)
        return NULL;
    node = node->inputs[OVER_ALPHA].node;
    if (node && node->kind == PXL_NODE_VIEW)
        node = node->inputs[0].node;
    if (!node || node->kind != PXL_NODE_SOURCE || node->source->destroy != destroy_marks)
        return NULL;
    struct pxl_marks *layer = marks_of(node->source);
    for (int c = PXL_R; c <= PXL_A; c++)
        if (!pxl_same_value(picture->ch[c], layer->laid.ch[c]))
            return NULL;
    return picture->premultiplied == layer->laid.premultiplied ? layer : NULL;
}

/* Takes such a layer off the picture, and puts its marks under those of `layer`. So any number of
 * steps that draw, one after another, cost one source and one stage. */
static void absorb_top_layer(struct pxl_marks *layer, pxl_picture *picture)
{
    struct pxl_marks *earlier = top_layer(picture);
    if (!earlier)
        return;
    for (pxl_value *ch = picture->ch; ch <= &picture->ch[PXL_A]; ch++)
        if (ch->node)
            *ch = ch->node->inputs[ch->lane * OVER_INPUTS + OVER_BACKDROP];
    layer->earlier = marks_of(pxl_source_retain(&earlier->source));
    layer->bottom->under = earlier->top;
    layer->rect = pxl_rect_union(layer->rect, earlier->rect);
    layer->is_gray &= earlier->is_gray;
    layer->is_one_color &=
        earlier->is_one_color && same_color(layer->top->ink.color.ch, earlier->top->ink.color.ch);
}

/* The layer where it lies. One of a single colour is only its alpha. */
static pxl_picture layer_picture(struct pxl_builder *b, struct pxl_marks *layer)
{
    const int channels = layer->is_one_color ? 1 : layer->is_gray ? 2 : 4;
    layer->source.pixels = (struct pxl_pixels){
        .layout = {PXL_U16, channels},
        .rect = pxl_rect_sized(pxl_rect_width(layer->rect), pxl_rect_height(layer->rect))};
    pxl_value stored[4];
    pxl_read_source(b, &layer->source, stored);
    pxl_move(b, layer->rect.x0, layer->rect.y0, stored, channels, stored);
    pxl_picture picture = pxl_filled((pxl_picture){.depth = PXL_U16}, layer->top->ink.color);
    picture.has_alpha = true;
    picture.premultiplied = channels > 1;
    for (int c = PXL_R; channels > 1 && c <= PXL_B; c++)
        picture.ch[c] = stored[channels == 4 ? c : 0];
    picture.ch[PXL_A] = stored[channels - 1];
    return picture;
}

pxl_picture pxl_drawn(struct pxl_drawing *drawing)
{
    struct pxl_builder *b = drawing->b;
    struct pxl_marks *layer = drawing->layer;
    drawing->layer = NULL;
    if (layer && !pxl_failed(b)) {
        absorb_top_layer(layer, &drawing->picture);
        layer->laid = drawing->picture =
            pxl_blend(b, PXL_BLEND_OVER, layer_picture(b, layer), drawing->picture);
    }
    return drawing->picture;
}
