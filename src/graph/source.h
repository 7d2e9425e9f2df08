/* Where a graph's pixels come from: memory on the host or on a device, or a decoder. */
#ifndef PXL_GRAPH_SOURCE_H
#define PXL_GRAPH_SOURCE_H

#include <stdatomic.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/isa.h"
#include "base/log.h"
#include "base/pixels.h"
#include "base/pool.h"

struct pxl_run;

/* One job's access to the pixels of a source or a sink, which it goes through from the top. A
 * function is NULL where there is nothing to do. */
struct pxl_port {
    struct pxl_pixels *pixels;
    /* An executor is about to take the bands that remain. */
    pixcl_status (*attach)(struct pxl_port *port, struct pxl_run *run, pixcl_error *err);
    /* Waits until the rows above `end` may be read, or written. */
    pixcl_status (*acquire)(struct pxl_port *port, int end, pixcl_error *err);
    /* The job is done with the rows above `end`. */
    void (*release)(struct pxl_port *port, int end);
    /* It is done with them all. Damage below the rows that it used is reported now. */
    pixcl_status (*finish)(struct pxl_port *port, pixcl_error *err);
    void (*close)(struct pxl_port *port);
};

struct pxl_port_request {
    int rows;               /* the most that are acquired and not released; 0 for all */
    struct pxl_rect wanted; /* a source may leave its other pixels unwritten */
    /* Host memory that a codec may use in place of its own, since the job would only copy between
     * them; or NULL. */
    const struct pxl_pixels *lent;
    struct pxl_pool *pool;
    int threads; /* of those, that a codec should take memory for */
    enum pxl_isa isa;
    const struct pxl_log *log;
    struct pxl_arena *arena; /* for the port */
};

/* What a codec takes to go through a picture, row after row. It is all zero for pixels that are
 * held, and can be read in any order. */
struct pxl_coding {
    double speed;   /* on one core, in bytes of pixels a second */
    double seconds; /* on top of that */
    bool is_parallel;
    double device_seconds; /* for a common GPU to do it all instead; 0 if none can */
};

/* Each kind of source embeds this as its first member. It never changes once it is made. */
struct pxl_source {
    atomic_int references;
    void (*destroy)(struct pxl_source *source);

    struct pxl_pixels pixels; /* their rectangle starts at (0, 0) */
    struct pxl_coding coding;
    /* Any number of ports may be open at once, on any threads. Even after a failure, the caller
     * closes any port. */
    pixcl_status (*open)(struct pxl_source *source, const struct pxl_port_request *request,
                         struct pxl_port **port, pixcl_error *err);
    /* If its coding has `device_seconds`: decodes the wanted pixels on the run's device, and gives
     * them there. It may decline, and then gives them nowhere. */
    pixcl_status (*decode_on)(struct pxl_source *source, struct pxl_run *run,
                              const struct pxl_port_request *request, struct pxl_pixels *pixels,
                              pixcl_error *err);
};

/* A port for pixels that are all held. */
pixcl_status pxl_open_held(struct pxl_pixels *pixels, const struct pxl_port_request *request,
                           struct pxl_port **port, pixcl_error *err);

/* A source of `pixels` that are held by someone else; NULL if memory ran out. */
struct pxl_source *pxl_source_wrap(struct pxl_pixels pixels);

/* A source that frees `pixels` at its end. Returns NULL, and frees them now, if they are held
 * nowhere or memory ran out. */
struct pxl_source *pxl_source_own(struct pxl_pixels pixels);

/* Has a wrapped source that nothing else uses yet call `done(user)` at its end. */
void pxl_source_on_end(struct pxl_source *wrapped, void (*done)(void *user), void *user);

struct pxl_source *pxl_source_retain(struct pxl_source *source);
void pxl_source_release(struct pxl_source *source);

#endif
