/* One call of pxl_render(), as the engine's files share it. */
#ifndef PXL_ENGINE_JOB_H
#define PXL_ENGINE_JOB_H

#include "engine/render.h"

/* A source's pixels, fetched whole because more than one job reads them. */
struct pxl_fetched {
    struct pxl_fetched *next;
    const struct pxl_source *source;
    struct pxl_pixels pixels;
};

/* The rows of a decoded source that each band reads. */
struct pxl_feed {
    int buffer;
    struct pxl_pipe pipe;
    int *keep_from, *need_to;
};

struct pxl_job {
    pixcl_context *context;
    struct pxl_callbacks callbacks;
    struct pxl_target target;
    struct pxl_fetched **fetched;
    struct pxl_arena arena;
    struct pxl_plan plan;

    /* What is stored for it. It owns the stores that come before the goal's own in the list, the
     * latest checkpoint that its surveys left, and the store of the one before. */
    const struct pxl_stand_in *stand_ins;
    struct pxl_stand_in *stores;
    struct pxl_stand_in checkpoint;
    struct pxl_node *spare_checkpoint;

    struct pxl_pixels *buffers; /* the sources' and the target's pixels on the host */
    struct pxl_rect *regions;   /* scratch, one for each buffer */
    double *seconds;            /* for each pass */

    int band_rows, band_count, bands_done;
    struct pxl_feed *feeds; /* NULL until the codecs start; then the bands are final */
    int feed_count;
    struct pxl_pipe drain;
    pixcl_error early_error; /* from starting the codecs before the device was chosen */

    /* How the CPU is getting on, for `auto` to think again if that is slower than it expected. */
    struct pxl_pace {
        double seconds, band_start; /* spent computing earlier bands; when this one began */
        double expected, observed;  /* for the whole job; `observed` is 0 until it is known */
        double done;                /* the share of the job, by then */
        double looked_at;           /* the seconds of computing at which it was observed */
        int64_t missed_micros;      /* what this job has added to the accelerator's */
        bool awaits_device;         /* which another job is starting */
        bool leaves_cpu;
    } pace;

    bool codec_failed;  /* so doing the work elsewhere would not help */
    bool avoids_device; /* it is being done again, after the device failed it */
};

/* Reports progress, and returns whether the caller wants the job ended. */
bool pxl_job_cancelled(void *job, double band_done);

/* Starts the codecs, with bands for a device, so that they work while that starts. */
void pxl_job_decode_early(struct pxl_job *job);

/* Runs another job that this one needs, with which it shares what is fetched. */
pixcl_status pxl_job_render(const struct pxl_job *job, const struct pxl_goal *goal,
                            struct pxl_target target, pixcl_error *err);

/* survey.c: stores the nodes that come first, and fills the tables that depend on whole pictures.
 * Either may add stand-ins, which call for a new plan. */
pixcl_status pxl_job_store_first(struct pxl_job *job, pixcl_error *err);
pixcl_status pxl_job_survey(struct pxl_job *job, pixcl_error *err);

/* estimate.c */

struct pxl_estimate {
    double cpu, device; /* seconds, for what is left of the job */
    double computing;   /* the part of `cpu` that is not codecs */
};

/* `device` is NULL if none has been listed yet. */
struct pxl_estimate pxl_job_estimate(struct pxl_job *job, const struct pxl_cl_device *device);

/* choose.c. If the job is to run on the device, that is started. */
pixcl_status pxl_job_choose(struct pxl_job *job, bool *on_device, pixcl_error *err);

/* Called while the CPU computes. Returns true if the device should take over. */
bool pxl_job_reconsider(struct pxl_job *job, double band_done);

/* Once the CPU has done a job, corrects what a ready device would have saved on it. */
void pxl_job_settle(struct pxl_job *job);

/* offload.c: runs the bands that are not done. After a failure, the CPU can go on from
 * `bands_done`. */
pixcl_status pxl_job_offload(struct pxl_job *job, pixcl_error *err);

/* bands.c */

/* Sets the bands' height: about `pixels` of the largest buffer, and more if their halos need it. */
void pxl_job_cut_bands(struct pxl_job *job, int64_t pixels);
struct pxl_rect pxl_job_band(const struct pxl_job *job, int band);

/* flow.c: rows on their way from decoders and to the encoder */

/* Brings a buffer's source whole into host memory, unless it is there. */
pixcl_status pxl_job_fetch(struct pxl_job *job, int buffer, pixcl_error *err);

/* Whether a buffer comes from a decoder, and whether any codec takes part. */
bool pxl_job_is_streamed(const struct pxl_job *job, int buffer);
bool pxl_job_streams(const struct pxl_job *job);

/* Fills `buffers` and starts the codecs. */
pixcl_status pxl_flow_open(struct pxl_job *job, pixcl_error *err);

/* Waits until a band's input rows are there, and its output rows free. */
pixcl_status pxl_flow_enter(struct pxl_job *job, int band, pixcl_error *err);
void pxl_flow_leave(struct pxl_job *job, int band);
pixcl_status pxl_flow_finish(struct pxl_job *job, pixcl_error *err);
void pxl_flow_close(struct pxl_job *job);

#endif
