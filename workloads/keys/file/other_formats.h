/* Files whose lines would pass for keys, though many of them are headers or markup. */
#pragma once

#include "workloads/keys/file/rows.h"

/* Fails with the format's name, unless it is a table of which the user has chosen columns. */
bool other_formats_check(struct file_text file, bool has_chosen_columns, GError **error);
