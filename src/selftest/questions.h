/* Small graphs whose results are also known from plain arithmetic, written apart from the back
 * ends. */
#ifndef PXL_SELFTEST_QUESTIONS_H
#define PXL_SELFTEST_QUESTIONS_H

#include "selftest/selftest.h"

/* Ragged, and more than one work-group each way. */
enum { PXL_TEST_WIDTH = 149, PXL_TEST_HEIGHT = 37 };

struct pxl_question {
    const char *name;
    enum pxl_primitive_kind primitive;
    int size; /* of the filter, where that picks among a primitive's kernels */
    /* Replaces the four values of the test picture. */
    void (*ask)(struct pxl_builder *b, int size, pxl_value *values);
    /* The result, with 255 as full scale. */
    double (*answer)(int size, int x, int y, int channel);
};

/* The first PXL_PRIMITIVE_REDUCE of them are one for each primitive that makes pixels. */
extern const struct pxl_question pxl_questions[];
extern const int pxl_question_count;

/* For a device that claims to be exact: fma, denormals, ties, infinity and NaN. */
extern const struct pxl_question pxl_corner_question;

/* Stages whose results show contraction, fast maths or inexact division. */
void pxl_ask_arithmetic(struct pxl_builder *b, pxl_value *values);

/* Turns values into 16-bit code values. */
void pxl_ask_codes(struct pxl_builder *b, pxl_value *values);

#endif
