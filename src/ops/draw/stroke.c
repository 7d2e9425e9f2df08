#include "ops/draw/stroke.h"

#include <math.h>

#define SHORTEST 1e-6 /* of the lines that have a direction */

struct stroker {
    struct pxl_path out;
    const struct pxl_stroke *stroke;
    double radius;
};

static struct pxl_spot moved(struct pxl_spot from, struct pxl_spot by, double times)
{
    return (struct pxl_spot){from.x + by.x * times, from.y + by.y * times};
}

static double length_of(struct pxl_spot v)
{
    return hypot(v.x, v.y);
}

static struct pxl_spot left_of(struct pxl_spot heading)
{
    return (struct pxl_spot){heading.y, -heading.x};
}

/* Every piece goes clockwise. */
static void add_bar(struct stroker *s, struct pxl_spot from, struct pxl_spot to,
                    struct pxl_spot heading)
{
    pxl_path_move(&s->out, moved(from, left_of(heading), s->radius));
    pxl_path_line(&s->out, moved(to, left_of(heading), s->radius));
    pxl_path_line(&s->out, moved(to, left_of(heading), -s->radius));
    pxl_path_line(&s->out, moved(from, left_of(heading), -s->radius));
}

static void add_sector(struct stroker *s, struct pxl_spot at, struct pxl_spot side, double sweep)
{
    pxl_path_move(&s->out, at);
    pxl_path_arc(&s->out,
                 (struct pxl_arc){at, {s->radius, s->radius}, atan2(side.y, side.x), sweep});
}

static void add_cap(struct stroker *s, struct pxl_spot at, struct pxl_spot outwards)
{
    if (s->stroke->cap == PXL_CAP_ROUND)
        add_sector(s, at, left_of(outwards), M_PI);
    else if (s->stroke->cap == PXL_CAP_SQUARE)
        add_bar(s, at, moved(at, outwards, s->radius), outwards);
}

static struct pxl_spot reversed(struct pxl_spot heading)
{
    return (struct pxl_spot){-heading.x, -heading.y};
}

/* Fills the gap on the outside of a turn. A turn to the left is one to the right, taken backwards.
 */
static void add_join(struct stroker *s, struct pxl_spot at, struct pxl_spot before,
                     struct pxl_spot after)
{
    const double sine = before.x * after.y - before.y * after.x;
    const double cosine = before.x * after.x + before.y * after.y;
    const struct pxl_spot first = left_of(sine < 0 ? reversed(after) : before);
    const struct pxl_spot last = left_of(sine < 0 ? reversed(before) : after);
    const double limit = s->stroke->miter_limit;
    if (s->stroke->join == PXL_JOIN_ROUND) {
        add_sector(s, at, first, atan2(fabs(sine), cosine));
        return;
    }
    pxl_path_move(&s->out, at);
    pxl_path_line(&s->out, moved(at, first, s->radius));
    if (s->stroke->join == PXL_JOIN_MITER && (1 + cosine) * limit * limit >= 2)
        pxl_path_line(&s->out, moved(at, moved(first, last, 1), s->radius / (1 + cosine)));
    pxl_path_line(&s->out, moved(at, last, s->radius));
}

static void add_subpath(struct stroker *s, const struct pxl_vertex *vertices, int count)
{
    struct pxl_spot at = vertices[0].at, first_heading = {1, 0}, heading = first_heading;
    bool has_begun = false;
    for (int i = 1; i < count; i++) {
        const struct pxl_spot step = moved(vertices[i].at, at, -1);
        if (length_of(step) < SHORTEST)
            continue;
        const struct pxl_spot next = moved((struct pxl_spot){0}, step, 1 / length_of(step));
        if (has_begun)
            add_join(s, at, heading, next);
        else
            first_heading = next;
        add_bar(s, at, vertices[i].at, next);
        at = vertices[i].at;
        heading = next;
        has_begun = true;
    }
    if (has_begun && vertices[count - 1].closes) {
        add_join(s, at, heading, first_heading);
    } else if (count > 1) {
        add_cap(s, vertices[0].at, reversed(first_heading));
        add_cap(s, at, heading);
    }
}

/* A place in the pattern of dashes. An odd number of lengths swaps its meaning each time round. */
struct dasher {
    struct pxl_numbers lengths;
    double scale;
    int index;
    double left; /* of this length */
};

static void next_dash(struct dasher *dasher)
{
    dasher->index = (dasher->index + 1) % (2 * dasher->lengths.count);
    dasher->left += dasher->lengths.values[dasher->index % dasher->lengths.count] * dasher->scale;
}

static struct dasher first_dash(const struct pxl_stroke *stroke, double scale)
{
    double period = 0;
    for (int i = 0; i < stroke->dashes.count; i++)
        period += 2 * stroke->dashes.values[i];
    const double offset = fmod(fmod(stroke->dash_offset, period) + period, period);
    struct dasher dasher = {stroke->dashes, scale, 0, (stroke->dashes.values[0] - offset) * scale};
    while (dasher.left < 0)
        next_dash(&dasher);
    return dasher;
}

/* Adds the dashes of one line. */
static void dash_line(struct pxl_path *out, struct dasher *dasher, struct pxl_spot from,
                      struct pxl_spot to)
{
    const struct pxl_spot step = moved(to, from, -1);
    const double length = length_of(step);
    for (; dasher->left < length && !pxl_failed(out->b); next_dash(dasher))
        (dasher->index % 2 ? pxl_path_move
                           : pxl_path_line)(out, moved(from, step, dasher->left / length));
    dasher->left -= length;
    if (dasher->index % 2 == 0)
        pxl_path_line(out, to);
}

static struct pxl_path dashed(const struct pxl_path *path, const struct pxl_stroke *stroke)
{
    struct pxl_path out = {path->b, PXL_IN_PLACE};
    const struct dasher first = first_dash(stroke, pxl_placing_scale(&path->placing));
    struct dasher dasher = first;
    for (const struct pxl_vertex *v = path->vertices; v < path->vertices + path->count; v++) {
        if (v->starts) {
            dasher = first;
            pxl_path_move(&out, v->at);
        } else {
            dash_line(&out, &dasher, v[-1].at, v->at);
        }
    }
    return out;
}

struct pxl_path pxl_stroke_outline(const struct pxl_path *path, const struct pxl_stroke *stroke)
{
    struct stroker s = {
        {path->b, PXL_IN_PLACE}, stroke, stroke->width * pxl_placing_scale(&path->placing) / 2};
    struct pxl_path dashes = {0};
    if (stroke->dashes.count) {
        dashes = dashed(path, stroke);
        path = &dashes;
    }
    for (int first = 0, end; first < path->count && !pxl_failed(path->b); first = end) {
        end = pxl_subpath_end(path->vertices, path->count, first);
        add_subpath(&s, path->vertices + first, end - first);
    }
    pxl_path_free(&dashes);
    return s.out;
}
