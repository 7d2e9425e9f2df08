/* Photoshop's image resources, which are also where JPEG keeps IPTC's records. */
#ifndef PXL_CODECS_TAGS_PHOTOSHOP_H
#define PXL_CODECS_TAGS_PHOTOSHOP_H

#include "graph/tags.h"

/* IPTC's records among the resources, or nothing. */
struct pxl_blob pxl_photoshop_iptc(struct pxl_blob resources);

/* Takes more resources, or bare IPTC records unless it has some. */
pixcl_status pxl_photoshop_add(struct pxl_blob *resources, struct pxl_blob more, pixcl_error *err);

/* Replaces IPTC's records by `iptc`, which may be nothing, or lie among the resources. */
pixcl_status pxl_photoshop_set_iptc(struct pxl_blob *resources, struct pxl_blob iptc,
                                    pixcl_error *err);

/* Whether the bytes are one or more whole resources, or datasets, and then only padding. */
bool pxl_photoshop_is_sound(struct pxl_blob resources);
bool pxl_iptc_is_sound(struct pxl_blob iptc);

struct pxl_dataset {
    unsigned record, number;
    struct pxl_blob value;
};

/* Takes the first dataset off `rest`, or returns false if there is none. */
bool pxl_iptc_next(struct pxl_blob *rest, struct pxl_dataset *dataset);

/* Closes up the datasets that stay, and gives them. */
struct pxl_blob pxl_iptc_filter(struct pxl_blob iptc,
                                bool (*stays)(unsigned record, unsigned number));

/* Keeps only what is known to be true of the picture and to show no other: captions, rights, and
 * paths that still fit. */
pixcl_status pxl_photoshop_refresh(struct pxl_blob *resources, const struct pxl_facts *facts,
                                   pixcl_error *err);

#endif
