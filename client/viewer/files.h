/* The files that the viewer serves: its page, and the system's three.js. */
#ifndef VIEWER_FILES_H
#define VIEWER_FILES_H

#include "gateway/server.h"

/* Takes the path of a URL. Fails with SL_NOT_FOUND. */
sl_status viewer_file_open(const char *url, gateway_file *file, sl_error *error);

/* Fails, and says what to install, unless the page can be served. */
sl_status viewer_files_check(sl_error *error);

#endif
