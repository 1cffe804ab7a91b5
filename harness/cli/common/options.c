#include "harness/cli/common/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/suggest.h"
#include "harness/engine/cases/param.h"
#include "harness/results/machine.h"

typedef struct option_spec {
    const char *name;
    const char *value; /* NULL for a flag */
    const char *help;
    param number; /* with `highest` above 0 if the value is a number */
} option_spec;

#define WHOLE(most) .number = {.kind = PARAM_INTEGER, .highest = (most)}
#define SECONDS .number = {.kind = PARAM_REAL, .lowest = 0.0001, .highest = 1e6}

static const option_spec specs[OPTION_COUNT] = {
    [OPTION_BACKEND] = {"--backend", "NAME", .help = "gpu (the default), ref, or the path of a source file or plug-in"},
    [OPTION_DEFINE] = {"--define", "NAME=LIST",
                       .help = "a source file's tunable, such as TILE=32,64; one option for each"},
    [OPTION_FLAGS] = {"--flags", "TEXT", .help = "further flags for the compiler of a .c or .cu file"},
    [OPTION_AGAINST] = {"--against", "LIST", .help = "further backends to time beside it, with commas between them"},
    [OPTION_VARIANT] = {"--variant", "NAME",
                        .help = "a variant's name or a glob (default: auto, the backend's own choice)"},
    [OPTION_TABLE] = {"--table", "FILE", .help = "a dispatch table, which decides the variant that auto runs"},
    [OPTION_DEVICE] = {"--device", "N", "the CUDA device, or the plug-in's own (default 0)", WHOLE(1023)},
    [OPTION_LEVEL] = {"--level", "LEVEL", .help = "quick, or full (the default)"},
    [OPTION_CASES] = {"--cases", "FILE", .help = "further filters, one a line; # starts a comment"},
    [OPTION_FIX] = {"--fix", "VALUES", .help = "move the cases to these values, such as type=u8,f32,len=32..64"},
    [OPTION_SEED] = {"--seed", "N", "draw other data; it becomes part of each id (default 0)", WHOLE(UINT32_MAX)},
    [OPTION_SHARD] = {"--shard", "I/N", .help = "only shard I of N, with I from 0 to N - 1"},
    [OPTION_PROFILE] = {"--profile", "NAME", .help = "strict (the default), or portable for other people's code"},
    [OPTION_TOLERANCE] = {"--tolerance", "REL",
                          "let floats be off by this further share, such as 1e-3; never conformant",
                          .number = {.kind = PARAM_REAL, .lowest = 1e-15, .highest = 0.5}},
    [OPTION_BARE] = {"--bare", .help = "exact-size, unpoisoned buffers and no held stream, for compute-sanitizer"},
    [OPTION_TIMEOUT] = {"--timeout", "S", "seconds after which a variant counts as hung (default 120)", SECONDS},
    [OPTION_SECONDS] = {"--seconds", "S", "the longest that one figure is sampled for", SECONDS},
    [OPTION_WARM] = {"--warm", .help = "leave the L2 cache warm between samples"},
    [OPTION_AXIS] = {"--axis", "KEY", .help = "the parameter along which series run (default: len, or cols)"},
    [OPTION_STOP_AFTER] = {"--stop-after", "S", "start no case after this many seconds; the run can be resumed",
                           SECONDS},
    [OPTION_DRAW] = {"--draw", "RUN", .help = "measure nothing; summarise and draw the sweep in that folder"},
    [OPTION_NO_CONFIRM] = {"--no-confirm", .help = "trust the sweep, and measure nothing"},
    [OPTION_EMIT] = {"--emit", "LANGUAGE",
                     .help = "c: also write the table as table.h, a header that needs nothing else"},
    [OPTION_BUILT_IN] = {"--built-in", .help = "make a table that replaces the built-in one, rather than adds to it"},
    [OPTION_SHAPES] = {"--shapes", "N", "how many shapes to draw (default: 200, or more for 10 of each routine)",
                       .number = {.kind = PARAM_INTEGER, .lowest = 1, .highest = 10000}},
    [OPTION_STEPS] = {"--steps", .help = "compare neighbouring positions of the filters' series"},
    [OPTION_MODES] = {"--modes", "LIST", .help = "all, or modes that `cvparity info` lists, with commas between them"},
    [OPTION_WAIVERS] = {"--waivers", "LIST",
                        .help = "CSV files of known faults to count apart, with commas between them"},
    [OPTION_MUST_PASS] = {"--must-pass", "FILE",
                          .help = "judge conformance by this list of cases; 1 and 2 are the shipped lists"},
    [OPTION_KEEP_FINISHED] = {"--keep-finished", .help = "keep the must-pass run in --out even if it is finished"},
    [OPTION_JOBS] = {"--jobs", "N", "cases at once (default: one a core for ref and gpu, and 1 for a plug-in)",
                     WHOLE(1000)},
    [OPTION_MOST_FAULTS] = {"--most-faults", "N", "skip a routine's variant after N faults (default 25; 0 for never)",
                            WHOLE(1e9)},
    [OPTION_SHRINK] = {"--shrink", "N", "shrink and save the first fault of up to N routines (default 3)", WHOLE(1000)},
    [OPTION_REPEATS] = {"--repeats", "N", "run each failing case again up to N times (default 4)", WHOLE(1000)},
    [OPTION_MINUTES] = {"--minutes", "N", "how long to go on (default 10)",
                        .number = {.kind = PARAM_REAL, .lowest = 0.001, .highest = 1e6}},
    [OPTION_HISTORY] = {"--history", "DIR", .help = "a folder of runs, which shows how much each case varies"},
    [OPTION_NOISE] = {"--noise", "PERCENT", "the spread between runs where no history tells it (default 3)",
                      .number = {.kind = PARAM_REAL, .lowest = 0.01, .highest = 100}},
    [OPTION_CSV] = {"--csv", .help = "print CSV"},
    [OPTION_FORMAT] = {"--format", "NAME", .help = "one of the formats above"},
    [OPTION_BASELINE] = {"--baseline", "RUN", .help = "an earlier run to compare with"},
    [OPTION_COMMIT_URL] = {"--commit-url", "URL", .help = "link each commit to this address and its hash"},
    [OPTION_JUNIT] = {"--junit", "FILE", .help = "also write JUnit XML"},
    [OPTION_FOR] = {"--for", "COMMAND", .help = "the cases of check (the default), bench or sweep"},
    [OPTION_ROUTINES] = {"--routines", .help = "list the routines' names"},
    [OPTION_PARAMS] = {"--params", .help = "describe the parameters of the routines named"},
    [OPTION_EXPLAIN] = {"--explain", .help = "say which variant the backend picks for each case, and by which rule"},
    [OPTION_ARCH] = {"--arch", "N", "explain for a card of sm_N (default: the device, else 90)", WHOLE(999)},
    [OPTION_REQUIRE_GPU] = {"--require-gpu", .help = "exit with 77 if there is no usable device"},
    [OPTION_OUT] = {"--out", "DIR", .help = "the folder for the results (default: a new one under runs/)"},
    [OPTION_HELP] = {"--help", .help = "show this text"},
};

