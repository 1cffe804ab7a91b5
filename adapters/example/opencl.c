/* A plug-in with a device of its own: transpose for pixels of four bytes, on any OpenCL device. It links
 * cvparity::validate and OpenCL's loader. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cvparity/cvparity.h>
#include <stdio.h>

enum { TILE = 8, MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

/* A tile goes through local memory, so that both the reads and the writes run along rows. */
static const char *source =
    "kernel void transpose(global const uchar *src, long src_offset, long src_pitch,\n"
    "                      global uchar *dst, long dst_offset, long dst_pitch, long rows, long cols) {\n"
    "    local uchar4 tile[TILE][TILE + 1];\n"
    "    const long x = get_local_id(0), left = get_group_id(0) * TILE;\n"
    "    const long y = get_local_id(1), top = get_group_id(1) * TILE;\n"
    "    if (top + y < rows && left + x < cols)\n"
    "        tile[y][x] = vload4(left + x, src + src_offset + (top + y) * src_pitch);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (left + y < cols && top + x < rows)\n"
    "        vstore4(tile[x][y], top + x, dst + dst_offset + (left + y) * dst_pitch);\n"
    "}\n";

/* One device is open at a time, and its threads share the queue. */
static struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_event started;
    cvp_device_locator locate;
} opened;

static cvp_status status_of(cl_int error, const char *step) {
    cvp_status status = {CVP_OK, ""};
    if (error == CL_SUCCESS)
        return status;
    const bool is_full = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_INVALID_BUFFER_SIZE;
    status.code = is_full ? CVP_OUT_OF_MEMORY : CVP_DEVICE_ERROR;
    snprintf(status.message, sizeof status.message, "%s: OpenCL's error %d", step, error);
    return status;
}

static int32_t list_devices(cl_device_id devices[MOST_DEVICES]) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0, count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS && count < MOST_DEVICES; i++) {
        cl_uint found = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count, &found);
        count += found;
    }
    return count < MOST_DEVICES ? (int32_t)count : MOST_DEVICES;
}

static cvp_status count_devices(int32_t *count) {
    cl_device_id devices[MOST_DEVICES];
    *count = list_devices(devices);
    return status_of(CL_SUCCESS, "");
}

static void describe(cl_device_id id, cvp_device_facts *facts) {
    char driver[1024] = "";
    cl_device_type type = 0;
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof facts->name, facts->name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    snprintf(facts->driver, sizeof facts->driver, "%.63s", driver);
    snprintf(facts->toolkit, sizeof facts->toolkit, "OpenCL 1.2");
    facts->kind = type & CL_DEVICE_TYPE_CPU ? CVP_DEVICE_KIND_CPU : CVP_DEVICE_KIND_GPU;
}

static cvp_status open_device(int32_t index, cvp_device_locator locate, cvp_device_facts *facts, void **device) {
    cl_device_id devices[MOST_DEVICES];
    list_devices(devices);
    describe(devices[index], facts);
    *device = &opened;
    opened.locate = locate;
    char options[32];
    snprintf(options, sizeof options, "-DTILE=%d", TILE);
    cl_int error;
    opened.context = clCreateContext(NULL, 1, &devices[index], NULL, NULL, &error);
    if (!error)
        opened.queue = clCreateCommandQueue(opened.context, devices[index], CL_QUEUE_PROFILING_ENABLE, &error);
    if (!error)
        opened.program = clCreateProgramWithSource(opened.context, 1, &source, NULL, &error);
    if (!error)
        error = clBuildProgram(opened.program, 0, NULL, options, NULL, NULL);
    return status_of(error, "opening the device");
}

static void close_device(void *device) {
    (void)device;
    clReleaseProgram(opened.program);
    clReleaseCommandQueue(opened.queue);
    clReleaseContext(opened.context);
}

static cvp_status allocate(void *device, int64_t bytes, void **buffer) {
    (void)device;
    cl_int error;
    *buffer = clCreateBuffer(opened.context, CL_MEM_READ_WRITE, (size_t)bytes, NULL, &error);
    return status_of(error, "allocating");
}

static void release(void *device, void *buffer) {
    (void)device;
    clReleaseMemObject(buffer);
}

static cvp_status write_buffer(void *device, cvp_device_place to, const void *from, int64_t bytes) {
    (void)device;
    const size_t offset = (size_t)to.offset, size = (size_t)bytes;
    return status_of(clEnqueueWriteBuffer(opened.queue, to.buffer, CL_TRUE, offset, size, from, 0, NULL, NULL),
                     "writing");
}

