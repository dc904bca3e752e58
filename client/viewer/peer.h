/* Who is at the other end of a loopback connection. */
#ifndef VIEWER_PEER_H
#define VIEWER_PEER_H

#include <stdbool.h>

/* Whether the other end of an IPv4 socket belongs to this process's user, or to root. */
bool viewer_peer_is_same_user(int socket);

#endif
