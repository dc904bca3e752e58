/* Splitting lines into fields, with libcsv. */
#ifndef SL_ROWS_FIELDS_H
#define SL_ROWS_FIELDS_H

#include "array.h"

#include <csv.h>

/* One filled with zeros may be started. */
typedef struct sl_fields {
    struct csv_parser parser;
    char separator;
    bool complete; /* False while a quoted field runs on into the next line. */
    bool out_of_memory;
    SL_ARRAY(char) texts;
    SL_ARRAY(size_t) starts;
} sl_fields;

/* Forgets everything and takes a separator. A space stands for any run of spaces and tabs. */
void sl_fields_start(sl_fields *fields, char separator);

/* Takes a line without its ending, and returns `complete`. */
bool sl_fields_feed(sl_fields *fields, const char *line);

/* Without the empty fields at the end. */
size_t sl_fields_count(const sl_fields *fields);

/* Unquoted and trimmed. Empty past the last. */
const char *sl_fields_text(const sl_fields *fields, size_t index);

void sl_fields_free(sl_fields *fields);

#endif
