#include "opencl/build.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/log.h"
#include "base/text.h"
#include "opencl/cache.h"
#include "opencl/environment.h"

enum { MOST_EMBEDDED = 256 };

static const char *options_for(const struct pxl_cl_device *device)
{
    return device->arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
               ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
               : "-cl-std=CL1.2 -w";
}

/* A stage names its file by __FILE__, which may have any folders before the embedded path. */
static int find_embedded(const char *path, size_t length)
{
    for (int i = 0; i < MOST_EMBEDDED && pxl_embedded_files[i].path; i++) {
        const size_t tail = strlen(pxl_embedded_files[i].path);
        if (tail <= length && memcmp(path + length - tail, pxl_embedded_files[i].path, tail) == 0)
            return i;
    }
    return -1;
}

/* Appends `text` with each embedded file in place of its first #include. Drivers are handed one
 * string, since not all of them can be given headers. */
static void expand(struct pxl_text *out, const char *text, bool included[MOST_EMBEDDED])
{
    static const char directive[] = "#include \"";
    for (const char *found; (found = strstr(text, directive));) {
        pxl_text_append(out, text, (size_t)(found - text));
        const char *path = found + strlen(directive);
        const size_t length = strcspn(path, "\"");
        const int file = find_embedded(path, length);
        if (file >= 0 && !included[file]) {
            included[file] = true;
            expand(out, pxl_embedded_files[file].text, included);
        }
        text = path + length + 1;
    }
    pxl_text_append(out, text, strlen(text));
}

/* The whole source, which the caller frees; NULL if memory ran out. */
static char *expanded(const char *text)
{
    struct pxl_text source = {0};
    bool included[MOST_EMBEDDED] = {false};
    expand(&source, text, included);
    if (source.failed)
        free(source.chars);
    return source.failed ? NULL : source.chars;
}

static void discard(struct pxl_cl_kernel *kernel)
{
    if (kernel->kernel)
        pxl_cl.ReleaseKernel(kernel->kernel);
    if (kernel->program)
        pxl_cl.ReleaseProgram(kernel->program);
    kernel->kernel = NULL;
    kernel->program = NULL;
}

static void add_build_log(const struct pxl_cl_device *device, cl_program program, pixcl_error *err)
{
    size_t size = 0;
    pxl_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (err && log &&
        pxl_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) ==
            CL_SUCCESS &&
        *log) {
        const pixcl_error cause = *err;
        const char *first_error = strstr(log, "error");
        while (first_error && first_error > log && first_error[-1] != '\n')
            first_error--;
        pxl_error_set(err, cause.status, "%s: %s", cause.message, first_error ? first_error : log);
    }
    free(log);
}

static pixcl_status link_kernel(const struct pxl_cl_device *device, struct pxl_cl_kernel *kernel,
                                pixcl_error *err)
{
    const pixcl_status status = CL_CALL(err, BuildProgram, kernel->program, 1, &device->id,
                                        options_for(device), NULL, NULL);
    if (status != PIXCL_OK) {
        add_build_log(device, kernel->program, err);
        return status;
    }
    TRY(CL_MAKE(err, kernel->kernel, CreateKernel, kernel->program, "run"));
    size_t group;
    TRY(CL_CALL(err, GetKernelWorkGroupInfo, kernel->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                sizeof group, &group, NULL));
    kernel->largest_group = PXL_MAX(PXL_MIN(group, device->largest_group), 1);
    return CL_CALL(err, GetKernelWorkGroupInfo, kernel->kernel, device->id,
                   CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel->local_memory, &kernel->local_memory,
                   NULL);
}

static bool load_binary(struct pxl_cl_session *session, struct pxl_cl_kernel *kernel,
                        struct pxl_cache_key key)
{
    size_t size;
    unsigned char *binary = pxl_cache_read(key, &size);
    cl_int accepted = CL_SUCCESS;
    const bool loaded = binary &&
                        CL_MAKE(NULL, kernel->program, CreateProgramWithBinary, session->context, 1,
                                &session->device.id, &size, (const unsigned char **)&binary,
                                &accepted) == PIXCL_OK &&
                        accepted == CL_SUCCESS &&
                        link_kernel(&session->device, kernel, NULL) == PIXCL_OK;
    free(binary);
    if (!loaded)
        discard(kernel);
    return loaded;
}

static void save_binary(cl_program program, struct pxl_cache_key key)
{
    size_t size = 0;
    pxl_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && pxl_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary,
                                        (void *)&binary, NULL) == CL_SUCCESS)
        pxl_cache_write(key, binary, size);
    free(binary);
}

