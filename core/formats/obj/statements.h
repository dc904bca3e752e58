/* Splits an OBJ file into statements, holding one at a time. */
#ifndef SL_OBJ_STATEMENTS_H
#define SL_OBJ_STATEMENTS_H

#include "common/draft.h"

typedef struct sl_obj_statements {
    FILE *file;
    sl_draft *draft;
    const char *source;
    sl_error *error;
    char *text;
    size_t lines_read;
    uint64_t file_bytes;
    size_t unreported_bytes;

    /* The current statement. */
    size_t line;
    const char *keyword; /* In lower case. */
    char *arguments;     /* Trimmed, with continued lines joined and comments gone. */
} sl_obj_statements;

bool sl_obj_open(sl_obj_statements *statements, sl_draft *draft);

void sl_obj_close(sl_obj_statements *statements);

/* False at the end of the file, and after any failure. */
bool sl_obj_next(sl_obj_statements *statements);

/* Takes the next word off the arguments. NULL when none is left. */
const char *sl_obj_word(sl_obj_statements *statements);

/* Reports a failure at the current statement. */
__attribute__((format(printf, 3, 4))) void sl_obj_fail(const sl_obj_statements *statements,
                                                       sl_status status, const char *format, ...);

#endif
