#include "params/param.h"

#include <math.h>
#include <stdlib.h>

#include "engine/image.h"

const char *pxl_arg_text(struct pxl_builder *b, const pixcl_arg *arg)
{
    if (arg->type == PIXCL_ARG_TEXT && arg->pointer)
        return arg->pointer;
    pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected text");
    return NULL;
}

static void check_range(struct pxl_builder *b, const struct pxl_param *param, double value)
{
    if (!(value >= param->min && value <= param->max))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%.10g is outside the limits of %.10g to %.10g", value,
                   param->min, param->max);
}

static double number_of(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg)
{
    double value = arg->number;
    if (arg->type == PIXCL_ARG_TEXT && arg->pointer) {
        const char *cursor = pxl_skip_spaces(arg->pointer);
        /* ImageMagick reads "-quality 85%" as 85. */
        if (!pxl_scan_number(&cursor, &value) ||
            *pxl_skip_spaces(cursor +
                             (*cursor == '%' && param->setting && param->type == &pxl_integer)))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%s' is not a number", (const char *)arg->pointer);
    } else if (arg->type != PIXCL_ARG_NUMBER) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a number");
    }
    check_range(b, param, value);
    return pxl_failed(b) ? 0 : value;
}

static void convert_number(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    *(double *)field = number_of(b, param, arg);
}

static void convert_integer(struct pxl_builder *b, const struct pxl_param *param,
                            const pixcl_arg *arg, void *field)
{
    const double value = number_of(b, param, arg);
    if (value != floor(value))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%g is not a whole number", value);
    *(int *)field = (int)value;
}

static int keyword_of(struct pxl_builder *b, const struct pxl_keyword *keywords, const char *text)
{
    for (const struct pxl_keyword *keyword = keywords; keyword->name; keyword++)
        if (pxl_same_keyword(keyword->name, text))
            return keyword->value;

    struct pxl_nearest nearest = {.word = text};
    struct pxl_text choices = {0};
    for (const struct pxl_keyword *keyword = keywords; keyword->name; keyword++) {
        pxl_nearest_offer(&nearest, keyword->name);
        pxl_text_printf(&choices, "%s%s", keyword == keywords ? "" : ", ", keyword->name);
    }
    if (nearest.best)
        pxl_text_printf(&choices, "; did you mean %s?", nearest.best);
    pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not one of %s", text,
               choices.chars ? choices.chars : "its keywords");
    free(choices.chars);
    return 0;
}

static void convert_choice(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    const char *text = pxl_arg_text(b, arg);
    if (text)
        *(int *)field = keyword_of(b, param->keywords, text);
}

static void convert_boolean(struct pxl_builder *b, const struct pxl_param *param,
                            const pixcl_arg *arg, void *field)
{
    (void)param;
    static const struct pxl_keyword truths[] = {{"false", 0}, {"true", 1}, {"0", 0}, {"1", 1},
                                                {"off", 0},   {"on", 1},   {0}};
    if (arg->type == PIXCL_ARG_NUMBER)
        *(bool *)field = arg->number != 0;
    else if (pxl_arg_text(b, arg))
        *(bool *)field = keyword_of(b, truths, arg->pointer);
}

static void convert_string(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    (void)param;
    *(const char **)field = pxl_arg_text(b, arg);
}

static struct pxl_numbers scan_list(struct pxl_builder *b, const char *text)
{
    double *values = PXL_SCRATCH(b, double, strlen(text) / 2 + 1);
    int count = 0;
    for (const char *cursor = pxl_skip_spaces(text); values && *cursor; count++) {
        if (!pxl_scan_number(&cursor, &values[count])) {
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a number at '%.40s'", cursor);
            break;
        }
        cursor = pxl_skip_spaces(cursor);
        cursor = pxl_skip_spaces(cursor + (*cursor == ','));
    }
    return (struct pxl_numbers){values, count};
}

static void convert_list(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    struct pxl_numbers list = {0};
    if (arg->type == PIXCL_ARG_NUMBER)
        list = (struct pxl_numbers){&arg->number, 1};
    else if (arg->type == PIXCL_ARG_NUMBERS && (arg->pointer || !arg->count) &&
             arg->count <= INT32_MAX)
        list = (struct pxl_numbers){arg->pointer, (int)arg->count};
    else if (arg->type == PIXCL_ARG_TEXT && arg->pointer)
        list = scan_list(b, arg->pointer);
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected a list of numbers");
    for (int i = 0; i < list.count; i++)
        check_range(b, param, list.values[i]);
    *(struct pxl_numbers *)field = list;
}

