/* What counts as a number and as a comment in a file of rows. */
#ifndef SL_ROWS_SYNTAX_H
#define SL_ROWS_SYNTAX_H

#include <stdbool.h>

bool sl_parse_cell(const char *field, bool decimal_comma, float *value);
bool sl_parse_precise_cell(const char *field, bool decimal_comma, double *value);

/* With a decimal point or a decimal comma. */
bool sl_is_number_either_way(const char *field);

bool sl_is_comment(const char *line);

/* After data, a comment is a # that follows a digit and a space, outside quotes. Any other # may be
 * part of a label, as in "door #3". */
void sl_cut_comment(char *line);

/* A line of Markdown, around rows pasted from a chat or a page. */
bool sl_is_fence(const char *line);

#endif
