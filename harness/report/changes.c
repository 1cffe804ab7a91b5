#include "harness/report/changes.h"

change_range changes_of(const page *p, int64_t series_index) {
    int64_t low = 0, high = p->trend->count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (p->trend->changes[middle].series < series_index)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < p->trend->count && p->trend->changes[high].series == series_index)
        high++;
    return (change_range){high > low ? &p->trend->changes[low] : NULL, high - low};
}

int64_t open_slowdowns(const page *p) {
    int64_t count = 0;
    for (int64_t i = 0; p->trend && i < p->trend->count; i++) {
        const change_point *change = &p->trend->changes[i];
        count += change->is_open && p->history->series[change->series].card == p->card;
    }
    return count;
}
