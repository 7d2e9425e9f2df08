/* A file as a source of pixels: any number of passes over its rows, as they are stored. */
#ifndef PXL_CODECS_SOURCE_H
#define PXL_CODECS_SOURCE_H

#include "codecs/codec.h"

struct pxl_file {
    struct pxl_source source;
    const struct pxl_codec *codec;
    struct pxl_input *input;
    struct pxl_pages *pages;
    int page;
    bool is_chosen; /* that page was asked for; otherwise it stands for the whole file */
    int shrink;
    double density;           /* as a decoding's */
    bool gives_inks;          /* and not RGB; 0 is no ink */
    bool as_stored;           /* its rows are the decoder's own bytes, as pairs in one channel */
    struct pxl_header header; /* without its tags */
    enum pxl_orientation orientation;
    bool stays_turned; /* its orientation is left with its tags, and not applied */
    struct pxl_blob cmyk_profile;

    /* What loading it gave. This holds no references, and is only to compare pictures with. */
    pxl_picture loaded;
    char name[]; /* for messages; empty for bytes */
};

/* The builder holds these, and they are NULL after a failure. The first retains `input`, and leaves
 * the rest to the caller. */
struct pxl_file *pxl_file_new(struct pxl_builder *b, struct pxl_input *input, const char *name);
struct pxl_file *pxl_file_copy(struct pxl_builder *b, const struct pxl_file *file);
struct pxl_file *pxl_file_shrunk(struct pxl_builder *b, const struct pxl_file *file, int shrink);
struct pxl_file *pxl_file_with_inks(struct pxl_builder *b, const struct pxl_file *file);
struct pxl_file *pxl_file_as_stored(struct pxl_builder *b, const struct pxl_file *file);

/* Whether two headers describe the same rows. */
bool pxl_same_pixels(const struct pxl_header *a, const struct pxl_header *b);

/* `request` may be NULL. */
pixcl_status pxl_file_read(const struct pxl_file *file, const struct pxl_port_request *request,
                           struct pxl_reader **reader, pixcl_error *err);

/* Its pixels, not yet upright. */
pxl_picture pxl_file_picture(struct pxl_builder *b, struct pxl_file *file);

/* The file that `picture` was loaded from, if nothing has changed its pixels since; else NULL. */
const struct pxl_file *pxl_file_behind(const pxl_picture *picture);

/* Whether it is a frame that is drawn over others. */
static inline bool pxl_file_is_played(const struct pxl_file *file)
{
    return file->pages->animated && file->page > 0;
}

/* The layout of a file's rows once any inks have become RGB. */
static inline struct pxl_layout pxl_delivered_layout(const struct pxl_header *header)
{
    return (struct pxl_layout){header->layout.sample,
                               header->layout.channels - (header->inks != PXL_NO_INKS)};
}

#endif
