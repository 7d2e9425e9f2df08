#include "opencl/cuda.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "base/system.h"

enum { MOST_DEVICES = 64, UUID_BYTES = 16 };

/* The few parts of CUDA's driver interface that are used, so that building needs no toolkit. */
enum { PINNED = 1, ON_DEVICE = 1, AS_DESCRIPTOR = 1, READ_WRITE = 3, OUT_OF_MEMORY = 2 };

struct location {
    int type, device;
};

struct properties {
    int type, handle_types;
    struct location location;
    void *unused;
    uint8_t flags[8];
};

struct access {
    struct location location;
    int flags;
};

#define CUDA_FUNCTIONS(X)                                                    \
    X(Init, unsigned)                                                        \
    X(GetErrorName, int, const char **)                                      \
    X(DeviceGetCount, int *)                                                 \
    X(DeviceGet, int *, int)                                                 \
    X(DeviceGetUuid_v2, void *, int)                                         \
    X(DevicePrimaryCtxRetain, void **, int)                                  \
    X(CtxPushCurrent_v2, void *)                                             \
    X(CtxPopCurrent_v2, void **)                                             \
    X(CtxSynchronize, void)                                                  \
    X(Memcpy, uint64_t, uint64_t, size_t)                                    \
    X(MemGetAllocationGranularity, size_t *, const struct properties *, int) \
    X(MemCreate, uint64_t *, size_t, const struct properties *, uint64_t)    \
    X(MemExportToShareableHandle, void *, uint64_t, int, uint64_t)           \
    X(MemAddressReserve, uint64_t *, size_t, size_t, uint64_t, uint64_t)     \
    X(MemMap, uint64_t, size_t, size_t, uint64_t, uint64_t)                  \
    X(MemSetAccess, uint64_t, size_t, const struct access *, size_t)         \
    X(MemUnmap, uint64_t, size_t)                                            \
    X(MemAddressFree, uint64_t, size_t)                                      \
    X(MemRelease, uint64_t)

#define POINTER(name, ...) int (*name)(__VA_ARGS__);
static struct {
    CUDA_FUNCTIONS(POINTER)
    bool is_loaded;
    int count;
    _Atomic(void *) contexts[MOST_DEVICES]; /* the primary ones, which frameworks use too */
} cuda;

static void load_once(void)
{
    void *library = dlopen(pxl_cuda_library, RTLD_NOW | RTLD_LOCAL);
    bool found = library != NULL;
#define FIND(name, ...) found = found && (*(void **)&cuda.name = dlsym(library, "cu" #name));
    CUDA_FUNCTIONS(FIND)
    cuda.is_loaded = found && cuda.Init(0) == 0 && cuda.DeviceGetCount(&cuda.count) == 0;
}

static pixcl_status load(pixcl_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    TRY(pxl_cl_claim(err));
    pthread_once(&once, load_once);
    return cuda.is_loaded
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_DEVICE, "there is no CUDA device, or no driver for one");
}

static pixcl_status check(int code, const char *call, pixcl_error *err)
{
    const char *name = NULL;
    if (code == 0)
        return PIXCL_OK;
    cuda.GetErrorName(code, &name);
    return pxl_fail(err, code == OUT_OF_MEMORY ? PIXCL_ERR_LIMIT : PIXCL_ERR_DEVICE,
                    "%s failed with %s", call, name ? name : "an unknown error");
}

#define CUDA_CALL(err, name, ...) check(cuda.name(__VA_ARGS__), "cu" #name, err)

/* Makes a device's context the thread's, until leave(). */
static pixcl_status enter(int device, pixcl_error *err)
{
    TRY(load(err));
    if (device < 0 || device >= PXL_MIN(cuda.count, MOST_DEVICES))
        return pxl_fail(err, PIXCL_ERR_DEVICE, "there is no device cuda:%d", device);
    void *context = cuda.contexts[device];
    if (!context) {
        int handle;
        TRY(CUDA_CALL(err, DeviceGet, &handle, device));
        TRY(CUDA_CALL(err, DevicePrimaryCtxRetain, &context, handle));
        cuda.contexts[device] = context;
    }
    return CUDA_CALL(err, CtxPushCurrent_v2, context);
}

static pixcl_status leave(pixcl_status status)
{
    cuda.CtxPopCurrent_v2(&(void *){NULL});
    return status;
}

int pxl_cuda_device_of(const struct pxl_cl_session *session)
{
    enum { DEVICE_UUID = 0x106a }; /* of cl_khr_device_uuid */
    uint8_t own[UUID_BYTES], other[UUID_BYTES];
    if (!session ||
        pxl_cl.GetDeviceInfo(session->device.id, DEVICE_UUID, sizeof own, own, NULL) !=
            CL_SUCCESS ||
        load(NULL) != PIXCL_OK)
        return -1;
    for (int device = 0, handle; device < cuda.count; device++)
        if (cuda.DeviceGet(&handle, device) == 0 && cuda.DeviceGetUuid_v2(other, handle) == 0 &&
            memcmp(own, other, sizeof own) == 0)
            return device;
    return -1;
}

