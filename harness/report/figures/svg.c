#include "harness/report/figures/svg.h"

#include <stdio.h>
#include <string.h>

cvp_status require_whole_svg(const char *path) {
    enum { TAIL_BYTES = 16 };
    char tail[TAIL_BYTES + 1] = "";
    FILE *stream = fopen(path, "rbe");
    if (stream && fseeko(stream, -TAIL_BYTES, SEEK_END) == 0)
        tail[fread(tail, 1, TAIL_BYTES, stream)] = '\0';
    if (stream)
        fclose(stream);
    return strstr(tail, "</svg>") ? cvp_ok() : cvp_fail(CVP_IO_ERROR, "'%s' is cut short; is the disk full?", path);
}
