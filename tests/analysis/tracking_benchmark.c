/* Measures the error rates of docs/tracking.md, and writes simulated histories for timing and for tests. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/random.h"
#include "tests/analysis/simulation.h"

static void print_trend_rates(int32_t histories) {
    puts("| noise | unchanged cases that ever alarm | steps found within a night | on the night |\n|---|---|---|---|");
    for (const scenario *c = scenarios; c < scenarios + scenario_count; c++) {
        trend_rates sum = {0};
        for (int32_t i = 0; i < histories; i++) {
            const uint64_t seed = random_bits(random_key(0, c->name), (uint64_t)i);
            const trend_rates one = replay_trend(&(simulation){c, seed, .cases = 500, .nights = 60, .changed = 250});
            sum = (trend_rates){sum.false_alarms + one.false_alarms, sum.found + one.found, sum.exact + one.exact};
        }
        printf("| %s | %.2f%% | %.1f%% | %.0f%% |\n", c->name, 100 * sum.false_alarms / histories,
               100 * sum.found / histories, 100 * sum.exact / histories);
    }
}

static void print_compare_rates(int32_t trials) {
    static const struct {
        scenario noise;
        int32_t history_runs, changed;
        double slowdown;
    } rows[] = {{{"Gaussian, 3%", .least_noise = 0.03, .most_noise = 0.03}, 0, 0, 1},
                {{"Gaussian, 3%", .least_noise = 0.03, .most_noise = 0.03}, 0, 1, 1.3},
                {{"Gaussian, 3%", .least_noise = 0.03, .most_noise = 0.03}, 0, 100, 1.3},
                {{"Gaussian, 1 to 3%", .least_noise = 0.01, .most_noise = 0.03}, 5, 1, 1.3},
                {{"Gaussian, 1 to 3%", .least_noise = 0.01, .most_noise = 0.03}, 30, 1, 1.3},
                {{"Gaussian, 0.2 to 1%", .least_noise = 0.002, .most_noise = 0.01}, 30, 1, 1.1},
                {{"t(5), 1 to 3%", .least_noise = 0.01, .most_noise = 0.03, .tail_freedom = 5}, 30, 1, 1.3}};
    puts("| noise | history | slowed | found | comparisons with a false `slower` | unchanged cases called `same` |\n"
         "|---|---|---|---|---|---|");
    for (int32_t i = 0; i < CVP_COUNT(rows); i++) {
        const simulation s = {&rows[i].noise,  (uint64_t)i,         2000, (int32_t)cvp_max(rows[i].history_runs, 1) + 1,
                              rows[i].changed, .is_scattered = true};
        const compare_rates r = try_compare(&s, rows[i].slowdown, rows[i].history_runs > 0 ? trials : 10 * trials);
        printf("| %s | %d | ", rows[i].noise.name, rows[i].history_runs);
        if (rows[i].changed > 0)
            printf("%d by %.0f%% | %.1f%% | ", rows[i].changed, 100 * (rows[i].slowdown - 1), 100 * r.found);
        else
            printf("none | | ");
        printf("%.1f%% | %.1f%% |\n", 100 * r.false_alarms, 100 * r.same);
    }
}

/* The suite's 615 cases are 15 to a routine, and the first 60 are one family. */
static void print_shift_rates(int32_t trials) {
    static const int32_t slowed[] = {0, 615, 60, 15};
    static const struct {
        scenario noise;
        int32_t history_runs;
    } rows[] = {{{"3%", .least_noise = 0.03, .most_noise = 0.03}, 0},
                {{"3%, with 1% common to all", .least_noise = 0.0283, .most_noise = 0.0283, .common_noise = 0.01}, 0},
                {{"1 to 3%, and 1% common to all", .least_noise = 0.01, .most_noise = 0.03, .common_noise = 0.01}, 30}};
    puts("| noise | history | false alarms | the suite | a family | a routine |\n|---|---|---|---|---|---|");
    for (int32_t i = 0; i < CVP_COUNT(rows); i++) {
        printf("| %s | %d |", rows[i].noise.name, rows[i].history_runs);
        for (int32_t k = 0; k < CVP_COUNT(slowed); k++) {
            const int32_t nights = (int32_t)cvp_max(rows[i].history_runs, 1) + 1;
            const simulation s = {&rows[i].noise, (uint64_t)k, slowed[1], nights, .changed = slowed[k]};
            const compare_rates r = try_compare(&s, 1.1, k == 0 ? 10 * trials : trials);
            printf(" %.1f%% |", 100 * (k == 0 ? r.false_alarms : r.caught));
        }
        putchar('\n');
    }
}

