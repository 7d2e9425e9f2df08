#include "text/figures.h"

#include <math.h>

#define LARGEST_NUMBER 1e9

const char *pxl_skip_gap(const char *cursor)
{
    return cursor + strspn(cursor, " \t\n\r\f\v,");
}

bool pxl_mvg_has_number(const char *cursor)
{
    cursor = pxl_skip_gap(cursor);
    return *cursor && strchr("+-.0123456789", *cursor);
}

void pxl_mvg_numbers(struct pxl_builder *b, const char **cursor, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        *cursor = pxl_skip_gap(*cursor);
        if (!pxl_scan_number(cursor, &numbers[i]))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                       **cursor ? "expected a number at '%.40s'" : "a number is missing%s",
                       *cursor);
        else if (fabs(numbers[i]) > LARGEST_NUMBER)
            pxl_refuse(b, PIXCL_ERR_LIMIT, "%g is past the limit of %g", numbers[i],
                       LARGEST_NUMBER);
        if (pxl_failed(b))
            numbers[i] = 0;
    }
}

/* A pair of numbers, counted from `origin`. */
static struct pxl_spot spot_from(struct pxl_path *path, const char **cursor, struct pxl_spot origin)
{
    double v[2];
    pxl_mvg_numbers(path->b, cursor, v, 2);
    return (struct pxl_spot){origin.x + v[0], origin.y + v[1]};
}

static struct pxl_spot next_spot(struct pxl_path *path, const char **cursor)
{
    return spot_from(path, cursor, (struct pxl_spot){0});
}

static bool has_more(const struct pxl_path *path, const char *cursor)
{
    return !pxl_failed(path->b) && pxl_mvg_has_number(cursor);
}

static void add_line(struct pxl_path *path, const char **cursor)
{
    pxl_path_move(path, next_spot(path, cursor));
    pxl_path_line(path, next_spot(path, cursor));
}

static void add_polyline(struct pxl_path *path, const char **cursor)
{
    add_line(path, cursor);
    while (has_more(path, *cursor))
        pxl_path_line(path, next_spot(path, cursor));
}

static void add_polygon(struct pxl_path *path, const char **cursor)
{
    add_polyline(path, cursor);
    pxl_path_close(path);
}

static void add_bezier(struct pxl_path *path, const char **cursor)
{
    struct pxl_spot controls[PXL_MAX_CONTROLS];
    int count = 0;
    pxl_path_move(path, next_spot(path, cursor));
    do
        controls[count++] = next_spot(path, cursor);
    while (count < COUNT(controls) && has_more(path, *cursor));
    if (has_more(path, *cursor))
        pxl_refuse(path->b, PIXCL_ERR_LIMIT, "past the limit of %d points", COUNT(controls) + 1);
    pxl_path_curve(path, controls, count);
}

static void add_rectangle(struct pxl_path *path, const char **cursor)
{
    const struct pxl_spot corner = next_spot(path, cursor);
    pxl_path_rectangle(path, corner, next_spot(path, cursor));
}

/* The ellipse that fills the box between two corners. */
static struct pxl_arc next_box(struct pxl_path *path, const char **cursor)
{
    const struct pxl_spot a = next_spot(path, cursor), b = next_spot(path, cursor);
    return (struct pxl_arc){{(a.x + b.x) / 2, (a.y + b.y) / 2},
                            {fabs(b.x - a.x) / 2, fabs(b.y - a.y) / 2}};
}

static void add_round_rectangle(struct pxl_path *path, const char **cursor)
{
    const struct pxl_arc box = next_box(path, cursor);
    const struct pxl_spot asked = next_spot(path, cursor);
    const struct pxl_spot radii = {fmin(fabs(asked.x), box.radii.x),
                                   fmin(fabs(asked.y), box.radii.y)};
    for (int corner = 0; corner < 4; corner++) {
        const struct pxl_spot center = {
            box.center.x + (corner < 2 ? 1 : -1) * (box.radii.x - radii.x),
            box.center.y + (corner % 3 ? 1 : -1) * (box.radii.y - radii.y)};
        pxl_path_arc(path, (struct pxl_arc){center, radii, (corner - 1) * M_PI_2, M_PI_2});
    }
    pxl_path_close(path);
}

/* It goes clockwise, from the first of two angles to the second. */
static void add_part(struct pxl_path *path, struct pxl_arc arc, struct pxl_spot degrees)
{
    double sweep = degrees.y - degrees.x;
    sweep = sweep < 0 ? sweep + 360 * ceil(-sweep / 360) : fmin(sweep, 360);
    arc.from = degrees.x * M_PI / 180;
    arc.sweep = sweep * M_PI / 180;
    pxl_path_arc(path, arc);
    if (sweep == 360)
        pxl_path_close(path);
}

static void add_arc(struct pxl_path *path, const char **cursor)
{
    const struct pxl_arc arc = next_box(path, cursor);
    add_part(path, arc, next_spot(path, cursor));
}

static void add_ellipse(struct pxl_path *path, const char **cursor)
{
    const struct pxl_spot center = next_spot(path, cursor), radii = next_spot(path, cursor);
    add_part(path, (struct pxl_arc){center, radii}, next_spot(path, cursor));
}

static void add_circle(struct pxl_path *path, const char **cursor)
{
    const struct pxl_spot center = next_spot(path, cursor), rim = next_spot(path, cursor);
    const double radius = hypot(rim.x - center.x, rim.y - center.y);
    add_part(path, (struct pxl_arc){center, {radius, radius}}, (struct pxl_spot){0, 360});
}

