/* The settings, the counts and the real library. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "inside.h"

struct fake_cl_settings fake_cl;
struct fake_cl_counts fake_cl_counts;
struct real_functions real_cl;
long fake_objects, fake_bytes;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void fake_breach(const char *what)
{
    fprintf(stderr, "fake OpenCL: %s\n", what);
    abort();
}

static void set(const char *name, const char *value)
{
#define NUMBER(member)              \
    if (strcmp(name, #member) == 0) \
    fake_cl.member = strtol(value, NULL, 10)
#define TEXT(member)                \
    if (strcmp(name, #member) == 0) \
    fake_cl.member = value
    NUMBER(fail_call);
    NUMBER(keep_failing);
    NUMBER(fail_command);
    NUMBER(no_platform);
    NUMBER(no_device);
    NUMBER(gpu);
    NUMBER(inexact);
    NUMBER(rival);
    NUMBER(launch_millis);
    NUMBER(dead_kernels);
    NUMBER(abort_on_load);
    NUMBER(abort_on_launch);
    NUMBER(hang_at_exit);
    TEXT(name);
    TEXT(driver);
    TEXT(corrupt);
}

__attribute__((constructor)) static void read_environment(void)
{
    static char text[1024];
    const char *given = getenv("FAKE_OPENCL");
    snprintf(text, sizeof text, "%s", given ? given : "");
    for (char *rest = text, *value; (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        if (value)
            set(name, value);
    }
    if (fake_cl.abort_on_load)
        abort();
}

__attribute__((destructor)) static void leave(void)
{
    while (fake_cl.hang_at_exit)
        pause();
}

static void load_real(void)
{
    void *library = dlopen(REAL_OPENCL, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fake_breach(dlerror());
#define FIND(name) real_cl.name = (__typeof__(real_cl.name))dlsym(library, "cl" #name);
    PXL_CL_FUNCTIONS(FIND)
    FIND(SetMemObjectDestructorCallback)
}

int fake_lock(void)
{
    if (fake_cl.abort_on_call)
        fake_breach("a call was made where none may be");
    return pthread_mutex_lock(&lock);
}

void fake_unlock(const int *locked)
{
    (void)locked;
    pthread_mutex_unlock(&lock);
}

cl_int fake_failure(void)
{
    return fake_cl.code ? (cl_int)fake_cl.code : CL_INVALID_COMMAND_QUEUE;
}

static void meddle(void)
{
    strtok(getenv("FAKE_CUT"), ":");
    setenv("FAKE_REPLACED", "by the driver", 1);
    setenv("FAKE_ADDED", "by the driver", 1);
    unsetenv("FAKE_REMOVED");
}

cl_int fake_outcome(const char *call)
{
    if (fake_cl.meddles_in && strcmp(call, fake_cl.meddles_in) == 0)
        meddle();
    if (!real_cl.GetPlatformIDs)
        load_real();
    const long number = ++fake_cl_counts.calls;
    if (number == fake_cl.fail_call)
        fake_cl_counts.failed = call;
    const bool fails =
        number == fake_cl.fail_call || (fake_cl.keep_failing && fake_cl_counts.failed);
    return fails ? fake_failure() : CL_SUCCESS;
}

void *fake_made(void *object)
{
    fake_objects += object != NULL;
    return object;
}

long fake_cl_objects(void)
{
    LOCKED;
    return fake_objects;
}

cl_int fake_answer(const void *answer, size_t size, size_t room, void *value, size_t *size_out)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}