/* By cl_khr_external_memory_opaque_fd, which takes over the descriptor if it succeeds. */
static void share(struct pxl_cl_session *session, uint64_t handle, struct pxl_cuda_memory *memory)
{
    enum { OPAQUE_DESCRIPTOR = 0x2060 };
    int descriptor;
    if (!pxl_cl_create_with_properties ||
        cuda.MemExportToShareableHandle(&descriptor, handle, AS_DESCRIPTOR, 0) != 0)
        return;
    const cl_ulong properties[] = {OPAQUE_DESCRIPTOR, (cl_ulong)descriptor, 0};
    cl_int code = CL_SUCCESS;
    cl_mem shared = pxl_cl_create_with_properties(session->context, properties, CL_MEM_READ_WRITE,
                                                  memory->size, NULL, &code);
    if (code == CL_SUCCESS)
        memory->shared = (struct pxl_cl_buffer){shared, memory->size};
    else
        close(descriptor);
}

static pixcl_status map(struct pxl_cuda_memory *memory, uint64_t handle, pixcl_error *err)
{
    TRY(CUDA_CALL(err, MemAddressReserve, &memory->address, memory->size, 0, 0, 0));
    TRY(CUDA_CALL(err, MemMap, memory->address, memory->size, 0, handle, 0));
    const struct access access = {{ON_DEVICE, memory->device}, READ_WRITE};
    return CUDA_CALL(err, MemSetAccess, memory->address, memory->size, &access, 1);
}

static pixcl_status allocate(struct pxl_cl_session *session, size_t size,
                             struct pxl_cuda_memory *memory, pixcl_error *err)
{
    const bool shares = pxl_cuda_device_of(session) == memory->device;
    const struct properties properties = {
        PINNED, shares ? AS_DESCRIPTOR : 0, {ON_DEVICE, memory->device}};
    size_t grain;
    uint64_t handle;
    TRY(CUDA_CALL(err, MemGetAllocationGranularity, &grain, &properties, 0));
    memory->size = (size + grain - 1) / grain * grain;
    TRY(CUDA_CALL(err, MemCreate, &handle, memory->size, &properties, 0));
    const pixcl_status status = map(memory, handle, err);
    if (status == PIXCL_OK && shares)
        share(session, handle, memory);
    cuda.MemRelease(handle); /* the memory lasts as long as it is mapped */
    return status;
}

static struct pxl_cuda_memory remove_idle(struct pxl_cuda_pool *pool, int index)
{
    const struct pxl_cuda_memory memory = pool->idle[index];
    memmove(pool->idle + index, pool->idle + index + 1,
            (size_t)(--pool->count - index) * sizeof memory);
    return memory;
}

/* Returns whether there was any. */
static bool free_oldest(struct pxl_cuda_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct pxl_cuda_memory oldest =
        pool->count ? remove_idle(pool, 0) : (struct pxl_cuda_memory){0};
    pthread_mutex_unlock(&pool->lock);
    const bool was_any = oldest.address != 0;
    pxl_cuda_free(&oldest);
    return was_any;
}

static pixcl_status take(struct pxl_cuda_pool *pool, int device, struct pxl_cl_session *session,
                         size_t size, struct pxl_cuda_memory *memory, pixcl_error *err)
{
    enum { SLACK = 2 << 20 };
    *memory = (struct pxl_cuda_memory){.device = device};
    TRY(enter(device, err));
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < pool->count && !memory->address; i++)
        if (pool->idle[i].device == device && pool->idle[i].size >= size &&
            pool->idle[i].size <= 2 * size + SLACK)
            *memory = remove_idle(pool, i);
    pthread_mutex_unlock(&pool->lock);
    const pixcl_status status =
        leave(memory->address ? PIXCL_OK : allocate(session, size, memory, err));
    if (status != PIXCL_OK)
        pxl_cuda_free(memory);
    return status;
}

pixcl_status pxl_cuda_take(struct pxl_cuda_pool *pool, int device, struct pxl_cl_session *session,
                           size_t size, struct pxl_cuda_memory *memory, pixcl_error *err)
{
    pixcl_error error = {0};
    do
        error.status = take(pool, device, session, size, memory, &error);
    while (error.status == PIXCL_ERR_LIMIT && free_oldest(pool));
    return error.status == PIXCL_OK ? PIXCL_OK : pxl_error_copy(err, &error);
}

void pxl_cuda_return(struct pxl_cuda_pool *pool, struct pxl_cuda_memory memory)
{
    if (!memory.address || pxl_cl_inherited())
        return;
    pthread_mutex_lock(&pool->lock);
    struct pxl_cuda_memory oldest =
        pool->count == COUNT(pool->idle) ? remove_idle(pool, 0) : (struct pxl_cuda_memory){0};
    pool->idle[pool->count++] = memory;
    pthread_mutex_unlock(&pool->lock);
    pxl_cuda_free(&oldest);
}

void pxl_cuda_free(struct pxl_cuda_memory *memory)
{
    if (memory->address && enter(memory->device, NULL) == PIXCL_OK) {
        cuda.CtxSynchronize();
        pxl_cl_free(&memory->shared);
        cuda.MemUnmap(memory->address, memory->size);
        cuda.MemAddressFree(memory->address, memory->size);
        leave(PIXCL_OK);
    }
    *memory = (struct pxl_cuda_memory){0};
}

pixcl_status pxl_cuda_wait(int device, pixcl_error *err)
{
    TRY(enter(device, err));
    return leave(check(cuda.CtxSynchronize(), "cuCtxSynchronize", err));
}

pixcl_status pxl_cuda_copy(int device, uint64_t to, uint64_t from, size_t size, pixcl_error *err)
{
    TRY(pxl_cuda_wait(device, err));
    TRY(enter(device, err));
    TRY(leave(CUDA_CALL(err, Memcpy, to, from, size)));
    return pxl_cuda_wait(device, err);
}
