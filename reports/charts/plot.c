#include "reports/charts/plot.h"

#include <math.h>

#include "reports/charts/canvas.h"

enum {
    COLOURS = 7,
    LEAST_HEIGHT = 200,
    WIDEST_LABEL = 170,
    LEADER = 18,
    FOOT = 44,
    STOP_GAP = 30,
    MOST_DETAILED = 9
};

struct label {
    struct line *line;
    double y;
};

struct frame {
    double left, right, top, bottom;
    double pitch; /* of the labels */
    bool has_details;
};

static void line_clear(void *line)
{
    g_array_unref(((struct line *)line)->points);
}

struct plot plot_new(const char *kind, struct scale x, struct scale y)
{
    const struct plot plot = {.kind = kind,
                              .x = x,
                              .y = y,
                              .lines = g_array_new(false, false, sizeof(struct line)),
                              .stations = g_array_new(false, false, sizeof(struct station)),
                              .events = g_array_new(false, false, sizeof(double))};
    g_array_set_clear_func(plot.lines, line_clear);
    return plot;
}

void plot_clear(struct plot *plot)
{
    g_array_unref(plot->lines);
    g_array_unref(plot->stations);
    g_array_unref(plot->events);
}

static struct line *line_at(const struct plot *plot, guint index)
{
    return &g_array_index(plot->lines, struct line, index);
}

struct line *plot_add_line(struct plot *plot, const char *name, guint variant)
{
    const struct line line = {.name = name,
                              .variant = variant,
                              .points = g_array_new(false, false, sizeof(struct point))};
    g_array_append_vals(plot->lines, &line, 1);
    return line_at(plot, plot->lines->len - 1);
}

void plot_add_point(struct plot *plot, double x, double y)
{
    const bool is_stop = y == INFINITY && plot->low_is_up;
    if (!scale_can_show(&plot->x, x) || !(is_stop || scale_can_show(&plot->y, y)))
        return;
    plot->has_stops |= is_stop;
    scale_include(&plot->x, x);
    scale_include(&plot->y, y);
    g_array_append_vals(line_at(plot, plot->lines->len - 1)->points, &(struct point){x, y}, 1);
}

static struct point place_of(const struct plot *plot, const struct line *line, guint index)
{
    const struct point point = g_array_index(line->points, struct point, index);
    return (struct point){scale_place(&plot->x, point.x), point.y == INFINITY
                                                              ? plot->y.to + STOP_GAP
                                                              : scale_place(&plot->y, point.y)};
}

static struct point end_of(const struct plot *plot, const struct line *line)
{
    return place_of(plot, line, line->points->len - 1);
}

static struct words colour_of(const struct line *line)
{
    return line->variant == 0 ? words_printf("soft")
                              : words_printf("s%u", (line->variant - 1) % COLOURS);
}

static struct frame frame_for(const struct plot *plot, const GArray *labels)
{
    struct frame frame = {.left = plot->y.kind == SCALE_RATIO ? 88 : 66, .top = CANVAS_TOP + 6};
    double widest = 0;
    for (guint i = 0; i < labels->len; i++) {
        const struct line *line = g_array_index(labels, struct label, i).line;
        const bool detailed = *line->detail.text && labels->len <= MOST_DETAILED;
        frame.has_details |= detailed;
        widest = MAX(widest, canvas_width_of(line->name));
        widest = MAX(widest, detailed ? 0.9 * canvas_width_of(line->detail.text) : 0);
    }
    frame.pitch = frame.has_details ? 30 : 15;
    frame.right = CANVAS_RIGHT - MIN(widest, WIDEST_LABEL) - LEADER;
    frame.bottom = frame.top + MAX(LEAST_HEIGHT, 1.1 * frame.pitch * labels->len);
    return frame;
}

static void write_y_axis(GString *out, const struct plot *plot, struct frame frame)
{
    const struct ticks ticks = scale_ticks(&plot->y, 28);
    for (size_t i = 0; i < ticks.count; i++) {
        const double y = scale_place(&plot->y, ticks.values[i]);
        canvas_line(out, frame.left, y, frame.right, y, "rule");
        canvas_text(out, frame.left - 8, y + 4, "small end", CANVAS_WIDTH,
                    scale_label(&plot->y, ticks.values[i]).text);
    }
    if (plot->has_stops) {
        const double y = plot->y.to + STOP_GAP;
        canvas_line(out, frame.left, y, frame.right, y, "slower faint dashed");
        canvas_text(out, frame.left - 8, y + 4, "small end slower", CANVAS_WIDTH, "stopped");
    }
}

static void write_stations(GString *out, const struct plot *plot, struct frame frame)
{
    const double room = (frame.right - frame.left) / (plot->stations->len - 1);
    for (guint i = 0; i < plot->stations->len; i++) {
        const struct station *station = &g_array_index(plot->stations, struct station, i);
        const double x = scale_place(&plot->x, i);
        canvas_line(out, x, frame.top, x, frame.bottom, "rule");
        canvas_text(out, x, frame.bottom + 18, "middle ink bold", MIN(room, 160), station->name);
        if (canvas_width_of(station->detail) <= MIN(room * 1.1, 160))
            canvas_text(out, x, frame.bottom + 32, "middle small", CANVAS_WIDTH, station->detail);
    }
}

