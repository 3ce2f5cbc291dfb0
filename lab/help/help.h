/* The texts of --help, made from the registries. */
#pragma once

#include "lab/command.h"

GString *help_overview(void);
GString *help_for(const struct command *command);