bool pxl_mvg_figure(struct pxl_path *path, const char *name, const char **cursor)
{
    static const struct {
        const char *name;
        void (*add)(struct pxl_path *path, const char **cursor);
    } figures[] = {{"line", add_line},
                   {"polyline", add_polyline},
                   {"polygon", add_polygon},
                   {"bezier", add_bezier},
                   {"rectangle", add_rectangle},
                   {"roundRectangle", add_round_rectangle},
                   {"arc", add_arc},
                   {"ellipse", add_ellipse},
                   {"circle", add_circle}};
    for (int i = 0; i < COUNT(figures); i++) {
        if (pxl_same_keyword(name, figures[i].name)) {
            figures[i].add(path, cursor);
            return true;
        }
    }
    return false;
}

/* SVG's path data */

struct data_reader {
    struct pxl_path *path;
    const char *cursor;
    struct pxl_spot origin;  /* of the command's coordinates */
    struct pxl_spot control; /* the last but one of the command before, */
    int degree;              /* if that was a curve of this degree */
};

static struct pxl_spot read_spot(struct data_reader *r)
{
    return spot_from(r->path, &r->cursor, r->origin);
}

static double read_number(struct data_reader *r)
{
    double number;
    pxl_mvg_numbers(r->path->b, &r->cursor, &number, 1);
    return number;
}

/* It is one digit, and the next number may touch it. */
static bool read_flag(struct data_reader *r)
{
    r->cursor = pxl_skip_gap(r->cursor);
    if (*r->cursor == '0' || *r->cursor == '1')
        return *r->cursor++ == '1';
    pxl_refuse(r->path->b, PIXCL_ERR_ARGUMENT, "expected 0 or 1 at '%.40s'", r->cursor);
    return false;
}

/* A smooth one mirrors the last control of a curve before it. */
static int read_curve(struct data_reader *r, int degree, bool is_smooth)
{
    const struct pxl_spot pen = r->path->pen,
                          mirrored = {2 * pen.x - r->control.x, 2 * pen.y - r->control.y};
    struct pxl_spot controls[3] = {r->degree == degree ? mirrored : pen};
    for (int i = is_smooth; i < degree; i++)
        controls[i] = read_spot(r);
    pxl_path_curve(r->path, controls, degree);
    r->control = controls[degree - 2];
    return degree;
}

/* The centre is found where the ellipse is a unit circle, on the chord's perpendicular bisector. */
static void read_arc(struct data_reader *r)
{
    const struct pxl_spot radii = next_spot(r->path, &r->cursor), from = r->path->pen;
    const double degrees = read_number(r);
    const bool is_large = read_flag(r), is_clockwise = read_flag(r);
    const struct pxl_spot to = read_spot(r);
    const struct pxl_placing level = pxl_placing_turned(-degrees, -degrees),
                             tilted = pxl_placing_turned(degrees, degrees);
    struct pxl_spot half =
        pxl_placed_spot(&level, (struct pxl_spot){(to.x - from.x) / 2, (to.y - from.y) / 2});
    half = (struct pxl_spot){half.x / fabs(radii.x), half.y / fabs(radii.y)};
    const double length = hypot(half.x, half.y);
    if (length > 0 && isfinite(length)) {
        const double grown = fmax(length, 1), side = is_large == is_clockwise ? -1 : 1;
        const double away = side * sqrt(1 - fmin(length * length, 1)) / length;
        const struct pxl_spot center = {-half.y * away, half.x * away};
        const struct pxl_spot shift = pxl_placed_spot(
            &tilted, (struct pxl_spot){center.x * fabs(radii.x), center.y * fabs(radii.y)});
        const double small = 2 * asin(length / grown), sweep = is_large ? 2 * M_PI - small : small;
        pxl_path_arc(r->path, (struct pxl_arc){
                                  {(from.x + to.x) / 2 + shift.x, (from.y + to.y) / 2 + shift.y},
                                  {fabs(radii.x) * grown, fabs(radii.y) * grown},
                                  atan2(-half.y - center.y, -half.x - center.x),
                                  is_clockwise ? sweep : -sweep,
                                  degrees * M_PI / 180});
    }
    pxl_path_line(r->path, to);
}

/* Returns its degree if it is a curve, and else 0. */
static int read_command(struct data_reader *r, char command)
{
    struct pxl_path *path = r->path;
    if (command == 'C' || command == 'S')
        return read_curve(r, 3, command == 'S');
    if (command == 'Q' || command == 'T')
        return read_curve(r, 2, command == 'T');
    if (command == 'M')
        pxl_path_move(path, read_spot(r));
    else if (command == 'L')
        pxl_path_line(path, read_spot(r));
    else if (command == 'H')
        pxl_path_line(path, (struct pxl_spot){r->origin.x + read_number(r), path->pen.y});
    else if (command == 'V')
        pxl_path_line(path, (struct pxl_spot){path->pen.x, r->origin.y + read_number(r)});
    else if (command == 'A')
        read_arc(r);
    else
        pxl_path_close(path);
    return 0;
}

void pxl_mvg_path_data(struct pxl_path *path, const char *data)
{
    struct data_reader r = {path, data};
    while (*(r.cursor = pxl_skip_gap(r.cursor)) && !pxl_failed(path->b)) {
        const bool is_relative = *r.cursor >= 'a';
        char command = (char)(is_relative ? *r.cursor - 'a' + 'A' : *r.cursor);
        if (!strchr(path->count ? "MLHVCSQTAZ" : "M", command))
            pxl_refuse(path->b, PIXCL_ERR_ARGUMENT, "expected %s at '%.40s'",
                       path->count ? "a command" : "M", r.cursor);
        r.cursor++;
        do {
            r.origin = is_relative ? path->pen : (struct pxl_spot){0};
            r.degree = read_command(&r, command);
            if (command == 'M')
                command = 'L';
        } while (command != 'Z' && has_more(path, r.cursor));
    }
}
