/* Splitting lines into fields, with libcsv. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include "array.h"
#include "buffer.h"

#include <csv.h>

/* One filled with zeros may be started. */
typedef struct cli_fields {
    struct csv_parser parser;
    char separator;
    bool complete; /* False while a quoted field runs on into the next line. */
    bool out_of_memory;
    sl_buffer texts;
    SL_ARRAY(size_t) starts;
} cli_fields;

/* Forgets everything and takes a separator. A space stands for any run of spaces and tabs. */
void cli_fields_start(cli_fields *fields, char separator);

/* Takes a line without its ending, and returns `complete`. */
bool cli_fields_feed(cli_fields *fields, const char *line);

/* Without the empty fields at the end. */
size_t cli_fields_count(const cli_fields *fields);

/* Unquoted and trimmed. Empty past the last. */
const char *cli_field(const cli_fields *fields, size_t index);

void cli_fields_free(cli_fields *fields);

#endif
