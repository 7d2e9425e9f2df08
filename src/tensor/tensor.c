#include "tensor/tensor.h"

#include <stdlib.h>

#include "engine/choose.h"
#include "opencl/queue.h"

static const DLDataType types[] = {
    [PXL_TENSOR_U8] = {kDLUInt, 8, 1},    [PXL_TENSOR_U16] = {kDLUInt, 16, 1},
    [PXL_TENSOR_F16] = {kDLFloat, 16, 1}, [PXL_TENSOR_BF16] = {kDLBfloat, 16, 1},
    [PXL_TENSOR_F32] = {kDLFloat, 32, 1},
};

/* One that pixcl made. */
struct own {
    DLManagedTensor managed;
    atomic_int references;
    pixcl_context *context;
    int64_t shape[PXL_MOST_RANK];
    void *bytes;
    struct pxl_cl_buffer buffer;
    struct pxl_cuda_memory cuda;
};

size_t pxl_tensor_type_size(enum pxl_tensor_type type)
{
    return types[type].bits / 8;
}

static void release(DLManagedTensor *managed)
{
    struct own *own = (struct own *)managed;
    if (atomic_fetch_sub(&own->references, 1) != 1)
        return;
    free(own->bytes);
    if (!pxl_cl_inherited())
        pxl_cl_free(&own->buffer); /* not pooled, since the caller's commands may be pending */
    pxl_cuda_return(&own->context->cuda, own->cuda);
    pxl_context_release(own->context);
    free(own);
}

DLManagedTensor *pxl_tensor_retain(DLManagedTensor *managed)
{
    if (!managed || managed->deleter != release)
        return NULL;
    atomic_fetch_add(&((struct own *)managed)->references, 1);
    return managed;
}

static pixcl_status measure(int rank, const int64_t *shape, enum pxl_tensor_type type, size_t *size,
                            pixcl_error *err)
{
    if (rank < 1 || rank > PXL_MOST_RANK || !shape)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the tensor has %d axes, and may have from 1 to %d", rank, PXL_MOST_RANK);
    *size = pxl_tensor_type_size(type);
    for (int i = 0; i < rank; i++) {
        if (shape[i] < 1)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the tensor is empty");
        if (shape[i] > INT32_MAX || __builtin_mul_overflow(*size, (size_t)shape[i], size) ||
            *size > PTRDIFF_MAX / 8)
            return pxl_fail(err, PIXCL_ERR_LIMIT, "the tensor is too large");
    }
    return PIXCL_OK;
}

static pixcl_status allocate(struct own *own, size_t size, pixcl_error *err)
{
    DLTensor *tensor = &own->managed.dl_tensor;
    if (tensor->device.device_type == kDLCPU) {
        tensor->data = own->bytes = pxl_alloc_large(size);
        return own->bytes ? PIXCL_OK : pxl_out_of_memory(err);
    }
    struct pxl_cl_session *session;
    TRY(pxl_start_session(own->context, tensor->device.device_type == kDLOpenCL, &session, err));
    if (tensor->device.device_type == kDLOpenCL) {
        TRY(pxl_cl_allocate(session, CL_MEM_READ_WRITE, size, &own->buffer, err));
        tensor->data = own->buffer.memory;
        tensor->device.device_id = session->device.index;
        return PIXCL_OK;
    }
    if (tensor->device.device_id < 0) {
        const int device = pxl_cuda_device_of(session);
        tensor->device.device_id = PXL_MAX(device, 0);
    }
    TRY(pxl_cuda_take(&own->context->cuda, tensor->device.device_id, session, size, &own->cuda,
                      err));
    memcpy(&tensor->data, &own->cuda.address, sizeof tensor->data);
    return PIXCL_OK;
}

