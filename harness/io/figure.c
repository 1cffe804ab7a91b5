#include "harness/io/figure.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/engine/memory.h"
#include "harness/io/paths.h"
#include "harness/io/quote.h"

void figure_open(figure *f, const char *machine) {
    *f = (figure){.machine = machine, .columns = 1, .panel_width = 1100, .panel_height = 560};
    f->script = text_stream(&f->text, &f->size);
}

void figure_text(const figure *f, const char *before, const char *text, const char *after) {
    fputs(before, f->script);
    put_gnuplot_string(f->script, text);
    fputs(after, f->script);
}

void figure_panel(figure *f, const char *subject, const char *explanation) {
    f->panels++;
    fputs("unset label\nunset arrow\nunset logscale\nset autoscale\nset xtics autofreq\nset ytics autofreq\n"
          "set grid xtics ytics lt 1 lc rgb '#e4e4e4'\nset key outside right center Left reverse\n",
          f->script);
    figure_text(f, "set title ", subject, ".' on '.");
    figure_text(f, "", f->machine, ".\"\\n\".");
    figure_text(f, "", explanation, "\n");
}

const char *figure_colour(int32_t index) {
    static const char *const colours[] = {"#56B4E9", "#E69F00", "#009E73", "#CC79A7", "#0072B2", "#D55E00", "#999999"};
    return colours[index % CVP_COUNT(colours)];
}

int32_t family_of(family_list *families, const char *variant) {
    char name[sizeof families->names[0]];
    snprintf(name, sizeof name, "%.*s", (int32_t)strcspn(variant, "-"), variant);
    for (int32_t i = 0; i < families->count; i++)
        if (strcmp(families->names[i], name) == 0)
            return i;
    if (families->count == CVP_COUNT(families->names)) {
        snprintf(families->names[families->count - 1], sizeof name, "others");
        return families->count - 1;
    }
    memcpy(families->names[families->count], name, sizeof name);
    return families->count++;
}

static cvp_status write_script(const figure *f, const char *path) {
    const int32_t columns = f->panels < f->columns ? f->panels : f->columns, rows = (f->panels + columns - 1) / columns;
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    fprintf(file.stream,
            "set encoding utf8\nset terminal svg noenhanced size %d,%d font 'sans-serif,13' background 'white'\n"
            "set multiplot layout %d,%d\n%sunset multiplot\n",
            columns * f->panel_width, rows * f->panel_height, rows, columns, f->text);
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
    if (error != ENOENT)
        return cvp_fail(CVP_IO_ERROR, "gnuplot failed; its script is in '%s'", script);
    unlink(script);
    return cvp_fail(CVP_IO_ERROR,
                    "gnuplot is not installed; where it is, `cvparity sweep --draw RUN` draws the figures");
}

cvp_status figure_draw(figure *f, const char *stem) {
    fclose(f->script);
    char *script = format_text("%s.gp", stem), *picture = format_text("%s.svg", stem);
    cvp_status status = cvp_ok();
    if (f->panels > 0) {
        status = write_script(f, script);
        if (status.code == CVP_OK)
            status = run_gnuplot(script, picture);
        if (status.code == CVP_OK)
            unlink(script);
    }
    free(script);
    free(picture);
    free(f->text);
    return status;
}
