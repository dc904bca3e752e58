/* Files for tests: temporary ones, and outside data. */
#ifndef TEST_FILES_H
#define TEST_FILES_H

#include <stddef.h>

/* These return paths that stay valid until the program exits. */

/* Writes into a temporary folder that is removed at exit. The name may have one folder in it.
 * If SIGHTLINE_TEST_KEEP names a folder, every version of every file stays there, to seed fuzzing.
 */
const char *write_file(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

/* A path under the folder that the environment variable names. If that is unset, the program
 * exits as skipped, so tests that need outside data have programs of their own.
 * SIGHTLINE_TEST_DATA holds nel/, levels/ and so on; SIGHTLINE_TEST_MAPS holds .bsp files. */
const char *outside_path(const char *variable, const char *relative_path);

#endif
