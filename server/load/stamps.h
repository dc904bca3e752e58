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
    uint64_t began_ms;   /* The same moment, by sl_now_ms. */
    uint64_t changed_ms; /* When a file last changed, as far as is known, by sl_now_ms. */
    bool is_stale; /* They differ whatever the files are: memory ran out, or what was read was not
                      used. */
} sl_stamps;

/* Forgets the files. Call it just before reading them, and then add each. */
void sl_stamps_begin(sl_stamps *stamps);
void sl_stamps_add(sl_stamps *stamps, const char *path);

/* Whether any file is not as it was read. */
bool sl_stamps_differ(sl_stamps *stamps);

void sl_stamps_free(sl_stamps *stamps);

#endif
