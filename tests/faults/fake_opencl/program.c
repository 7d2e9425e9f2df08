/* Programs and kernels. A program's "binary" is its source, which spares PoCL a second compile. */
#include <stdio.h>

#include "inside.h"

struct _cl_program {
    cl_context context;
    cl_device_id device;
    cl_program real;
    size_t length;
    char source[];
};

/* Real programs last as long as the process, since building one again takes long even when cached.
 */
static struct built {
    struct built *next;
    cl_program program;
    cl_int code;
    char *text;
} * all_built;

static cl_program new_program(cl_context context, const void *source, size_t length)
{
    cl_program program = calloc(1, sizeof *program + length + 1);
    program->context = context;
    program->length = length;
    memcpy(program->source, source, length);
    return fake_made(program);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *code)
{
    ENTER_MAKER(code);
    if (count != 1 || lengths)
        fake_breach("only one whole string is supported");
    fake_cl_counts.sources++;
    return new_program(context, *sources, strlen(*sources));
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *accepted, cl_int *code)
{
    (void)count, (void)devices;
    ENTER_MAKER(code);
    fake_cl_counts.binaries++;
    *accepted = *code = fake_cl.refuse_binaries ? CL_INVALID_BINARY : CL_SUCCESS;
    return fake_cl.refuse_binaries ? NULL : new_program(context, *binaries, *sizes);
}

/* The text for the real driver, which is a CPU's and would take seconds to unroll a GPU's loops. */
static char *real_text(cl_program program, const char *options)
{
    char *text;
    if (asprintf(&text, "%s%s%s\n/* %s */\n", fake_cl.prepend ? fake_cl.prepend : "",
                 fake_cl.dead_kernels ? "__kernel void run() {}" : program->source,
                 fake_cl.append ? fake_cl.append : "", options) < 0)
        fake_breach("out of memory");
    char *gpu = strstr(text, "#define IS_GPU 1");
    if (gpu)
        gpu[strlen("#define IS_GPU ")] = '0';
    return text;
}

static bool allows(const char *options)
{
    static const char *const unsafe[] = {"fast", "unsafe", "mad-enable", "finite", "no-signed"};
    for (int i = 0; i < COUNT(unsafe); i++)
        if (strstr(options, unsafe[i]))
            return false;
    const bool exact_division =
        !fake_cl.inexact && !(fake_cl.lacks & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    return strstr(options, "-cl-std=") && (exact_division || !strstr(options, "correctly-rounded"));
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *given, void (*notify)(cl_program, void *), void *user)
{
    ENTER;
    if (!allows(given))
        return CL_INVALID_BUILD_OPTIONS;
    char options[256];
    snprintf(options, sizeof options, "%s %s", given, fake_cl.options ? fake_cl.options : "");
    char *text = real_text(program, options);
    struct built *built = all_built;
    while (built && strcmp(built->text, text) != 0)
        built = built->next;
    if (built) {
        free(text);
    } else {
        built = malloc(sizeof *built);
        *built = (struct built){.next = all_built, .text = text};
        all_built = built;
        built->program =
            real_cl.CreateProgramWithSource(program->context, 1, (const char **)&text, NULL, NULL);
        built->code = real_cl.BuildProgram(built->program, count, devices, options, notify, user);
    }
    program->real = built->program;
    program->device = *devices;
    return built->code;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value,
                        size_t *size)
{
    ENTER;
    if (name == CL_PROGRAM_BINARY_SIZES)
        return fake_answer(&program->length, sizeof program->length, room, value, size);
    if (name != CL_PROGRAM_BINARIES)
        return CL_INVALID_VALUE;
    memcpy(*(void **)value, program->source, program->length);
    return CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t room, void *value, size_t *size)
{
    ENTER;
    return program->real
               ? real_cl.GetProgramBuildInfo(program->real, device, name, room, value, size)
               : fake_answer("", 1, room, value, size);
}

cl_int clReleaseProgram(cl_program program)
{
    LOCKED;
    fake_objects--;
    free(program);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    enum { PASS_OUTPUT = 7, MULTIPASS_OUTPUT = 2 };
    ENTER_MAKER(code);
    cl_kernel kernel = malloc(sizeof *kernel);
    *kernel = (struct _cl_kernel){
        .real = real_cl.CreateKernel(program->real, name, code),
        .dead = fake_cl.dead_kernels,
        .corrupt = fake_cl.corrupt && strstr(program->source, fake_cl.corrupt),
        .output_index = strstr(program->source, "#define VARIANT") ? MULTIPASS_OUTPUT : PASS_OUTPUT,
    };
    real_cl.GetKernelWorkGroupInfo(kernel->real, program->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                   sizeof kernel->local_memory, &kernel->local_memory, NULL);
    kernel->local_memory += kernel->local_memory ? (cl_ulong)fake_cl.local_padding : 0;
    return fake_made(kernel);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t room, void *value,
                                size_t *size)
{
    ENTER;
    const size_t group = (size_t)(fake_cl.kernel_group ? fake_cl.kernel_group : fake_cl.group);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && group)
        return fake_answer(&group, sizeof group, room, value, size);
    if (name == CL_KERNEL_LOCAL_MEM_SIZE)
        return fake_answer(&kernel->local_memory, sizeof kernel->local_memory, room, value, size);
    return real_cl.GetKernelWorkGroupInfo(kernel->real, device, name, room, value, size);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ENTER;
    if (index == kernel->output_index && size == sizeof(cl_mem))
        kernel->output = *(const cl_mem *)value;
    return kernel->dead ? CL_SUCCESS : real_cl.SetKernelArg(kernel->real, index, size, value);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    LOCKED;
    fake_objects--;
    const cl_int code = real_cl.ReleaseKernel(kernel->real);
    free(kernel);
    return code;
}
