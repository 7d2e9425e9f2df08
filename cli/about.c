/* What programs ask ImageMagick about itself. */
#include <ctype.h>
#include <stdio.h>

#include "cli.h"
#include "codecs/codec.h"
#include "text/lookup.h"

/* Programs look for this word and the three numbers after it, to choose their spelling. */
#define MODEL "ImageMagick 7.1.2-0"

static void print_in_case(const char *text, int (*convert)(int))
{
    for (; *text; text++)
        if (*text != ' ')
            putchar(convert((unsigned char)*text));
}

int cli_print_magick_version(void)
{
    printf("Version: " MODEL " Q16-HDRI compatible: this is pixcl %s\n"
           "Features: HDRI OpenCL\n"
           "Delegates (built-in):",
           pixcl_version());
    for (const struct pxl_codec *const *codec = pxl_codecs; *codec; codec++) {
        putchar(' ');
        print_in_case((*codec)->name, tolower);
    }
    putchar('\n');
    return EXIT_DONE;
}

static void print_formats(void)
{
    puts("   Format  Mode  Description\n"
         "-------------------------------------------------------------------------------");
    for (const struct pxl_codec *const *each = pxl_codecs; *each; each++) {
        const struct pxl_codec *codec = *each;
        for (int i = 0; i < COUNT(codec->extensions) && codec->extensions[i]; i++) {
            printf("%*s", PXL_MAX(9 - (int)strlen(codec->extensions[i]), 0), "");
            print_in_case(codec->extensions[i], toupper);
            printf("* %c%c%c   %s\n", codec->decode ? 'r' : '-', codec->encode ? 'w' : '-',
                   codec->open_book ? '+' : '-', codec->name);
        }
    }
    puts("\n* native blob support\nr read support\nw write support\n+ support for multiple images");
}

static int print_fonts(void)
{
    struct pxl_builder b = {0};
    struct pxl_text text = {0};
    pxl_list_fonts(&b, &text);
    pixcl_error err;
    const bool is_listed = pxl_builder_finish(&b, &err) == PIXCL_OK;
    if (is_listed)
        fputs(text.chars, stdout);
    free(text.chars);
    return is_listed ? EXIT_DONE : cli_trouble("%s", err.message);
}

int cli_print_magick_list(const char *kind)
{
    if (pxl_same_keyword(kind, "font"))
        return print_fonts();
    if (!pxl_same_keyword(kind, "format"))
        return cli_trouble("-list %s: only formats and fonts are listed; try 'pixcl help'", kind);
    print_formats();
    return EXIT_DONE;
}
