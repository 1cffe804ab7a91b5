#include "routines.hpp"

#include "operands.hpp"
#include "precautions.hpp"
#include "witness.hpp"

namespace {

thread_local Operands *operands = nullptr; // of the call under way

Image image_of_type(const cvp_mat &view, int type) {
    const Image &found = operands->image(view, type);
    Witness::current().operands.insert(found.u->handle);
    return found;
}

// cv::convertFp16 keeps halves in s16.
Image image_of_bits(const cvp_mat &view) {
    return image_of_type(view, view.type == CVP_F16 ? CV_16SC(view.channels) : opencv_type(view));
}

} // namespace

Image image(const cvp_mat &view) {
    return is_given(view) ? image_of_type(view, opencv_type(view)) : Image();
}

cv::Mat taps(const cvp_mat &view) {
    return operands->setting(view);
}

cv::Mat on_host(const cvp_mat &view) {
    return operands->fetch(view);
}

void *result_row(const cvp_mat &view, int64_t row) {
    return operands->result_row(view, row);
}

Image shared_with_host(Image operand) {
    Witness::current().shared.insert(operand.u->handle);
    return operand;
}

// Unlike convertTo's, its kernel needs no cl_khr_fp16.
void convert_halves(const cvp_mat &src, const cvp_mat &dst) {
    Image to = image_of_bits(dst);
    cv::convertFp16(image_of_bits(src), to);
}

cvp_status forget_operands(const cvp_call *call, const void * /*args*/) {
    *static_cast<Operands *>(call->state) = Operands(*static_cast<const Device *>(call->stream));
    return {CVP_OK, ""};
}

cvp_status run_witnessed(const cvp_call *call, const void *args, const std::function<void()> &action) {
    return status_of_call(call, args, CVP_DEVICE, [&] {
        take_precautions(call->routine, args);
        static_cast<const Device *>(call->stream)->queue();
        operands = static_cast<Operands *>(call->state);
        Witness witness; // NOLINT(misc-const-correctness): OpenCV's calls change it
        try {
            action();
        } catch (const cv::Exception &) {
            if (!witness.fell_back && witness.mishap.empty()) // otherwise that is the cause
                throw;
        }
        witness.testify();
        operands->deliver_results();
    });
}
