/* How a key file is laid out, and which of its columns hold the key. */
#pragma once

#include "workloads/keys/file.h"
#include "workloads/keys/file/rows.h"

enum layout_kind { LAYOUT_LINES, LAYOUT_DELIMITED, LAYOUT_TABLE, LAYOUT_JSON };

struct layout {
    enum layout_kind kind;
    struct rows *rows;      /* past the titles, if they are known */
    struct columns columns; /* even where whole lines are read */
    bool may_have_titles;
    bool is_chosen; /* by --column; otherwise the key is the whole row */
    uint32_t chosen[MAX_KEY_FIELDS];
    bool may_have_columns; /* though whole lines are read as texts */
};

/* Clear the layout even after a failure. */
bool layout_find(struct layout *layout, struct file_text file, struct key_format format,
                 GError **error);
void layout_clear(struct layout *layout);
typedef struct layout Layout;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

/* The start of a user's text, fit for a message. */
char *quoted_start(const char *text);
/* The same for a row of titles or cells. */
char *quoted_cells(const GPtrArray *cells);
