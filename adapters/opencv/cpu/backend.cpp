#include "routines.hpp"

const cvp_backend *cvp_backend_entry() {
    static const Routines routines =
        joined({match_routines(), distance_routines(), matrix_routines(), reduce_routines(), surf_routines(),
                arithmetic_routines(), histogram_routines(), geometry_routines(), pyramid_routines(), filter_routines(),
                remap_routines(), frame_routines(), connectivity_routines(), template_routines(), denoise_routines(),
                cascade_routines(), pairs_routines()});
    static const cvp_backend table = backend_table("opencv", CVP_HOST, routines);
    return &table;
}
