/* The timing of an AVIF animation, which is in its `moov` box. Before 1.0, libavif neither reads
 * nor writes how often one plays. */
#ifndef PXL_CODECS_AVIF_TRACK_H
#define PXL_CODECS_AVIF_TRACK_H

#include "codecs/files/boxes.h"
#include "codecs/pages.h"

/* Adds the frames, if there is a track of pictures. */
pixcl_status pxl_list_track(struct pxl_blob movie, struct pxl_pages *pages, pixcl_error *err);

/* Has a file of libavif's, which lasts for `ticks`, play so many times. Its `moov` box is blanked,
 * so that no sample moves, and `tail` receives the one to follow the file. */
void pxl_set_plays(struct pxl_blob file, uint64_t ticks, int plays, struct pxl_text *tail);

#endif
