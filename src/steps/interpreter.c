#include "steps/interpreter.h"

#include <strings.h>

#include "steps/confine.h"
#include "steps/expand.h"
#include "steps/grammar.h"
#include "steps/inputs.h"
#include "steps/outputs.h"
#include "steps/settings.h"
#include "steps/words.h"

enum { MOST_WORDS = 20000 };

/* What a word is. At most one of `own`, `op` and `setting` is set. */
struct meaning {
    const struct pxl_word *own;
    const struct pxl_op *op;
    const struct pxl_step *step;
    const struct pxl_param *setting;
    bool is_define, is_input;
    int length; /* in words, with itself */
};

/* ImageMagick's older spellings */
static const char *usual_name(const char *word)
{
    static const char *const names[][2] = {{"-box", "-undercolor"},
                                           {"-recolor", "-color-matrix"},
                                           {"-mask", "-write-mask"},
                                           {"+mask", "+write-mask"},
                                           {"-clip-mask", "-write-mask"},
                                           {"+clip-mask", "+write-mask"},
                                           {"+map", "+remap"},
                                           {"-alpha-color", "-mattecolor"},
                                           {"-radial-blur", "-rotational-blur"},
                                           {"-gaussian", "-gaussian-blur"},
                                           {"-respect-parenthesis", "-respect-parentheses"}};
    for (int i = 0; i < COUNT(names); i++)
        if (strcasecmp(word, names[i][0]) == 0)
            return names[i][1];
    return word;
}

static struct meaning meaning_of(const char *given)
{
    const char *word = usual_name(given);
    const bool has_sign = (*word == '-' || *word == '+') && word[1] && word[1] != '[';
    if (has_sign && strcasecmp(word + 1, "define") == 0)
        return (struct meaning){.is_define = true, .length = 2};
    for (const struct pxl_word *own = pxl_words; own < pxl_words + pxl_word_count; own++)
        if (strcasecmp(word, own->step.name) == 0)
            return (struct meaning){own, .step = &own->step,
                                    .length = 1 + pxl_step_words(&own->step)};
    struct meaning m = {.is_input = !has_sign, .length = 1};
    m.step = pxl_find_step(word, &m.op);
    m.setting = m.step ? NULL : pxl_find_setting(word);
    m.length += m.setting ? *word == '-' : m.step && !m.is_input ? pxl_step_words(m.step) : 0;
    return m;
}

int pxl_word_length(const char *word, bool *is_input)
{
    const struct meaning m = meaning_of(word);
    *is_input = m.is_input;
    return m.length;
}

static bool needs_images(const struct meaning *m)
{
    return m->own ? !m->own->is_setting : m->op && !m->is_input;
}

static void refuse_unknown(struct pxl_builder *b, const char *word)
{
    struct pxl_nearest nearest = {.word = word};
    for (int i = 0; i < pxl_op_count; i++)
        for (int s = 0; s < pxl_ops[i]->step_count; s++)
            pxl_nearest_offer(&nearest, pxl_ops[i]->steps[s].name);
    const struct pxl_param *param;
    for (int i = 0; (param = pxl_any_param(i)); i++)
        if (param->setting)
            pxl_nearest_offer(&nearest, param->setting);
    for (int i = 0; i < pxl_word_count; i++)
        if (pxl_words[i].step.name[1])
            pxl_nearest_offer(&nearest, pxl_words[i].step.name);
    pxl_refuse_unknown(b, "step", &nearest);
}

static bool has_input(const char *const *words, int count)
{
    bool found = false;
    for (int at = 0; at < count && !found;)
        at += pxl_word_length(words[at], &found);
    return found;
}

/* Puts the step and its words before the message, and its grammar after it. */
static void blame(struct pxl_script *s, const struct pxl_step *step)
{
    pxl_script_blame(s, s->words, s->word_count);
    const pixcl_error cause = s->b.error;
    if (step && step->syntax && cause.status == PIXCL_ERR_ARGUMENT)
        pxl_error_set(&s->b.error, cause.status, "%s (usage: %s%s%s)", cause.message, step->name,
                      pxl_step_is_input(step) ? "" : " ", step->syntax);
}