static pixcl_status compile(struct pxl_cl_session *session, struct pxl_cl_kernel *kernel,
                            const char *source, pixcl_error *err)
{
    const struct pxl_cache_key key =
        pxl_cache_key(&session->device, options_for(&session->device), source);
    if (load_binary(session, kernel, key))
        return PIXCL_OK;
    TRY(CL_MAKE(err, kernel->program, CreateProgramWithSource, session->context, 1, &source, NULL));
    TRY(link_kernel(&session->device, kernel, err));
    if (pxl_cache_is_writable()) /* asking for the binary makes some drivers compile again */
        save_binary(kernel->program, key);
    return PIXCL_OK;
}

static pixcl_status build(struct pxl_cl_session *session, struct pxl_cl_kernel *kernel,
                          pixcl_error *err)
{
    TRY(pxl_environment_save(err));
    char *source = expanded(kernel->text);
    const pixcl_status status =
        source ? compile(session, kernel, source, err) : pxl_out_of_memory(err);
    free(source);
    if (status != PIXCL_OK)
        discard(kernel);
    pxl_environment_restore();
    return status;
}

static struct pxl_cl_kernel *find_kernel(struct pxl_cl_session *session, const char *text, bool add)
{
    pthread_mutex_lock(&session->lock);
    struct pxl_cl_kernel *kernel = session->kernels;
    while (kernel && strcmp(kernel->text, text) != 0)
        kernel = kernel->next;
    if (!kernel && add && (kernel = calloc(1, sizeof *kernel + strlen(text) + 1))) {
        pthread_mutex_init(&kernel->lock, NULL);
        memcpy(kernel->text, text, strlen(text) + 1);
        kernel->next = session->kernels;
        session->kernels = kernel;
    }
    pthread_mutex_unlock(&session->lock);
    return kernel;
}

pixcl_status pxl_cl_build(struct pxl_cl_session *session, const char *text,
                          struct pxl_cl_kernel **out, double *seconds, pixcl_error *err)
{
    struct pxl_cl_kernel *kernel = *out = find_kernel(session, text, true);
    if (!kernel)
        return pxl_out_of_memory(err);
    pixcl_status status = PIXCL_OK;
    pthread_mutex_lock(&kernel->lock);
    if (!kernel->built) {
        const double start = pxl_now();
        status = build(session, kernel, err);
        kernel->built = status == PIXCL_OK;
        *seconds += pxl_now() - start;
    }
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

bool pxl_cl_is_built(struct pxl_cl_session *session, const char *text)
{
    const struct pxl_cl_kernel *kernel = find_kernel(session, text, false);
    if (kernel)
        return kernel->built;
    char *source = expanded(text);
    size_t size;
    void *binary =
        source ? pxl_cache_read(
                     pxl_cache_key(&session->device, options_for(&session->device), source), &size)
               : NULL;
    const bool cached = binary != NULL;
    free(binary);
    free(source);
    return cached;
}

void pxl_cl_kernels_free(struct pxl_cl_kernel *kernels)
{
    for (struct pxl_cl_kernel *next; kernels; kernels = next) {
        next = kernels->next;
        discard(kernels);
        free(kernels);
    }
}

pixcl_status pxl_cl_launch(struct pxl_cl_queue *queue, struct pxl_cl_kernel *kernel,
                           const struct pxl_cl_arg *args, int arg_count, const int groups[2],
                           int group, double *seconds, pixcl_error *err)
{
    const size_t local[2] = {(size_t)group, 1},
                 global[2] = {(size_t)groups[0] * local[0], (size_t)groups[1]};
    cl_event *event = pxl_cl_event(queue, "a kernel", seconds);
    if (!event)
        return pxl_out_of_memory(err);

    pixcl_status status = PIXCL_OK;
    pthread_mutex_lock(&kernel->lock);
    for (int i = 0; i < arg_count && status == PIXCL_OK; i++) {
        status =
            CL_CALL(err, SetKernelArg, kernel->kernel, (cl_uint)i, args[i].size, args[i].value);
        if (status != PIXCL_OK)
            pxl_error_prefix(err, "argument %d", i);
    }
    if (status == PIXCL_OK)
        status = CL_CALL(err, EnqueueNDRangeKernel, queue->handle, kernel->kernel, 2, NULL, global,
                         local, 0, NULL, event);
    pthread_mutex_unlock(&kernel->lock);
    TRY(status);
    queue->session->launches++;
    /* Flushed one by one, launches let a display's own work in between them. */
    return CL_CALL(err, Flush, queue->handle);
}
