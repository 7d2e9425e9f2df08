#include "steps/expand.h"

#include <stdlib.h>

#include "codecs/files/output.h"
#include "steps/apply.h"
#include "steps/escapes_json.h"
#include "steps/grammar.h"

enum { MOST_NAMED_IMAGES = 64 }; /* that an expression can reach, since they are all held at once */

static void add_notes(struct pxl_script *s, const struct pxl_note *notes, const char *prefix,
                      struct pxl_blob *list)
{
    for (const struct pxl_note *note = notes; note && !pxl_failed(&s->b); note = note->earlier)
        if (note->text && pxl_starts_with(note->name, prefix) &&
            pxl_note_text(notes, note->name) == note->text)
            pxl_list_add(list, note->name + strlen(prefix),
                         (struct pxl_blob){(uint8_t *)note->text, strlen(note->text)}, &s->b.error);
}

static int number_of(const struct pxl_script *s, const char *setting)
{
    return pxl_setting(s, setting) ? (int)strtol(pxl_setting(s, setting), NULL, 10) : 0;
}

static pixcl_image *blank(struct pxl_script *s)
{
    pixcl_image *image;
    struct pxl_builder b = pxl_context_builder(s->context);
    pxl_image_finish(s->context, &b,
                     pxl_resized(&b, (pxl_picture){.has_alpha = true, .depth = PXL_U8}, 1, 1),
                     &image, &s->b.error);
    return image;
}

void pxl_script_describe(struct pxl_script *s, int index, pxl_describe_fn *describe,
                         const char *format, struct pxl_text *text)
{
    const int length = pxl_script_length(s);
    const pixcl_image *list[MOST_NAMED_IMAGES];
    bool has_list = format && strstr(format, "%[") && length > 1 && length <= MOST_NAMED_IMAGES;
    for (int i = 0; has_list && i < length; i++) {
        struct pxl_entry *each = &pxl_script_list(s)[i];
        has_list = each->image && pxl_entry_settle(s, each);
        list[i] = each->image;
    }
    const struct pxl_entry entry =
        index >= 0 && index < length ? pxl_script_list(s)[index] : (struct pxl_entry){0};
    pixcl_image *image = entry.image ? pxl_entry_image(s, &entry) : blank(s);
    struct pxl_subject subject = {image,
                                  entry.name,
                                  entry.word,
                                  entry.kind,
                                  entry.file_size,
                                  entry.file_width,
                                  entry.file_height,
                                  entry.scene,
                                  PXL_MAX(index, 0),
                                  length,
                                  has_list ? list : NULL,
                                  .is_pinged = pxl_setting(s, "-ping") != NULL,
                                  .is_whole = !s->steps.as_magick,
                                  .precision = number_of(s, "-precision")};
    static const char *const settings[] = {"-fuzz", "-depth", "-units"};
    for (int i = 0; i < COUNT(settings); i++)
        add_notes(s, &(struct pxl_note){NULL, settings[i], pxl_setting(s, settings[i])}, "-",
                  &subject.properties);
    add_notes(s, s->settings, "-define ", &subject.properties);
    add_notes(s, entry.properties, "", &subject.properties);
    if (!pxl_failed(&s->b))
        describe(&subject, format, text, &s->b.error);
    pxl_blob_clear(&subject.properties);
    pxl_image_release(image);
}

const char *pxl_script_expand(struct pxl_script *s, int index, pxl_describe_fn *describe,
                              const char *format)
{
    if (pxl_is_plain_text(format))
        return format;
    struct pxl_text text = {0};
    pxl_script_describe(s, index, describe, format, &text);
    const char *expanded = pxl_script_copy(s, text.chars, text.length);
    free(text.chars);
    return expanded;
}

const char *pxl_script_expand_brackets(struct pxl_script *s, const char *word)
{
    return strstr(word, "%[") ? pxl_script_expand(s, 0, pxl_expand_escapes, word) : word;
}