/* As in "-fill gradient:red-blue" */
static bool is_textured_fill(const struct meaning *m, const char *const *words)
{
    return m->length > 1 && strcmp(m->setting->setting, "-fill") == 0 && strchr(words[1], ':') &&
           (meaning_of(words[1]).op || pxl_starts_with(words[1], "mpr:"));
}

/* Whether it leaves the list as long as it is, and shows it to nothing else. */
static bool may_be_confined(const struct meaning *m)
{
    if (m->own)
        return m->own->is_setting && m->own->run != pxl_script_region &&
               m->own->run != pxl_script_mask;
    return !m->is_input && (!m->op || (m->step->takes == PXL_TAKES_EACH && !m->op->count_parts));
}

static void run_word(struct pxl_script *s, const struct meaning *m, const char *const *words,
                     int left)
{
    if (!may_be_confined(m))
        pxl_script_unconfine(s);
    s->words = words;
    s->word_count = PXL_MIN(m->length, left);
    if (!m->step && !m->setting && !m->is_define) {
        if (m->is_input)
            pxl_script_read(s, *words);
        else
            refuse_unknown(&s->b, *words);
        return;
    }
    const int length = pxl_script_length(s);
    if (m->length > left) {
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "its argument is missing");
    } else if (m->is_define) {
        pxl_script_define(s, words);
    } else if (m->setting && is_textured_fill(m, words)) {
        pxl_script_set_texture(s, words[1]);
    } else if (m->setting) {
        /* Elsewhere a plus restores the default, which here is to dither. */
        const char *unset = strcmp(m->setting->setting, "-dither") == 0 ? "None" : NULL;
        pxl_script_make_setting(s, m->setting, m->length > 1 ? words[1] : unset,
                                pxl_is_for_inputs(m->setting) && has_input(words, left));
    } else if (m->own) {
        s->word = m->own->step.name;
        m->own->run(s, words + 1);
    } else if (m->is_input) {
        pxl_script_expanded_step(s, m->op, m->step,
                                 (const char *[]){*words + strlen(m->step->name)});
        pxl_script_greet(s, length);
    } else {
        pxl_script_expanded_step(s, m->op, m->step, words + 1);
    }
    if (pxl_failed(&s->b))
        blame(s, m->step);
}

/* How many of the words are inputs, or lists in parentheses. */
static int count_inputs(const char *const *words, int count)
{
    int end = 0;
    for (int at = 0, depth = 0; at < count;) {
        const struct meaning m = meaning_of(words[at]);
        depth += strcmp(words[at], "(") == 0;
        if (!depth && !m.is_input)
            break;
        depth -= strcmp(words[at], ")") == 0;
        at += m.length;
        end = depth ? end : at;
    }
    return end;
}

static void run_words(struct pxl_script *s, const char *const *words, int count);

static bool is_setting(const struct meaning *m)
{
    return !needs_images(m);
}

static bool joins_images(const struct meaning *m)
{
    return m->op && m->step->takes != PXL_TAKES_EACH;
}

static bool keeps_images_apart(const struct meaning *m)
{
    return !joins_images(m);
}

/* Runs those of the first `end` words that are of one kind. */
static void run_kind(struct pxl_script *s, bool (*is_wanted)(const struct meaning *m),
                     const char *const *words, int end, int count)
{
    for (int at = 0; at < end && !pxl_failed(&s->b);) {
        const struct meaning m = meaning_of(words[at]);
        if (is_wanted(&m))
            run_word(s, &m, words + at, count - at);
        at += m.length;
    }
}

/* Of those that were made since, only the ones stay that had no value before. */
static void put_back_settings(struct pxl_script *s, const struct pxl_note *before)
{
    for (const struct pxl_note *note = s->settings; note != before; note = note->earlier) {
        const char *text = pxl_note_text(before, note->name);
        if (text || strcmp(note->name, "-channel") == 0)
            pxl_note_add(&s->b, &s->settings, note->name, text);
    }
}