static pixcl_status check_buffer(pixcl_context *context, const DLTensor *given, size_t size,
                                 pixcl_error *err)
{
    struct pxl_cl_session *session;
    cl_context owner;
    size_t room;
    TRY(pxl_start_session(context, true, &session, err));
    TRY(CL_CALL(err, GetMemObjectInfo, given->data, CL_MEM_CONTEXT, sizeof(cl_context),
                (void *)&owner, NULL));
    TRY(CL_CALL(err, GetMemObjectInfo, given->data, CL_MEM_SIZE, sizeof room, &room, NULL));
    if (owner != session->context || given->byte_offset)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the buffer is another OpenCL context's, or is not used from its start");
    const size_t words = (size + 3) / 4 * 4; /* a kernel may read the last byte in one */
    return room >= words ? PIXCL_OK
                         : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                                    "the buffer has %zu bytes, and needs %zu", room, words);
}

static pixcl_status adopt(struct own *own, size_t size, pixcl_error *err)
{
    DLTensor *tensor = &own->managed.dl_tensor;
    TRY(check_buffer(own->context, tensor, size, err));
    TRY(CL_CALL(err, RetainMemObject, tensor->data));
    own->buffer.memory = tensor->data;
    tensor->device.device_id = own->context->accelerator.session->device.index;
    return PIXCL_OK;
}

/* It allocates its memory, unless `tensor` has a buffer. */
static pixcl_status make(pixcl_context *context, DLTensor tensor, enum pxl_tensor_type type,
                         const int64_t *shape, DLManagedTensor **out, pixcl_error *err)
{
    size_t size;
    *out = NULL;
    TRY(measure(tensor.ndim, shape, type, &size, err));
    struct own *own = malloc(sizeof *own);
    if (!own)
        return pxl_out_of_memory(err);
    tensor.dtype = types[type];
    tensor.shape = own->shape;
    *own = (struct own){
        {tensor, own, release}, .references = 1, .context = pxl_context_retain(context)};
    memcpy(own->shape, shape, (size_t)tensor.ndim * sizeof *shape);
    const pixcl_status status = tensor.data ? adopt(own, size, err) : allocate(own, size, err);
    if (status == PIXCL_OK)
        *out = &own->managed;
    else
        release(&own->managed);
    return status;
}

pixcl_status pxl_tensor_new(pixcl_context *context, DLDevice device, enum pxl_tensor_type type,
                            int rank, const int64_t *shape, DLManagedTensor **out, pixcl_error *err)
{
    return make(context, (DLTensor){NULL, device, rank}, type, shape, out, err);
}

pixcl_status pxl_tensor_wrap(pixcl_context *context, cl_mem buffer, enum pxl_tensor_type type,
                             int rank, const int64_t *shape, DLManagedTensor **out,
                             pixcl_error *err)
{
    return buffer ? make(context, (DLTensor){buffer, {kDLOpenCL}, rank}, type, shape, out, err)
                  : pxl_fail(err, PIXCL_ERR_ARGUMENT, "the buffer is NULL");
}

pixcl_status pxl_tensor_describe(pixcl_context *context, DLManagedTensor *managed,
                                 struct pxl_tensor *tensor, pixcl_error *err)
{
    if (!managed)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the tensor is NULL");
    const DLTensor *given = &managed->dl_tensor;
    int type = 0;
    while (type < COUNT(types) && memcmp(&types[type], &given->dtype, sizeof *types) != 0)
        type++;
    if (type == COUNT(types))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the tensor's type is not uint8, uint16, float16, bfloat16 or float32");
    const DLDeviceType memory =
        given->device.device_type == kDLCUDAHost ? kDLCPU : given->device.device_type;
    if (memory != kDLCPU && memory != kDLCUDA && memory != kDLOpenCL)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "the tensor is not on the host, or in OpenCL's or CUDA's memory");
    *tensor =
        (struct pxl_tensor){managed, (enum pxl_tensor_type)type, given->ndim, .memory = memory};
    TRY(measure(given->ndim, given->shape, tensor->type, &tensor->size, err));
    if (!given->data ||
        ((uintptr_t)given->data + given->byte_offset) % pxl_tensor_type_size(tensor->type))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the tensor's data is NULL, or not aligned");
    for (int64_t i = given->ndim - 1, packed = 1; i >= 0; packed *= tensor->shape[i--]) {
        tensor->shape[i] = given->shape[i];
        if (given->strides && given->shape[i] > 1 && given->strides[i] != packed)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the tensor is not contiguous");
    }
    return memory == kDLOpenCL ? check_buffer(context, given, tensor->size, err) : PIXCL_OK;
}

