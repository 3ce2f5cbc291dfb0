/* Completion for bash, made from the registries. */
#pragma once

#include <glib.h>

GString *completion_script(void);
