/* From a train row's position back to its image. */
#ifndef GPU_MATCH_IMAGES_CUH
#define GPU_MATCH_IMAGES_CUH

#include "gpu/match/job.h"

__device__ inline cvp_train_image image_at(const cvp_train_images &images, int32_t position) {
    if (!images.table)
        return images.first;
    int32_t low = 0, high = images.count - 1;
    while (low < high) {
        const int32_t middle = high - (high - low) / 2;
        if (images.table[middle].first_position <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return images.table[low];
}

__device__ inline const uint8_t *train_row(const cvp_train_images &images, int32_t position) {
    const cvp_train_image image = image_at(images, position);
    return image.train.data + (position - image.first_position) * image.train.pitch;
}

/* One train row's mask bytes, a row per query. */
struct mask_column {
    cvp_input_rows bytes;

    __device__ mask_column(const cvp_train_images &images, int32_t position) {
        const cvp_train_image image = image_at(images, position);
        bytes = {image.mask.data ? image.mask.data + (position - image.first_position) : nullptr, image.mask.pitch};
    }

    __device__ bool allows(int32_t query) const {
        return !bytes.data || bytes.data[query * bytes.pitch] != 0;
    }
};

#endif
