/* Opening files. Messages call the file `source`. */
#ifndef SL_INPUT_H
#define SL_INPUT_H

#include "report.h"

typedef struct sl_bytes {
    uint8_t *data; /* From malloc, with a NUL after the last byte. NULL after a failure. */
    size_t size;
} sl_bytes;

/* Refuses anything but an ordinary file, since a pipe or a device might never end. */
FILE *sl_input_open(sl_error *error, const char *path, const char *source, uint64_t max_mebibytes,
                    uint64_t *size);

sl_bytes sl_input_load(sl_error *error, const char *path, const char *source,
                       uint64_t max_mebibytes);

/* Reports errno. */
void sl_input_report(sl_error *error, const char *source);

/* The length of a path's folder, with its last slash. */
int sl_path_folder_length(const char *path);

/* The length of the UTF-8 byte-order mark that the string begins with, or 0. */
size_t sl_text_mark_length(const char *text);

#define SL_NOT_TEXT "has a NUL byte, so it is binary or UTF-16; save it as UTF-8 text"

#endif
