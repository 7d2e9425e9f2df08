#include "text/lookup.h"

#include <fontconfig/fontconfig.h>

#include "base/library.h"

#define FUNCTIONS(X)       \
    X(FcConfigDestroy)     \
    X(FcConfigGetFonts)    \
    X(FcConfigReference)   \
    X(FcConfigSubstitute)  \
    X(FcDefaultSubstitute) \
    X(FcFontMatch)         \
    X(FcPatternAddInteger) \
    X(FcPatternAddString)  \
    X(FcPatternCreate)     \
    X(FcPatternDestroy) X(FcPatternGetInteger) X(FcPatternGetString) X(FcWeightFromOpenType)
PXL_LIBRARY(fc, PXL_FILE_PANGOCAIRO, PXL_PANGO_PACKAGE, FUNCTIONS);

enum { LONGEST_NAME = 256 };

/* Fontconfig has a stand-in for each of these on any machine. */
static const char *const standard_families[] = {
    "sans-serif", "sans",  "serif",           "monospace", "mono",       "Helvetica",
    "Arial",      "Times", "Times New Roman", "Courier",   "Courier New"};

static const struct ending {
    const char *name;
    int weight;
    enum pxl_slant slant;
} endings[] = {{"", 400},
               {"Regular", 400},
               {"Roman", 400},
               {"Bold", 700},
               {"Italic", 400, PXL_ITALIC},
               {"Oblique", 400, PXL_OBLIQUE},
               {"BoldItalic", 700, PXL_ITALIC},
               {"BoldOblique", 700, PXL_OBLIQUE}};

struct lookup {
    struct pxl_builder *b;
    FcConfig *config;
    FcFontSet installed;
};

static void hyphenate(char name[LONGEST_NAME], const char *family, const char *style)
{
    pxl_format(name, LONGEST_NAME, "%s%s", family, style);
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '-';
}

/* Whether `name` is a family and a style, whatever its case, spaces and hyphens. */
static bool is_named(const char *name, const char *family, const char *style)
{
    char given[LONGEST_NAME], joined[LONGEST_NAME];
    hyphenate(given, name, "");
    hyphenate(joined, family, style);
    return pxl_same_keyword(given, joined);
}

static const char *text_of(const FcPattern *font, const char *property, int index)
{
    FcChar8 *text;
    return fc.FcPatternGetString(font, property, index, &text) == FcResultMatch ? (const char *)text
                                                                                : NULL;
}

struct pxl_font_file pxl_pattern_file(struct pxl_builder *b, const void *pattern)
{
    const char *path = pattern ? text_of(pattern, FC_FILE, 0) : NULL;
    if (!path) {
        pxl_refuse(b, PIXCL_ERR_IO, "no font is installed; install one, such as fonts-dejavu-core");
        return (struct pxl_font_file){0};
    }
    char *copy = PXL_SCRATCH(b, char, strlen(path) + 1);
    struct pxl_font_file file = {copy ? memcpy(copy, path, strlen(path) + 1) : NULL};
    fc.FcPatternGetInteger(pattern, FC_INDEX, 0, &file.index);
    return file;
}

static struct pxl_font_file best_of_family(const struct lookup *l, const char *family, int weight,
                                           enum pxl_slant slant)
{
    static const int slants[] = {FC_SLANT_ROMAN, FC_SLANT_ITALIC, FC_SLANT_OBLIQUE};
    FcPattern *wanted = fc.FcPatternCreate(), *found = NULL;
    /* Without a language, Fontconfig would prefer the locale's. */
    if (wanted && fc.FcPatternAddString(wanted, FC_FAMILY, (const FcChar8 *)family) &&
        fc.FcPatternAddString(wanted, FC_LANG, (const FcChar8 *)"en") &&
        fc.FcPatternAddInteger(wanted, FC_WEIGHT, fc.FcWeightFromOpenType(weight)) &&
        fc.FcPatternAddInteger(wanted, FC_SLANT, slants[slant]) &&
        fc.FcConfigSubstitute(l->config, wanted, FcMatchPattern)) {
        fc.FcDefaultSubstitute(wanted);
        found = fc.FcFontMatch(l->config, wanted, &(FcResult){0});
    } else {
        pxl_refuse_memory(l->b);
    }
    const struct pxl_font_file file = pxl_pattern_file(l->b, found);
    if (found)
        fc.FcPatternDestroy(found);
    if (wanted)
        fc.FcPatternDestroy(wanted);
    return file;
}

