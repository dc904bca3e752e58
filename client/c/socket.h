/* Opening a socket, and waiting on one until a deadline. */
#ifndef SL_SOCKET_H
#define SL_SOCKET_H

#include <sightline/base.h>

/* Nanoseconds on the monotonic clock. */
typedef int64_t sl_deadline;

/* A negative time-out never ends. */
sl_deadline sl_deadline_after(int timeout_ms);

/* Rounded up: 0 only once it has passed, and -1 if it never will. */
int sl_deadline_left_ms(sl_deadline deadline);

/* Returns poll's events, 0 when the deadline passed first, or -1 with errno set. */
int sl_socket_wait(int descriptor, short events, sl_deadline deadline);

/* Tries each of the host's addresses. The socket is non-blocking, with TCP_NODELAY. */
sl_status sl_socket_connect(const char *address, int timeout_ms, int *descriptor, sl_error *error);

/* Fails with SL_IO and "<action> <address>: <what errno says>". */
sl_status sl_socket_fail(const char *action, const char *address, int number, sl_error *error);

#endif
