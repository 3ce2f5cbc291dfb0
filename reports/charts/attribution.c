/* A candidate's difference, shared out among the axes. */
#include <math.h>

#include "reports/charts/canvas.h"
#include "reports/charts/charts.h"
#include "reports/charts/plot.h"
#include "reports/writing/markup.h"

enum { PITCH = 22, BAR = 12, LABEL_WIDTH = 150, VALUE_WIDTH = 84, MOST_CHARTS = 6 };

/* Each bar starts where the one above it ended, so that together they are as long as the last. */
static void write_bar(GString *out, const struct scale *scale, guint row, const char *label,
                      double from, double ratio)
{
    const double y = CANVAS_TOP + row * PITCH, start = scale_place(scale, from),
                 end = scale_place(scale, from * ratio);
    canvas_text(out, CANVAS_MARGIN, y + BAR - 2, "ink", LABEL_WIDTH - 6, label);
    markup(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\"/>\n",
           ratio < 1 ? "faster" : "slower", fmin(start, end), y, fmax(fabs(end - start), 1), BAR);
    canvas_text(out, CANVAS_RIGHT, y + BAR - 2, "end", VALUE_WIDTH, words_change(ratio).text);
}

static void write_chart(GString *out, const struct trial *trial, const struct result *result)
{
    const guint count = result->attribution->len;
    const struct share *shares = (const struct share *)result->attribution->data;
    struct scale scale = scale_of_ratios();
    double reached = 1;
    for (guint i = 0; i < count; i++)
        scale_include(&scale, reached *= shares[i].ratio);
    scale_fit(&scale, CANVAS_RIGHT - VALUE_WIDTH - 6, CANVAS_MARGIN + LABEL_WIDTH);

    g_autofree char *title = text_new("Where does the difference come from %s?", trial->where);
    g_autofree char *subtitle = text_new("%s against %s, one change after another.",
                                         result->variant, trial_baseline(trial)->variant);
    const double bottom = CANVAS_TOP + (count + 1) * PITCH;
    canvas_open(out, "attribution", bottom + CANVAS_MARGIN, title, subtitle);
    canvas_line(out, scale_place(&scale, 1), CANVAS_TOP - 4, scale_place(&scale, 1), bottom,
                "soft");
    reached = 1;
    for (guint i = 0; i < count; i++) {
        write_bar(out, &scale, i, shares[i].noun, reached, shares[i].ratio);
        reached *= shares[i].ratio;
    }
    write_bar(out, &scale, count, "together", 1, reached);
    canvas_close(out);
}

void chart_attribution(GString *out, const struct experiment *experiment)
{
    guint drawn = 0;
    EACH (const struct trial, trial, experiment->trials)
        EACH (const struct result, result, trial->results)
            if (result->attribution->len > 1 && drawn++ < MOST_CHARTS)
                write_chart(out, trial, result);
}
