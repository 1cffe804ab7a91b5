/* What the harness needs from the place where a backend runs. The host and CUDA each fill in this table, so the
 * harness treats them alike and includes no CUDA header. */
#ifndef CORE_BASE_PLATFORM_H
#define CORE_BASE_PLATFORM_H

#include "core/base/view.h"

/* Memory ceilings are in bytes per second, matrix ceilings in multiply-adds per second (0 on a card without the
 * instruction), and the others in instructions per second over all lanes. */
typedef enum cvp_ceiling {
    CVP_CEILING_COPY,
    CVP_CEILING_READ,
    CVP_CEILING_WRITE,
    CVP_CEILING_F32,
    CVP_CEILING_F64,
    CVP_CEILING_INT32,
    CVP_CEILING_BYTE_DIFFERENCE,
    CVP_CEILING_POPCOUNT,
    CVP_CEILING_MATRIX_F16,
    CVP_CEILING_MATRIX_U8,
    CVP_CEILING_MATRIX_B1,
    CVP_CEILING_COUNT
} cvp_ceiling;

/* How a device is loaded with code, launched on and given memory. Each differs from the default in one respect. */
typedef enum cvp_mode {
    CVP_MODE_DEFAULT,
    CVP_MODE_PTX,
    CVP_MODE_MACHINE_CODE,
    CVP_MODE_LAZY,
    CVP_MODE_EAGER,
    CVP_MODE_DEFAULT_STREAM,
    CVP_MODE_PER_THREAD_STREAM,
    CVP_MODE_GRAPH,
    CVP_MODE_PINNED,
    CVP_MODE_PAGEABLE,
    CVP_MODE_STREAM_ORDERED,
    CVP_MODE_SMALL_DEVICE,
    CVP_MODE_COUNT
} cvp_mode;

/* Where this variable is 1, the library takes any card for one no larger than a T400, among the least that it supports.
 */
#define CVP_SMALL_DEVICE_VARIABLE "CVPARITY_SMALL_DEVICE"

typedef struct cvp_device_info {
    char name[256], driver[64], toolkit[32];
    char uuid[48]; /* as NVML writes it: "GPU-" and 32 hexadecimal digits in five groups */
    char bus_id[32];
    int32_t device_count, architecture, multiprocessors;
    int64_t memory_bytes, cache_bytes;
    double peak_mhz;
    bool is_foreign; /* a plug-in's own, of which nothing is known beyond its cvp_device_facts and the count */
    char timing[96]; /* how calls on such a device are timed */
    bool is_cpu;     /* such a device that is the processor */
    bool serialises; /* a launch returns only when its kernel has ended, so no stream can be held */
} cvp_device_info;

typedef struct cvp_sample {
    double ns;
    double mhz;         /* the clock just after the work; 0 if unknown */
    const char *caveat; /* for the row, if the time was not taken in the usual way */
} cvp_sample;

/* What comparing two buffers found; all zero if they are equal. */
typedef struct cvp_difference {
    uint64_t bytes;
    uint64_t last; /* of the last byte that differs: its offset times 256, plus the bits that differ */
} cvp_difference;

/* A buffer whose bytes come from two others of its size: within a view from one, and around it from the other. */
typedef struct cvp_overlay {
    void *target;
    const void *around, *within;          /* `within` may be NULL, for zeros */
    int64_t bytes;                        /* a multiple of 16 */
    int64_t begin, end, pitch, row_bytes; /* of the view, in bytes */
} cvp_overlay;

/* Untimed work that is enqueued next to a timed span. */
typedef struct cvp_errand {
    cvp_status (*enqueue)(const void *context);
    const void *context;
} cvp_errand;

/* NULL is no errand. */
static inline cvp_status cvp_run_errand(const cvp_errand *errand) {
    return errand ? errand->enqueue(errand->context) : cvp_ok();
}

enum { CVP_LONGEST_DELAY_MICROSECONDS = 1000000 };

typedef struct cvp_platform cvp_platform;
struct cvp_platform {
    cvp_memory memory;
    int32_t device;
    cvp_mode mode;
    void *stream;
    cvp_device_info info;

