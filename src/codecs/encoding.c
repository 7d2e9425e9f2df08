#include "codecs/encoding.h"

const struct pxl_keyword pxl_interlacings[] = {
    {"None", false}, {"Line", true}, {"Plane", true}, {"Partition", true},
    {"JPEG", true},  {"GIF", true},  {"PNG", true},   {NULL},
};
