/* Two-state rules that depend only on how many of the eight neighbours live. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bit n: with n live neighbours. Birth never has bit 0, which would fill the whole plane. */
struct rule {
    uint32_t birth, survival;
};

#define CONWAY_RULE ((struct rule){1 << 3, 1 << 2 | 1 << 3})

/* Takes B3/S23, b3s23, S23/B3, 23/3 and well-known names. A refusal says what kind of rule it is.
 */
bool rule_parse(const char *text, struct rule *rule, GError **error);
/* Whether it is like LifeHistory, whose files have further states: the odd ones are alive. */
bool rule_has_history(const char *text);
/* As in "B3/S23". */
char *rule_format(struct rule rule);
