/* A CUDA driver with one device of 10 MiB, which are the host's. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 1 << 20, OUT_OF_MEMORY = 2 };

static size_t room = 10 * (size_t)GRAIN;

#define DOES_NOTHING(name) \
    int cu##name(void)     \
    {                      \
        return 0;          \
    }

DOES_NOTHING(Init)
DOES_NOTHING(DeviceGet)
DOES_NOTHING(DeviceGetUuid_v2)
DOES_NOTHING(DevicePrimaryCtxRetain)
DOES_NOTHING(CtxPushCurrent_v2)
DOES_NOTHING(CtxPopCurrent_v2)
DOES_NOTHING(CtxSynchronize)
DOES_NOTHING(MemExportToShareableHandle)
DOES_NOTHING(MemMap)
DOES_NOTHING(MemSetAccess)
DOES_NOTHING(MemUnmap)
DOES_NOTHING(MemRelease)

int cuGetErrorName(int code, const char **name)
{
    *name = code == OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : NULL;
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return 0;
}

int cuMemGetAllocationGranularity(size_t *grain)
{
    *grain = GRAIN;
    return 0;
}

int cuMemCreate(uint64_t *handle, size_t size)
{
    if (size > room)
        return OUT_OF_MEMORY;
    room -= size;
    *handle = 1;
    return 0;
}

int cuMemAddressReserve(void **address, size_t size)
{
    *address = malloc(size);
    return *address ? 0 : OUT_OF_MEMORY;
}

int cuMemAddressFree(void *address, size_t size)
{
    free(address);
    room += size;
    return 0;
}

int cuMemcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}