static cvp_status read_buffer(void *device, void *to, cvp_device_place from, int64_t bytes) {
    (void)device;
    const size_t offset = (size_t)from.offset, size = (size_t)bytes;
    return status_of(clEnqueueReadBuffer(opened.queue, from.buffer, CL_TRUE, offset, size, to, 0, NULL, NULL),
                     "reading");
}

static cvp_status wait_for_queue(void *device) {
    (void)device;
    return status_of(clFinish(opened.queue), "waiting");
}

static cvp_status start_clock(void *device) {
    (void)device;
    const cl_int error = clEnqueueMarkerWithWaitList(opened.queue, 0, NULL, &opened.started);
    return status_of(error ? error : clFlush(opened.queue), "starting the clock");
}

static cl_int read_stamp(cl_event stamp, cl_ulong *nanoseconds) {
    cl_int error = clWaitForEvents(1, &stamp);
    if (!error)
        error = clGetEventProfilingInfo(stamp, CL_PROFILING_COMMAND_END, sizeof *nanoseconds, nanoseconds, NULL);
    clReleaseEvent(stamp);
    return error;
}

static cvp_status stop_clock(void *device, double *nanoseconds) {
    (void)device;
    cl_event stopped;
    cl_ulong start = 0, stop = 0;
    cl_int error = clEnqueueMarkerWithWaitList(opened.queue, 0, NULL, &stopped);
    if (!error)
        error = read_stamp(stopped, &stop);
    if (!error)
        error = read_stamp(opened.started, &start);
    *nanoseconds = (double)(stop - start);
    return status_of(error, "stopping the clock");
}

/* A kernel holds its arguments, so each state has its own. */
static cvp_status open_state(const cvp_call *call, void **kernel) {
    (void)call;
    cl_int error;
    *kernel = clCreateKernel(opened.program, "transpose", &error);
    return status_of(error, "creating the kernel");
}

static void close_state(void *kernel) {
    clReleaseKernel(kernel);
}

/* A view takes three arguments. One that is not set fails the launch. */
static void pass_view(cl_kernel kernel, cl_uint first, const cvp_mat *view) {
    const cvp_device_place place = opened.locate(view->data);
    clSetKernelArg(kernel, first, sizeof(cl_mem), (const void *)&place.buffer);
    clSetKernelArg(kernel, first + 1, sizeof place.offset, &place.offset);
    clSetKernelArg(kernel, first + 2, sizeof view->pitch, &view->pitch);
}

static size_t whole_tiles(int64_t length) {
    return ((size_t)length + TILE - 1) / TILE * TILE;
}

static cvp_status transpose(const cvp_call *call, const void *untyped) {
    const cvp_transpose_args *args = untyped;
    const cvp_status status = cvp_validate(call->routine, args, CVP_DEVICE);
    if (status.code != CVP_OK || args->src.rows == 0 || args->src.cols == 0)
        return status;
    if (cvp_type_size(args->src.type) * args->src.channels != 4)
        return (cvp_status){CVP_UNSUPPORTED, "src: only pixels of four bytes are moved"};

    cl_kernel kernel = call->state;
    pass_view(kernel, 0, &args->src);
    pass_view(kernel, 3, &args->dst);
    clSetKernelArg(kernel, 6, sizeof args->src.rows, &args->src.rows);
    clSetKernelArg(kernel, 7, sizeof args->src.cols, &args->src.cols);
    const size_t all[] = {whole_tiles(args->src.cols), whole_tiles(args->src.rows)}, group[] = {TILE, TILE};
    return status_of(clEnqueueNDRangeKernel(opened.queue, kernel, 2, NULL, all, group, 0, NULL, NULL), "launching");
}

const cvp_backend *cvp_backend_entry(void) {
    static const cvp_backend_routine routine = {
        .name = "transpose", .args_size = sizeof(cvp_transpose_args), .run = transpose};
    static const cvp_backend backend = {.size = sizeof backend,
                                        .routine_size = sizeof routine,
                                        .name = "mine-opencl",
                                        .version = "1",
                                        .memory = CVP_DEVICE,
                                        .routine_count = 1,
                                        .routines = &routine,
                                        .open = open_state,
                                        .close = close_state};
    return &backend;
}

const cvp_device_table *cvp_device_entry(void) {
    static const cvp_device_table table = {
        .size = sizeof table,
        .count = count_devices,
        .open = open_device,
        .close = close_device,
        .allocate = allocate,
        .release = release,
        .write = write_buffer,
        .read = read_buffer,
        .wait = wait_for_queue,
        .start_clock = start_clock,
        .stop_clock = stop_clock,
    };
    return &table;
}
