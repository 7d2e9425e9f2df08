/* The ports of codecs that work by rows: a ring of rows between the engine and the codec, which
 * runs on a thread of its own so that decoding, computing and encoding overlap. */
#ifndef PXL_ENGINE_PIPE_H
#define PXL_ENGINE_PIPE_H

#include "engine/sink.h"

#define PXL_CODING_SPEED 6e8 /* libjpeg's, which most other codecs are below */

/* One pass over a picture's rows, from the top. */
struct pxl_reader {
    /* Delivers the next `count` rows. After the last, it checks whatever follows them. */
    pixcl_status (*read)(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                         pixcl_error *err);
    void (*close)(struct pxl_reader *reader);

    /* These may be left out. The second is in place of any rows; see a source's `decode_on`. */
    int rows_at_once; /* that it can keep all threads busy with */
    pixcl_status (*read_on_device)(struct pxl_reader *reader, struct pxl_run *run,
                                   struct pxl_pixels *pixels, pixcl_error *err);
};

/* A reader that converts each row of another. Each kind embeds this as its first member. */
struct pxl_converter {
    struct pxl_reader reader, *inner;
    void (*convert)(const void *converter, uint8_t *from, uint8_t *to);
    void (*release)(void *converter); /* or NULL */
    uint8_t *row;                     /* for `from` */
};

/* Puts a copy of `converter`, which has `size` bytes, in the place of `*reader`. */
pixcl_status pxl_convert_rows(struct pxl_reader **reader, struct pxl_converter *converter,
                              size_t size, size_t row_size, pixcl_error *err);

/* Takes a picture's rows, from the top, perhaps on another thread. */
struct pxl_writer {
    pixcl_status (*write)(struct pxl_writer *writer, const uint8_t *rows, size_t stride, int count,
                          pixcl_error *err);
    struct pxl_coding coding; /* may be left out */

    /* If that has `device_seconds`: whether a run's device can encode the picture, and that in
     * place of any rows. A device's failure leaves the output as it was. */
    pixcl_status (*fits_device)(struct pxl_writer *writer, struct pxl_run *run, bool *fits,
                                pixcl_error *err);
    pixcl_status (*write_from_device)(struct pxl_writer *writer, struct pxl_run *run,
                                      const struct pxl_pixels *pixels, pixcl_error *err);

    bool has_failed; /* itself, and not for its inputs' sake or a device's */
};

/* For a source's `open`. It takes over `reader`. */
pixcl_status pxl_open_pipe(const struct pxl_source *source, struct pxl_reader *reader,
                           const struct pxl_port_request *request, struct pxl_port **port,
                           pixcl_error *err);

struct pxl_sink pxl_writer_sink(struct pxl_writer *writer);

#endif
