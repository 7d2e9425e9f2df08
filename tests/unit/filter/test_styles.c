/* Properties from attributes, `style` and style sheets. What is right is red, as in a browser. */
#include <stdio.h>
#include <string.h>

#include "support/filters.h"

#define RED "{flood-color:red}"
#define BLUE "{flood-color:blue}"

/* The flood is the third of four children, and the second of its type. */
static const char *styled(const char *sheet, const char *attributes)
{
    const size_t size = strlen(sheet) + 1024;
    char *document = test_memory(size, 1);
    snprintf(document, size,
             "<svg xmlns='http://www.w3.org/2000/svg' class='top'><g id='group'><defs>"
             "<filter id='f'><feFlood/><feOffset/>"
             "<feFlood id='it' class=' a  b:c é' result='Ink-1' %s/><feOffset/></filter>"
             "</defs></g><style><![CDATA[%s]]></style></svg>",
             attributes, sheet);
    return document;
}

static void expect_red(const char *document)
{
    expect_same_filter(document, plain_filter("<feFlood flood-color='red'/>"));
}

static void expect_picked(const char *const *selectors, int count, bool picked)
{
    for (int i = 0; i < count; i++) {
        char sheet[256];
        snprintf(sheet, sizeof sheet, "%s%s", selectors[i], picked ? RED : BLUE);
        expect_red(styled(sheet, picked ? "" : "flood-color='red'"));
    }
}

static void selectors_pick_their_elements(void **state)
{
    (void)state;
    /* clang-format off */
    static const char *const picking[] = {
        "*", "feFlood", "*|feFlood", ".a", "#it", "feFlood.a#it.é", ".b\\:c", ".\\61 .\\e9",
        "rect, .a ,g", "svg .a", ".top>g #f > *", "g/**/ /**/.a", "#it/**/.a", ":root .a",
        "[result]", "[ result = 'Ink-1' ]", "[result=ink-1 i]", "[class~=a]", "[result|=Ink]",
        "[result^=In]", "[result$=\"-1\"]", "[result*='k-']", "feOffset + .a", "feFlood ~ .a",
        ":nth-child(3)", ":nth-child(odd)", ":nth-child(-n + 3)", ":nth-child(2n-1)",
        ":nth-last-child(even)", ":nth-of-type(2)", ":last-of-type", ":first-child ~ *",
        ":not(.z, g)", ":is(g, svg) :where(.a)", ".a:not(:hover)", ".a, a::before, a:has(b)",
        "* > g * .a"};
    static const char *const passing[] = {
        "feflood", ".A", ".b", "#i", "filter", "svg > .a", "g > filter .a", ".a *", ":root",
        "[in]", "[result=ink-1]", "[result~=Ink]", "[result|=In]", "[result^='']",
        "[result$=Ink]", "[result*=x]", "feFlood + .a", ".a ~ .a", ":first-child", ":last-child",
        ":only-of-type", ":nth-child(2n)", ":nth-child(n+4)", ":not(.a)", ".a:hover",
        ".a::after", ".z:has(b)",
        /* A mistake voids the whole list. */
        ".a, #1", ".a,", ".a, ..b", ".a, [b=1]", "> .a", ".a >"};
    /* clang-format on */
    expect_picked(picking, COUNT(picking), true);
    expect_picked(passing, COUNT(passing), false);
}

