/* Telling whether the files behind a world have changed. */
#ifndef SL_STAMPS_H
#define SL_STAMPS_H

#include "array.h"

#include <stdint.h>
#include <time.h>

typedef struct sl_stamp {
    char *path;
    uint64_t read; /* A digest of the file's identity, size and times, when it was read. */
    uint64_t seen; /* The same at the last look. */
} sl_stamp;

/* Zeros are empty. */
typedef struct sl_stamps {
    SL_ARRAY(sl_stamp) files;
    struct timespec began;
    bool incomplete; /* Memory ran out, so they always count as changed. */
} sl_stamps;

/* Forgets the files. Call it just before reading them, and then add each. */
void sl_stamps_begin(sl_stamps *stamps);
void sl_stamps_add(sl_stamps *stamps, const char *path);

typedef enum sl_file_change {
    SL_FILES_SAME,
    SL_FILES_CHANGED,
    SL_FILES_CHANGING, /* Since the last look, so they may be half written. */
} sl_file_change;

sl_file_change sl_stamps_look(sl_stamps *stamps);

void sl_stamps_free(sl_stamps *stamps);

#endif
