#include "reports/charts/canvas.h"

static const double CHARACTER_WIDTH = 6.8;

/* The series' colours are Okabe and Ito's, which colour-blind readers can tell apart. */
static const char STYLE[] =
    ".chart{--paper:#fff;--ink:#1c2128;--soft:#59636e;--rule:#e4e8ec;--good:#0072b2;--bad:#c85200;"
    "--s2:#00875f;--s3:#b5568f;--s4:#a87400;--s5:#3a97cf;--s6:#7358c4;"
    "font:12px system-ui,-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;"
    "color:var(--soft)}"
    "@media(prefers-color-scheme:dark){.chart{--paper:#171c23;--ink:#e6edf3;--soft:#9ba6b2;"
    "--rule:#2b333d;--good:#56b4e9;--bad:#ff9248;--s2:#35c79c;--s3:#e49bc4;--s4:#e8d54a;"
    "--s5:#a9d8f5;--s6:#ab97f0}}"
    ".chart *{fill:currentColor}.chart .paper{fill:var(--paper)}"
    ".chart line,.chart .trace{stroke:currentColor;fill:none;stroke-linejoin:round}"
    ".chart .trace,.chart .thick{stroke-width:2}.chart .thin{stroke-width:1}"
    ".chart .dashed{stroke-dasharray:5 4}.chart .faint{opacity:.35}.chart .band{opacity:.14}"
    ".chart .hollow{fill:var(--paper);stroke:currentColor;stroke-width:1.5}"
    ".chart .halo{stroke:var(--paper);stroke-width:5;paint-order:stroke;stroke-linejoin:round}"
    ".chart .title{font-size:14px}.chart .title,.chart .bold{font-weight:600}"
    ".chart .small{font-size:11px}.chart .middle{text-anchor:middle}.chart .end{text-anchor:end}"
    ".chart .title,.chart .ink{color:var(--ink)}.chart .soft{color:var(--soft)}"
    ".chart .rule{color:var(--rule)}.chart .s0,.chart .faster{color:var(--good)}"
    ".chart .s1,.chart .slower,.chart .failed{color:var(--bad)}.chart .s2{color:var(--s2)}"
    ".chart .s3{color:var(--s3)}.chart .s4{color:var(--s4)}.chart .s5{color:var(--s5)}"
    ".chart .s6{color:var(--s6)}";

void canvas_open(GString *out, const char *kind, double height, const char *title,
                 const char *subtitle)
{
    markup(out,
           "<svg class=\"chart %s\" xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %.0f\" "
           "preserveAspectRatio=\"xMidYMin\" role=\"img\" aria-label=\"%s. %s\">\n",
           kind, CANVAS_WIDTH, height, title, subtitle);
    g_string_append_printf(out, "<style>%s</style>\n", STYLE);
    markup(out, "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" rx=\"8\"/>\n");
    const double room = CANVAS_RIGHT - CANVAS_MARGIN;
    canvas_text(out, CANVAS_MARGIN, 25, "title", room * 0.85, title);
    canvas_text(out, CANVAS_MARGIN, 42, "small", room * 1.15, subtitle);
}

void canvas_close(GString *out)
{
    markup(out, "</svg>\n");
}

double canvas_width_of(const char *text)
{
    return CHARACTER_WIDTH * (double)g_utf8_strlen(text, -1);
}

void canvas_text(GString *out, double x, double y, const char *class, double room, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    markup(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", class, x, y);
    if (canvas_width_of(valid) <= room + 1) {
        markup(out, "%s</text>\n", valid);
        return;
    }
    const glong kept = (glong)MAX(room / CHARACTER_WIDTH - 1, 0), tail = kept / 3;
    g_autofree char *head = g_utf8_substring(valid, 0, kept - tail);
    markup(out, "<title>%s</title>%s…%s</text>\n", valid, head,
           g_utf8_offset_to_pointer(valid, g_utf8_strlen(valid, -1) - tail));
}

void canvas_line(GString *out, double x1, double y1, double x2, double y2, const char *class)
{
    markup(out, "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n", class, x1,
           y1, x2, y2);
}
