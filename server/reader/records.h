/* Between the daemon and sightline-reader, the child that reads a file for it.
 *
 * The child's standard input holds an sl_reader_order. It answers on SL_RECORD_DESCRIPTOR with
 * records: each is an sl_record_head and that many bytes. The last is an end or a failure. */
#ifndef SL_RECORDS_H
#define SL_RECORDS_H

#include <sightline/base.h>

/* How to read level files. Zeros take each format's own conventions. */
typedef struct sl_file_options {
    bool up_stated;
    sl_axis up;
    bool clockwise;
    float tolerance;
    int engine; /* sl_engine */
} sl_file_options;

typedef struct sl_reader_order {
    char version[16];
    sl_file_options options;
    uint64_t memory_bytes;
} sl_reader_order;

enum {
    SL_RECORD_DESCRIPTOR = 3 /* Not standard output, where a library might print. */
};

typedef enum sl_record_kind {
    SL_RECORD_OPENING,  /* A path and its NUL, before the file is opened. */
    SL_RECORD_PROGRESS, /* The same, and the number is the percentage of it that has been read. */
    SL_RECORD_FAILURE,  /* A message and its NUL, and the number is the status. */
    SL_RECORD_SCENE,    /* The next piece of the scene, encoded as for an upload. */
    SL_RECORD_END,      /* No bytes. The scene is whole. */
} sl_record_kind;

typedef struct sl_record_head {
    uint32_t kind;
    uint32_t number;
    uint32_t bytes;
} sl_record_head;

#endif
