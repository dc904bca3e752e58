/* Opening a socket, and waiting on one until a deadline. */
#ifndef SL_SOCKET_H
#define SL_SOCKET_H

#include "address.h"

/* Nanoseconds on the monotonic clock. */
typedef int64_t sl_deadline;

/* A negative time-out never ends. */
sl_deadline sl_deadline_after(int timeout_ms);

/* Rounded up: 0 only once it has passed, and -1 if it never will. */
int sl_deadline_left_ms(sl_deadline deadline);

/* Returns poll's events, 0 when the deadline passed first, or -1 with errno set. */
int sl_socket_wait(int descriptor, short events, sl_deadline deadline);

/* Begins to connect a new socket, which does not block and has TCP_NODELAY. It becomes writable
 * once the outcome is known. Both of these return 0 or an errno. */
int sl_socket_begin(const sl_address *address, int *descriptor);
int sl_socket_outcome(int descriptor);

/* Tries each of the host's addresses. */
sl_status sl_socket_connect(const char *address, const sl_addresses *list, sl_deadline deadline,
                            int *descriptor, sl_error *error);

/* Fails with SL_IO and "<action> <address>: <what errno says>". */
sl_status sl_socket_fail(const char *action, const char *address, int number, sl_error *error);

#endif
