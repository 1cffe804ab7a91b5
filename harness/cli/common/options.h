/* The command line. Options are declared once, in options.c; each command names those that it takes. */
#ifndef HARNESS_CLI_COMMON_OPTIONS_H
#define HARNESS_CLI_COMMON_OPTIONS_H

#include "harness/base/tunables.h"
#include "harness/cli/common/exit_code.h"

typedef enum option_id {
    OPTION_BACKEND,
    OPTION_DEFINE,
    OPTION_FLAGS,
    OPTION_AGAINST,
    OPTION_VARIANT,
    OPTION_TABLE,
    OPTION_DEVICE,
    OPTION_LEVEL,
    OPTION_CASES,
    OPTION_FIX,
    OPTION_SEED,
    OPTION_SHARD,
    OPTION_PROFILE,
    OPTION_TOLERANCE,
    OPTION_BARE,
    OPTION_TIMEOUT,
    OPTION_SECONDS,
    OPTION_WARM,
    OPTION_AXIS,
    OPTION_STOP_AFTER,
    OPTION_DRAW,
    OPTION_NO_CONFIRM,
    OPTION_EMIT,
    OPTION_BUILT_IN,
    OPTION_SHAPES,
    OPTION_STEPS,
    OPTION_MODES,
    OPTION_WAIVERS,
    OPTION_MUST_PASS,
    OPTION_KEEP_FINISHED,
    OPTION_SHRINK,
    OPTION_REPEATS,
    OPTION_MINUTES,
    OPTION_JOBS,
    OPTION_MOST_FAULTS,
    OPTION_HISTORY,
    OPTION_NOISE,
    OPTION_CSV,
    OPTION_FORMAT,
    OPTION_BASELINE,
    OPTION_COMMIT_URL,
    OPTION_JUNIT,
    OPTION_FOR,
    OPTION_ROUTINES,
    OPTION_PARAMS,
    OPTION_EXPLAIN,
    OPTION_ARCH,
    OPTION_REQUIRE_GPU,
    OPTION_OUT,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

#define TAKES(option) (UINT64_C(1) << (option))
#define SELECTING_OPTIONS                                                                                              \
    (TAKES(OPTION_LEVEL) | TAKES(OPTION_CASES) | TAKES(OPTION_FIX) | TAKES(OPTION_SEED) | TAKES(OPTION_SHARD))
#define LOADING_OPTIONS (TAKES(OPTION_BACKEND) | TAKES(OPTION_DEFINE) | TAKES(OPTION_FLAGS))
#define BACKEND_OPTIONS (LOADING_OPTIONS | TAKES(OPTION_VARIANT) | TAKES(OPTION_TABLE) | TAKES(OPTION_DEVICE))
#define SESSION_OPTIONS                                                                                                \
    (SELECTING_OPTIONS | BACKEND_OPTIONS | TAKES(OPTION_PROFILE) | TAKES(OPTION_TOLERANCE) | TAKES(OPTION_BARE) |      \
     TAKES(OPTION_TIMEOUT))
#define TIMING_OPTIONS (TAKES(OPTION_SECONDS) | TAKES(OPTION_WARM))

typedef struct options {
    const struct command *command;
    const char *given[OPTION_COUNT]; /* NULL if absent, "" for a flag */
    tunables tuned;                  /* of every --define */
    const char **words;              /* what is not an option */
    int32_t word_count;
    int32_t argc;
    char *const *argv; /* the whole command line */
} options;

#define ALL_DEVICES "all"
#define SEVERAL_DEVICES_HELP "the device (default 0); or all, or a list, for a run on each at once"
#define WRITES_NO_FILES "ignored, since this command writes no files"

typedef struct command {
    const char *name, *operands, *summary, *details;
    uint64_t takes;                 /* besides --out and --help */
    const char *help[OPTION_COUNT]; /* where an option means more, or something else, than usual */
    bool runs_on_several;           /* --device may be a list, or ALL_DEVICES */
    exit_code (*run)(const options *o);
} command;

extern const command info_command, list_command, check_command, bench_command, sweep_command, run_command;
extern const command tune_command, audit_command, selftest_command, soak_command;
extern const command compare_command, trend_command, report_command, export_command, merge_command, verify_command;

/* argv[1] is the command's name. Free `words` whatever this returns. */
cvp_status options_parse(options *o, const command *chosen, int32_t argc, char *const *argv);

const char *option_name(option_id id);
const char *option_text(const options *o, option_id id, const char *fallback);

/* Numbers were validated by options_parse. */
double option_number(const options *o, option_id id, double fallback);

cvp_status option_parse_number(option_id id, const char *text, double *value);

bool names_several_devices(const options *o);

/* The command line without those options and their values. It has room for every option again; free the list. */
const char **arguments_without(const options *o, uint64_t dropped, int32_t *count);

/* Fails if an option that is not in `allowed` was given: "CAUSE, so it takes no OPTION". */
cvp_status allow_only(const options *o, uint64_t allowed, const char *cause);

/* Hands over each item of an option's comma-separated list, unless the rest of the list is the name of one file. */
cvp_status for_each_item(const char *list, cvp_status (*take)(void *context, const char *item), void *context);

void print_command_help(const command *chosen);

/* Creates --out, or else a new folder under runs/. Free the path whatever this returns. */
cvp_status open_out_folder(const options *o, char **folder);

#endif
