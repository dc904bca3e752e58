/* Text on its way out. Names come from level files and clients, so they may hold any bytes. */
#ifndef SL_TEXT_H
#define SL_TEXT_H

#include "arena.h"

/* A copy in which each byte that is not UTF-8 has become U+FFFD. NULL when the arena fails. */
char *sl_text_sanitize(const char *text, sl_arena *arena);

/* A copy for a terminal or a log, to be freed: valid UTF-8 on one line, with control characters
 * written as \x1b or \u202e. NULL when memory ran out. */
char *sl_text_printable(const char *text);

/* A copy for between the quotes of a Prometheus label. The label's value is the printable text,
 * except that it keeps its line feeds. NULL when the arena fails. */
char *sl_text_label(const char *text, sl_arena *arena);

bool sl_text_is_valid(const char *text);

#endif
