#include "harness/results/tables.h"

#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/formats/csv.h"
#include "harness/formats/gzip.h"

const table_spec table_specs[TABLE_COUNT] = {
    [TABLE_CHECK] = {"check", "check", OF_VERDICTS},    [TABLE_BENCH] = {"bench", "bench", OF_TIMES},
    [TABLE_SAMPLES] = {"samples", "bench", OF_SAMPLES}, [TABLE_SWEEP] = {"sweep", "sweep", OF_TIMES},
    [TABLE_SOAK] = {"soak", "soak", OF_VERDICTS},       [TABLE_TELEMETRY] = {"telemetry", "soak", OF_READINGS},
    [TABLE_AUDIT] = {"audit", "audit", OF_RATIOS},      [TABLE_STEPS] = {"steps", "steps", OF_RATIOS}};

table_id table_of_command(const char *command) {
    table_id id = 0;
    while (id < TABLE_COUNT && strcmp(table_specs[id].name, command) != 0)
        id++;
    return id;
}

#define VERDICT_COLUMNS "case,backend,variant,profile,mode,verdict,error,bound,detail"

const char *table_header(table_id id) {
    static const char *const headers[] = {
        [OF_VERDICTS] = (VERDICT_COLUMNS "\n"),
        [OF_TIMES] = ("case,backend,variant,verdict,median_ns,low_ns,high_ns,samples,bytes,operations,floor_ns,"
                      "clock_mhz,throttled,ceiling_share,limited_by,detail\n"),
        [OF_SAMPLES] = "case,backend,variant,ns\n",
        [OF_RATIOS] = "case,median_ns,against,against_ns,ratio\n"};
    if (id == TABLE_CHECK)
        return VERDICT_COLUMNS ",steadiness,repeats,repeats_failed\n";
    return headers[table_specs[id].kind];
}

char *table_path(const char *folder, table_id id) {
    char *path = format_text("%s/%s.csv" GZIP_ENDING, folder, table_specs[id].name);
    const bool has_packed = access(path, F_OK) == 0;
    char *ending = strrchr(path, '.');
    *ending = '\0';
    if (has_packed && access(path, F_OK) != 0)
        *ending = '.';
    return path;
}

typedef struct known_column {
    const char *name;
    int32_t digits;
} known_column;

static known_column column_named(const char *name) {
    enum { TEXT = 0, COUNT = COUNT_DIGITS, MEASURED = MEASURED_DIGITS };
    static const known_column known[] = {{"case", TEXT},        {"backend", TEXT},    {"variant", TEXT},
                                         {"profile", TEXT},     {"mode", TEXT},       {"verdict", TEXT},
                                         {"limited_by", TEXT},  {"detail", TEXT},     {"error", MEASURED},
                                         {"bound", MEASURED},   {"ns", COUNT},        {"median_ns", COUNT},
                                         {"low_ns", COUNT},     {"high_ns", COUNT},   {"floor_ns", COUNT},
                                         {"samples", COUNT},    {"throttled", COUNT}, {"bytes", COUNT},
                                         {"operations", COUNT}, {"clock_mhz", COUNT}, {"ceiling_share", MEASURED}};
    for (int32_t i = 0; i < CVP_COUNT(known); i++)
        if (cvp_same_word(known[i].name, name))
            return known[i];
    return (known_column){name, TEXT};
}

const char *column_spelling(const char *column) {
    return column_named(column).name;
}

int32_t column_digits(const char *column) {
    return column_named(column).digits;
}
