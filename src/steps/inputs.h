/* A script's inputs: files, their pages, and what is done to them as they are read. */
#ifndef PXL_STEPS_INPUTS_H
#define PXL_STEPS_INPUTS_H

#include "steps/script.h"

/* Adds the images that a word names to the list. */
void pxl_script_read(struct pxl_script *s, const char *word);

/* Adds an image, or each of its pages. */
void pxl_script_add(struct pxl_script *s, pixcl_image *image, bool every_page);

/* Applies the settings that count for what is read, to the entries from `first` on. */
void pxl_script_greet(struct pxl_script *s, int first);

/* Reads an input's first image into `aside`, and not into the list. */
void pxl_script_read_aside(struct pxl_script *s, const char *word, struct pxl_entries *aside);

/* Has later drawing fill with that input, or with the colour again if it is NULL. */
void pxl_script_set_texture(struct pxl_script *s, const char *word);

#endif