static void write_facts(FILE *stream, const simulation *s, int32_t night) {
    const time_t started = 1767225600 + (time_t)night * 86400;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&started));
    fprintf(stream, "key,value\nformat,1\nstarted,%s\nfinished,yes\ndevice,Simulated\ndriver,%d\nuuid,GPU-%d\n", date,
            night < step_night(s, 0) ? 580 : 590, s->card + 1);
}

/* With every column that `bench` writes, since reading them is most of the cost. */
static void write_times(FILE *stream, const simulation *s, int32_t night) {
    fputs("case,backend,variant,verdict,median_ns,low_ns,high_ns,samples,bytes,operations,floor_ns,clock_mhz,throttled,"
          "ceiling_share,limited_by,detail\n",
          stream);
    for (int32_t i = 0; i < s->cases; i++) {
        const double ns = simulated_ns(s, i, night);
        if (!isnan(ns))
            fprintf(stream,
                    "knn/type=f32/norm=l2/len=128/nq=%d/nt=4096/k=2,gpu,auto,pass,%.0f,%.0f,%.0f,20,1064960,268435456,"
                    "413,1980,0,%.4g,matrix_f16,\n",
                    i + 1, ns, 0.995 * ns, 1.005 * ns, 413 / ns);
    }
}

/* The first card fails its first case from the step on. With no digest, every such table has to be read. */
static void write_checks(FILE *stream, const simulation *s, int32_t night) {
    fputs(table_header(TABLE_CHECK), stream);
    for (int32_t i = 0; i < s->cases; i++)
        fprintf(stream, "sum/type=u8/cn=1/rows=%d/cols=64,gpu,auto,strict,default,%s,0,0,,,,\n", i + 1,
                i == 0 && s->card == 0 && night >= step_night(s, 0) ? "fail" : "pass");
}

static cvp_status write_run(const char *folder, const simulation *s, int32_t night) {
    static const struct {
        const char *name;
        void (*write)(FILE *stream, const simulation *s, int32_t night);
    } files[] = {{"run", write_facts}, {"bench", write_times}, {"check", write_checks}};
    CVP_TRY(make_folder(folder));
    for (int32_t i = 0; i < CVP_COUNT(files); i++) {
        char *path = format_text("%s/%s.csv", folder, files[i].name);
        FILE *stream = fopen(path, "we");
        free(path);
        if (stream)
            files[i].write(stream, s, night);
        if (!stream || fclose(stream) != 0)
            return io_failure("write in", folder);
    }
    return cvp_ok();
}

/* A tenth of the cases step by 10%, five nights before the end, with a new driver. */
static cvp_status write_history(const char *history_folder, int32_t nights, int32_t cases, int32_t cards) {
    const scenario noise = {"", 0.01, 0.03, .outlier_share = 0.01, .is_shared = true};
    for (int32_t night = 0; night < nights; night++)
        for (int32_t card = 1; card <= cards; card++) {
            char *folder = format_text("%s/night-%d-%d", history_folder, night, card);
            const cvp_status status =
                write_run(folder, &(simulation){&noise, 1, cases, nights, cases / 10, .card = card - 1}, night);
            free(folder);
            CVP_TRY(status);
        }
    return cvp_ok();
}

/* 0 unless it is a count. */
static int32_t count_in(const char *text) {
    char *end = NULL;
    const int64_t count = strtoll(text, &end, 10);
    return *end || count < 0 || count > 1000000 ? 0 : (int32_t)count;
}

int main(int argc, char **argv) {
    cvp_status status = cvp_ok();
    if (argc == 3 && strcmp(argv[1], "trend") == 0 && count_in(argv[2]))
        print_trend_rates(count_in(argv[2]));
    else if (argc == 3 && strcmp(argv[1], "compare") == 0 && count_in(argv[2]))
        print_compare_rates(count_in(argv[2]));
    else if (argc == 3 && strcmp(argv[1], "shifts") == 0 && count_in(argv[2]))
        print_shift_rates(count_in(argv[2]));
    else if (argc == 6 && strcmp(argv[1], "write") == 0 && count_in(argv[3]) && count_in(argv[4]) && count_in(argv[5]))
        status = write_history(argv[2], count_in(argv[3]), count_in(argv[4]), count_in(argv[5]));
    else
        status =
            cvp_fail(CVP_BAD_ARGUMENT,
                     "give `trend HISTORIES`, `compare TRIALS`, `shifts TRIALS` or `write FOLDER NIGHTS CASES CARDS`");
    if (status.code != CVP_OK)
        fprintf(stderr, "tracking_benchmark: %s\n", status.message);
    return status.code == CVP_OK ? 0 : 2;
}
