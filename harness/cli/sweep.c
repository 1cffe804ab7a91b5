#include <stdlib.h>
#include <string.h>

#include "harness/cli/display.h"
#include "harness/cli/session.h"
#include "harness/engine/memory.h"
#include "harness/io/sweep_plot.h"

static void observe(session *s, const result_row *row) {
    if (row->outcome->verdict == VERDICT_PASS)
        series_add(s->state, row->c, row->outcome->variant, row->outcome->timing.ns.value);
}

static void print_rival(const sweep_point *rival, const sweep_point *winner) {
    if (rival)
        printf(" %+8.0f%%", 100 * (rival->ns / winner->ns - 1));
    else
        printf(" %9s", "-");
}

static void print_winners(const series *s) {
    printf("\n%s\n%8s  %-18s %10s  %-18s %9s %9s\n", s->name.text, s->axis, "winner", "time", "runner-up", "its cost",
           "auto's");
    for (int64_t first = 0; first < s->count;) {
        const standing at = series_standing(s, first);
        const sweep_point *winner = at.winner ? at.winner : at.automatic;
        printf("%8.10g  %-18s %10s  %-18s", winner->position, winner->variant, duration_text(winner->ns).text,
               at.runner_up ? at.runner_up->variant : "-");
        print_rival(at.runner_up, winner);
        print_rival(at.automatic, winner);
        putchar('\n');
        first = at.end;
    }
}

/* "knn/type=f32" is drawn in FOLDER/sweep-knn-type_f32.svg. */
static void draw(const session *s, const series *line) {
    case_id name = line->name;
    for (char *c = name.text; *c; c++)
        *c = (char)(*c == '/' ? '-' : *c == '=' ? '_' : *c);
    char *stem = format_text("%s/sweep-%.200s", s->folder, name.text);
    const cvp_status drawn = plot_series(line, session_machine(s).text, stem);
    if (drawn.code == CVP_OK)
        printf("Drawn in %s.svg\n", stem);
    else
        printf("Not drawn: %s\n", drawn.message);
    free(stem);
}

static cvp_status summarise(session *s) {
    const series_list *all = s->state;
    for (int64_t i = 0; i < all->count; i++) {
        const series *line = &all->items[i];
        print_winners(line);
        if (line->points[0].position < line->points[line->count - 1].position)
            draw(s, line);
    }
    return cvp_ok();
}

static exit_code run(const options *o) {
    static const session_kind kind = {.variants = "*", .seconds = 0.03, .observe = observe, .summarise = summarise};
    series_list all = {0};
    const exit_code code = run_session(o, &kind, &all);
    series_free(&all);
    return code;
}

const command sweep_command = {
    .name = "sweep",
    .operands = " [FILTER...]",
    .summary = "Time every variant and block shape over a range of sizes, and name the winners",
    .details =
        FILTER_HELP "Levels: quick, full (the default). Each point is judged first, and sampled for up to 0.03 s.\n"
                    "A series runs along len for matchers; other keys that vary give further series.\n"
                    "Writes sweep.csv, run.csv, and with gnuplot a picture per series.\n",
    .takes = SESSION_OPTIONS | TIMING_OPTIONS,
    .run = run,
};