/* Text has all the escapes. Elsewhere a percent sign is more often a percentage. */
static bool has_escapes(const struct pxl_step *step, const char *const *words, int index)
{
    static const char *const takes_text[] = {"-annotate", "-comment", "label:", "caption:"};
    bool is_text = false;
    for (int i = 0; i < COUNT(takes_text); i++)
        is_text |= strcmp(step->name, takes_text[i]) == 0 && index == pxl_step_words(step) - 1;
    return strcmp(step->name, "-svg-filter") != 0 &&
           (is_text ? !pxl_is_plain_text(words[index]) : strstr(words[index], "%[") != NULL);
}

static void step_for(struct pxl_script *s, int index, bool alone, const struct pxl_op *op,
                     const struct pxl_step *step, const char *const *words)
{
    const char *expanded[COUNT(step->gives)] = {words[0]};
    for (int i = 0; i < pxl_step_words(step); i++)
        expanded[i] = has_escapes(step, words, i)
                          ? pxl_script_expand(s, index, pxl_expand_escapes, words[i])
                          : words[i];
    if (!pxl_failed(&s->b))
        pxl_script_step(s, alone ? (struct pxl_range){index, index + 1} : PXL_WHOLE_LIST, op, step,
                        expanded);
}

void pxl_script_expanded_step(struct pxl_script *s, const struct pxl_op *op,
                              const struct pxl_step *step, const char *const *words)
{
    bool has_any = false;
    for (int i = 0; i < pxl_step_words(step); i++)
        has_any |= has_escapes(step, words, i);
    const int length = pxl_script_length(s);
    if (!has_any)
        pxl_script_step(s, PXL_WHOLE_LIST, op, step, words);
    else if (pxl_step_is_input(step) || step->takes != PXL_TAKES_EACH || !length)
        step_for(s, pxl_step_is_input(step) ? length - 1 : 0, false, op, step, words);
    else
        for (int i = length - 1; i >= 0; i--) /* from the end, since one may become several */
            step_for(s, i, true, op, step, words);
}

void pxl_script_emit(struct pxl_script *s, const char *path, const char *chars, size_t length)
{
    if (!pxl_failed(&s->b) && (strcmp(path, "-") == 0 || !s->steps.permit ||
                               s->steps.permit(s->steps.user, path, &s->b.error) == PIXCL_OK))
        pxl_write_file(path, chars, length, &s->b.error);
}

/* These take the setting that they need as their format. */

static pixcl_status identify(const struct pxl_subject *subject, const char *verbose,
                             struct pxl_text *text, pixcl_error *err)
{
    return verbose ? pxl_identify_verbosely(subject, text, err) : pxl_identify(subject, text, err);
}

static pixcl_status list_pixels(const struct pxl_subject *subject, const char *depth,
                                struct pxl_text *text, pixcl_error *err)
{
    return pxl_list_pixels(subject, depth ? (int)strtol(depth, NULL, 10) : 0, text, err);
}

static pixcl_status list_colors(const struct pxl_subject *subject, const char *depth,
                                struct pxl_text *text, pixcl_error *err)
{
    return pxl_list_colors(subject, depth ? (int)strtol(depth, NULL, 10) : 0, text, err);
}

bool pxl_script_print(struct pxl_script *s, const char *name)
{
    const char *format = pxl_setting(s, "-format"), *dot = strrchr(name, '.');
    const struct printer {
        const char *prefix;
        pxl_describe_fn *describe;
        const char *format;
    } printers[] =
        {
            {"txt:", list_pixels, pxl_setting(s, "-depth")},
            {"json:", pxl_identify_as_json},
            {"histogram:info:", list_colors, pxl_setting(s, "-depth")},
            {"info:", format ? pxl_expand_escapes : identify,
             format ? format : pxl_setting(s, "-verbose")},
        },
      *printer = printers;
    while (printer < printers + COUNT(printers) && !pxl_starts_with(name, printer->prefix))
        printer++;
    if (printer < printers + COUNT(printers))
        name += strlen(printer->prefix);
    else if (dot && pxl_same_keyword(dot, ".txt") && !strchr(name, ':'))
        printer = printers;
    else
        return false;
    struct pxl_text text = {0};
    for (int i = 0; i < pxl_script_length(s) && !pxl_failed(&s->b); i++)
        pxl_script_describe(s, i, printer->describe, printer->format, &text);
    pxl_script_emit(s, *name ? name : "-", text.chars, text.length);
    free(text.chars);
    return true;
}
