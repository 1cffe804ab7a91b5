/* The list of a saved fault's launches, from reports that are laid out by CUPTI's own headers. */
#include "harness/engine/repro/launches.h"

#include "core/text/text_file.h"
#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "tests/gpu/mock_cupti.h"
#include "tests/testing.h"

#define SHAPE                                                                                                          \
    .gridDimX = 1, .gridDimY = 2, .gridDimZ = 3, .blockDimX = 4, .blockDimY = 5, .blockDimZ = 6, .sharedMemBytes = 7
#define SHOWN "<<<(1, 2, 3), (4, 5, 6), 7>>>\n"

TEST(lists_each_kind_of_launch_once_and_none_of_the_suite) {
    char *folder = format_text("%s/launches-XXXXXX", temporary_folder()), *text = NULL;
    assert_non_null(mkdtemp(folder));
    assert_ok(log_launches(&(cvp_platform){.memory = CVP_DEVICE, .info.toolkit = "99.1"}, folder));
    const cuLaunchKernel_params plain = {SHAPE};
    const cuLaunchCooperativeKernel_params together = {SHAPE};
    const cuLaunchKernelEx_params extended = {.config = &(CUlaunchConfig){SHAPE}};
    for (int32_t round = 0; round < 2; round++) {
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, "_ZN50_GLOBAL__N__0_17_buffer_kernels_cu_0copy", &plain);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, "a", &plain);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz, "b", &plain);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, "c", &extended);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz, "d", &extended);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel, "e", &together);
        mock_launch(CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz, "f", &together);
    }
    char *path = format_text("%s/" LAUNCHES_FILE, folder);
    assert_ok(cvp_text_read(path, 1, &text));
    remove_tree(folder);
    assert_string_equal(strchr(text, '\n') + 1, "a" SHOWN "b" SHOWN "c" SHOWN "d" SHOWN "e" SHOWN "f" SHOWN);
    free(text);
    free(path);
    free(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lists_each_kind_of_launch_once_and_none_of_the_suite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
