/* Evaluating an expression. Whatever is the same for every pixel is computed now, in double, and
 * the rest becomes stages. At one pixel, that is everything. */
#include "ops/fx/fx.h"

#include <math.h>

#include "ops/core/op.h"
#include "ops/fx/code.h"
#include "ops/fx/pictures.h"
#include "ops/photo/noise.h"

enum { MOST_LOOKUPS = 256 }; /* each is a pass over the picture */

/* A value of the graph, which if it is a constant is known more exactly. */
struct term {
    pxl_value value;
    double number;
};

struct result {
    struct term lanes[PXL_FX_LANES];
};

struct machine {
    struct pxl_builder *b;
    struct pxl_fx_scene scene;
    bool at_one_pixel;
    uint64_t seed;
    struct pxl_fx_picture *pictures;
    struct result *results;
    int lookups;
};

static struct term known(double number)
{
    return (struct term){pxl_constant((float)number), number};
}

static struct term term_of(pxl_value value)
{
    return value.node ? (struct term){value} : known(pxl_fx_exact(value.constant));
}

static bool same_term(struct term a, struct term b)
{
    return pxl_same_value(a.value, b.value) && a.number == b.number;
}

static struct result everywhere(struct term term)
{
    return (struct result){{term, term, term, term, term}};
}

static struct term input(const struct machine *m, const struct pxl_fx_instruction *instruction,
                         int index, int lane)
{
    return m->results[instruction->inputs[index]].lanes[lane];
}

static struct term compute(struct machine *m, int which, const struct term *in)
{
    if (which == PXL_FX_SELECT && !in[0].value.node)
        return in[in[0].number != 0 ? 1 : 2];
    if (which == PXL_FX_POWER && same_term(in[1], known(2)))
        return compute(m, PXL_FX_MULTIPLY, (const struct term[3]){in[0], in[0]});
    const struct pxl_fx_primitive *primitive = &pxl_fx_primitives[which];
    if (!in[0].value.node && !in[1].value.node && !in[2].value.node)
        return known(
            primitive->on_host((const double[]){in[0].number, in[1].number, in[2].number}));
    return term_of(
        pxl_point1(m->b, primitive->call, PXL_VALUES(in[0].value, in[1].value, in[2].value)));
}

/* Like u[-1], an index counts round the list. */
static struct pxl_fx_picture *picture_at(struct machine *m, struct term index)
{
    const int count = m->scene.count;
    if (index.value.node || !isfinite(index.number))
        pxl_refuse(m->b, PIXCL_ERR_ARGUMENT, "the index of u[] must be one number for all pixels");
    else if (count == 1 && index.number == 1)
        pxl_refuse(m->b, PIXCL_ERR_ARGUMENT, "v is the second image, and the list has only one");
    const int at = pxl_failed(m->b) ? 0 : pxl_floor_mod((int)fmod(index.number, count), count);
    if (!m->pictures[at].picture.width)
        m->pictures[at].picture = pxl_straight(m->b, m->scene.pictures[at]);
    return &m->pictures[at];
}

static struct term property(struct machine *m, enum pxl_fx_property which, struct term index,
                            int lane)
{
    if (which == PXL_FX_COUNT || which == PXL_FX_CURRENT)
        return known(which == PXL_FX_COUNT ? m->scene.count : m->scene.current);
    return known(pxl_fx_property(m->b, picture_at(m, index), which, lane));
}

static struct term position(struct machine *m, enum pxl_fx_opcode axis)
{
    return m->at_one_pixel ? known(0) : term_of(axis == PXL_FX_COLUMN ? pxl_x(m->b) : pxl_y(m->b));
}

static struct result color_of(const pxl_value *ch)
{
    return (struct result){{term_of(ch[PXL_R]), term_of(ch[PXL_G]), term_of(ch[PXL_B]),
                            term_of(ch[PXL_A]), term_of(ch[PXL_R])}};
}

