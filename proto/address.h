/* Addresses, as the daemon and its clients write them: HOST:PORT, or [HOST]:PORT for IPv6. */
#ifndef SL_ADDRESS_H
#define SL_ADDRESS_H

#include <sightline/base.h>

#include <netdb.h>

#define SL_DEFAULT_ADDRESS "127.0.0.1:7370"

/* Gives at least one TCP address. Free the list with freeaddrinfo. */
sl_status sl_address_resolve(const char *address, struct addrinfo **list, sl_error *error);

#endif
