/* Who is at the other end of a loopback connection. */
#ifndef GATEWAY_PEER_H
#define GATEWAY_PEER_H

#include <stdbool.h>

/* Whether the other end of a TCP socket belongs to this process's user, or to root. */
bool gateway_peer_is_same_user(int socket);

#endif
