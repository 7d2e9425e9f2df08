/* Effects as operations. */
#include <unistd.h>

#include "codecs/files/input.h"
#include "svg/document.h"
#include "svg/effect.h"

struct filter_args {
    struct pxl_placement placement; /* first, so that its parameters also bind it alone */
    const char *file, *text, *id;
};

static const struct pxl_keyword canvases[] = {
    {"input", PXL_CANVAS_INPUT}, {"region", PXL_CANVAS_REGION}, {0}};

/* clang-format off */
#define BBOX_PARAM                                                                                \
    {"bbox", &pxl_box, offsetof(struct pxl_placement, bbox), .setting = "-svg-bbox",              \
     .help = "X,Y,W,H of the bounding box in user units; by default the whole image"}

#define SCALE_AND_CANVAS_PARAMS                                                                   \
    {"scale", &pxl_number, offsetof(struct pxl_placement, scale), .min = 1e-6, .max = 1e6,        \
     .initial = "1", .setting = "-svg-scale", .help = "Pixels in a user unit or CSS pixel"},      \
    {"canvas", &pxl_choice, offsetof(struct pxl_placement, canvas), .keywords = canvases,         \
     .initial = "input", .setting = "-svg-canvas",                                                \
     .help = "Keep the input's size, or take the filter region's, which holds a shadow"}
/* clang-format on */

/* The bytes last as long as the builder. Those of a file past the limit are not read. */
static const char *read_file(struct pxl_builder *b, const char *path, size_t *size)
{
    struct pxl_input *input;
    if (pxl_failed(b) || pxl_input_open(path, &input, &b->error) != PIXCL_OK)
        return NULL;
    *size = pxl_input_size(input);
    char *bytes = *size <= PXL_MAX_SVG_SIZE ? PXL_SCRATCH(b, char, *size) : NULL;
    if (bytes)
        pxl_input_read(input, 0, bytes, *size, &b->error);
    pxl_input_release(input);
    return bytes;
}

static const char *first_part(struct pxl_builder *b, const char *text, size_t length)
{
    char *copy = PXL_SCRATCH(b, char, length + 1);
    return copy ? memcpy(copy, text, length) : "";
}

static struct pxl_effect effect_in_file(struct pxl_builder *b, const char *path, const char *id)
{
    const char *hash = strrchr(path, '#');
    if (hash && access(path, F_OK) != 0) {
        id = hash[1] ? hash + 1 : id;
        path = first_part(b, path, (size_t)(hash - path));
    }
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? first_part(b, path, (size_t)(slash + 1 - path)) : ".";
    size_t size = 0;
    const char *bytes = read_file(b, path, &size);
    const struct pxl_effect effect =
        pxl_effect_from_svg(b, bytes, size, id, strcmp(path, "-") == 0 ? NULL : folder);
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%s", path);
    return effect;
}

static pxl_picture lower_svg_filter(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct filter_args *args = given;
    if (!args->file == !args->text) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "give either file or text");
        return in;
    }
    const struct pxl_effect effect =
        args->file ? effect_in_file(b, args->file, args->id)
                   : pxl_effect_from_svg(b, args->text, strlen(args->text), args->id, NULL);
    return pxl_effect_apply(b, &effect, in, &args->placement, &(struct pxl_rect){0});
}

static const struct pxl_param svg_filter_params[] = {
    {"file", &pxl_string, offsetof(struct filter_args, file),
     .help = "The SVG file, which may be followed by #ID"},
    {"text", &pxl_string, offsetof(struct filter_args, text),
     .help = "The document itself, instead of a file; it reads no other file"},
    {"id", &pxl_string, offsetof(struct filter_args, id),
     .help = "The filter's id; by default the first filter"},
    BBOX_PARAM,
    SCALE_AND_CANVAS_PARAMS,
};

const struct pxl_op pxl_op_svg_filter = {
    .name = "svg_filter",
    .help = "Apply a <filter> of an SVG document",
    PXL_PARAMS(struct filter_args, svg_filter_params),
    .lower = lower_svg_filter,
    .hides = true,
    PXL_STEP("-svg-filter", "FILE[#ID]", .gives = {"file"},
             .example = "-svg-filter examples/effects.svg#paper"),
};

static pxl_picture lower_css_filter(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct filter_args *args = given;
    const struct pxl_effect effect = pxl_effect_from_css(b, args->text);
    return pxl_effect_apply(b, &effect, in, &args->placement, &(struct pxl_rect){0});
}

static const struct pxl_param css_filter_params[] = {
    {"text", &pxl_string, offsetof(struct filter_args, text), .required = true,
     .help = "A value of CSS's filter property, such as 'blur(2px) sepia(60%)'"},
    SCALE_AND_CANVAS_PARAMS,
};

const struct pxl_op pxl_op_css_filter = {
    .name = "css_filter",
    .help = "Apply CSS filter functions",
    PXL_PARAMS(struct filter_args, css_filter_params),
    .lower = lower_css_filter,
    .hides = true,
    PXL_STEP("-css-filter", "FUNCTIONS", .gives = {"text"},
             .example = "-css-filter 'sepia(60%) contrast(1.2)'"),
};

struct pxl_placement pxl_placement_read(struct pxl_builder *b, const pixcl_arg *args, size_t count)
{
    static const struct pxl_param params[] = {BBOX_PARAM, SCALE_AND_CANVAS_PARAMS};
    struct pxl_placement placement = {0};
    pxl_bind(b, params, COUNT(params), args, count, &placement);
    return placement;
}
