/* What the fake library's files share. Platforms, devices, contexts and memory are the real
 * driver's objects, and the rest are the fake's own. */
#ifndef TESTS_FAKE_OPENCL_INSIDE_H
#define TESTS_FAKE_OPENCL_INSIDE_H

#include <stdlib.h>
#include <string.h>

#include "fake.h"
#include "opencl/driver.h"

extern struct real_functions {
    PXL_CL_FUNCTIONS(PXL_CL_POINTER)
    PXL_CL_POINTER(SetMemObjectDestructorCallback)
} real_cl;

extern long fake_objects, fake_bytes;

struct _cl_kernel {
    cl_kernel real;
    cl_ulong local_memory;
    bool dead, corrupt;
    cl_uint output_index;
    cl_mem output;
};

/* Takes the library's one lock until the end of the block. */
#define LOCKED const int locked_ __attribute__((cleanup(fake_unlock), unused)) = fake_lock()
int fake_lock(void);
void fake_unlock(const int *locked);

/* Counts a call, and gives the code that it must fail with, or CL_SUCCESS. */
cl_int fake_outcome(const char *call);
cl_int fake_failure(void);

#define CHECK(call)                  \
    do {                             \
        const cl_int code_ = (call); \
        if (code_ != CL_SUCCESS)     \
            return code_;            \
    } while (0)

/* The starts of functions that return a code, and an object. */
#define ENTER \
    LOCKED;   \
    CHECK(fake_outcome(__func__))
#define ENTER_MAKER(code)                                 \
    LOCKED;                                               \
    if ((*(code) = fake_outcome(__func__)) != CL_SUCCESS) \
    return NULL

/* Counts an object, unless it is NULL, and returns it. */
void *fake_made(void *object);

/* Answers a query. */
cl_int fake_answer(const void *answer, size_t size, size_t room, void *value, size_t *size_out);

_Noreturn void fake_breach(const char *what);

#endif
