#include "operands.hpp"
#include "routines.hpp"

namespace {

cvp_backend with_state(cvp_backend table) {
    table.open = [](const cvp_call *call, void **state) {
        return status_of([&] { *state = new Operands(*static_cast<const Device *>(call->stream)); });
    };
    table.close = [](void *state) { delete static_cast<Operands *>(state); };
    return table;
}

} // namespace

const cvp_backend *cvp_backend_entry() {
    static const Routines routines =
        joined({match_routines(), matrix_routines(), reduce_routines(), arithmetic_routines(), histogram_routines(),
                geometry_routines(), pyramid_routines(), filter_routines(), remap_routines(), frame_routines(),
                template_routines(), denoise_routines()});
    static const cvp_backend table = with_state(backend_table("opencv-opencl", CVP_DEVICE, routines));
    return &table;
}
