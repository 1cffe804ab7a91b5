/* A plain matcher with replaceable parts, for flaws that lie within the search. */
#ifndef FAULTS_HOST_MATCH_SEARCH_H
#define FAULTS_HOST_MATCH_SEARCH_H

#include "core/contracts/match.h"
#include "faults/common/fault.h"

typedef struct row_pair {
    const double *query, *train;
    int64_t length;
    cvp_type type;
    cvp_norm norm;
} row_pair;

typedef struct found_row {
    double score; /* what is ranked and reported; for l2, before the root */
    double rough; /* from the search's `rough` */
    int32_t image, row;
} found_row;

typedef struct flawed_search {
    double (*score)(row_pair pair); /* NULL: exact_score */
    double (*rough)(row_pair pair); /* optional */
    /* Optional. Gets a query's candidates in train order, moves those that it keeps to the front, and counts them. */
    int64_t (*keep)(const cvp_match_call *call, found_row *rows, int64_t count);
    bool later_wins_ties;
} flawed_search;

double exact_score(row_pair pair);

/* |q|^2 + |t|^2 - 2 q.t in f32, and never below 0. */
double expanded_score(row_pair pair);

bool is_f32_l2(const planted *p);
bool is_f16(const planted *p);

/* The arguments of any of the four. */
cvp_match_call match_call_of(const planted *p);

cvp_status run_search(planted *p, flawed_search search);

#endif
