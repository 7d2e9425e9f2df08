/* The tables of operations and formats as JSON, from which help, the reference page and the
 * bindings are made. */
#include "base/json.h"
#include "codecs/codec.h"
#include "ops/files/save.h"
#include "steps/grammar.h"
#include "steps/words.h"

static void add_param(struct pxl_json *json, cJSON *list, const struct pxl_param *param)
{
    cJSON *entry = pxl_json_object(json, list, NULL);
    pxl_json_text(json, entry, "name", param->name);
    pxl_json_text(json, entry, "type", param->type->name);
    pxl_json_text(json, entry, "help", param->help);
    pxl_json_text(json, entry, "default", param->initial);
    pxl_json_bool(json, entry, "required", param->required);
    pxl_json_text(json, entry, "setting", param->setting);
    if (param->min < param->max) {
        pxl_json_number(json, entry, "min", param->min);
        pxl_json_number(json, entry, "max", param->max);
    }
    cJSON *keywords = param->keywords ? pxl_json_array(json, entry, "keywords") : NULL;
    for (const struct pxl_keyword *keyword = param->keywords; keyword && keyword->name; keyword++)
        pxl_json_text(json, keywords, NULL, keyword->name);
}

static void add_step(struct pxl_json *json, cJSON *list, const struct pxl_step *step,
                     const struct pxl_op *op)
{
    cJSON *entry = pxl_json_object(json, list, NULL);
    pxl_json_text(json, entry, "name", step->name);
    pxl_json_text(json, entry, "operation", op ? op->name : NULL);
    pxl_json_text(json, entry, "syntax", step->syntax);
    pxl_json_number(json, entry, "words", pxl_step_is_input(step) ? 0 : pxl_step_words(step));
    pxl_json_text(json, entry, "help", step->help || !op ? step->help : op->help);
    pxl_json_text(json, entry, "example", step->example);
}

static void add_format(struct pxl_json *json, cJSON *entry, const struct pxl_codec *codec)
{
    pxl_json_text(json, entry, "name", codec->name);
    cJSON *extensions = pxl_json_array(json, entry, "extensions");
    for (const char *const *extension = codec->extensions; *extension; extension++)
        pxl_json_text(json, extensions, NULL, *extension);
    pxl_json_text(json, entry, "reads", codec->reads);
    pxl_json_text(json, entry, "writes", codec->writes);
    pxl_json_bool(json, entry, "writable", codec->encode != NULL);
    pxl_json_text(json, entry, "tags", codec->carries);
    pxl_json_number(json, entry, "bits", 8 * codec->deepest);
    pxl_json_bool(json, entry, "gray", codec->gray);
    pxl_json_bool(json, entry, "color", codec->color);
    pxl_json_bool(json, entry, "alpha", codec->alpha);
    pxl_json_number(json, entry, "longest_side",
                    codec->longest_side ? codec->longest_side : PXL_MAX_SIDE);
    cJSON *params = pxl_json_array(json, entry, "parameters");
    for (int i = 0; i < codec->param_count; i++)
        add_param(json, params, &codec->params[i]);
}

/* Formats may share their parameters. */
static bool is_repeated(const struct pxl_param *(*param_at)(int index), int index)
{
    for (int i = 0; i < index; i++)
        if (param_at(i) == param_at(index))
            return true;
    return false;
}

pixcl_status pixcl_list_operations(char **text, pixcl_error *err)
{
    struct pxl_json json = pxl_json_new();
    cJSON *operations = pxl_json_array(&json, json.root, "operations");
    cJSON *steps = pxl_json_array(&json, json.root, "steps");
    cJSON *settings = pxl_json_array(&json, json.root, "settings");
    cJSON *save_options = pxl_json_array(&json, json.root, "save_options");

    for (int i = 0; i < pxl_op_count; i++) {
        const struct pxl_op *op = pxl_ops[i];
        cJSON *entry = pxl_json_object(&json, operations, NULL);
        pxl_json_text(&json, entry, "name", op->name);
        pxl_json_text(&json, entry, "help", op->help);
        pxl_json_text(&json, entry, "departures", op->departures);
        pxl_json_bool(&json, entry, "uses_fonts", op->uses_fonts);
        cJSON *params = pxl_json_array(&json, entry, "parameters");
        for (const struct pxl_param *param = op->params; param < op->params + op->param_count;
             param++)
            add_param(&json, params, param);
        for (int s = 0; s < op->step_count; s++)
            add_step(&json, steps, &op->steps[s], op);
    }
    const struct pxl_param *param;
    for (int i = 0; (param = pxl_save_param(i)); i++)
        if (pxl_find_save_param(param->name) == param && !is_repeated(pxl_save_param, i))
            add_param(&json, save_options, param);
    for (int i = 0; (param = pxl_any_param(i)); i++)
        if (param->setting && pxl_find_setting(param->setting) == param &&
            !is_repeated(pxl_any_param, i))
            add_param(&json, settings, param);
    cJSON *formats = pxl_json_array(&json, json.root, "formats");
    for (const struct pxl_codec *const *codec = pxl_codecs; *codec; codec++)
        add_format(&json, pxl_json_object(&json, formats, NULL), *codec);
    for (int i = 0; i < pxl_word_count; i++)
        add_step(&json, steps, &pxl_words[i].step, NULL);
    return pxl_json_finish(&json, text, err);
}
