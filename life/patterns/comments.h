/* The comment lines that carry a rule or a position. */
#pragma once

#include "life/patterns/reader.h"

/* The reader's line starts with '#' or '!'. */
bool comment_read(struct reader *reader);
