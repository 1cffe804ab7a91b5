/* A page for each night: every card's verdict, and what began or ended then. */
#ifndef HARNESS_REPORT_NIGHTS_H
#define HARNESS_REPORT_NIGHTS_H

#include "harness/report/page.h"

/* What happened in each run of a history. */
typedef struct night_book {
    struct run_events *events;
    int32_t *first_runs; /* of each night, and one more */
} night_book;

/* Of the index's history. */
night_book night_book_of(const page *index);

void put_night(FILE *out, const page *index, const night_book *book, int32_t night);

void night_book_free(night_book *book);

#endif