    /* Exactly `bytes`, so that memory checkers see an overrun. */
    cvp_status (*allocate)(cvp_platform *self, int64_t bytes, void **data);
    void (*release)(cvp_platform *self, void *data, int64_t bytes);
    /* Page-locks host memory until it is unpinned, which must precede its freeing. A copy's host view must be pinned
     * wholly or not at all. Both are NULL where there is no device. */
    cvp_status (*pin)(cvp_platform *self, void *data, int64_t bytes);
    void (*unpin)(cvp_platform *self, void *data);
    /* Between two views of one shape, one of them on the host. Returns when the copy is complete, except that
     * CVP_MODE_PAGEABLE leaves an upload for the stream to finish, before `wait` or `release` returns. */
    cvp_status (*copy)(cvp_platform *self, const cvp_mat *to, const cvp_mat *from);
    /* Occupies the stream, with one device thread. NULL on the host, which has no stream. */
    cvp_status (*delay)(cvp_platform *self, int32_t microseconds);
    /* These three only enqueue on the stream; the host does them at once. They take `allocate`'s memory, except that a
     * fetch is the driver's copy to or from the host, which may wait unless that memory is pinned. `found` must hold
     * zeros beforehand. */
    cvp_status (*enqueue_fetch)(cvp_platform *self, const cvp_mat *to, const cvp_mat *from);
    cvp_status (*enqueue_copy)(cvp_platform *self, void *to, const void *from, int64_t bytes);
    cvp_status (*enqueue_compare)(cvp_platform *self, const void *a, const void *b, int64_t bytes,
                                  cvp_difference *found);
    /* The first enqueues the writing of each target. The second waits for the stream, and says whether each target
     * holds just that. They take `allocate`'s memory, and are NULL until the platform is hastened. */
    cvp_status (*enqueue_overlays)(cvp_platform *self, const cvp_overlay *overlays, int32_t count);
    cvp_status (*match_overlays)(cvp_platform *self, const cvp_overlay *overlays, int32_t count, bool *matches);
    /* For checks that time nothing and have guard bands, before any allocation: the process keeps freed memory and
     * rounds sizes up, and small copies go through pinned memory. If all work is known to stay on the stream, `wait`
     * waits for that alone. Later siblings are hastened alike. NULL on the host. */
    void (*hasten)(cvp_platform *self, bool work_stays_on_stream);
    /* Captures as a graph what `enqueue` puts on the stream, without running it, or returns `enqueue`'s refusal. These
     * three are NULL except in CVP_MODE_GRAPH. */
    cvp_status (*capture)(cvp_platform *self, cvp_status (*enqueue)(const void *context), const void *context,
                          void **graph);
    cvp_status (*launch_graph)(cvp_platform *self, void *graph);
    void (*free_graph)(cvp_platform *self, void *graph);
    /* Waits for all work, and reports a fault in it. */
    cvp_status (*wait)(cvp_platform *self);
    /* These bracket the work to time. `cold` empties the cache first; `hold` keeps the work from starting until all
     * of it is queued. `ahead` is held too, and comes before the emptying. `behind` follows the span at once. */
    cvp_status (*start_sample)(cvp_platform *self, bool cold, bool hold, const cvp_errand *ahead);
    cvp_status (*finish_sample)(cvp_platform *self, const cvp_errand *behind, cvp_sample *sample);
    /* NULL where ceilings are not measured. */
    cvp_status (*measure_ceilings)(cvp_platform *self, double ceilings[CVP_CEILING_COUNT]);
    /* The same place in the same mode, with a stream of its own, for use on the calling thread. */
    cvp_status (*open_sibling)(const cvp_platform *self, cvp_platform **sibling);
    void (*close)(cvp_platform *self);
};

/* CVP_NO_DEVICE, with the reason, if there is no usable device or the build has no CUDA; CVP_UNSUPPORTED if the mode
 * cannot take effect. */
CVP_INTERNAL cvp_status cvp_open_cuda_platform(int32_t device, cvp_mode mode, cvp_platform **platform);

/* 90 for sm_90. It takes no context on the device. */
CVP_INTERNAL cvp_status cvp_device_architecture(int32_t device, int32_t *architecture);

#endif
