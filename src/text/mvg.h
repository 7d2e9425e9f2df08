/* Reading MVG, ImageMagick's language of drawing, and the state that its words set. */
#ifndef PXL_TEXT_MVG_H
#define PXL_TEXT_MVG_H

#include "text/style.h"

/* What "push graphic-context" saves. */
struct pxl_mvg_state {
    struct pxl_text_style style;
    struct pxl_placing placing;
    double fill_opacity, stroke_opacity;
    struct pxl_rgba border;
    const struct pxl_mvg_state *outer;
};

struct pxl_mvg {
    struct pxl_drawing drawing;
    struct pxl_mvg_state state;
    const char *cursor;
    char *words; /* room for those that remain */
};

/* Starts on `text`, or refuses it and returns false. */
bool pxl_mvg_start(struct pxl_mvg *mvg, const char *text);

/* The next keyword, or NULL at the end or after a failure. */
const char *pxl_mvg_keyword(struct pxl_mvg *mvg);

/* The next word, without its quotes. It lasts as long as the builder. */
const char *pxl_mvg_word(struct pxl_mvg *mvg);

/* The value of the next word, among `keywords`. */
int pxl_mvg_choice(struct pxl_mvg *mvg, const struct pxl_keyword *keywords);

/* Reads what follows a keyword that changes the state. Returns false if it is no such keyword. */
bool pxl_mvg_set(struct pxl_mvg *mvg, const char *keyword);

#endif