/* ImageMagick 6 lets steps come before the first inputs, and runs them once those have been read.
 * By then it has made all the settings, so where a step has had none, a later one counts, but for
 * -channel. Steps that join images come last. Returns how many words that took. */
static int run_early_steps(struct pxl_script *s, const char *const *words, int count)
{
    int inputs = 0;
    for (struct meaning m;
         inputs < count && !(m = meaning_of(words[inputs])).is_input && words[inputs][1];)
        inputs += m.length;
    int end = inputs;
    while (end < count && meaning_of(words[end]).is_input)
        end++;
    if (end == inputs && inputs < count && s->depth == 0)
        end += count_inputs(words + inputs, count - inputs);
    if (end == inputs)
        return 0;
    const struct pxl_note *before = s->settings;
    run_kind(s, is_setting, words, inputs, count);
    run_words(s, words + inputs, end - inputs);
    if (!pxl_script_has_images(s))
        return end;
    put_back_settings(s, before);
    run_kind(s, keeps_images_apart, words, inputs, count);
    run_kind(s, joins_images, words, inputs, count);
    return end;
}

static void run_words(struct pxl_script *s, const char *const *words, int count)
{
    for (int at = 0; at < count && !pxl_failed(&s->b);) {
        const struct meaning m = meaning_of(words[at]);
        const bool is_early = needs_images(&m) && words[at][1] &&
                              (m.op ? pxl_script_length(s) : s->entries.count) == 0;
        const int taken = is_early ? run_early_steps(s, words + at, count - at) : 0;
        if (!taken)
            run_word(s, &m, words + at, count - at);
        at += taken ? taken : m.length;
    }
}

pixcl_status pxl_script_go_on(struct pxl_script *s, const char *const *words, int count)
{
    run_words(s, words, count);
    pxl_script_unconfine(s);
    s->words = NULL;
    s->word_count = 0;
    if (s->depth > 0)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "a parenthesis is never closed");
    return s->b.error.status;
}

pixcl_status pxl_script_run(struct pxl_script *s, pixcl_context *context, pixcl_image *in,
                            struct pxl_steps steps)
{
    *s = (struct pxl_script){context, pxl_context_builder(context), steps};
    if (steps.word_count > MOST_WORDS)
        pxl_refuse(&s->b, PIXCL_ERR_LIMIT, "%zu words of steps are past the limit of %d",
                   steps.word_count, MOST_WORDS);
    if (in)
        pxl_script_add(s, in, steps.takes_every_page);
    return pxl_script_go_on(s, steps.words, (int)steps.word_count);
}

pixcl_status pxl_script_free(struct pxl_script *s, pixcl_error *err)
{
    pxl_entries_free(&s->entries);
    pxl_entries_free(&s->textures);
    for (struct pxl_register *aside = s->registers; aside; aside = aside->earlier)
        pxl_entries_free(&aside->entries);
    return pxl_builder_finish(&s->b, err);
}

pixcl_status pxl_run_steps(pixcl_context *context, pixcl_image *in, struct pxl_steps steps,
                           pixcl_image **out, struct pxl_step_args *settings, pixcl_error *err)
{
    struct pxl_script s;
    pxl_script_run(&s, context, in, steps);
    if (s.entries.count == 0)
        pxl_refuse(&s.b, PIXCL_ERR_ARGUMENT, "there is no input");
    else if (s.entries.count > 1)
        pxl_refuse(&s.b, PIXCL_ERR_ARGUMENT,
                   "%d images are left; join them with -composite, -flatten or -append, or name "
                   "one page, as in scan.tif[0]",
                   s.entries.count);
    *out = pxl_failed(&s.b) ? NULL : pxl_entry_image(&s, s.entries.items);
    *settings = (struct pxl_step_args){0};
    pxl_script_save_options(&s, settings);
    return pxl_script_free(&s, err);
}