static bool takes(const command *chosen, option_id id) {
    return id == OPTION_OUT || id == OPTION_HELP || (chosen->takes & TAKES(id)) != 0;
}

cvp_status option_parse_number(option_id id, const char *text, double *value) {
    param number = specs[id].number;
    number.key = specs[id].name;
    return param_parse(&number, text, value);
}

static cvp_status unknown_option(const command *chosen, const char *word) {
    char *name = format_text("%.*s", (int32_t)strcspn(word, "="), word);
    suggestion near = {.typed = name};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (takes(chosen, id))
            suggest(&near, specs[id].name);
    const cvp_status status = cvp_fail(CVP_BAD_ARGUMENT, "%s has no option '%s'%s; see `cvparity %s --help`",
                                       chosen->name, name, near.hint, chosen->name);
    free(name);
    return status;
}

/* OPTION_COUNT if the word is none. */
static option_id option_of(const char *word) {
    const size_t length = strcspn(word, "=");
    option_id id = 0;
    while (id < OPTION_COUNT && (strlen(specs[id].name) != length || strncmp(specs[id].name, word, length) != 0))
        id++;
    return id;
}

/* Consumes the option at `*at`, and its value. */
static cvp_status parse_option(options *o, int32_t *at) {
    const char *word = strcmp(o->argv[*at], "-h") == 0 ? "--help" : o->argv[*at];
    const size_t length = strcspn(word, "=");
    const option_id id = option_of(word);
    if (id == OPTION_COUNT || !takes(o->command, id))
        return unknown_option(o->command, word);
    const option_spec *spec = &specs[id];
    if (o->given[id] && id != OPTION_DEFINE)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s is given twice", spec->name);
    if (!spec->value) {
        o->given[id] = "";
        return word[length] ? cvp_fail(CVP_BAD_ARGUMENT, "%s takes no value", spec->name) : cvp_ok();
    }

    const char *next = o->argv[*at + 1];
    const bool takes_next = !word[length] && next && (id == OPTION_FLAGS || strncmp(next, "--", 2) != 0);
    const char *value = takes_next ? o->argv[++*at] : word + length + (word[length] == '=');
    if (!*value)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s needs a value: %s %s", spec->name, spec->name, spec->value);
    o->given[id] = value;
    if (id == OPTION_DEFINE)
        return tunables_add(&o->tuned, value);
    if (id == OPTION_DEVICE && names_several_devices(o))
        return cvp_ok();
    double number;
    return spec->number.highest > 0 ? option_parse_number(id, value, &number) : cvp_ok();
}

