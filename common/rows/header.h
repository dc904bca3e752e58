/* Recognising the header of a file of rows. */
#ifndef SL_ROWS_HEADER_H
#define SL_ROWS_HEADER_H

#include "fields.h"
#include "rows.h"

#define SL_ABSENT SIZE_MAX

typedef struct sl_header {
    /* The field that holds each column, and then each optional one, or SL_ABSENT. */
    size_t places[SL_MOST_ROW_COLUMNS];
    size_t field_count;
    size_t found_count;            /* Of the columns. */
    const char *missing;           /* The first column that it lacks, or NULL. */
    const char *repeated;          /* The first that it has twice, or NULL. */
    const char *repeated_optional; /* Likewise. */
} sl_header;

/* Returns whether the fields name each of the columns once. Case, punctuation and a unit in
 * brackets are ignored, so "X_1 (m)" is x1. Failing that, the usual longer names will do, such as
 * position_x for x and from_x for x1. So will any names, if there is one for each column, in order,
 * and each begins or ends with its axis. */
bool sl_header_match(const sl_fields *fields, const sl_row_format *format, sl_header *header);

#endif
