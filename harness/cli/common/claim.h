/* Making room in a folder for a command's results, without losing anything. */
#ifndef HARNESS_CLI_COMMON_CLAIM_H
#define HARNESS_CLI_COMMON_CLAIM_H

#include "harness/results/run_file.h"
#include "harness/results/set_aside.h"

/* Which of a command's earlier results it may go on from. */
typedef enum resumption { RESUMES_NOTHING, RESUMES_UNFINISHED, RESUMES_FINISHED_TOO } resumption;

typedef struct claim {
    set_aside aside; /* its folder and label are the run's and the command's */
    DIR *lock;
    run_file facts; /* the folder's run.csv as the claim leaves it; empty if there is none */
    char *backup;   /* of run.csv, while the claim can be undone */
    bool was_sealed;
    bool has_left_results; /* to be resumed */
} claim;

/* Locks a folder that exists, and refuses it if a file that the command would write is not its own. Earlier results of
 * the command are set aside as a run of their own, and run.csv then calls it unfinished. Those that it
 * `resumes` stay. Free the claim whatever this returns. */
cvp_status claim_folder(claim *c, const char *folder, const char *command, const char *command_line,
                        resumption resumes);

/* For results that stayed, and turn out to be another run's. */
cvp_status claim_set_aside(claim *c, const char *command_line);

/* Sets the run's report aside, whose verdict the command may change. */
cvp_status claim_withdraw_report(claim *c);

/* For a valid call that could not start. True if run.csv calls it unfinished, as it does where it was to join a run. */
bool claim_admit_failure(claim *c, const char *command_line);

/* One of these follows: the first says where the results went, and the second puts them back. */
void claim_confirm(claim *c);
void claim_undo(claim *c);

void claim_free(claim *c);

#endif
