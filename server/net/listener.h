/* Listening sockets. */
#ifndef SL_LISTENER_H
#define SL_LISTENER_H

#include "address.h"

/* The socket does not block. The address gets the port that was taken. A Unix socket's file that no
 * process listens on any more is replaced. */
sl_status sl_listener_open(sl_address *address, int *descriptor, sl_error *error);

/* Removes a Unix socket's file too. */
void sl_listener_close(const sl_address *address, int descriptor);

#endif
