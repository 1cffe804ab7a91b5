/* From the format of a camera's frame to template arguments. */
#ifndef GPU_COMMON_FRAMES_CUH
#define GPU_COMMON_FRAMES_CUH

#include <type_traits>

#include "cvparity/mat.h"

namespace cvp {

/* Whether every row starts at a multiple of so many bytes. */
inline bool is_aligned_to(const cvp_mat &view, int64_t bytes) {
    return (int64_t(reinterpret_cast<uintptr_t>(view.data)) | view.pitch) % bytes == 0;
}

/* Calls `use` with a value of the type that holds u8, f32, or either type of 16 bits. */
template <typename Use>
void with_frame_type(cvp_type type, Use use) {
    if (type == CVP_U8)
        use(uint8_t{});
    else if (type == CVP_F32)
        use(float{});
    else
        use(uint16_t{});
}

/* Calls `use` with 1, 3 or 4 as an integral_constant. */
template <typename Use>
void with_frame_channels(int32_t channels, Use use) {
    if (channels == 1)
        use(std::integral_constant<int, 1>{});
    else if (channels == 3)
        use(std::integral_constant<int, 3>{});
    else
        use(std::integral_constant<int, 4>{});
}

/* Calls `use` with both. */
template <typename Use>
void with_frame_format(const cvp_mat &frame, Use use) {
    with_frame_type(frame.type, [&](auto value) {
        with_frame_channels(frame.channels, [&](auto channels) { use(value, channels); });
    });
}

} // namespace cvp

#endif