cvp_status options_parse(options *o, const command *chosen, int32_t argc, char *const *argv) {
    *o = (options){.command = chosen, .words = allocate(argc, sizeof(char *)), .argc = argc, .argv = argv};
    for (int32_t at = 2; at < argc; at++) {
        if (argv[at][0] == '-')
            CVP_TRY(parse_option(o, &at));
        else
            o->words[o->word_count++] = argv[at];
    }
    return cvp_ok();
}

bool names_several_devices(const options *o) {
    const char *value = option_text(o, OPTION_DEVICE, "");
    return o->command->runs_on_several && (strcmp(value, ALL_DEVICES) == 0 || strchr(value, ','));
}

const char *option_name(option_id id) {
    return specs[id].name;
}

const char *option_text(const options *o, option_id id, const char *fallback) {
    return o->given[id] ? o->given[id] : fallback;
}

double option_number(const options *o, option_id id, double fallback) {
    if (o->given[id])
        option_parse_number(id, o->given[id], &fallback);
    return fallback;
}

const char **arguments_without(const options *o, uint64_t dropped, int32_t *count) {
    const char **words = allocate(o->argc + 2 * OPTION_COUNT + 1, sizeof(char *));
    *count = 0;
    for (int32_t at = 0; at < o->argc;) {
        const option_id id = option_of(o->argv[at]);
        const bool takes_next = id < OPTION_COUNT && specs[id].value && !strchr(o->argv[at], '=');
        for (const int32_t end = at + 1 + takes_next; at < end; at++)
            if (id == OPTION_COUNT || !(dropped & TAKES(id)))
                words[(*count)++] = o->argv[at];
    }
    return words;
}

cvp_status allow_only(const options *o, uint64_t allowed, const char *cause) {
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (o->given[id] && id != OPTION_OUT && !(allowed & TAKES(id)))
            return cvp_fail(CVP_BAD_ARGUMENT, "%s, so it takes no %s", cause, specs[id].name);
    return cvp_ok();
}

cvp_status for_each_item(const char *list, cvp_status (*take)(void *context, const char *item), void *context) {
    for (const char *rest = list; *rest; rest += *rest == ',') {
        const size_t length = access(rest, F_OK) == 0 ? strlen(rest) : strcspn(rest, ",");
        char *item = format_text("%.*s", (int32_t)length, rest);
        const cvp_status status = take(context, item);
        free(item);
        CVP_TRY(status);
        rest += length;
    }
    return cvp_ok();
}

void print_command_help(const command *chosen) {
    printf("Usage: cvparity %s%s [OPTION...]\n\n%s.\n%s\nOptions:\n", chosen->name, chosen->operands, chosen->summary,
           chosen->details);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (takes(chosen, id))
            printf("  %s %-*s %s\n", specs[id].name, 17 - (int32_t)strlen(specs[id].name),
                   specs[id].value ? specs[id].value : "", chosen->help[id] ? chosen->help[id] : specs[id].help);
}

cvp_status open_out_folder(const options *o, char **folder) {
    *folder = o->given[OPTION_OUT]
                  ? format_text("%s", o->given[OPTION_OUT])
                  : format_text("runs/%s-%s-%d", utc_now("%Y%m%dT%H%M%SZ").text, o->command->name, (int32_t)getpid());
    return make_folder(*folder);
}