static uint8_t *address_of(const struct pxl_tensor *tensor)
{
    return (uint8_t *)tensor->managed->dl_tensor.data + tensor->managed->dl_tensor.byte_offset;
}

static int device_of(const struct pxl_tensor *tensor)
{
    return tensor->managed->dl_tensor.device.device_id;
}

uint8_t *pxl_tensor_bytes(const struct pxl_tensor *tensor)
{
    return tensor->memory == kDLCPU ? address_of(tensor) : NULL;
}

cl_mem pxl_tensor_buffer(const pixcl_context *context, const struct pxl_tensor *tensor)
{
    const struct own *own =
        tensor->managed->deleter == release ? (struct own *)tensor->managed : NULL;
    return tensor->memory == kDLOpenCL      ? tensor->managed->dl_tensor.data
           : own && own->context == context ? own->cuda.shared.memory
                                            : NULL;
}

pixcl_status pxl_tensor_wait(const struct pxl_tensor *tensor, pixcl_error *err)
{
    return tensor->memory == kDLCUDA ? pxl_cuda_wait(device_of(tensor), err) : PIXCL_OK;
}

static pixcl_status copy_by_queue(struct pxl_cl_queue *queue, const struct pxl_tensor *to,
                                  const struct pxl_tensor *from, pixcl_error *err)
{
    TRY(pxl_cl_queue_begin(queue, NULL, err));
    TRY(to->memory == kDLOpenCL
            ? pxl_cl_write(queue, to->managed->dl_tensor.data, 0, address_of(from), to->size, err)
            : pxl_cl_read(queue, from->managed->dl_tensor.data, address_of(to), to->size, err));
    return pxl_cl_queue_wait(queue, err);
}

pixcl_status pxl_tensor_copy(pixcl_context *context, const struct pxl_tensor *to,
                             const struct pxl_tensor *from, pixcl_error *err)
{
    if (to->memory == kDLCUDA || from->memory == kDLCUDA) {
        TRY(pxl_tensor_wait(from, err));
        return pxl_cuda_copy(device_of(to->memory == kDLCUDA ? to : from),
                             (uintptr_t)address_of(to), (uintptr_t)address_of(from), to->size, err);
    }
    struct pxl_cl_queue *queue = pxl_cl_take_queue(context->accelerator.session, true);
    const pixcl_status status = copy_by_queue(queue, to, from, err);
    pxl_cl_return_queue(queue);
    return status;
}

static pixcl_status new_like(pixcl_context *context, const struct pxl_tensor *tensor,
                             DLDevice device, struct pxl_tensor *like, pixcl_error *err)
{
    *like = *tensor;
    like->memory = device.device_type;
    return pxl_tensor_new(context, device, tensor->type, tensor->rank, tensor->shape,
                          &like->managed, err);
}

pixcl_status pxl_tensor_like(pixcl_context *context, const struct pxl_tensor *tensor,
                             bool wants_buffer, struct pxl_tensor *like, pixcl_error *err)
{
    if (wants_buffer && tensor->memory == kDLCUDA) {
        TRY(new_like(context, tensor, (DLDevice){kDLCUDA, -1}, like, err));
        if (pxl_tensor_buffer(context, like))
            return PIXCL_OK;
        pxl_tensor_release(like->managed);
    }
    return new_like(context, tensor, (DLDevice){kDLCPU}, like, err);
}
