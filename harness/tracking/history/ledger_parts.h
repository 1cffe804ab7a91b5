/* What the ledger's halves share: ledger_faults.c follows faults, and ledger_losses.c coverage. */
#ifndef HARNESS_TRACKING_HISTORY_LEDGER_PARTS_H
#define HARNESS_TRACKING_HISTORY_LEDGER_PARTS_H

#include "harness/tracking/history/ledger.h"

/* Each mark holds ledger.stamp if it is true of the table at hand. */
typedef struct id_marks {
    int64_t has_row, is_judged, was_judged;
    bool is_general, has_trouble; /* on any card, ever */
} id_marks;

/* One way in which a case failed. Only a pass in the same way clears it. */
typedef struct fault_spot {
    const char *uuid, *variant, *mode;
    double tolerance;
    bool is_strict, is_waived;
    int32_t run; /* the last in which it did not pass */
} fault_spot;

typedef struct fault_spots {
    fault_spot *items;
    int32_t count, room;
} fault_spots;

/* What the last check or bench of a backend on a card judged. */
typedef struct coverage_record {
    table_id table;
    const char *backend;
    int32_t run, runs_without; /* the latter counts those since that lacked the command */
    int32_t first_without;
    int64_t *ids, count;
} coverage_record;

typedef struct card_record {
    coverage_record *coverage;
    int32_t coverage_count;
    int64_t *checked_faults, checked_fault_count; /* the troubles of its last check */
    int32_t checked_coverage;                     /* and that check's place in `coverage` */
} card_record;

/* One table of the history's newest run. */
typedef struct table_visit {
    ledger *ledger;
    ledger_entry entry;
    table_id table;
    int32_t run, card;
    int32_t before_run; /* the last with this table and backend under test, or -1 */
    double tolerance;
    bool is_intact; /* otherwise its passes prove nothing */
} table_visit;

int64_t id_number(ledger *l, const char *id);

/* The latest trouble of that case, or NULL. It moves when another is opened. */
trouble *find_trouble(const table_visit *v, bool is_loss, const char *id, const char *backend);
trouble *open_trouble(const table_visit *v, bool is_loss, const char *id, const char *backend);

/* The first sets `before_run` and the marks, which follow_faults reads. */
void follow_coverage(table_visit *v);
void note_absent_table(const table_visit *v);
void note_absent_card(ledger *l, int32_t card); /* after the last run */
void follow_faults(const table_visit *v);
void follow_reasons(const table_visit *v);

/* Of a trouble that is no loss. */
void settle_fault(const ledger *l, trouble *t);

#endif
