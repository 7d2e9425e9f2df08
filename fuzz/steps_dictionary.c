/* Writes fuzz_steps's dictionary, from the operation tables, to the file that it is given. */
#include <stdio.h>

#include "steps/grammar.h"
#include "steps/words.h"

/* Adds `text`, as a shell would split it, with each word on a line of its own. */
static void add_words(FILE *file, const char *text)
{
    char quote = 0;
    fputs("\"\\x0a", file);
    for (; *text; text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '\'' || *text == '"'))
            quote = *text;
        else if (quote || *text != '\\')
            fprintf(file, "\\x%02x", *text == ' ' && !quote ? '\n' : (unsigned char)*text);
    }
    fputs("\\x0a\"\n", file);
}

static void add_step(FILE *file, const struct pxl_step *step)
{
    add_words(file, step->name);
    if (step->example)
        add_words(file, step->example);
}

static void add_param(FILE *file, const struct pxl_param *param)
{
    if (param->setting)
        add_words(file, param->setting);
    if (param->min < param->max)
        fprintf(file, "\"%g\"\n\"%g\"\n", param->min, param->max);
    for (const struct pxl_keyword *keyword = param->keywords; keyword && keyword->name; keyword++) {
        char line[128];
        snprintf(line, sizeof line, "%s %s", param->setting ? param->setting : "", keyword->name);
        add_words(file, line);
    }
}

int main(int argc, char **argv)
{
    static const char *const others[] = {
        "rgba -composite", "rgb -composite", "gray -flatten", "float -composite", "-alpha off",
        "( +clone",        ") -composite",   "-channel RGB",  "-channel A",       "xc:none",
    };
    FILE *file = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!file)
        return 1;
    for (int i = 0; i < COUNT(others); i++)
        add_words(file, others[i]);
    for (int i = 0; i < pxl_word_count; i++)
        add_step(file, &pxl_words[i].step);
    for (int i = 0; i < pxl_op_count; i++) {
        for (int s = 0; s < pxl_ops[i]->step_count; s++)
            add_step(file, &pxl_ops[i]->steps[s]);
        for (int p = 0; p < pxl_ops[i]->param_count; p++)
            add_param(file, &pxl_ops[i]->params[p]);
    }
    return fclose(file) != 0;
}
