/* The files that the viewer serves: its page, and the system's three.js. */
#ifndef VIEWER_FILES_H
#define VIEWER_FILES_H

#include <sightline/base.h>

typedef struct viewer_file {
    int descriptor; /* The caller's to close. */
    uint64_t bytes;
    const char *type;
} viewer_file;

/* Takes the path of a URL. Fails with SL_NOT_FOUND. */
sl_status viewer_file_open(const char *url, viewer_file *file, sl_error *error);

/* Fails, and says what to install, unless the page can be served. */
sl_status viewer_files_check(sl_error *error);

#endif
