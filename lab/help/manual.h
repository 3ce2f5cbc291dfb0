/* The manual page, made from the registries. */
#pragma once

#include <glib.h>

GString *manual_page(void);