static void the_cascade_ranks_declarations(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {":where(*)" RED, "flood-color='blue'"},
        {"#it" BLUE, "style='flood-color:red'"},
        {"*{flood-color:red ! IMPORTANT}#it" BLUE, "style='flood-color:blue'"},
        {"#it{flood-color:blue!important}", "style='flood-color:red!important;flood-color:blue'"},
        {".a" BLUE ".a" RED},
        {".a{flood-color:blue;flood-color:red}"},
        {"#it" RED ".a.a.a.a.a.a.a.a.a.a.a" BLUE},
        {"[id=it]" BLUE ".a" RED "svg g defs filter feFlood" BLUE},
        {"*, #it" RED ".a" BLUE},
        {":is(#none, *)" RED ".a" BLUE ":where(#it)" BLUE},
        {"*" RED "@layer x{#it" BLUE "}"},
        {"@layer y, x; @layer x{*" RED "} @layer y{#it" BLUE "}"},
        {"@layer x{*{flood-color:red!important}} @layer{#it{flood-color:blue!important}}"},
        {"#it{flood-color:red; flood-opacity:1; flood-opacity:half} .a{flood-opacity:0}"},
        {".a{flood-opacity:0} #it{all:initial; flood-color:red}"},
        {"", "style='fill:url(a;b); /* ; */ FLOOD-COLOR : red;' flood-color='bad'"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_red(styled(cases[i][0], cases[i][1] ? cases[i][1] : ""));
}

static void values_are_inherited_and_substituted(void **state)
{
    (void)state;
    static const char *const sheets[] = {
        "svg{color:red} .a{flood-color:currentColor}",
        "g{color:red} #f, .a{color:currentColor} .a{flood-color:currentColor}",
        "#f{flood-color:red} .a{flood-color:inherit}",
        "#f{flood-color:currentColor; color:blue} .a{flood-color:inherit; color:red}",
        "g{color:red} .a{color:blue; color:unset; flood-color:currentcolor}",
        ":root{--Ink:red; --ink:blue} .a{flood-color:var(--Ink, blue)}",
        ".a{flood-color:var(--none, var(--other, red))}",
        "g{--r:255; --all:var(--r) 0 0} .a{--r:0; flood-color:rgb(var(--all) / 1)}",
        "g{--c:blue} .a{--c:initial; flood-color:VAR( --c , red )}",
        ".a{flood-color:light-dark(red, blue); color-scheme:light dark}",
        "svg{color-scheme:only dark} .a{flood-color:light-dark(blue, red)}",
        ".a{flood-color:#f00 icc-color(press, 0, 1, 1, 0)}",
        ".a{flood-color:color(srgb /* wide */ 2 -1 0)}",
    };
    for (int i = 0; i < COUNT(sheets); i++)
        expect_red(styled(sheets[i], ""));
    expect_same_filter(styled("#f" RED, ""), plain_filter("<feFlood/>"));
    expect_red("<g color='red'><filter><feFlood flood-color='currentColor'/></filter></g>");
}

static void every_property_comes_from_a_sheet(void **state)
{
    (void)state;
    expect_same_filter(
        "<g><style>g{color-interpolation-filters:sRGB} feDiffuseLighting{lighting-color:tan}"
        "feDropShadow{flood-color:teal; flood-opacity:40%}</style><filter><feDiffuseLighting "
        "width='9'><fePointLight z='9'/></feDiffuseLighting><feDropShadow x='0' width='30'/>"
        "</filter></g>",
        "<filter color-interpolation-filters='sRGB'><feDiffuseLighting lighting-color='tan' "
        "width='9'><fePointLight z='9'/></feDiffuseLighting><feDropShadow x='0' width='30' "
        "flood-color='teal' flood-opacity='.4'/></filter>");
}

static void at_rules_and_nesting_apply_as_on_a_screen(void **state)
{
    (void)state;
    static const char *const sheets[] = {
        "@media screen{.a" RED "} @media print{.a" BLUE "}",
        "@media print, only all and (prefers-color-scheme: light){.a" RED "}",
        "@media not print{@media{.a" RED "}} @media (prefers-color-scheme:dark){.a" BLUE "}",
        "@media (not (forced-colors: active)) or (min-width: 9px){.a" RED "}",
        ".a" RED "@media print and (min-width: 9px){.a" BLUE "}",
        ".a" BLUE "@supports (color: oklch(0 0 0)){.a" RED "}",
        "@charset 'utf-8'; @namespace url(http://www.w3.org/2000/svg); .a" RED,
        "@font-face{src:url(data:a/*;})} .a" RED "@unknown{.a" BLUE "} @keyframes k{to{color:tan}}",
        "<!-- .z{content:'}'; fill:(;})} /* .a{ */ .a" RED " -->",
        ".a" RED "; .a" BLUE,
        ".a{flood\\-color:red",
        "g{fill:none; .a" RED "}",
        "#f{> .a" RED "} #it" BLUE,
        ".a{g &" RED " flood-color:blue}",
        ".a{flood-color:blue; @media screen{flood-color:red}}",
    };
    for (int i = 0; i < COUNT(sheets); i++)
        expect_red(styled(sheets[i], ""));
}

static void every_sheet_of_a_document_counts(void **state)
{
    (void)state;
    expect_red("<g><style>*" BLUE "</style><filter><style type='text/css'>filter &gt; <!-- -->*" RED
               "</style><feFlood/></filter><style media='print'>feFlood" BLUE "</style>"
               "<style type='text/less'>feFlood" BLUE "</style></g>");
    expect_red("<?xml-stylesheet href='#s' type='text/css'?><?xml-stylesheet type='text/xsl' "
               "href='a.xsl'?><g><style id='s' xmlns='http://www.w3.org/1999/xhtml'>*" RED
               "</style><filter><feFlood/></filter></g>");
}

static void what_cannot_be_evaluated_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\n\n.a{\nflood-color:rde}", "flood-color on line 4: 'rde' is not a colour"},
        {".a{flood-color:red;flood-color:color-mix(in srgb,red,blue)}", "'color-mix(in srgb,red"},
        {".a{flood-color:rgb(from red r g b)}", "'rgb(from red r g b)' is not a colour"},
        {".a{flood-color:none}", "'none'"},
        {".a{flood-color:red blue}", "'red blue'"},
        {"g{color:Highlight}\n.a{flood-color:currentColor}", "color on line 1: 'Highlight'"},
        {"\n.a{flood-color:var(--brand)}", "var(--brand) on line 2 is not defined"},
        {".a{flood-color:var(brand)}", "malformed"},
        {".a{flood-opacity:calc(1 / 2)}", "cannot evaluate 'calc(1 / 2)'"},
        {".a{color-interpolation-filters:revert-layer}", "cannot evaluate 'revert-layer'"},
        {"\n@media (min-width: 9px){.a" RED "}", "whether 'flood-color: red' on line 2 applies"},
        {"@supports (display: grid){.a" RED "}", "cannot tell"},
        {"@container (width > 0){.a" RED "}", "cannot tell"},
        {"@scope (g){flood-color:red}", "cannot tell"},
        {"@layer x.y{.a" RED "}", "cannot tell"},
        {"@namespace url(urn:other); .a" RED, "cannot tell"},
        {"@property --c{initial-value:red} .a{flood-color:var(--c, blue)}", "cannot tell"},
        {"g:has(filter) .a" RED, "cannot tell"},
        {"g:first-child .a" RED, "cannot tell"},
        {".a, .z:-moz-broken" RED, "cannot tell"},
        {".a, .z::before .y" RED, "cannot tell"},
        {"@import 'theme.css';", "'theme.css' is outside the document"},
        {"@import url(https://cdn.invalid/a.css);", "may come from the style sheet on line 1"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_filter_refused(styled(cases[i][0], ""), PIXCL_ERR_FORMAT, cases[i][1]);
    expect_filter_refused("<?xml-stylesheet href = \"a.css\"?><filter/>", PIXCL_ERR_FORMAT,
                          "'a.css' is outside");
    expect_filter_refused(
        "<g><style><!--\n-->\n*{flood-color:x}</style><filter><feFlood/></filter></g>",
        PIXCL_ERR_FORMAT, "flood-color on line 3");
}

static void what_does_not_touch_the_filter_is_no_error(void **state)
{
    (void)state;
    static const char *const sheets[] = {
        "*{color:Highlight; lighting-color:bad; font:caption} .a" RED,
        "@media (min-width: 9px){.a{fill:blue} .z" BLUE "[result]" BLUE "} .a" RED,
        "@import url('//fonts.invalid/a?b;c'); .a" RED,
    };
    for (int i = 0; i < COUNT(sheets); i++)
        expect_red(styled(sheets[i], ""));
    expect_red("<g><filter><feFlood flood-color='red'/></filter>"
               "<filter><feFlood flood-color='bad'/></filter></g>");
}

static void lengths_follow_the_font_size(void **state)
{
    (void)state;
    expect_same_filter(
        "<svg font-size='3'><g style='font-size:200%'><filter font-size='1.5em'>"
        "<feFlood x='1rem' y='2ex' width='2em' height='1em' style='font-size:inherit'/>"
        "</filter></g></svg>",
        "<filter><feFlood x='3' y='9' width='18' height='9'/></filter>");
    static const char *const cases[][2] = {
        {"<filter><feFlood x='5vw'/></filter>", "x on line 1: pixcl cannot evaluate '5vw'"},
        {"<filter width='calc(100% + 2px)'/>", "width on line 1"},
        {"<filter style='font:bold 9px serif'><feFlood x='1em'/></filter>", "'bold 9px serif'"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_filter_refused(cases[i][0], PIXCL_ERR_FORMAT, cases[i][1]);
}

static void large_sheets_stay_within_the_budget(void **state)
{
    (void)state;
    enum { RULES = 100000 };
    char *sheet = test_memory(RULES + 1, 32), *end = stpcpy(sheet, "<g><style>.c7" RED);
    for (int i = 8; i < RULES; i++)
        end += sprintf(end, ".c%d" BLUE, i);
    stpcpy(end, "</style><filter>");
    expect_red(repeated(sheet, "<feFlood class='c7'/>", 1000, "</filter></g>"));

    const char *deep = repeated("<g><style>*" RED "a g g g g g g g g g g *" BLUE "</style>", "<g>",
                                500, "<filter><feFlood/></filter>");
    expect_red(repeated(deep, "</g>", 501, ""));
}

static void styles_without_end_are_refused(void **state)
{
    (void)state;
    char doubling[1024], *end = stpcpy(doubling, ".a{flood-color:var(--0)");
    for (int i = 0; i < 25; i++)
        end += sprintf(end, ";--%d:var(--%d,x)var(--%d,x)", i, i + 1, i + 1);
    const char *const cases[][2] = {
        {styled(".a{--x:var(--x); flood-color:var(--x)}", ""), "refers to itself"},
        {styled(doubling, ""), "65536 bytes"},
        {styled(repeated("", "g{", 33, ""), ""), "32 nested rules"},
        {repeated("<filter><style>a ~ * ~ * ~ * ~ * ~ * ~ feFlood" RED "</style>", "<g/>", 999,
                  "<feFlood/></filter>"),
         "steps"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_filter_refused(cases[i][0], PIXCL_ERR_LIMIT, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selectors_pick_their_elements),
        cmocka_unit_test(the_cascade_ranks_declarations),
        cmocka_unit_test(values_are_inherited_and_substituted),
        cmocka_unit_test(every_property_comes_from_a_sheet),
        cmocka_unit_test(at_rules_and_nesting_apply_as_on_a_screen),
        cmocka_unit_test(every_sheet_of_a_document_counts),
        cmocka_unit_test(what_cannot_be_evaluated_is_refused_with_its_line),
        cmocka_unit_test(what_does_not_touch_the_filter_is_no_error),
        cmocka_unit_test(lengths_follow_the_font_size),
        cmocka_unit_test(large_sheets_stay_within_the_budget),
        cmocka_unit_test(styles_without_end_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
