/* The numbers that a kernel is launched with. They are arguments and not part of its text, so that
 * a new size, position or amount compiles nothing. */
#ifndef PXL_OPENCL_LAUNCH_MATHS_H
#define PXL_OPENCL_LAUNCH_MATHS_H

/* One direction of a pass. */
struct pxl_launch_axis {
    int begin, end;           /* of the pixels to compute */
    int to_core;              /* added to give the core's coordinate */
    int read_begin, read_end; /* of what the load program may be asked for */
    int domain_begin, domain_end;

    int taps, first, step;
    int weights, starts;      /* offsets into the tables */
    int run_pitch, tap_pitch; /* from a weight to the next run's, and to the next tap's */
    int origin, length;       /* of a resampling's runs */
    int even_begin, even_end; /* of those with the same weights; see resample.cl */
};

/* The programs' words follow it: constants, stages' parameters, clips, and where buffers lie. */
struct pxl_launch {
    struct pxl_launch_axis x, y;
    int target_base, target_stride; /* the pixel (x, y) is number base + y * stride + x */
    int group_width;                /* the pixels that a work-group computes in a row */
    int goes_up; /* so that it starts with what the last pass left in the cache */
    int count;   /* of a stencil's taps, or a gather's samples */
    int table;   /* of a stencil's taps, or a gather's map */
};

#endif
