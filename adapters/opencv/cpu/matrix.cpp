#include "cvparity/matrix.h"

#include "routines.hpp"

namespace {

void set_to(const cvp_set_to_args &args) {
    mat(args.dst).setTo(scalar(args.value), mat(args.mask));
}

void copy_to(const cvp_copy_to_args &args) {
    cv::Mat dst = mat(args.dst);
    mat(args.src).copyTo(dst, mat(args.mask));
}

void convert_to(const cvp_convert_to_args &args) {
    cv::Mat dst = mat(args.dst);
    mat(args.src).convertTo(dst, dst.type(), args.alpha, args.beta);
}

// cv::convertFp16 is deprecated in favour of this.
void convert_fp16(const cvp_convert_fp16_args &args) {
    cv::Mat dst = mat(args.dst);
    mat(args.src).convertTo(dst, dst.type());
}

} // namespace

Routines matrix_routines() {
    return {routine<cvp_set_to_args, set_to>("set_to"), routine<cvp_copy_to_args, copy_to>("copy_to"),
            routine<cvp_convert_to_args, convert_to>("convert_to"),
            routine<cvp_convert_fp16_args, convert_fp16>("convert_fp16")};
}
