#include "steps/settings.h"

#include "steps/apply.h"
#include "steps/expand.h"
#include "steps/grammar.h"
#include "steps/properties.h"
#include "steps/timing.h"

static bool is_timing(const char *name)
{
    return strcmp(name, "-delay") == 0 || strcmp(name, "-dispose") == 0;
}

bool pxl_is_for_inputs(const struct pxl_param *setting)
{
    return is_timing(setting->setting) || strcmp(setting->setting, "-page") == 0;
}

void pxl_script_make_setting(struct pxl_script *s, const struct pxl_param *param, const char *text,
                             bool input_follows)
{
    const char *name = param->setting;
    if (text && strcmp(name, "-format") != 0 && strcmp(name, "-label") != 0)
        text = pxl_script_expand_brackets(s, text);
    if (strcmp(name, "-bias") == 0)
        pxl_note_add(&s->b, &s->settings, "-define convolve:bias", text);
    if (strcmp(name, "-endian") == 0)
        pxl_note_add(&s->b, &s->settings, "-define tiff:endian", text);
    if (strcmp(name, "-fill") == 0)
        pxl_note_add(&s->b, &s->settings, "-tile", NULL);
    text = pxl_script_meaning(s, param, text);
    if (text)
        pxl_check_text(&s->b, param, text);
    pxl_note_add(&s->b, &s->settings, name, text);
    /* ImageMagick passes over a delay that no input follows. */
    if (text &&
        (strcmp(name, "-loop") == 0 || (is_timing(name) && !s->steps.as_magick && !input_follows)))
        pxl_script_time(s, PXL_WHOLE_LIST, name, text);
    if (strcmp(name, "-page") == 0 && pxl_script_length(s) && !input_follows)
        pxl_script_named(s, PXL_WHOLE_LIST, text ? "-repage" : "+repage", text);
    if (text && (strcmp(name, "-density") == 0 || strcmp(name, "-units") == 0))
        pxl_script_set_density(s, PXL_WHOLE_LIST, pxl_setting(s, "-density"));
}

/* Whether it is a key for a format that pixcl neither reads nor writes, or for ImageMagick's own
 * housekeeping. Such a key can change nothing, and frameworks give some with every command. */
static bool is_idle_key(const char *key)
{
    static const char *const prefixes[] = {
        "registry:", "cache:", "stream:", "pdf:", "ps:",   "eps:",
        "psd:",      "dng:",   "dcm:",    "dds:", "video:"};
    for (int i = 0; i < COUNT(prefixes); i++)
        if (pxl_starts_with(key, prefixes[i]))
            return true;
    return false;
}

void pxl_script_define(struct pxl_script *s, const char *const *words)
{
    const size_t length = strcspn(words[1], "=");
    char name[64];
    pxl_format(name, sizeof name, "-define %.*s", (int)PXL_MIN(length, sizeof name), words[1]);
    const struct pxl_param *setting = pxl_find_setting(name);
    if (!setting && !is_idle_key(words[1]))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "there is no such key; 'pixcl help' lists the settings");
    else if (setting)
        pxl_script_make_setting(s, setting,
                                *words[0] == '+'                ? NULL
                                : words[1][length]              ? words[1] + length + 1
                                : setting->type == &pxl_boolean ? "true"
                                                                : "",
                                false);
}
