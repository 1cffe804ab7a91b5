#include <omp.h>
#include <stdio.h>

#include "cvparity/version.h"
#include "harness/cli/common/loading.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/devices/device.h"
#include "harness/results/machine.h"

static bool is_present(int32_t device) {
    int32_t architecture;
    return cvp_device_architecture(device, &architecture).code == CVP_OK;
}

/* Gives the status of device 0, which commands use by default. */
static cvp_status print_devices(void) {
    cvp_status first = cvp_ok();
    bool has_described = false;
    for (int32_t device = 0; device == 0 || is_present(device); device++) {
        cvp_platform *platform = NULL;
        const cvp_status opened = cvp_open_cuda_platform(device, CVP_MODE_DEFAULT, &platform);
        if (opened.code != CVP_OK) {
            printf("GPU:      %s: %s\n", is_present(device) ? "unusable" : "none", opened.message);
            if (device == 0)
                first = opened;
            continue;
        }
        const cvp_device_info *info = &platform->info;
        if (!has_described)
            printf("Driver:   %s\nToolkit:  %s\n", info->driver, info->toolkit);
        has_described = true;
        printf("GPU %d:    %s, sm_%d, %d multiprocessors, %.0f MHz, %.1f GiB, %.0f MiB of L2\n", device, info->name,
               info->architecture, info->multiprocessors, info->peak_mhz, (double)info->memory_bytes / 0x1p30,
               (double)info->cache_bytes / 0x1p20);
        platform->close(platform);
    }
    return first;
}

/* Fails unless one of them opens, and is no CPU. */
static cvp_status print_own_devices(const cvp_backend *backend) {
    int32_t count = 0;
    cvp_status usable = device_count(device_table_of(backend), &count);
    if (usable.code != CVP_OK)
        printf("Device:   none: %s\n", usable.message);
    for (int32_t device = 0; device < count; device++) {
        cvp_platform *platform = NULL;
        const cvp_status opened = backend_open_platform(backend, device, MODE_DEFAULT, &platform);
        const bool is_cpu = opened.code == CVP_OK && platform->info.is_cpu;
        const cvp_status found = is_cpu ? cvp_fail(CVP_NO_DEVICE, "device %d is a CPU", device) : opened;
        if (device == 0 || found.code == CVP_OK)
            usable = found;
        if (opened.code != CVP_OK) {
            printf("Device %d: unusable: %s\n", device, opened.message);
            continue;
        }
        const cvp_device_info *info = &platform->info;
        printf("Device %d: %s%s, driver %s, toolkit %s%s%s\n", device, info->name, is_cpu ? " (a CPU)" : "",
               info->driver, *info->toolkit ? info->toolkit : "none", *info->uuid ? ", " : "", info->uuid);
        platform->close(platform);
    }
    return usable;
}

/* Routines with the same variants share an entry. A backend's own devices take the place of CUDA's in `devices`. */
static cvp_status print_backend(const options *o, const char *name, cvp_status *devices) {
    cvp_backend backend;
    CVP_TRY(load_here(o, name, &backend));
    printf("\nBackend %s %s (%s memory)\n", backend.name, backend.version,
           backend.memory == CVP_HOST ? "host" : "device");
    if (device_table_of(&backend))
        *devices = print_own_devices(&backend);
    for (const suite *const *s = all_suites; *s; s++) {
        const cvp_backend_routine routine = backend_routine(&backend, (*s)->name);
        if (!routine.run)
            continue;
        printf("  %s", routine.name);
        const cvp_backend_routine next = s[1] ? backend_routine(&backend, s[1]->name) : (cvp_backend_routine){0};
        if (next.run && next.variant == routine.variant)
            continue;
        for (int32_t i = 1; routine_variant(&routine, i); i++)
            printf("%s%s", i % 6 == 1 ? "\n      " : " ", routine_variant(&routine, i));
        putchar('\n');
    }
    return cvp_ok();
}

static void print_modes(void) {
    puts("\nModes of a device backend (check --modes)");
    for (int32_t mode = MODE_DEFAULT; mode_name(mode); mode++)
        printf("  %-18s %s\n", mode_name(mode), mode_summary(mode));
}

static cvp_status print_info(const options *o) {
    if (o->word_count > 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "info takes only options, not '%s'", o->words[0]);
    printf("cvparity %s (%s)\nCPU:      %s, %d threads\n", CVP_VERSION, build_commit(), processor_name().text,
           omp_get_max_threads());
    cvp_status devices = print_devices();
    if (o->given[OPTION_BACKEND]) {
        CVP_TRY(print_backend(o, o->given[OPTION_BACKEND], &devices));
    } else {
        CVP_TRY(print_backend(o, "ref", &devices));
        CVP_TRY(print_backend(o, "gpu", &devices));
        print_modes();
    }
    return o->given[OPTION_REQUIRE_GPU] ? devices : cvp_ok();
}

static exit_code run(const options *o) {
    return conclude(print_info(o));
}

const command info_command = {
    .name = "info",
    .operands = "",
    .summary = "Show the devices, driver, toolkit, backends, their variants and the modes",
    .details = "It needs no GPU, and says why if it finds none.\n",
    .takes = LOADING_OPTIONS | TAKES(OPTION_REQUIRE_GPU),
    .help = {[OPTION_BACKEND] = "show this backend alone: gpu, ref, or the path of a source file or plug-in",
             [OPTION_OUT] = WRITES_NO_FILES},
    .run = run,
};