/* The channels of other colour spaces have the places of red, green and blue. */
static unsigned channels_named(const char *word)
{
    enum { FIRST = 1 << PXL_R, SECOND = 1 << PXL_G, THIRD = 1 << PXL_B, ALPHA = 1 << PXL_A };
    static const struct pxl_keyword words[] = {{"default", PXL_DEFAULT_CHANNELS},
                                               {"All", 0xf},
                                               {"Red", FIRST},
                                               {"Green", SECOND},
                                               {"Blue", THIRD},
                                               {"Alpha", ALPHA},
                                               {"Opacity", ALPHA},
                                               {"Matte", ALPHA},
                                               {"Gray", PXL_COLOR_CHANNELS},
                                               {"Cyan", FIRST},
                                               {"Magenta", SECOND},
                                               {"Yellow", THIRD},
                                               {"Black", PXL_BLACK_CHANNEL},
                                               {"Hue", FIRST},
                                               {"Saturation", SECOND},
                                               {"Chroma", SECOND},
                                               {"Lightness", THIRD},
                                               {"Luminance", THIRD},
                                               {"Luminosity", THIRD}};
    static const char letters[] = "RGBACMYO0123HSL", places[] = "012301230123012";
    for (int i = 0; i < COUNT(words); i++)
        if (pxl_same_keyword(words[i].name, word))
            return (unsigned)words[i].value;
    unsigned mask = 0;
    for (; *word; word++) {
        const int upper = *word >= 'a' && *word <= 'z' ? *word - 'a' + 'A' : *word;
        const char *letter = strchr(letters, upper);
        if (!letter && upper != 'K')
            return 0;
        mask |= letter ? 1u << (places[letter - letters] - '0') : PXL_BLACK_CHANNEL;
    }
    return mask;
}

static void convert_channels(struct pxl_builder *b, const struct pxl_param *param,
                             const pixcl_arg *arg, void *field)
{
    (void)param;
    const char *text = pxl_arg_text(b, arg);
    unsigned mask = 0;
    bool known = true;
    for (const char *at = text; at && *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char word[64];
        pxl_format(word, sizeof word, "%.*s", (int)PXL_MIN(strcspn(at, ", "), sizeof word), at);
        known &= channels_named(word) || pxl_same_keyword(word, "Sync");
        mask |= channels_named(word);
    }
    if (text && (!known || !mask))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not All, or letters from RGBA", text);
    *(unsigned *)field = mask;
}

static const pxl_picture *picture_of(struct pxl_builder *b, const pixcl_arg *arg)
{
    if (arg->type != PIXCL_ARG_IMAGE)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected an image");
    return arg->pointer && !pxl_failed(b) ? &((const pixcl_image *)arg->pointer)->picture : NULL;
}

static void convert_image(struct pxl_builder *b, const struct pxl_param *param,
                          const pixcl_arg *arg, void *field)
{
    const pxl_picture *picture = picture_of(b, arg);
    if (!picture && param->required)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the image is NULL");
    *(const pxl_picture **)field = picture;
}

static void convert_images(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    (void)param;
    struct pxl_pictures *list = field;
    const pxl_picture *picture = picture_of(b, arg);
    if (!picture)
        return;
    if ((list->count & (list->count - 1)) == 0) { /* its room is the next power of two */
        pxl_picture *items = PXL_SCRATCH(b, pxl_picture, PXL_MAX(2 * list->count, 1));
        if (!items)
            return;
        for (int i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = *picture;
}

const struct pxl_type pxl_number = {"number", convert_number};
const struct pxl_type pxl_integer = {"integer", convert_integer};
const struct pxl_type pxl_boolean = {"boolean", convert_boolean};
const struct pxl_type pxl_choice = {"choice", convert_choice};
const struct pxl_type pxl_string = {"text", convert_string};
const struct pxl_type pxl_list = {"numbers", convert_list};
const struct pxl_type pxl_channels = {"channels", convert_channels};
const struct pxl_type pxl_image = {"image", convert_image};
const struct pxl_type pxl_images = {"images", convert_images};

const struct pxl_param *pxl_param_find(const struct pxl_param *params, int count, const char *name)
{
    for (int i = 0; name && i < count; i++)
        if (strcmp(params[i].name, name) == 0 ||
            (params[i].option && strcmp(params[i].option, name) == 0))
            return &params[i];
    return NULL;
}

static void refuse_name(struct pxl_builder *b, const struct pxl_param *params, int count,
                        const char *name)
{
    struct pxl_nearest nearest = {.word = name ? name : ""};
    for (int i = 0; i < count; i++)
        pxl_nearest_offer(&nearest, params[i].name);
    pxl_refuse_unknown(b, "parameter", &nearest);
}

static void set_field(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                      void *fields)
{
    if (pxl_failed(b))
        return;
    param->type->convert(b, param, arg, (char *)fields + param->offset);
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%s", arg->name);
}

void pxl_bind(struct pxl_builder *b, const struct pxl_param *params, int param_count,
              const pixcl_arg *args, size_t arg_count, void *fields)
{
    for (size_t i = 0; i < arg_count; i++)
        if (!pxl_param_find(params, param_count, args[i].name))
            refuse_name(b, params, param_count, args[i].name);

    for (int p = 0; p < param_count && !pxl_failed(b); p++) {
        const struct pxl_param *param = &params[p];
        bool given = false;
        for (size_t i = 0; i < arg_count; i++) {
            if (pxl_param_find(param, 1, args[i].name)) {
                set_field(b, param, &args[i], fields);
                given = true;
            }
        }
        if (!given && param->required)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%s is missing", param->name);
        if (!given && param->initial)
            set_field(b, param, &(pixcl_arg)PIXCL_TEXT(param->name, param->initial), fields);
    }
}
