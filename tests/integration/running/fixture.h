/* What the tests of a running daemon share. They use the globals of harness/live.h. */
#ifndef TEST_RUNNING_FIXTURE_H
#define TEST_RUNNING_FIXTURE_H

#include "harness/live.h"
#include "harness/raw.h"
#include "support/files.h"

extern sl_error error;

/* Starts the daemon with these arguments, and connects the client. */
void serve(const char *const *arguments);

/* A fixture for after any test. */
int tear_down(void **state);

#define RUNNING(test) cmocka_unit_test_teardown(test, tear_down)

/* Writes floor.obj all at once: a floor at that height over 0..100 by 0..100, for --up z. */
const char *write_floor(int height);

/* Puts this text in its place. */
const char *write_over_floor(const char *text);

/* Writes slow.obj, of more than a mebibyte. A reader that opens it waits until it is released. */
const char *write_held_level(void);
void release_level(void);

/* The process of the nth read, counting from 1, which a daemon logs at the level debug. */
pid_t await_reader(size_t nth);

/* The daemon's answer for the only world. `asker` may be NULL for the usual client. */
float floor_height(sl_client *asker, const char *instance);

/* Makes the batch ask for the ground at that many points. */
sl_batch *ask_floor(sl_batch *asking, const char *instance, size_t count);

/* A series of the stats operation, named without its prefix. */
double statistic(const char *name);

/* The second if SIGHTLINE_TEST_FULL is set. */
size_t sized(size_t quick, size_t full);

/* Of the daemon's resident memory. A sanitizer's own would drown that, so it is then not checked.
 */
void assert_peak_under(size_t most_mib);

/* Waits until the log holds the text that many times. */
void await_log(const char *text, size_t count);

/* Sends SIGHUP, and waits for the reload to end. */
void reload(void);

void assert_failure(sl_status status, sl_status expected, const char *cause);

/* The next reply must close the connection for this cause. */
void expect_closing(raw_socket *socket, sl_status status, const char *cause);

/* Sends requests, and reads no replies, until the daemon takes no more. */
raw_socket start_never_reading(const char *world);

/* A path in the tests' temporary folder at which there is nothing. */
const char *free_path(const char *name);

#endif
