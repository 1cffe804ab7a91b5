#include "session.hpp"

const cvp_backend *cvp_backend_entry() {
    static const Routines routines =
        joined({match_routines(), matrix_routines(), reduce_routines(), surf_routines(), arithmetic_routines(),
                filter_routines(), geometry_routines(), histogram_routines(), remap_routines(), frame_routines(),
                template_routines()});
    static const cvp_backend table = [] {
        cvp_backend with_state = backend_table("opencv-cuda", CVP_DEVICE, routines);
        with_state.open = open_state;
        with_state.close = close_state;
        return with_state;
    }();
    return &table;
}
