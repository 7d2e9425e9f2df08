#include "steps/grammar.h"

#include "ops/files/save.h"

const struct pxl_step pxl_list_words[PXL_LIST_WORD_COUNT] = {
    [PXL_OPEN] = {"(", .help = "Start an empty image list",
                  .example = "'(' +clone -blur 0x4 ')' -compose Screen -composite"},
    [PXL_CLOSE] = {")", .help = "Append the current list to the one around it",
                   .example = "'(' +clone -flop ')' -evaluate-sequence mean"},
    [PXL_CLONE] =
        {"+clone",
         .help = "Append a copy of the last image of the list around this one, or else of this one",
         .example = "+clone -compose Multiply -composite"},
    [PXL_GEOMETRY] =
        {"-geometry", "[SIZE][+X+Y]",
         .help = "Say where -composite puts the images now in the list; a size alone resizes them",
         .example = "+clone -geometry 40%+20+10 -composite"},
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

/* Every operation's parameters and then the output's, one by one; NULL past the last. */
static const struct pxl_param *any_param(int index)
{
    for (int i = 0; i < pxl_op_count; index -= pxl_ops[i++]->param_count)
        if (index < pxl_ops[i]->param_count)
            return &pxl_ops[i]->params[index];
    return pxl_save_param(index);
}

const struct pxl_param *pxl_find_setting(const char *word)
{
    const struct pxl_param *param;
    for (int i = 0; (*word == '-' || *word == '+') && (param = any_param(i)); i++)
        if (param->setting && pxl_starts_with(word + 1, param->setting + 1) &&
            !word[strlen(param->setting)])
            return param;
    return NULL;
}

void pxl_refuse_step(struct pxl_builder *b, const char *word)
{
    struct pxl_nearest nearest = {.word = word};
    for (int i = 0; i < pxl_op_count; i++)
        for (int s = 0; s < pxl_ops[i]->step_count; s++)
            pxl_nearest_offer(&nearest, pxl_ops[i]->steps[s].name);
    const struct pxl_param *param;
    for (int i = 0; (param = any_param(i)); i++)
        if (param->setting)
            pxl_nearest_offer(&nearest, param->setting);
    for (int i = PXL_CLONE; i < PXL_LIST_WORD_COUNT; i++)
        pxl_nearest_offer(&nearest, pxl_list_words[i].name);
    pxl_refuse_unknown(b, "step", &nearest);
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
