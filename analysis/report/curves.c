#include "analysis/report/curves.h"

#include <math.h>
#include <stdlib.h>

enum { PANELS_MOST = 15 };

double x_of_size(const struct result *result)
{
    return result->row->bytes;
}

double x_of_set_aside(const struct result *result)
{
    return result->row->set_aside;
}

static bool style_is_taken(const struct curves *curves, size_t style)
{
    for (size_t i = 0; i < CURVE_STYLES; i++)
        if (curves->key_styles[i] == style)
            return true;
    return false;
}

/* 0 if the styles have run out. */
static size_t style_for(struct curves *curves, const struct curve *curve)
{
    size_t key = names_add(&curves->keys, curve->name), style = curve->style;

    curves->data->report->failed |= key == NO_NAME;
    if (key >= CURVE_STYLES)
        return 0;
    if (!curves->key_styles[key]) {
        for (size_t spare = CURVE_STYLES; !style || style_is_taken(curves, style); spare--)
            style = curve->style ? spare : CURVE_STYLES + 1 - spare;
        curves->key_styles[key] = style;
        data_add(curves->data, (struct record){"key", .style = style, .text = curve->name});
    }
    return curves->key_styles[key];
}

/* 0 if there is no room for another. */
static size_t panel_for(struct curves *curves, const char *title, const char *subtitle)
{
    size_t known = curves->panels.count, number = names_add_pair(&curves->panels, title, subtitle);

    curves->data->report->failed |= number == NO_NAME;
    if (number >= PANELS_MOST)
        return 0;
    if (number == known) {
        data_add(curves->data, (struct record){"panel", number + 1, .text = *title ? title : subtitle});
        if (*title && *subtitle)
            data_add(curves->data, (struct record){"subtitle", number + 1, .text = subtitle});
    }
    return number + 1;
}

struct point {
    double x;
    const struct result *result;
};

static int by_x(const void *left, const void *right)
{
    const struct point *a = left, *b = right;

    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->result, b->result);
}

void curves_add(struct curves *curves, const struct subject *subject, struct curve curve)
{
    struct figure_data *data = curves->data;
    struct point *points = report_allocate(data->report, curve.points.count, sizeof *points);
    bool overlaid = data->report->count > 1;
    size_t count = 0;

    for (size_t i = 0; points && i < curve.points.count; i++) {
        points[count] = (struct point){curves->x_of(curve.points.items[i]), curve.points.items[i]};
        if (!isnan(points[count].x))
            count++;
    }
    if (!count)
        return;

    size_t style = overlaid ? data_run_style(data, subject) : style_for(curves, &curve);
    size_t panel = style ? panel_for(curves, curve.facet, overlaid ? curve.name : "") : 0;

    if (!panel) {
        curves->left_out++;
        return;
    }
    qsort(points, count, sizeof *points, by_x);
    data_add(data, (struct record){"line", panel, style, .text = curve.name});
    for (size_t i = 0; i < count; i++)
        data_add_result(data, (struct record){"point", panel, style, .x = points[i].x}, points[i].result);
}

void curves_finish(struct curves *curves)
{
    struct figure_data *data = curves->data;

    data_add_run_keys(data);
    if (curves->left_out)
        data_note(data, "No room for %zu more line%s.", curves->left_out, plural(curves->left_out));
    names_free(&curves->panels);
    names_free(&curves->keys);
}
