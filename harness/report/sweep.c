/* The sweep's figures, a file for each panel, and its faults. */
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/report/figures/sweep_plot.h"
#include "harness/report/page.h"
#include "harness/report/rerun_block.h"

/* Panels that share a heading. */
typedef struct panel_group {
    const char *title, *axis; /* the axis is NULL for an overview */
    int32_t first, end, width, height;
} panel_group;

typedef struct gallery {
    figure f;
    panel_group *groups;
    int64_t count;
} gallery;

/* Of the panels since the last group. */
static void add_group(gallery *g, const char *title, const char *axis) {
    const int32_t first = g->count > 0 ? g->groups[g->count - 1].end : 0;
    if (g->f.panels == first)
        return;
    g->groups = grow(g->groups, g->count, sizeof(panel_group));
    g->groups[g->count++] = (panel_group){title, axis, first, g->f.panels, g->f.panel_width, g->f.panel_height};
}

static void put_group(const page *p, const gallery *g, const panel_group *group) {
    html(p->out, "<details class=\"gallery\"%s><summary>%s", group == g->groups ? " open" : "", group->title);
    if (group->axis)
        html(p->out, " <small>along %s</small>", group->axis);
    html(p->out, "</summary><div>");
    for (int32_t panel = group->first; panel < group->end; panel++)
        html(p->out, "<figure><img loading=\"lazy\" src=\"%s\" width=\"%d\" height=\"%d\" alt=\"%s\"></figure>",
             picture_link(p, g->f.album, panel).text, group->width, group->height, group->title);
    html(p->out, "</div></details>\n");
}

static void put_figures(page *p, const standing_list *all, const series_list *lines) {
    char *album = format_text("sweep-%d", p->number);
    gallery g = {0};
    figure_open(&g.f, page_machine(p));
    g.f.album = album;
    for (int64_t i = 0; i < lines->count; i++) {
        plot_times(&g.f, &lines->items[i]);
        plot_shapes(&g.f, &lines->items[i]);
        add_group(&g, lines->items[i].name.text, lines->items[i].axis);
    }
    plot_tunables(&g.f, all, &p->run.facts);
    add_group(&g, "Time over each tunable", NULL);
    plot_winners(&g.f, all);
    add_group(&g, "The winner over queries and train rows", NULL);
    plot_legacy(&g.f, all);
    add_group(&g, "The legacy rule against the best variant", NULL);
    plot_roofline(&g.f, all, &p->run.facts);
    add_group(&g, "Rooflines", NULL);

    const cvp_status drawn = figure_draw_album(&g.f, p->files_folder);
    if (drawn.code != CVP_OK) {
        p->drawing = drawn;
        put_drawing_failure(p);
    } else if (g.count == 0) {
        html(p->out, "<p class=\"none\">No %d of its cases form a series, so there is nothing to draw.</p>\n",
             FEWEST_SERIES_POINTS);
    }
    for (int64_t i = 0; drawn.code == CVP_OK && i < g.count; i++)
        put_group(p, &g, &g.groups[i]);
    free(g.groups);
    free(album);
}

static void put_faults(const page *p) {
    recorded_call call = rerun_read(&p->run.facts, "sweep");
    bool has_begun = false;
    for (int64_t i = 0; i < p->sweep.count; i++) {
        const sweep_row *row = &p->sweep.rows[i];
        if (row->verdict == VERDICT_PASS || row->verdict == VERDICT_UNSUPPORTED)
            continue;
        if (!has_begun) {
            html(p->out, "<h3>Results that did not pass</h3>\n");
            begin_list(p->out, "swept", "swept results");
            put_column(p->out, "Verdict");
            begin_rows(p->out);
            has_begun = true;
        }
        const case_id id = case_format(&row->c);
        html(p->out, "<tr>");
        begin_case(p->out, id.text, runner_text(row->backend, row->variant).text, false);
        put_plain_rerun(p->out, &call, id.text, row->backend, row->variant);
        end_case(p->out);
        html(p->out, "<td>");
        put_badge(p->out, tone_of(row->verdict), verdict_name(row->verdict));
        html(p->out, "</td></tr>\n");
    }
    if (has_begun)
        end_list(p->out);
    rerun_free(&call);
}

void put_sweep(page *p) {
    html(p->out, "<section id=\"sweep\"><h2>Sweep</h2>\n");
    if (p->sweep_status.code != CVP_OK) {
        html(p->out, "<p class=\"notice\">It cannot be read: %s.</p>\n", p->sweep_status.message);
    } else if (p->sweep.count == 0) {
        html(p->out, "<p class=\"none\">This run has no results of <code>cvparity sweep</code>.</p>\n");
    } else {
        const standing_list all = standings_of(&p->sweep);
        series_list lines = series_along(&all, NULL);
        html(p->out, "<p>Every variant and block shape, timed on %s.</p>\n", counted_text(all.count, "case").text);
        put_figures(p, &all, &lines);
        put_faults(p);
        series_free(&lines);
        free(all.items);
    }
    html(p->out, "</section>\n");
}
