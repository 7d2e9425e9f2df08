#include "steps/escapes_expand.h"

#include "base/cancel.h"
#include "codecs/tags/texts.h"
#include "engine/image.h"
#include "ops/fx/fx.h"
#include "steps/escapes_attributes.h"
#include "steps/escapes_colors.h"
#include "steps/escapes_measures.h"
#include "steps/escapes_properties.h"

static struct pxl_fx_scene scene_of(struct pxl_inquiry *q)
{
    const struct pxl_subject *s = &q->subject;
    pxl_picture *pictures = s->list ? PXL_SCRATCH(&q->b, pxl_picture, s->count) : NULL;
    if (!pictures)
        return (struct pxl_fx_scene){q->picture, 1};
    for (int i = 0; i < s->count; i++)
        pictures[i] = i == s->index ? *q->picture : s->list[i]->picture;
    return (struct pxl_fx_scene){pictures, s->count, s->index};
}

/* Returns false if the name is no expression. */
static bool say_expression(struct pxl_inquiry *q, const char *name)
{
    const bool is_hex = pxl_starts_with(name, "hex:");
    if (pxl_starts_with(name, "fx:")) {
        pxl_say_number(q, pxl_fx_number(&q->b, name + strlen("fx:"), scene_of(q)));
        return true;
    }
    if (!is_hex && !pxl_starts_with(name, "pixel:"))
        return false;
    double rgba[4];
    pxl_fx_color(&q->b, strchr(name, ':') + 1, scene_of(q), rgba);
    const bool was_gray = q->is_gray;
    q->is_gray &= rgba[PXL_R] == rgba[PXL_G] && rgba[PXL_R] == rgba[PXL_B];
    (is_hex ? pxl_say_hex : pxl_say_color)(q, rgba);
    q->is_gray = was_gray;
    return true;
}

static void say_matches(struct pxl_inquiry *q, const char *pattern)
{
    const struct pxl_items found = pxl_find_properties(q, pattern);
    for (size_t i = 0; i < found.count; i++)
        pxl_say(q, "%s=%s\n", found.items[i].name, found.items[i].value);
}

/* ImageMagick's prefixes say which of its tables to look in, and here there is one. */
static const char *plain_name(const char *name)
{
    static const char *const prefixes[] = {"property:", "artifact:", "option:"};
    for (int i = 0; i < COUNT(prefixes); i++)
        if (pxl_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    return pxl_same_name(name, "profile:icc") ? "icc:description" : name;
}

static void say_escape(struct pxl_inquiry *q, const char *name)
{
    if (say_expression(q, name) || pxl_say_attribute(q, name) || pxl_say_measure(q, name))
        return;
    if (strpbrk(name, "*?")) {
        say_matches(q, plain_name(name));
        return;
    }
    const char *value = pxl_find_property(q, plain_name(name));
    if (value)
        pxl_say(q, "%s", value);
    else if (!pxl_failed(&q->b))
        pxl_log(&q->b.log, PIXCL_LOG_WARNING, "unknown image property \"%%[%.200s]\"", name);
}

/* Takes the text from the opening bracket on, and returns what follows the closing one. */
static const char *say_bracketed(struct pxl_inquiry *q, const char *text)
{
    size_t length = 1;
    for (size_t open = 1; open; length++) {
        if (!text[length]) {
            pxl_refuse(&q->b, PIXCL_ERR_ARGUMENT, "%%%.100s: its bracket is never closed", text);
            return text + length;
        }
        open += (size_t)(text[length] == '[') - (text[length] == ']');
    }
    char *name = PXL_SCRATCH(&q->b, char, length);
    if (name)
        say_escape(q, memcpy(name, text + 1, length - 2));
    return text + length;
}

static bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '@' || c == '#';
}

/* Says one character or one escape, and returns what follows. In "50%x20" there is no escape. */
static const char *say_next(struct pxl_inquiry *q, const char *text, bool *follows_digit)
{
    static const char *const spellings[][2] = {{"\\n", "\n"}, {"\\r", "\r"}, {"\\\n", ""},
                                               {"%%", "%"},   {"&lt;", "<"}, {"&gt;", ">"},
                                               {"&amp;", "&"}};
    const bool is_percentage = *follows_digit;
    *follows_digit = *text >= '0' && *text <= '9';
    for (int i = 0; i < COUNT(spellings); i++) {
        if (strncmp(text, spellings[i][0], strlen(spellings[i][0])) == 0) {
            pxl_say(q, "%s", spellings[i][1]);
            return text + strlen(spellings[i][0]);
        }
    }
    if (text[0] == '%' && text[1] == '[')
        return say_bracketed(q, text + 1);
    if (text[0] == '%' && is_letter(text[1]) && !is_percentage) {
        say_escape(q, (char[]){text[1], '\0'});
        return text + 2;
    }
    text += text[0] == '\\' && text[1];
    pxl_text_append(q->text, text, 1);
    return text + 1;
}

void pxl_say_expanded(struct pxl_inquiry *q, const char *format)
{
    for (bool follows_digit = false;
         *format && !pxl_failed(&q->b) && pxl_check_cancelled(&q->b.error) == PIXCL_OK;)
        format = say_next(q, format, &follows_digit);
}

bool pxl_is_plain_text(const char *text)
{
    return !strpbrk(text, "%\\&") && pxl_skip_spaces(text) == text;
}

pixcl_status pxl_expand_escapes(const struct pxl_subject *subject, const char *format,
                                struct pxl_text *text, pixcl_error *err)
{
    struct pxl_inquiry q;
    pxl_inquiry_start(&q, subject, text);
    pxl_say_expanded(&q, pxl_skip_spaces(format));
    return pxl_inquiry_finish(&q, err);
}

/* Only what was set counts, so that a file's own text cannot choose where the output goes. */
pixcl_status pxl_expand_file_name(const struct pxl_subject *subject, const char *name,
                                  struct pxl_text *text, pixcl_error *err)
{
    for (const char *start, *end;
         (start = strstr(name, "%[filename:")) && (end = strchr(start, ']')); name = end + 1) {
        char key[256];
        pxl_format(key, sizeof key, "%.*s", (int)PXL_MIN(end - start - 2, COUNT(key)), start + 2);
        const char *value = pxl_texts_find(subject->properties, key);
        if (!value)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%%[%s] has no value; -set gives it one", key);
        pxl_text_append(text, name, (size_t)(start - name));
        pxl_text_printf(text, "%s", value);
    }
    pxl_text_printf(text, "%s", name);
    return text->failed ? pxl_out_of_memory(err) : PIXCL_OK;
}
