#include "steps/grammar.h"

#include "color/color.h"
#include "ops/files/save.h"
#include "params/geometry.h"
#include "steps/findings.h"

enum { LARGEST_FIELD = 512 };

static const struct pxl_keyword quantizing_spaces[] = {
    {"sRGB"}, {"RGB"}, {"Lab"}, {"Luv"}, {"XYZ"}, {"YUV"}, {"YIQ"}, {"YCbCr"}, {0}};
static const struct pxl_keyword text_encodings[] = {{"Unicode"}, {"UTF8"}, {"None"}, {0}};
static const struct pxl_keyword byte_orders[] = {{"LSB"}, {"MSB"}, {0}};
static const struct pxl_keyword stretches[] = {{"Normal"}, {"Any"}, {0}};
static const struct pxl_keyword only_true[] = {{"true"}, {"on"}, {0}};
static const struct pxl_keyword only_false[] = {{"false"}, {"off"}, {0}};

/* The settings that the script itself reads */
static const struct pxl_param script_params[] = {
    {"delay", &pxl_string, .setting = "-delay",
     .help = "For how long later inputs are shown as frames, in hundredths of a second or as 1x24. "
             "With none after it, it is for the list"},
    {"dispose", &pxl_string, .setting = "-dispose",
     .help = "Likewise, what the next frame is drawn over: None, Background or Previous"},
    {"loop", &pxl_integer, .max = 65535, .setting = "-loop",
     .help = "How often an animation is played; 0 is for ever"},
    {"page", &pxl_string, .setting = "-page",
     .help = "The canvas of later inputs and their offset on it, as for -repage"},
    {"scene", &pxl_integer, .max = 1 << 30, .setting = "-scene",
     .help = "The number of the first of several outputs"},
    {"units", &pxl_string, .setting = "-units",
     .help = "Of -density: PixelsPerInch or PixelsPerCentimeter"},
    {"format", &pxl_string, .setting = "-format",
     .help = "What the output info: prints for each image, with percent escapes such as %w"},
    {"precision", &pxl_integer, .min = 1, .max = 20, .setting = "-precision",
     .help = "The significant digits of printed numbers"},
    {"label", &pxl_string, .setting = "-label",
     .help = "The property label of later inputs, which montage prints"},
    {"density", &pxl_string, .setting = "-density",
     .help = "Pixels an inch, as X or XxY: for drawing SVG and text, and for the images' tags"},
    {"extract", &pxl_geometry, .setting = "-extract",
     .help =
         "A region to crop later files to, or a size to resize them to, as in photo.jpg[50x50]"},
    {"endian", &pxl_choice, .keywords = byte_orders, .setting = "-endian",
     .help = "Which byte of a sample comes first, in raw pixels and in a TIFF that is written"},
    {"auto_grayscale", &pxl_boolean, .setting = "-define colorspace:auto-grayscale",
     .help = "If false, a picture in colour is written so even if all its pixels are grey"},
    {"bias", &pxl_string, .setting = "-bias", .help = "The same as -define convolve:bias"},
    {"stretch", &pxl_choice, .keywords = stretches, .setting = "-stretch",
     .help = "Accepted; -font names a narrow or a wide face"},
    {"metric", &pxl_choice, .keywords = pxl_metrics, .setting = "-metric",
     .help = "What -compare measures, for the escape %[distortion]. Default: RMSE"},
    {"quantize", &pxl_choice, .keywords = quantizing_spaces, .setting = "-quantize",
     .help = "Accepted, since -colors has its own measure of distance"},
    {"tree_depth", &pxl_integer, .max = 8, .setting = "-treedepth",
     .help = "Accepted, since -colors uses no tree"},
    {"transparent_color", &pxl_color, .setting = "-transparent-color",
     .help = "Accepted, since a GIF's transparent colour is never shown"},
    {"encoding", &pxl_choice, .keywords = text_encodings, .setting = "-encoding",
     .help = "Accepted, since text is always UTF-8"},
    {"unique_colors", &pxl_choice, .keywords = only_true,
     .setting = "-define histogram:unique-colors",
     .help = "Accepted, since histogram:info: always lists the colours"},
    {"preserve_timestamp", &pxl_choice, .keywords = only_false,
     .setting = "-define preserve-timestamp",
     .help = "Accepted, since a file always has the time when it was written"},
};

const struct pxl_step *pxl_find_step(const char *word, const struct pxl_op **op)
{
    for (int i = 0; i < pxl_op_count; i++) {
        for (int s = 0; s < pxl_ops[i]->step_count; s++) {
            const struct pxl_step *step = &pxl_ops[i]->steps[s];
            const size_t length = strlen(step->name);
            if (pxl_starts_with(word, step->name) && (pxl_step_is_input(step) || !word[length])) {
                *op = pxl_ops[i];
                return step;
            }
        }
    }
    return NULL;
}

const struct pxl_param *pxl_any_param(int index)
{
    if (index < COUNT(script_params))
        return &script_params[index];
    index -= COUNT(script_params);
    for (int i = 0; i < pxl_op_count; index -= pxl_ops[i++]->param_count)
        if (index < pxl_ops[i]->param_count)
            return &pxl_ops[i]->params[index];
    return pxl_save_param(index);
}

const struct pxl_param *pxl_find_setting(const char *word)
{
    const struct pxl_param *param;
    for (int i = 0; (*word == '-' || *word == '+') && (param = pxl_any_param(i)); i++)
        if (param->setting && pxl_starts_with(word + 1, param->setting + 1) &&
            !word[strlen(param->setting)])
            return param;
    return NULL;
}

void pxl_check_text(struct pxl_builder *b, const struct pxl_param *param, const char *text)
{
    void *field = pxl_scratch(b, 1, LARGEST_FIELD);
    if (field)
        param->type->convert(b, param, &(pixcl_arg)PIXCL_TEXT(param->name, text), field);
}

void pxl_step_parse(struct pxl_step_args *args, const struct pxl_step *step,
                    const char *const *words)
{
    if (step->preset.name)
        args->items[args->count++] = step->preset;
    if (step->parse) {
        step->parse(args, words);
        return;
    }
    int given = 0;
    while (given < COUNT(step->gives) && step->gives[given])
        given++;
    const int word_count = pxl_step_is_input(step) ? 1 : pxl_step_words(step);
    const int whole_words = given > word_count ? word_count - 1 : given;
    for (int i = 0; i < whole_words; i++)
        if (*words[i] || !pxl_step_is_input(step))
            pxl_step_text(args, step->gives[i], words[i]);

    double numbers[COUNT(step->gives)];
    bool percent;
    if (whole_words < given &&
        pxl_step_scan(args, words[whole_words], numbers, given - whole_words, &percent))
        for (int i = whole_words; i < given; i++)
            pxl_step_number(args, step->gives[i], numbers[i - whole_words]);
}