static void write_x_axis(GString *out, const struct plot *plot, struct frame frame)
{
    const struct ticks ticks = scale_ticks(&plot->x, plot->x.high < 1000 ? 30 : 56);
    canvas_line(out, frame.left, frame.bottom, frame.right, frame.bottom, "faint");
    for (size_t i = 0; i < ticks.count; i++) {
        const double x = scale_place(&plot->x, ticks.values[i]);
        canvas_line(out, x, frame.bottom, x, frame.bottom + 4, "faint");
        canvas_text(out, x, frame.bottom + 17, "small middle", CANVAS_WIDTH,
                    scale_label(&plot->x, ticks.values[i]).text);
    }
    for (guint i = 0; i < plot->events->len; i++)
        markup(out, "<path d=\"M%.1f %.1f l3 6h-6z\"/>\n",
               scale_place(&plot->x, g_array_index(plot->events, double, i)), frame.bottom - 6);
}

static void write_line(GString *out, const struct plot *plot, const struct line *line)
{
    markup(out, "<g class=\"%s\"><polyline class=\"trace%s%s\" points=\"",
           line->name ? colour_of(line).text : "faint",
           plot->is_dense || !line->name ? " thin" : "",
           line->variant == 0 && !plot->is_dense ? " dashed" : "");
    for (guint i = 0; i < line->points->len; i++)
        g_string_append_printf(out, "%.1f,%.1f ", place_of(plot, line, i).x,
                               place_of(plot, line, i).y);
    markup(out, "\"/>");
    for (guint i = 0; line->name && !plot->is_dense && i < line->points->len; i++)
        markup(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>", place_of(plot, line, i).x,
               place_of(plot, line, i).y);
    markup(out, "</g>\n");
}

static int by_height(const void *a, const void *b)
{
    const double one = ((const struct label *)a)->y, other = ((const struct label *)b)->y;
    return (one > other) - (one < other);
}

/* Pushes overlapping labels down, and then back up from the foot of the frame. */
static void spread_labels(GArray *labels, const struct plot *plot, struct frame frame)
{
    struct label *label = (struct label *)labels->data;
    for (guint i = 0; i < labels->len; i++)
        label[i].y = end_of(plot, label[i].line).y;
    g_array_sort(labels, by_height);
    for (guint i = 1; i < labels->len; i++)
        label[i].y = MAX(label[i].y, label[i - 1].y + frame.pitch);
    double lowest = frame.bottom - frame.pitch / 2;
    for (guint i = labels->len; i-- > 0;) {
        label[i].y = MIN(label[i].y, lowest);
        lowest = label[i].y - frame.pitch;
    }
}

/* With more variants than colours, neighbours at least must differ. */
static void deal_colours(GArray *labels)
{
    struct label *label = (struct label *)labels->data;
    bool too_many = false;
    for (guint i = 0; i < labels->len; i++)
        too_many |= label[i].line->variant > COLOURS;
    for (guint i = 0; too_many && i < labels->len; i++)
        if (label[i].line->variant > 0)
            label[i].line->variant = i + 1;
}

static void write_label(GString *out, const struct plot *plot, struct frame frame,
                        struct label label)
{
    const struct point end = end_of(plot, label.line);
    const double x = frame.right + LEADER;
    markup(out, "<g class=\"%s\">", colour_of(label.line).text);
    canvas_line(out, end.x + 4, end.y, x - 3, label.y, "faint");
    canvas_text(out, x, label.y + 4, "", WIDEST_LABEL, label.line->name);
    if (frame.has_details)
        canvas_text(out, x, label.y + 17, "small soft", WIDEST_LABEL / 0.9,
                    label.line->detail.text);
    markup(out, "</g>\n");
}

void plot_write(GString *out, struct plot *plot)
{
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(struct label));
    guint most_points = 0;
    for (guint i = 0; i < plot->lines->len; i++) {
        struct line *line = line_at(plot, i);
        most_points = MAX(most_points, line->points->len);
        if (line->name && line->points->len > 0)
            g_array_append_vals(labels, &(struct label){line, 0}, 1);
    }
    if (most_points < 2)
        return;
    const struct frame frame = frame_for(plot, labels);
    scale_fit(&plot->x, frame.left, frame.right);
    if (plot->low_is_up)
        scale_fit(&plot->y, frame.top, frame.bottom - (plot->has_stops ? STOP_GAP + 8 : 0));
    else
        scale_fit(&plot->y, frame.bottom, frame.top);
    spread_labels(labels, plot, frame);
    deal_colours(labels);

    canvas_open(out, plot->kind, frame.bottom + FOOT - (plot->stations->len ? 0 : 12), plot->title,
                plot->subtitle);
    write_y_axis(out, plot, frame);
    (plot->stations->len > 0 ? write_stations : write_x_axis)(out, plot, frame);
    for (guint i = 0; i < plot->lines->len; i++)
        if (!line_at(plot, i)->name)
            write_line(out, plot, line_at(plot, i));
    for (guint i = 0; i < labels->len; i++) {
        write_line(out, plot, g_array_index(labels, struct label, i).line);
        write_label(out, plot, frame, g_array_index(labels, struct label, i));
    }
    canvas_close(out);
}
