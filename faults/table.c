#include "faults/table.h"

#include <stdio.h>
#include <string.h>

#include "core/routines.h"
#include "cvparity/cvparity.h"
#include "faults/device/backend.h"
#include "faults/host/sets.h"

#define HOST_CONTROL "none"
#define DEVICE_CONTROL "device-none"

static const fault *const sets[] = {nearest_faults,
                                    radius_faults,
                                    distances_faults,
                                    copy_faults,
                                    convert_faults,
                                    sum_faults,
                                    extreme_faults,
                                    integral_faults,
                                    surf_detector_faults,
                                    surf_descriptor_faults,
                                    surf_faults,
                                    shortcut_faults,
                                    arithmetic_faults,
                                    histogram_faults,
                                    geometry_faults,
                                    pyramid_faults,
                                    filter_faults,
                                    remap_faults,
                                    frame_faults,
                                    connectivity_faults,
                                    template_faults,
                                    denoise_faults,
                                    cascade_faults,
                                    unearned_faults,
                                    reported_arithmetic_faults,
                                    reported_matrix_faults,
                                    reported_reduce_faults,
                                    reported_geometry_faults,
                                    reported_filter_faults,
                                    reported_detection_faults,
                                    reported_match_faults,
                                    reported_surf_faults,
                                    fast_path_element_faults,
                                    fast_path_reduce_faults,
                                    fast_path_geometry_faults,
                                    fast_path_filter_faults,
                                    fast_path_detection_faults,
                                    fast_path_match_faults,
                                    fast_path_surf_faults,
                                    elementwise_slips,
                                    reduce_slips,
                                    geometry_slips,
                                    filter_slips,
                                    detection_slips,
                                    match_slips,
                                    surf_slips,
                                    element_mishaps,
                                    reduce_mishaps,
                                    geometry_mishaps,
                                    filter_mishaps,
                                    detection_mishaps,
                                    match_mishaps,
                                    surf_mishaps,
                                    pairs_faults,
                                    resize_blunders,
                                    warp_blunders,
                                    pairs_blunders,
                                    color_blunders,
                                    f16_blunders,
                                    resize_lapses,
                                    warp_lapses,
                                    pairs_lapses,
                                    color_lapses,
                                    f16_lapses,
                                    pairs_oversights,
                                    mutual_oversights,
                                    resize_oversights,
                                    tap_oversights,
                                    warp_oversights,
                                    color_oversights,
                                    match_oversights,
                                    detection_oversights,
                                    element_oversights,
                                    reduce_oversights,
                                    geometry_oversights,
                                    filter_oversights,
                                    pairs_flaws,
                                    resize_flaws,
                                    warp_flaws,
                                    color_flaws,
                                    match_flaws,
                                    detection_flaws,
                                    element_flaws,
                                    reduce_flaws,
                                    geometry_flaws,
                                    filter_flaws,
                                    device_faults};

const fault *fault_at(int32_t index) {
    for (int32_t set = 0; set < CVP_COUNT(sets); set++)
        for (const fault *f = sets[set]; f->name; f++)
            if (index-- == 0)
                return f;
    return NULL;
}

const char *fault_class_name(fault_class kind) {
    static const char *const names[FAULT_CLASS_COUNT] = {
        "shared_state",    "stream_order",   "warp_sync",      "size_limit",   "roi_pitch",   "shape_edge",
        "aliasing",        "special_values", "precision",      "mask_empty",   "stale_state", "order_dependence",
        "unchecked_input", "toolchain",      "cpu_divergence", "unearned_time"};
    return names[kind];
}

const char *fault_control(const fault *f) {
    return f->on_device ? DEVICE_CONTROL : HOST_CONTROL;
}

/* A backend's functions get no pointer to their table, so a process has one planted backend. */
static char planted_name[96];
static const fault *planted_fault;

static cvp_status run_on_host(const cvp_call *call, const void *args) {
    return run_planted(planted_fault, call, args);
}

static cvp_status prepare_on_host(const cvp_call *call, const void *args) {
    return prepare_planted(planted_fault, call, args);
}

#define ROW(routine, variants) {.name = #routine, .args_size = sizeof(cvp_##routine##_args), .run = run_on_host},
static cvp_backend_routine host_routines[] = {CVP_ROUTINES(ROW)};

cvp_status planted_backend(const char *name, cvp_backend *backend) {
    int32_t index = 0;
    while (fault_at(index) && strcmp(fault_at(index)->name, name) != 0)
        index++;
    const fault *f = fault_at(index);
    const bool on_device = f ? f->on_device : strcmp(name, DEVICE_CONTROL) == 0;
    if (!f && !on_device && strcmp(name, HOST_CONTROL) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "there is no planted fault '%s'; `cvparity selftest` names them", name);
    if (*planted_name && strcmp(planted_name + strlen(PLANTED_PREFIX), name) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "a run takes one planted backend, and has %s already", planted_name);
    snprintf(planted_name, sizeof planted_name, PLANTED_PREFIX "%s", name);
    planted_fault = f;

    *backend = *cvp_ref_backend();
    backend->name = planted_name;
    if (on_device)
        return plant_on_device(f, backend);
    for (int32_t i = 0; f && f->prepare && i < CVP_COUNT(host_routines); i++)
        if (strcmp(host_routines[i].name, f->subject->routine) == 0)
            host_routines[i].prepare = prepare_on_host;
    backend->routines = host_routines;
    backend->open = open_planted;
    backend->close = close_planted;
    return cvp_ok();
}
