/* Two texts in two columns, with the lines that they share level with each other. */
#pragma once

#include "reports/writing/terminal.h"

struct column {
    const char *heading, *text;
};

/*
 * The gutter holds '|' where lines differ, and '<' or '>' where one side has no partner. Lines
 * that do not fit into `width` are folded; 0 allows any width.
 */
void side_by_side(struct terminal terminal, struct column left, struct column right,
                  uint32_t width);
