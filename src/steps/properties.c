#include "steps/properties.h"

#include <stdlib.h>
#include <strings.h>

#include "steps/apply.h"
#include "steps/expand.h"
#include "steps/grammar.h"
#include "steps/timing.h"

extern const struct pxl_op pxl_op_density;

void pxl_script_set_density(struct pxl_script *s, struct pxl_range range, const char *text)
{
    double numbers[2];
    struct pxl_step_args args = {&s->b};
    if (!text || !pxl_step_scan(&args, text, numbers, 2, NULL))
        return;
    pxl_step_number(&args, "x", numbers[0]);
    pxl_step_number(&args, "y", numbers[1]);
    if (pxl_setting(s, "-units"))
        pxl_step_text(&args, "units", pxl_setting(s, "-units"));
    pxl_script_each(s, range, &pxl_op_density, args.items, args.count);
}

static bool is(const char *name, const char *known)
{
    return strcasecmp(name, known) == 0;
}

/* Those that are more than a note. */
static void act(struct pxl_script *s, struct pxl_range range, const char *name, const char *text)
{
    if (is(name, "comment"))
        pxl_script_named(s, range, text ? "-comment" : "+comment", text);
    else if (is(name, "page"))
        pxl_script_named(s, range, text ? "-repage" : "+repage", text);
    else if (text && (is(name, "delay") || is(name, "dispose")))
        pxl_script_time(s, range, is(name, "delay") ? "-delay" : "-dispose", text);
    else if (is(name, "density"))
        pxl_script_set_density(s, range, text);
    else if (text && is(name, "profile"))
        pxl_script_named(s, range, "-profile", text);
    else if (text && is(name, "orientation"))
        pxl_script_named(s, range, "-orient", text);
    else if (text && is(name, "colorspace"))
        pxl_script_named(s, range, "-set-colorspace", text);
}

void pxl_script_set_property(struct pxl_script *s, struct pxl_range range, const char *name,
                             const char *text)
{
    const bool varies = text && !pxl_is_plain_text(text);
    if (!varies)
        act(s, range, name, text);
    for (int i = range.first; i < PXL_MIN(range.end, pxl_script_length(s)) && !pxl_failed(&s->b);
         i++) {
        const char *own = varies ? pxl_script_expand(s, i, pxl_expand_escapes, text) : text;
        if (varies)
            act(s, (struct pxl_range){i, i + 1}, name, own);
        pxl_note_add(&s->b, &pxl_script_list(s)[i].properties, name, own);
    }
}

/* "option:size" is the setting -size, and any other is a key of -define, known or not. */
static void set_option(struct pxl_script *s, const char *key, const char *text)
{
    struct pxl_text name = {0};
    pxl_text_printf(&name, "-%s", key);
    if (!name.failed && !pxl_find_setting(name.chars)) {
        name.length = 0;
        pxl_text_printf(&name, "-define %s", key);
    }
    if (name.failed)
        pxl_refuse_memory(&s->b);
    else if (strchr(key, ':') && !pxl_find_setting(name.chars))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "there is no such key; 'pixcl help' lists the settings");
    else
        pxl_note_add(&s->b, &s->settings, pxl_script_copy(s, name.chars, name.length),
                     text ? pxl_script_expand(s, 0, pxl_expand_escapes, text) : NULL);
    free(name.chars);
}

void pxl_script_set(struct pxl_script *s, const char *const *words)
{
    const char *text = *s->word == '-' ? words[1] : NULL;
    if (pxl_starts_with(*words, "option:"))
        set_option(s, *words + strlen("option:"), text);
    else if (is(*words, "units"))
        pxl_note_add(&s->b, &s->settings, "-units", text);
    else if (pxl_script_has_images(s))
        pxl_script_set_property(s, PXL_WHOLE_LIST, *words, text);
}