/* The installed or standard family that `name` is, if `style` is taken off its end; or NULL. */
static const char *family_in(const struct lookup *l, const char *name, const char *style)
{
    const char *family;
    for (int i = 0; i < l->installed.nfont; i++)
        for (int k = 0; (family = text_of(l->installed.fonts[i], FC_FAMILY, k)); k++)
            if (is_named(name, family, style))
                return family;
    for (int i = 0; i < COUNT(standard_families); i++)
        if (is_named(name, standard_families[i], style))
            return standard_families[i];
    return NULL;
}

static struct pxl_font_file refuse_name(struct pxl_builder *b, const char *kind, const char *name)
{
    pxl_refuse(b, PIXCL_ERR_ARGUMENT,
               "the %s '%.100s' is not installed; fc-list shows those that are", kind, name);
    return (struct pxl_font_file){0};
}

static struct pxl_font_file by_name(const struct lookup *l, const char *name)
{
    for (int i = 0; i < l->installed.nfont; i++) {
        const FcPattern *font = l->installed.fonts[i];
        const char *full = text_of(font, FC_FULLNAME, 0),
                   *postscript = text_of(font, FC_POSTSCRIPT_NAME, 0);
        if ((full && is_named(name, full, "")) || (postscript && is_named(name, postscript, "")))
            return pxl_pattern_file(l->b, font);
    }
    for (const struct ending *ending = endings; ending < endings + COUNT(endings); ending++) {
        const char *family = family_in(l, name, ending->name);
        if (family)
            return best_of_family(l, family, ending->weight, ending->slant);
    }
    return refuse_name(l->b, "font", name);
}

static struct pxl_font_file by_family(const struct lookup *l, const struct pxl_font_choice *choice)
{
    const char *families =
        choice->family && *choice->family ? choice->family : standard_families[0];
    for (const char *next = families; *(next += strspn(next, ", '\""));) {
        const int length = (int)strcspn(next, ",'\"");
        char name[LONGEST_NAME];
        pxl_format(name, sizeof name, "%.*s", length, next);
        const char *family = family_in(l, name, "");
        if (family)
            return best_of_family(l, family, choice->weight, choice->slant);
        next += length;
    }
    return refuse_name(l->b, "family", families);
}

static bool is_path(const char *name)
{
    static const char *const extensions[] = {".ttf", ".otf", ".ttc",  ".otc",
                                             ".pfa", ".pfb", ".woff", ".woff2"};
    const char *dot = strrchr(name, '.');
    for (int i = 0; dot && i < COUNT(extensions); i++)
        if (pxl_same_keyword(dot, extensions[i]))
            return true;
    return strchr(name, '/') != NULL;
}

/* The caller destroys its `config`, which is NULL after a failure. */
static struct lookup start_lookup(struct pxl_builder *b)
{
    const struct lookup none = {b};
    if (pxl_failed(b) || pxl_library_load(&fc_library, &b->error) != PIXCL_OK)
        return none;
    FcConfig *config = fc.FcConfigReference(NULL);
    if (!config) {
        pxl_refuse(b, PIXCL_ERR_IO, "Fontconfig cannot read its configuration");
        return none;
    }
    const FcFontSet *installed = fc.FcConfigGetFonts(config, FcSetSystem);
    return (struct lookup){b, config, installed ? *installed : (FcFontSet){0}};
}

void pxl_list_fonts(struct pxl_builder *b, struct pxl_text *text)
{
    const struct lookup l = start_lookup(b);
    pxl_text_printf(text, "\nPath: System Fonts\n");
    for (int i = 0; i < l.installed.nfont; i++) {
        const FcPattern *font = l.installed.fonts[i];
        const char *full = text_of(font, FC_FULLNAME, 0), *family = text_of(font, FC_FAMILY, 0),
                   *path = text_of(font, FC_FILE, 0);
        char name[LONGEST_NAME];
        hyphenate(name, full ? full : "", "");
        if (full && family && path)
            pxl_text_printf(text, "  Font: %s\n    family: %s\n    glyphs: %s\n", name, family,
                            path);
    }
    if (text->failed)
        pxl_refuse_memory(b);
    if (l.config)
        fc.FcConfigDestroy(l.config);
}

struct pxl_font_file pxl_look_up_font(struct pxl_builder *b, const struct pxl_font_choice *choice)
{
    if (pxl_failed(b) || pxl_library_load(&fc_library, &b->error) != PIXCL_OK)
        return (struct pxl_font_file){0};
    const char *name = choice->name ? choice->name : "";
    if (is_path(name))
        return (struct pxl_font_file){name + (*name == '@')};
    const struct lookup l = start_lookup(b);
    if (!l.config)
        return (struct pxl_font_file){0};
    const struct pxl_font_file file = *name ? by_name(&l, name) : by_family(&l, choice);
    fc.FcConfigDestroy(l.config);
    return file;
}
