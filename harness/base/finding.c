#include "harness/base/finding.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool finding_object(finding *f, double error, double bound, const char *format, ...) {
    if (f->wrong)
        return false;
    *f = (finding){.wrong = true, .error = error, .bound = bound};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f->detail, sizeof f->detail, format, arguments);
    va_end(arguments);
    return false;
}

void finding_note(finding *f, double error, double bound) {
    if (!f->wrong && bound > 0 && (f->bound == 0 || error / bound > f->error / f->bound)) {
        f->error = error;
        f->bound = bound;
    }
}

void finding_merge(finding *f, const finding *later) {
    f->inexact.worst = fmax(f->inexact.worst, later->inexact.worst);
    f->inexact.found += later->inexact.found;
    f->inexact.wanted += later->inexact.wanted;
    if (later->wrong && !f->wrong)
        *f = *later;
    else
        finding_note(f, later->error, later->bound);
}