/* `in` is the picture's index, x and y. */
static struct result look_up(struct machine *m, const struct term *in, bool near)
{
    const pxl_picture *picture = &picture_at(m, in[0])->picture;
    if (m->lookups++ == MOST_LOOKUPS)
        pxl_refuse(m->b, PIXCL_ERR_LIMIT, "the expression is past the limit of %d pixels read",
                   MOST_LOOKUPS);
    if (m->at_one_pixel) {
        double v[4];
        pxl_fx_pixel_now(m->b, picture, in[1].number, in[2].number, v);
        return (struct result){{known(v[0]), known(v[1]), known(v[2]), known(v[3]), known(v[0])}};
    }
    pxl_value ch[4];
    if (near && !in[1].value.node && !in[2].value.node) {
        pxl_fx_pixel_near(m->b, picture, in[1].number, in[2].number, pxl_bounds(m->scene.pictures),
                          ch);
        return color_of(ch);
    }
    struct term x = in[1], y = in[2];
    if (near) {
        x = compute(m, PXL_FX_ADD, (const struct term[3]){x, position(m, PXL_FX_COLUMN)});
        y = compute(m, PXL_FX_ADD, (const struct term[3]){y, position(m, PXL_FX_ROW)});
    }
    pxl_fx_pixel_at(m->b, picture, x.value, y.value, ch);
    return color_of(ch);
}

static struct result draw(struct machine *m)
{
    pxl_value ch[4];
    pxl_uniform_draws(m->b, &m->seed, position(m, PXL_FX_COLUMN).value,
                      position(m, PXL_FX_ROW).value, ch);
    return color_of(ch);
}

/* What an instruction gives where its inputs are `in`. The caller keeps only the lane that they
 * came from, and any other that has the same ones. */
static struct result run_on(struct machine *m, const struct pxl_fx_instruction *instruction,
                            const struct term *in)
{
    struct result result;
    switch (instruction->opcode) {
    case PXL_FX_CONSTANT:
        return everywhere(known(instruction->constant));
    case PXL_FX_PRIMITIVE:
        return everywhere(compute(m, instruction->which, in));
    case PXL_FX_COLUMN:
    case PXL_FX_ROW:
        return everywhere(position(m, instruction->opcode));
    case PXL_FX_RANDOM:
        return draw(m);
    case PXL_FX_CHANNEL:
        return everywhere(input(m, instruction, 0, instruction->which));
    case PXL_FX_BY_CHANNEL:
        return (struct result){{in[0], in[1], in[2], input(m, instruction, PXL_A, PXL_A), in[0]}};
    case PXL_FX_PROPERTY:
        for (int lane = 0; lane < PXL_FX_LANES; lane++)
            result.lanes[lane] = property(m, (enum pxl_fx_property)instruction->which, in[0], lane);
        return result;
    default:
        return look_up(m, in, instruction->opcode == PXL_FX_PIXEL_NEAR);
    }
}

/* Lanes with the same inputs share their work, so that grey stays one value. */
static struct result run(struct machine *m, const struct pxl_fx_instruction *instruction)
{
    struct term in[PXL_FX_LANES][3];
    struct result each[PXL_FX_LANES], result;
    for (int lane = 0; lane < PXL_FX_LANES; lane++) {
        for (int i = 0; i < 3; i++)
            in[lane][i] = input(m, instruction, i, lane);
        int first = 0;
        while (first < lane &&
               !(same_term(in[first][0], in[lane][0]) && same_term(in[first][1], in[lane][1]) &&
                 same_term(in[first][2], in[lane][2])))
            first++;
        each[lane] = first < lane ? each[first] : run_on(m, instruction, in[lane]);
        result.lanes[lane] = each[lane].lanes[lane];
    }
    return result;
}

static struct result evaluate(struct machine m, const char *text)
{
    const struct pxl_fx_code code = pxl_fx_parse(m.b, text);
    m.pictures = PXL_SCRATCH(m.b, struct pxl_fx_picture, m.scene.count);
    m.results = PXL_SCRATCH(m.b, struct result, code.count);
    if (!m.pictures || !m.results)
        return everywhere(known(0));
    for (int i = 0; i < code.count && !pxl_failed(m.b); i++)
        m.results[i] = run(&m, &code.instructions[i]);
    return pxl_failed(m.b) ? everywhere(known(0)) : m.results[code.result];
}

