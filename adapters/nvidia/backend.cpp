// The plug-in's table: which libraries do each routine, and in what order they are tried.
#include <array>
#include <cstring>
#include <new>
#include <utility>

#include "cvparity/cvparity.h"
#include "methods.hpp"

// clang-format off
#define RUNTIME(name) {"runtime", runtime_##name}
#define CUB(name) {"cub", cub_##name}
#ifdef HAVE_NPP
#define NPP(name) {"npp", npp_##name}
#define WIDENED(name) {"widened", npp_widened_##name}
#else
#define NPP(name) {}
#define WIDENED(name) {}
#endif
#ifdef HAVE_CUBLAS
#define CUBLAS(name) {"cublas", cublas_##name}
#else
#define CUBLAS(name) {}
#endif
#define ROUTINE(name, ...) {#name, sizeof(cvp_##name##_args), {__VA_ARGS__}}
// clang-format on

namespace {

struct variant {
    const char *name; // null if its library is not in this build
    method *run;
};

struct routine {
    const char *name;
    uint32_t args_size;
    variant variants[2]; // the backend's own choice is the first that covers the call
};

// CUB leads the reductions: on an H100 it is the faster, and NPP misplaces an extreme that is in several rows.
constexpr routine ROUTINES[] = {
    ROUTINE(match, CUBLAS(match)),
    ROUTINE(knn, CUBLAS(knn)),
    ROUTINE(radius, CUBLAS(radius)),
    ROUTINE(distances, CUBLAS(distances)),
    ROUTINE(upload, RUNTIME(transfer)),
    ROUTINE(download, RUNTIME(transfer)),
    ROUTINE(set_to, NPP(set_to)),
    ROUTINE(copy_to, NPP(copy_to), RUNTIME(copy_to)),
    ROUTINE(convert_to, NPP(convert_to)),
    ROUTINE(convert_fp16, NPP(convert_fp16)),
    ROUTINE(sum, CUB(sum), NPP(sum)),
    ROUTINE(abs_sum, CUB(abs_sum), NPP(abs_sum)),
    ROUTINE(sqr_sum, CUB(sqr_sum), NPP(sqr_sum)),
    ROUTINE(min_max, CUB(min_max), NPP(min_max)),
    ROUTINE(min_max_loc, CUB(min_max_loc), NPP(min_max_loc)),
    ROUTINE(count_non_zero, CUB(count_non_zero), NPP(count_non_zero)),
    ROUTINE(integral, NPP(integral)),
    ROUTINE(hist_even, CUB(hist_even), NPP(hist_even)),
    ROUTINE(min, NPP(min)),
    ROUTINE(lshift, NPP(lshift)),
    ROUTINE(transpose, NPP(transpose)),
    ROUTINE(flip, NPP(flip)),
    ROUTINE(box_filter, WIDENED(box_filter), NPP(box_filter)),
    ROUTINE(filter2d, WIDENED(filter2d), NPP(filter2d)),
    ROUTINE(sep_filter2d, NPP(sep_filter2d)),
    ROUTINE(remap, NPP(remap)),
    ROUTINE(resize, NPP(resize)),
    ROUTINE(warp, NPP(warp)),
    ROUTINE(convert_color, NPP(convert_color)),
    ROUTINE(match_template, NPP(match_template)),
};

template <size_t row>
const char *variant_name(int32_t index) {
    // A lone library is the backend's own choice already, and naming it would run each case twice.
    const auto &[first, second] = ROUTINES[row].variants;
    if (!first.name || !second.name)
        return nullptr;
    return index == 0 ? first.name : index == 1 ? second.name : nullptr;
}

template <size_t row, bool preparing>
cvp_status enter(const cvp_call *call, const void *args) {
    TRY(cvp_validate(ROUTINES[row].name, args, CVP_DEVICE));
    TRY(cuda_status(cudaSetDevice(call->device), "choosing the device"));
    const job j = {*static_cast<session *>(call->state), call->device, static_cast<cudaStream_t>(call->stream),
                   preparing};
    cvp_status status = fail(CVP_UNSUPPORTED, ROUTINES[row].name, "its library is not in this build");
    for (const variant &v : ROUTINES[row].variants)
        if (status.code == CVP_UNSUPPORTED && v.name && (!call->variant || strcmp(call->variant, v.name) == 0))
            status = v.run(j, args);
    return status;
}

// There is no `supports`: `prepare` declines, because it can say why.
template <size_t... row>
std::array<cvp_backend_routine, sizeof...(row)> make_table(std::index_sequence<row...>) {
    return {{{ROUTINES[row].name, ROUTINES[row].args_size, ROUTINES[row].variants[0].run == runtime_transfer,
              variant_name<row>, nullptr, enter<row, true>, enter<row, false>}...}};
}

cvp_status open_session(const cvp_call *, void **state) {
    *state = new (std::nothrow) session;
    return *state ? OK : fail(CVP_OUT_OF_MEMORY, "opening the backend", "out of host memory");
}

void close_session(void *state) {
    delete static_cast<session *>(state);
}

} // namespace

const cvp_backend *cvp_backend_entry() {
    static const auto table = make_table(std::make_index_sequence<std::size(ROUTINES)>());
    static const cvp_backend backend = {sizeof(cvp_backend), sizeof(cvp_backend_routine), "nvidia",     TOOLKIT_VERSION,
                                        CVP_DEVICE,          int32_t{table.size()},       table.data(), open_session,
                                        close_session};
    return &backend;
}
