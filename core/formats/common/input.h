/* Opening files. Messages call the file `source`. */
#ifndef SL_INPUT_H
#define SL_INPUT_H

#include "draft.h"

typedef struct sl_bytes {
    uint8_t *data; /* From malloc, with a NUL after the last byte. NULL after a failure. */
    size_t size;
} sl_bytes;

/* Refuses anything but an ordinary file, since a pipe or a device might never end. */
FILE *sl_input_open(const sl_read_options *options, sl_error *error, const char *path,
                    const char *source, uint64_t max_mebibytes, uint64_t *size);

sl_bytes sl_input_load(const sl_read_options *options, sl_error *error, const char *path,
                       const char *source, uint64_t max_mebibytes);

/* Loads the draft's own file. */
sl_bytes sl_draft_load(sl_draft *draft, uint64_t max_mebibytes);

void sl_input_progress(const sl_read_options *options, const char *path, uint64_t done_bytes,
                       uint64_t total_bytes);

/* Reports errno. */
void sl_input_report(sl_error *error, const char *source);

/* The length of a path's folder, with its last slash. */
int sl_path_folder_length(const char *path);

/* A path that was written on Windows has backslashes between its folders. */
const char *sl_path_with_slashes(sl_draft *draft, const char *path);

/* Where a file is that the draft's own file names. */
const char *sl_path_beside(sl_draft *draft, const char *name);

/* Undoes escapes such as "%20". */
const char *sl_uri_decode(sl_draft *draft, const char *uri);

/* "FILE:LINE", for a place in the text of the draft's file. */
const char *sl_text_place(sl_draft *draft, const char *text, const char *place);

/* What follows the colon in "FILE.pk3:MAP". NULL for any other path. */
const char *sl_path_member(const char *path);

/* The length of the UTF-8 byte-order mark that the string begins with, or 0. */
size_t sl_text_mark_length(const char *text);

#define SL_NOT_TEXT "has a NUL byte, so it is binary or UTF-16; save it as UTF-8 text"

#endif
