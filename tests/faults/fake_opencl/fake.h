/* A libOpenCL.so.1 that passes the work to the real one, misbehaves to order, and counts.
 *
 * It is also as strict as the specification allows: it refuses empty sizes and unsafe options, and
 * touches a transfer's host memory only when the queue is waited for. A C test sets `fake_cl`. For
 * the command, $FAKE_OPENCL names the members, as in "gpu=1,driver=2.0". */
#ifndef TESTS_FAKE_OPENCL_FAKE_H
#define TESTS_FAKE_OPENCL_FAKE_H

/* Zero leaves things as the real driver has them. Calls and commands are numbered from 1. */
extern struct fake_cl_settings {
    long fail_call;    /* any call but a release counts */
    long keep_failing; /* and so do all later ones */
    long fail_command; /* it is queued, does nothing, and ends with a negative status */
    long code;         /* of those failures; by default CL_INVALID_COMMAND_QUEUE */
    long free_memory;  /* launches fail while buffers hold more bytes than this */
    long shortage;     /* with this code; by default CL_MEM_OBJECT_ALLOCATION_FAILURE */

    long no_platform, no_device, gpu, no_images, inexact;
    long lacks; /* these bits of CL_DEVICE_SINGLE_FP_CONFIG */
    long rival; /* a faster GPU is listed too, which is not exact and cannot be opened */
    long group, group_width, kernel_group, local_memory, largest_buffer, megahertz;
    long local_padding; /* bytes that the compiler adds to a kernel with local memory */
    const char *platform, *name, *driver;

    long launch_millis;  /* that each launch takes, on top of its work */
    long dead_kernels;   /* they do nothing, and so need no compiling */
    const char *corrupt; /* kernels with this in their source spoil bytes 80 to 83 of the output */
    const char *prepend, *append; /* to every source */
    const char *options;          /* added to every build's */
    long refuse_binaries;
    long late_events;       /* their status lags behind clFinish, until they are waited for */
    const char *meddles_in; /* this call cuts $FAKE_CUT in place, and sets and unsets others */

    long abort_on_load, abort_on_call, abort_on_launch, hang_at_exit;
} fake_cl;

extern struct fake_cl_counts {
    long calls, commands;
    long sources, binaries, buffers; /* made so far */
    long launches, flushes, most_items;
    long uploads, uploaded_bytes, downloads, downloaded_bytes;
    long most_bytes;    /* held at once, but for pinned memory */
    const char *failed; /* the first call that was made to fail */
} fake_cl_counts;

/* Objects that were made and not released. */
long fake_cl_objects(void);

/* Lets the transfers that nobody waited for happen now. */
void fake_cl_settle(void);

#endif
