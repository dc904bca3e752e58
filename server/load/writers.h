/* Telling whether a file is open for writing, and so may be half written. */
#ifndef SL_WRITERS_H
#define SL_WRITERS_H

#include <sightline/base.h>

typedef struct sl_writers sl_writers;

sl_status sl_writers_create(sl_writers **writers, sl_error *error);

/* Accepts NULL. */
void sl_writers_destroy(sl_writers *writers);

/* For a file of another user, it knows only of writes since it was first asked about one in the
 * same folder. */
bool sl_writers_have_open(sl_writers *writers, const char *path);

#endif
