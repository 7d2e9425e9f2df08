#include "svg/condition.h"

#include "svg/values.h"

enum { DEEPEST_CONDITION = 16 };

/* Judges what stands in a pair of parentheses, such as "prefers-color-scheme: dark". */
typedef enum pxl_truth feature_fn(const char *text);

static enum pxl_truth media_feature(const char *text)
{
    static const char *const features[][2] = {
        {"prefers-color-scheme", "light"},
        {"prefers-contrast", "no-preference"},
        {"prefers-reduced-motion", "no-preference"},
        {"forced-colors", "none"},
    };
    for (int i = 0; i < COUNT(features); i++) {
        const char *cursor = text;
        if (!pxl_css_take(&cursor, features[i][0]) || *(cursor = pxl_css_skip(cursor)) != ':')
            continue;
        cursor = pxl_css_skip(cursor + 1);
        return pxl_css_take(&cursor, features[i][1]) ? PXL_YES : PXL_NO;
    }
    return PXL_MAYBE;
}

/* Browsers read every colour that pixcl does, and more. */
static enum pxl_truth supported_feature(const char *text)
{
    static const char *const properties[] = {"color", "background-color", "fill", "flood-color",
                                             "lighting-color"};
    for (int i = 0; i < COUNT(properties); i++) {
        const char *cursor = text;
        struct pxl_rgba color;
        if (!pxl_css_take(&cursor, properties[i]) || *(cursor = pxl_css_skip(cursor)) != ':')
            continue;
        cursor = pxl_css_skip(cursor + 1);
        if (pxl_css_scan_color(&cursor, false, &color) && *pxl_css_skip(cursor) == ')')
            return PXL_YES;
    }
    return PXL_MAYBE;
}

static enum pxl_truth condition(const char *text, feature_fn *feature, int depth);

/* A media type, a function, or parentheses around a feature or a condition. */
static enum pxl_truth scan_term(const char **cursor, feature_fn *feature, int depth)
{
    const char *start = *cursor, *end = pxl_css_name_end(start);
    if (*end != '(') {
        *cursor = pxl_css_skip(end);
        if (end == start)
            return PXL_MAYBE;
        return pxl_css_take(&start, "all") || pxl_css_take(&start, "screen") ? PXL_YES : PXL_NO;
    }
    const char *inside = pxl_css_skip(end + 1), *close = pxl_css_find(inside, ")"), *word = inside;
    *cursor = pxl_css_skip(close + (*close == ')'));
    if (end > start || depth == DEEPEST_CONDITION)
        return PXL_MAYBE;
    return *inside == '(' || pxl_css_take(&word, "not") ? condition(inside, feature, depth + 1)
                                                        : feature(inside);
}

/* CSS never mixes `and` with `or`, so neither needs precedence. */
static enum pxl_truth condition(const char *text, feature_fn *feature, int depth)
{
    const bool negated = !pxl_css_take(&text, "only") && pxl_css_take(&text, "not");
    enum pxl_truth all = PXL_YES;
    bool is_or = false;
    do {
        text = pxl_css_skip(text);
        const bool opposite = pxl_css_take(&text, "not");
        text = pxl_css_skip(text);
        const enum pxl_truth term = scan_term(&text, feature, depth);
        all = (is_or ? pxl_or : pxl_and)(all, opposite ? pxl_not(term) : term);
        is_or = pxl_css_take(&text, "or");
    } while (is_or || pxl_css_take(&text, "and"));
    if (*text && *text != ',' && *text != ')')
        return PXL_MAYBE;
    return negated ? pxl_not(all) : all;
}

enum pxl_truth pxl_media_holds(const char *text)
{
    if (!*pxl_css_skip(text))
        return PXL_YES;
    enum pxl_truth any = PXL_NO;
    do {
        any = pxl_or(any, condition(pxl_css_skip(text), media_feature, 0));
        text = pxl_css_find(text, ",");
    } while (*text++ == ',');
    return any;
}

enum pxl_truth pxl_supports_holds(const char *text)
{
    return condition(pxl_css_skip(text), supported_feature, 0);
}
