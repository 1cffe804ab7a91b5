#include "cvparity/matrix.h"

#include "routines.hpp"

namespace {

void set_to(const cvp_set_to_args &args) {
    image(args.dst).setTo(scalar(args.value), image(args.mask));
}

void copy_to(const cvp_copy_to_args &args) {
    Image dst = image(args.dst);
    image(args.src).copyTo(dst, image(args.mask));
}

void convert_to(const cvp_convert_to_args &args) {
    Image dst = image(args.dst);
    image(args.src).convertTo(dst, dst.type(), args.alpha, args.beta);
}

void convert_fp16(const cvp_convert_fp16_args &args) {
    convert_halves(args.src, args.dst);
}

} // namespace

Routines matrix_routines() {
    return {routine<cvp_set_to_args, set_to>("set_to"), routine<cvp_copy_to_args, copy_to>("copy_to"),
            routine<cvp_convert_to_args, convert_to>("convert_to"),
            routine<cvp_convert_fp16_args, convert_fp16>("convert_fp16")};
}
