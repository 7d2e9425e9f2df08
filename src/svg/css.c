/* The CSS filter functions, each read as the primitive that the specification equates it with. */
#include <math.h>

#include "svg/values.h"

struct reader {
    struct pxl_builder *b;
    const char *text, *cursor;
    struct pxl_effect effect;
};

static void expected(struct reader *r, const char *what)
{
    pxl_refuse(r->b, PIXCL_ERR_ARGUMENT,
               *r->cursor ? "position %td: expected %s at '%.40s'"
                          : "position %td: expected %s at the end%s",
               r->cursor - r->text + 1, what, r->cursor);
}

static void move_to(struct reader *r, const char *end)
{
    r->cursor = pxl_css_skip(end);
}

static bool at_close(const struct reader *r)
{
    return *r->cursor == ')';
}

/* The arguments of a new primitive, or NULL after a failure. */
static void *add(struct reader *r, const struct pxl_fe *kind)
{
    struct pxl_primitive *primitive = pxl_effect_add(r->b, &r->effect, kind, 1);
    return primitive ? primitive->args : NULL;
}

static struct pxl_numbers kept(struct reader *r, const double *values, int count)
{
    double *copy = PXL_SCRATCH(r->b, double, count);
    return (struct pxl_numbers){copy ? memcpy(copy, values, (size_t)count * sizeof *copy) : NULL,
                                count};
}

static double read_amount(struct reader *r, double most)
{
    const char *end = r->cursor;
    double amount = 1;
    if (!at_close(r) && (!pxl_css_scan_amount(&end, &amount) || amount < 0))
        expected(r, "a number or percentage that is not negative");
    move_to(r, end);
    return fmin(amount, most);
}

/* Returns false, having moved nowhere, if no number is next. */
static bool read_length(struct reader *r, bool is_blur, double *length)
{
    const char *end = r->cursor;
    double size = 1;
    if (!pxl_scan_number(&end, length))
        return false;
    if (!pxl_css_scan_unit(&end, &size) && *length != 0)
        expected(r, "a length in px, in, cm, mm, Q, pt or pc");
    if (is_blur && *length < 0)
        expected(r, "a blur that is not negative");
    *length = PXL_CLAMP(*length * size, -PXL_FE_LARGEST, PXL_FE_LARGEST);
    move_to(r, end);
    return true;
}

static double read_degrees(struct reader *r)
{
    const char *end = r->cursor;
    double angle = 0;
    const bool found = at_close(r) || pxl_scan_number(&end, &angle);
    const double turn = pxl_css_take(&end, "deg")    ? 360
                        : pxl_css_take(&end, "grad") ? 400
                        : pxl_css_take(&end, "rad")  ? 2 * M_PI
                        : pxl_css_take(&end, "turn") ? 1
                                                     : 0;
    if (!found || (turn == 0 && angle != 0))
        expected(r, "an angle in deg, grad, rad or turn");
    move_to(r, end);
    return turn ? fmod(angle, turn) * 360 / turn : 0;
}

static bool read_color(struct reader *r, struct pxl_rgba *color)
{
    const char *end = r->cursor;
    const bool found = pxl_css_take(&end, "currentcolor") || pxl_css_scan_color(&end, false, color);
    move_to(r, end);
    return found;
}

static void read_blur(struct reader *r)
{
    double sigma = 0;
    if (!read_length(r, true, &sigma) && !at_close(r))
        expected(r, "a length");
    struct pxl_fe_shadow_args *args = add(r, &pxl_fe_gaussian_blur);
    if (args)
        args->std_deviation = (struct pxl_xy){sigma, sigma};
}

static void read_drop_shadow(struct reader *r)
{
    struct pxl_fe_shadow_args *args = add(r, &pxl_fe_drop_shadow);
    if (!args)
        return;
    const bool implies_color = read_color(r, &args->flood_color);
    if (!read_length(r, false, &args->dx))
        expected(r, implies_color ? "a length" : "a colour or a length");
    if (!read_length(r, false, &args->dy))
        expected(r, "a length");
    double sigma = 0;
    read_length(r, true, &sigma);
    args->std_deviation = (struct pxl_xy){sigma, sigma};
    if (!implies_color && !read_color(r, &args->flood_color) && !at_close(r))
        expected(r, "a colour or ')'");
}