static struct result at_one_pixel(struct pxl_builder *b, const char *text,
                                  struct pxl_fx_scene scene)
{
    return evaluate((struct machine){b, scene, true, pxl_seed_bits((struct pxl_seed){0})}, text);
}

double pxl_fx_number(struct pxl_builder *b, const char *text, struct pxl_fx_scene scene)
{
    return at_one_pixel(b, text, scene).lanes[PXL_FX_OVERALL].number;
}

void pxl_fx_color(struct pxl_builder *b, const char *text, struct pxl_fx_scene scene,
                  double rgba[4])
{
    const struct result result = at_one_pixel(b, text, scene);
    for (int c = PXL_R; c <= PXL_A; c++)
        rgba[c] = result.lanes[c].number;
}

static bool asks(const struct pxl_fx_instruction *instruction, enum pxl_fx_property property)
{
    return instruction->opcode == PXL_FX_PROPERTY && instruction->which == (int)property;
}

bool pxl_fx_reads_list(struct pxl_builder *b, const char *text)
{
    const struct pxl_fx_code code = pxl_fx_parse(b, text);
    for (int i = 0; i < code.count; i++) {
        const struct pxl_fx_instruction *each = &code.instructions[i];
        if (each->opcode < PXL_FX_PIXEL_AT || asks(each, PXL_FX_CURRENT))
            continue;
        const struct pxl_fx_instruction *place = &code.instructions[each->inputs[0]];
        const bool is_first = place->opcode == PXL_FX_CONSTANT && place->constant == 0;
        if (asks(each, PXL_FX_COUNT) || !(is_first || asks(place, PXL_FX_CURRENT)))
            return true;
    }
    return false;
}

struct fx_args {
    const char *expression;
    struct pxl_pictures images;
    struct pxl_seed seed;
    unsigned channels;
};

static pxl_picture lower_fx(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct fx_args *args = given;
    const int count = args->images.count + 1;
    pxl_picture *pictures = PXL_SCRATCH(b, pxl_picture, count);
    if (!pictures)
        return in;
    pxl_picture out = in = pxl_straight(b, in);
    bool has_color = false;
    for (int i = 0; i < count; i++) {
        pictures[i] = i ? args->images.items[i - 1] : in;
        has_color |= pictures[i].implies_color || !pxl_is_gray(&pictures[i]);
    }
    const struct machine machine = {b, {pictures, count}, .seed = pxl_seed_bits(args->seed)};
    const struct result result = evaluate(machine, args->expression);
    for (int c = 0; c < pxl_channel_count(&in); c++)
        out.ch[c] = result.lanes[has_color || c == PXL_A ? c : PXL_R].value;
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param fx_params[] = {
    {"expression", &pxl_string, offsetof(struct fx_args, expression), .required = true,
     .help = "In ImageMagick's language, for each channel, with 1 as full scale"},
    {"images", &pxl_images, offsetof(struct fx_args, images),
     .help = "The images after this one, which is u: v or u[1], u[2] and so on"},
    PXL_SEED_PARAM(struct fx_args),
    PXL_CHANNELS_PARAM(struct fx_args),
};

const struct pxl_op pxl_op_fx = {
    .name = "fx",
    .help = "Compute each value from an expression",
    .departures =
        "There are no loops, and no airy, debug, erf, gcd, j0, j1, jinc, kurtosis, median or "
        "skewness. What differs from "
        "pixel to pixel is computed in single precision. Between pixels, colour is "
        "interpolated without regard to alpha. Statistics are taken when the step is applied. "
        "An expression that reads one picture applies to each "
        "page of a file, and does not leave only the first.",
    PXL_PARAMS(struct fx_args, fx_params),
    .lower = lower_fx,
    .hides = true,
    PXL_STEP("-fx", "EXPRESSION", .gives = {"expression"}, .takes = PXL_TAKES_ALL,
             .example = "-channel RGB -fx 'p{i+4*sin(j/6),j} * (1.2-hypot(i/w-0.5,j/h-0.5))'"),
};
