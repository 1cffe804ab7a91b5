#include "harness/report/figures/figure.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/quote.h"
#include "harness/report/figures/svg.h"

/* An album's folder, as gnuplot inherits it. */
enum { FOLDER_DESCRIPTOR = 3 };

void figure_open(figure *f, const char *machine) {
    *f = (figure){.machine = machine, .columns = 1, .panel_width = 1100, .panel_height = 560};
    f->script = text_stream(&f->text, &f->size);
    f->points = text_stream(&f->blocks_text, &f->blocks_size);
}

void figure_text(const figure *f, const char *before, const char *text, const char *after) {
    fputs(before, f->script);
    put_gnuplot_string(f->script, text);
    fputs(after, f->script);
}

static void end_block(const figure *f) {
    if (f->blocks > 0)
        fputs("END\n", f->points);
}

void figure_block(figure *f, const char *before) {
    end_block(f);
    f->blocks++;
    fprintf(f->points, "$block%d << END\n", f->blocks);
    fprintf(f->script, "%s$block%d ", before, f->blocks);
}

static void set_terminal(FILE *script, int32_t width, int32_t height) {
    fprintf(script, "set terminal svg noenhanced size %d,%d font 'sans-serif,13' background 'white'\n", width, height);
}

void figure_panel(figure *f, const char *subject, const char *explanation) {
    f->panels++;
    if (f->album) {
        fputs("unset output\nreset\n", f->script);
        set_terminal(f->script, f->panel_width, f->panel_height);
        fprintf(f->script, "set output '/proc/self/fd/%d/%s-%d.svg'\n", FOLDER_DESCRIPTOR, f->album, f->panels);
    }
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
    snprintf(name, sizeof name, "%.*s", (int32_t)strcspn(variant, "-+"), variant);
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
    fprintf(file.stream, "set encoding utf8\n%s", f->blocks_text);
    if (f->album) {
        fprintf(file.stream, "%sunset output\n", f->text);
    } else {
        set_terminal(file.stream, columns * f->panel_width, rows * f->panel_height);
        fprintf(file.stream, "set multiplot layout %d,%d\n%sunset multiplot\n", rows, columns, f->text);
    }
    return new_file_commit(&file);
}

/* The script and the target, a picture or an album's folder, are redirections, so gnuplot never reads a user's path. */
static cvp_status run_gnuplot(const figure *f, const char *script, const char *target) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, script, O_RDONLY, 0);
    if (f->album)
        posix_spawn_file_actions_addopen(&actions, FOLDER_DESCRIPTOR, target, O_RDONLY | O_DIRECTORY, 0);
    else
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, target, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    /* Named as a file, since gnuplot reads its standard input a byte at a time. */
    char program[] = "gnuplot", input[] = "/proc/self/fd/0";
    char *const arguments[] = {program, input, NULL};
    pid_t child = 0;
    int32_t state = 0;
    const int32_t error = posix_spawnp(&child, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0 && waitpid(child, &state, 0) == child && state == 0)
        return cvp_ok();
    if (!f->album)
        unlink(target);
    if (error != ENOENT)
        return cvp_fail(CVP_IO_ERROR, "gnuplot failed; its script is in '%s'", script);
    unlink(script);
    return cvp_fail(CVP_IO_ERROR, NO_GNUPLOT "; where it is, `cvparity %s RUN` draws the figures",
                    f->album ? "report" : "sweep --draw");
}

static cvp_status draw(figure *f, const char *stem, const char *target) {
    end_block(f);
    fclose(f->points);
    fclose(f->script);
    char *script = format_text("%s.gp", stem);
    cvp_status status = cvp_ok();
    if (f->panels > 0) {
        status = write_script(f, script);
        if (status.code == CVP_OK)
            status = run_gnuplot(f, script, target);
        if (status.code == CVP_OK)
            unlink(script);
    }
    free(script);
    free(f->text);
    free(f->blocks_text);
    return status;
}

cvp_status figure_draw(figure *f, const char *stem) {
    char *picture = format_text("%s.svg", stem);
    const cvp_status status = draw(f, stem, picture);
    free(picture);
    return status;
}

cvp_status figure_draw_album(figure *f, const char *folder) {
    char *stem = format_text("%s/%s", folder, f->album);
    const cvp_status status = draw(f, stem, folder);
    free(stem);
    return status;
}
