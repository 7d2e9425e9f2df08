/* Finding a font's file by its name, through Fontconfig. */
#ifndef PXL_TEXT_LOOKUP_H
#define PXL_TEXT_LOOKUP_H

#include "graph/builder.h"

/* Pango brings Fontconfig, FreeType and GLib, so all are loaded through its file. */
#define PXL_PANGO_PACKAGE "libpangocairo-1.0-0"

struct pxl_font_choice {
    const char *name;   /* or a file's path. With one, the rest is not used. */
    const char *family; /* or several, with commas between; without one, sans-serif */
    int weight;         /* as in CSS */
    enum pxl_slant { PXL_ROMAN, PXL_ITALIC, PXL_OBLIQUE } slant;
};

struct pxl_font_file {
    const char *path; /* it lasts as long as the builder; NULL after a failure */
    int index;        /* among the file's fonts */
};

struct pxl_font_file pxl_look_up_font(struct pxl_builder *b, const struct pxl_font_choice *choice);

/* Adds the installed fonts to `text`, as ImageMagick's "-list font" prints them. */
void pxl_list_fonts(struct pxl_builder *b, struct pxl_text *text);

/* The file of an FcPattern. A font must have been looked up before. */
struct pxl_font_file pxl_pattern_file(struct pxl_builder *b, const void *pattern);

#endif