static void add_matrix(struct reader *r, enum pxl_fe_matrix_type type, const double *values,
                       int count)
{
    const struct pxl_numbers numbers = kept(r, values, count);
    struct pxl_fe_matrix_args *args = add(r, &pxl_fe_color_matrix);
    if (args) {
        args->type = type;
        args->values = numbers;
    }
}

/* Goes the share that the argument gives from the identity to `full`. */
static void read_mix(struct reader *r, const double full[3][3])
{
    const double share = read_amount(r, 1);
    double m[20] = {[18] = 1};
    for (int row = 0; row < 3; row++)
        for (int c = 0; c < 3; c++)
            m[5 * row + c] = share * full[row][c] + (1 - share) * (row == c);
    add_matrix(r, PXL_FE_MATRIX, m, COUNT(m));
}

static void read_grayscale(struct reader *r)
{
    static const double luminance[3][3] = {
        {0.2126, 0.7152, 0.0722}, {0.2126, 0.7152, 0.0722}, {0.2126, 0.7152, 0.0722}};
    read_mix(r, luminance);
}

static void read_sepia(struct reader *r)
{
    static const double sepia[3][3] = {
        {0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}};
    read_mix(r, sepia);
}

static void read_saturate(struct reader *r)
{
    add_matrix(r, PXL_FE_SATURATE, (double[]){read_amount(r, INFINITY)}, 1);
}

static void read_hue_rotate(struct reader *r)
{
    add_matrix(r, PXL_FE_HUE_ROTATE, (double[]){read_degrees(r)}, 1);
}

static void add_linear(struct reader *r, int first, int last, double slope, double intercept)
{
    const struct pxl_fe_function line = {PXL_FE_LINEAR, kept(r, (double[]){slope, intercept}, 2)};
    struct pxl_fe_transfer_args *args = add(r, &pxl_fe_component_transfer);
    for (int c = first; args && c <= last; c++)
        args->functions[c] = line;
}

static void read_brightness(struct reader *r)
{
    add_linear(r, PXL_R, PXL_B, read_amount(r, INFINITY), 0);
}

static void read_contrast(struct reader *r)
{
    const double amount = read_amount(r, INFINITY);
    add_linear(r, PXL_R, PXL_B, amount, (1 - amount) / 2);
}

static void read_invert(struct reader *r)
{
    const double amount = read_amount(r, 1);
    add_linear(r, PXL_R, PXL_B, 1 - 2 * amount, amount);
}

static void read_opacity(struct reader *r)
{
    add_linear(r, PXL_A, PXL_A, read_amount(r, 1), 0);
}

static const struct function {
    const char *name;
    void (*read)(struct reader *r);
} functions[] = {
    {"blur", read_blur},           {"brightness", read_brightness},
    {"contrast", read_contrast},   {"drop-shadow", read_drop_shadow},
    {"grayscale", read_grayscale}, {"hue-rotate", read_hue_rotate},
    {"invert", read_invert},       {"opacity", read_opacity},
    {"saturate", read_saturate},   {"sepia", read_sepia},
};

static void read_function(struct reader *r)
{
    const struct function *function = functions;
    while (function < functions + COUNT(functions) && !pxl_css_take(&r->cursor, function->name))
        function++;
    if (function == functions + COUNT(functions)) {
        expected(r, "blur, brightness, contrast, drop-shadow, grayscale, hue-rotate, invert, "
                    "opacity, saturate or sepia");
    } else if (*r->cursor != '(') {
        expected(r, "'('");
    } else {
        move_to(r, r->cursor + 1);
        function->read(r);
        if (at_close(r))
            move_to(r, r->cursor + 1);
        else
            expected(r, "')'");
    }
}

struct pxl_effect pxl_effect_from_css(struct pxl_builder *b, const char *text)
{
    struct reader r = {b, text, pxl_css_skip(text), {.is_css = true}};
    const char *end = r.cursor;
    if (pxl_css_take(&end, "none") && !*pxl_css_skip(end))
        return r.effect;
    do
        read_function(&r);
    while (*r.cursor && !pxl_failed(b));
    return r.effect;
}
