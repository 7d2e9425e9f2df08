/* Source files that the build stores in the library, to compile for OpenCL devices. */
#ifndef PXL_BASE_EMBEDDED_H
#define PXL_BASE_EMBEDDED_H

struct pxl_embedded_file {
    const char *path; /* below src/ */
    const char *text;
};

/* Ends with a NULL path. */
extern const struct pxl_embedded_file pxl_embedded_files[];

#endif
