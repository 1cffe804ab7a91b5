/* What a judge reports. */
#ifndef HARNESS_BASE_FINDING_H
#define HARNESS_BASE_FINDING_H

#include "core/base/base.h"

/* What it took to pass under --tolerance. */
typedef struct inexactness {
    double worst;          /* the least tolerance that every value is within */
    int64_t found, wanted; /* of the true neighbours; their ratio is the recall */
} inexactness;

/* Starts as all zero. */
typedef struct finding {
    bool wrong;
    double error, bound; /* of the fault, or else of the value that came nearest to its bound */
    char detail[508];    /* what differed, and where */
    inexactness inexact;
} finding;

/* Objects to an output: records a fault, unless there is one already. Returns false, for a check to return. */
bool finding_object(finding *f, double error, double bound, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Records an error that is within its bound. */
void finding_note(finding *f, double error, double bound);

/* Folds in the finding for a later part of the output. The earlier fault stands. */
void finding_merge(finding *f, const finding *later);

#endif
