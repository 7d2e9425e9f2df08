#include "text/mvg.h"

#include <math.h>

#include "base/cancel.h"
#include "color/profile.h"
#include "text/figures.h"

enum { LONGEST_TEXT = 1 << 24, DEEPEST_NESTING = 256, MOST_DASHES = 64 };

#define SHORTEST_PERIOD 1e-3 /* of a pattern of dashes */

bool pxl_mvg_start(struct pxl_mvg *mvg, const char *text)
{
    struct pxl_builder *b = mvg->drawing.b;
    const size_t length = strnlen(text, LONGEST_TEXT + 1);
    if (length > LONGEST_TEXT)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the drawing is past the limit of %d bytes", LONGEST_TEXT);
    mvg->cursor = text;
    mvg->words = PXL_SCRATCH(b, char, 2 * length + 1);
    return mvg->words != NULL;
}

static const char *take(struct pxl_mvg *mvg, size_t length)
{
    const char *word = memcpy(mvg->words, mvg->cursor, length);
    mvg->words += length + 1;
    mvg->cursor += length;
    return word;
}

const char *pxl_mvg_keyword(struct pxl_mvg *mvg)
{
    struct pxl_builder *b = mvg->drawing.b;
    while (*(mvg->cursor = pxl_skip_gap(mvg->cursor)) == '#' || *mvg->cursor == ';')
        mvg->cursor += *mvg->cursor == '#' ? strcspn(mvg->cursor, "\n") : 1;
    if (!*mvg->cursor || pxl_failed(b) || pxl_check_cancelled(&b->error) != PIXCL_OK)
        return NULL;
    const size_t length =
        strspn(mvg->cursor, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-");
    if (length)
        return take(mvg, length);
    pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a keyword at '%.40s'", mvg->cursor);
    return NULL;
}

/* A backslash keeps the closing quote, or another backslash, from having its meaning. */
static const char *take_quoted(struct pxl_mvg *mvg)
{
    const char *word = mvg->words, *c = mvg->cursor + 1;
    const int closing = *mvg->cursor == '{' ? '}' : *mvg->cursor;
    for (; *c && *c != closing; c++) {
        c += *c == '\\' && (c[1] == closing || c[1] == '\\');
        *mvg->words++ = *c;
    }
    if (!*c)
        pxl_refuse(mvg->drawing.b, PIXCL_ERR_ARGUMENT, "the quote is never closed at %.40s",
                   mvg->cursor);
    mvg->words++;
    mvg->cursor = c + (*c != '\0');
    return word;
}

const char *pxl_mvg_word(struct pxl_mvg *mvg)
{
    const char *start = mvg->cursor = pxl_skip_gap(mvg->cursor), *end = start;
    if (!*start) {
        pxl_refuse(mvg->drawing.b, PIXCL_ERR_ARGUMENT, "its argument is missing");
        return "";
    }
    if (strchr("'\"{", *start))
        return take_quoted(mvg);
    for (int depth = 0; *end && (depth > 0 || !strchr(" \t\n\r\f\v,", *end)); end++)
        depth += (*end == '(') - (*end == ')');
    return take(mvg, (size_t)(end - start));
}

static void read_field(struct pxl_mvg *mvg, const struct pxl_param *param, void *field)
{
    const pixcl_arg arg = PIXCL_TEXT(param->name, pxl_mvg_word(mvg));
    param->type->convert(mvg->drawing.b, param, &arg, field);
    if (param->type == &pxl_color)
        pxl_match_color(mvg->drawing.b, &mvg->drawing.picture, field);
}

int pxl_mvg_choice(struct pxl_mvg *mvg, const struct pxl_keyword *keywords)
{
    int value = 0;
    read_field(mvg, &(struct pxl_param){"", &pxl_choice, .keywords = keywords}, &value);
    return value;
}

/* From 0 to 1, or a percentage. */
static void convert_opacity(struct pxl_builder *b, const struct pxl_param *param,
                            const pixcl_arg *arg, void *field)
{
    (void)param;
    const char *cursor = arg->pointer;
    double number = 0;
    if (!pxl_scan_number(&cursor, &number) || cursor[*cursor == '%'])
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.40s' is not a number", (const char *)arg->pointer);
    *(double *)field = PXL_CLAMP(number / (*cursor == '%' ? 100 : 1), 0, 1);
}

static const struct pxl_type opacity_type = {"number", convert_opacity};

static const struct pxl_keyword caps[] = {
    {"butt", PXL_CAP_BUTT}, {"round", PXL_CAP_ROUND}, {"square", PXL_CAP_SQUARE}, {0}};
static const struct pxl_keyword joins[] = {
    {"miter", PXL_JOIN_MITER}, {"round", PXL_JOIN_ROUND}, {"bevel", PXL_JOIN_BEVEL}, {0}};
static const struct pxl_keyword anchors[] = {{"start", PXL_ANCHOR_START},
                                             {"middle", PXL_ANCHOR_MIDDLE},
                                             {"end", PXL_ANCHOR_END},
                                             {"left", PXL_ANCHOR_START},
                                             {"center", PXL_ANCHOR_MIDDLE},
                                             {"right", PXL_ANCHOR_END},
                                             {0}};

#define FIELD(name, type, field, ...)                                     \
    {                                                                     \
        name, &(type), offsetof(struct pxl_mvg_state, field), __VA_ARGS__ \
    }

/* The keywords whose one word is a field of the state. */
static const struct pxl_param fields[] = {
    FIELD("fill", pxl_color, style.paint.fill, 0),
    FIELD("fill-opacity", opacity_type, fill_opacity, 0),
    FIELD("stroke", pxl_color, style.paint.stroke_color, 0),
    FIELD("stroke-opacity", opacity_type, stroke_opacity, 0),
    FIELD("stroke-width", pxl_number, style.paint.stroke.width, 0, 1e5),
    FIELD("stroke-linecap", pxl_choice, style.paint.stroke.cap, .keywords = caps),
    FIELD("stroke-linejoin", pxl_choice, style.paint.stroke.join, .keywords = joins),
    FIELD("stroke-miterlimit", pxl_number, style.paint.stroke.miter_limit, 1, 1e3),
    FIELD("stroke-dashoffset", pxl_number, style.paint.stroke.dash_offset, -1e9, 1e9),
    FIELD("stroke-antialias", pxl_boolean, style.paint.antialias, 0),
    FIELD("border-color", pxl_color, border, 0),
    FIELD("font", pxl_string, style.font.name, 0),
    FIELD("font-family", pxl_string, style.font.family, 0),
    FIELD("font-size", pxl_number, style.pointsize, 0, 1e6),
    FIELD("font-style", pxl_choice, style.font.slant, .keywords = pxl_slants),
    FIELD("font-weight", pxl_font_weight, style.font.weight, 1, 1000),
    FIELD("gravity", pxl_text_gravity, style.gravity, .keywords = pxl_gravities),
    FIELD("text-anchor", pxl_choice, style.anchor, .keywords = anchors),
    FIELD("text-align", pxl_choice, style.anchor, .keywords = anchors),
    FIELD("text-antialias", pxl_boolean, style.antialias, 0),
    FIELD("text-undercolor", pxl_color, style.undercolor, 0),
    FIELD("kerning", pxl_number, style.kerning, -1e5, 1e5),
    FIELD("interline-spacing", pxl_number, style.interline_spacing, -1e5, 1e5),
    FIELD("interword-spacing", pxl_number, style.interword_spacing, -1e5, 1e5),
};

static void set_opacity(struct pxl_mvg *mvg)
{
    read_field(mvg, &(struct pxl_param){"", &opacity_type}, &mvg->state.fill_opacity);
    mvg->state.stroke_opacity = mvg->state.fill_opacity;
}

static void set_fill_rule(struct pxl_mvg *mvg)
{
    static const struct pxl_keyword rules[] = {{"evenodd", true}, {"nonzero", false}, {0}};
    mvg->state.style.paint.even_odd = pxl_mvg_choice(mvg, rules);
}

static void set_dashes(struct pxl_mvg *mvg)
{
    struct pxl_builder *b = mvg->drawing.b;
    double lengths[MOST_DASHES], period = 0;
    int count = 0;
    for (; count < MOST_DASHES && pxl_mvg_has_number(mvg->cursor); count++) {
        pxl_mvg_numbers(b, &mvg->cursor, &lengths[count], 1);
        period += lengths[count];
        if (lengths[count] < 0)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a length is negative");
    }
    if (count == 0)
        pxl_mvg_choice(mvg, (const struct pxl_keyword[]){{"none"}, {0}});
    else if (pxl_mvg_has_number(mvg->cursor))
        pxl_refuse(b, PIXCL_ERR_LIMIT, "past the limit of %d lengths", MOST_DASHES);
    double *kept = period >= SHORTEST_PERIOD ? PXL_SCRATCH(b, double, count) : NULL;
    mvg->state.style.paint.stroke.dashes =
        kept ? (struct pxl_numbers){memcpy(kept, lengths, (size_t)count * sizeof *kept), count}
             : (struct pxl_numbers){0};
}

static const struct pxl_keyword contexts[] = {{"graphic-context"}, {0}};

static void push(struct pxl_mvg *mvg)
{
    pxl_mvg_choice(mvg, contexts);
    int depth = 0;
    for (const struct pxl_mvg_state *outer = mvg->state.outer; outer; outer = outer->outer)
        depth++;
    if (depth == DEEPEST_NESTING)
        pxl_refuse(mvg->drawing.b, PIXCL_ERR_LIMIT, "past the limit of %d nested contexts",
                   DEEPEST_NESTING);
    struct pxl_mvg_state *saved = PXL_SCRATCH(mvg->drawing.b, struct pxl_mvg_state, 1);
    if (saved) {
        *saved = mvg->state;
        mvg->state.outer = saved;
    }
}

static void pop(struct pxl_mvg *mvg)
{
    pxl_mvg_choice(mvg, contexts);
    if (mvg->state.outer)
        mvg->state = *mvg->state.outer;
    else
        pxl_refuse(mvg->drawing.b, PIXCL_ERR_ARGUMENT, "nothing was pushed");
}

/* Text is always UTF-8. */
static void check_encoding(struct pxl_mvg *mvg)
{
    pxl_mvg_choice(mvg, (const struct pxl_keyword[]){{"UTF-8"}, {"Unicode"}, {0}});
}

/* It sizes an MVG file's canvas, and means nothing on a picture that has a size. */
static void skip_viewbox(struct pxl_mvg *mvg)
{
    pxl_mvg_numbers(mvg->drawing.b, &mvg->cursor, (double[4]){0}, 4);
}

static const struct {
    const char *name;
    void (*read)(struct pxl_mvg *mvg);
} setters[] = {{"opacity", set_opacity},
               {"fill-rule", set_fill_rule},
               {"stroke-dasharray", set_dashes},
               {"push", push},
               {"pop", pop},
               {"encoding", check_encoding},
               {"viewbox", skip_viewbox}};

enum transform { AFFINE, TRANSLATE, SCALE, ROTATE, SKEW_X, SKEW_Y };

static const struct {
    const char *name;
    int numbers;
} transforms[] = {{"affine", 6}, {"translate", 2}, {"scale", 2},
                  {"rotate", 1}, {"skewX", 1},     {"skewY", 1}};

static struct pxl_placing read_transform(struct pxl_mvg *mvg, enum transform kind)
{
    double v[6] = {0};
    pxl_mvg_numbers(mvg->drawing.b, &mvg->cursor, v, transforms[kind].numbers);
    const double slope = tan(v[0] * M_PI / 180);
    const struct pxl_placing placings[] = {[AFFINE] = {v[0], v[1], v[2], v[3], v[4], v[5]},
                                           [TRANSLATE] = {1, 0, 0, 1, v[0], v[1]},
                                           [SCALE] = {v[0], 0, 0, v[1]},
                                           [ROTATE] = pxl_placing_turned(v[0], v[0]),
                                           [SKEW_X] = {1, 0, slope, 1},
                                           [SKEW_Y] = {1, slope, 0, 1}};
    return placings[kind];
}

bool pxl_mvg_set(struct pxl_mvg *mvg, const char *keyword)
{
    for (int i = 0; i < COUNT(fields); i++) {
        if (pxl_same_keyword(keyword, fields[i].name)) {
            read_field(mvg, &fields[i], (char *)&mvg->state + fields[i].offset);
            return true;
        }
    }
    for (int i = 0; i < COUNT(setters); i++) {
        if (pxl_same_keyword(keyword, setters[i].name)) {
            setters[i].read(mvg);
            return true;
        }
    }
    for (int i = 0; i < COUNT(transforms); i++) {
        if (pxl_same_keyword(keyword, transforms[i].name)) {
            mvg->state.placing =
                pxl_placing_within(&mvg->state.placing, read_transform(mvg, (enum transform)i));
            return true;
        }
    }
    return false;
}
