#include "harness/io/sweep_plot.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/engine/backend.h"
#include "harness/engine/memory.h"
#include "harness/io/paths.h"
#include "harness/io/quote.h"

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const colours[] = {"#E69F00", "#56B4E9", "#009E73", "#0072B2", "#D55E00", "#CC79A7", "#999999"};

static bool is_first_of_its_variant(const series *s, int64_t index) {
    for (int64_t i = 0; i < index; i++)
        if (strcmp(s->points[i].variant, s->points[index].variant) == 0)
            return false;
    return true;
}

/* A family is named before a hyphen; variants without one form a family too. */
static bool same_family(const char *a, const char *b) {
    const size_t length = strcspn(a, "-");
    return a[length] ? strncmp(a, b, length + 1) == 0 : *b && !strchr(b, '-');
}

static void write_frame(FILE *script, const series *s, const char *machine) {
    fputs("set encoding utf8\nset terminal svg noenhanced size 1000,620 font 'sans,13' background 'white'\n"
          "set key outside right center Left reverse\nset grid xtics ytics mytics lc rgb '#dddddd'\n"
          "set logscale y\nset ylabel 'median time (µs)'\nset title ",
          script);
    char *title = format_text("%s on %s", s->name.text, machine);
    put_gnuplot_string(script, title);
    free(title);
    fputs("\nset xlabel ", script);
    put_gnuplot_string(script, s->axis);
    const double first = s->points[0].position, last = s->points[s->count - 1].position;
    if (first > 0)
        fprintf(script, "\nset logscale x 2\nset format x '%%.0f'\nset xrange [%g:%g]", first / 1.1, last * 1.1);
    fputc('\n', script);
}

static void write_lines(FILE *script, const series *s) {
    /* A family of variants shares a dash pattern, and its block shapes differ in colour and marker. */
    const char *separator = "plot ", *previous = "";
    int32_t dashes = 0, member = 0;
    for (int64_t i = 0; i < s->count; i++) {
        const char *variant = s->points[i].variant;
        if (!is_first_of_its_variant(s, i))
            continue;
        fprintf(script, "%s$line%" PRId64 " title ", separator, i);
        put_gnuplot_string(script, variant);
        separator = ", \\\n     ";
        if (strcmp(variant, AUTO_VARIANT) == 0) {
            fputs(" with linespoints lc rgb 'black' lw 2.5 pt 6 ps 1.4", script);
            continue;
        }
        member = same_family(variant, previous) ? member + 1 : 0;
        dashes += member == 0;
        previous = variant;
        fprintf(script, " with linespoints lc rgb '%s' lw 1.5 dt %d pt %d ps 0.6", colours[member % CVP_COUNT(colours)],
                dashes, 5 + 2 * (member % 6));
    }
    fputc('\n', script);
}

static cvp_status write_script(const series *s, const char *machine, const char *path) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    write_frame(file.stream, s, machine);
    for (int64_t i = 0; i < s->count; i++) {
        if (!is_first_of_its_variant(s, i))
            continue;
        fprintf(file.stream, "$line%" PRId64 " << END\n", i);
        for (const sweep_point *point = &s->points[i]; point < s->points + s->count; point++)
            if (strcmp(point->variant, s->points[i].variant) == 0)
                fprintf(file.stream, "%.17g %.6g\n", point->position, point->ns / 1e3);
        fputs("END\n", file.stream);
    }
    write_lines(file.stream, s);
    return new_file_commit(&file);
}

/* Both files are redirections, so gnuplot never reads a path as a command. */
static cvp_status run_gnuplot(const char *script, const char *picture) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, script, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, picture, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    char program[] = "gnuplot";
    char *const arguments[] = {program, NULL};
    pid_t child = 0;
    int32_t state = 0;
    const int32_t error = posix_spawnp(&child, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0 && waitpid(child, &state, 0) == child && state == 0)
        return cvp_ok();
    unlink(picture);
    return cvp_fail(CVP_IO_ERROR, "gnuplot %s; its script is in '%s'", error == ENOENT ? "is not installed" : "failed",
                    script);
}

cvp_status plot_series(const series *s, const char *machine, const char *stem) {
    char *script = format_text("%s.gp", stem), *picture = format_text("%s.svg", stem);
    cvp_status status = write_script(s, machine, script);
    if (status.code == CVP_OK)
        status = run_gnuplot(script, picture);
    if (status.code == CVP_OK)
        unlink(script);
    free(script);
    free(picture);
    return status;
}
