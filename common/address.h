/* Addresses, as the daemon and its clients write them: HOST:PORT, [HOST]:PORT for IPv6, and
 * unix:PATH, where a path that begins with @ is in Linux's abstract namespace. */
#ifndef SL_ADDRESS_H
#define SL_ADDRESS_H

#include <sightline/base.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#define SL_DEFAULT_ADDRESS "127.0.0.1:7370"

enum {
    SL_ADDRESS_TEXT_BYTES = 128,
    SL_MAX_ADDRESSES = 16, /* Of one name. Any more are left out. */
};

typedef struct sl_address {
    union {
        struct sockaddr any;
        struct sockaddr_in ip4;
        struct sockaddr_in6 ip6;
        struct sockaddr_un local;
    };
    socklen_t size;
} sl_address;

typedef struct sl_addresses {
    sl_address items[SL_MAX_ADDRESSES];
    size_t count;
} sl_addresses;

/* Gives at least one address. A failure leaves the list as it was. */
sl_status sl_address_resolve(const char *text, sl_addresses *list, sl_error *error);

/* The address of a Unix socket, without the prefix. */
sl_status sl_address_of_path(const char *path, sl_address *address, sl_error *error);

/* Writes it with its host in numbers, and returns the text. */
const char *sl_address_format(const sl_address *address, char text[SL_ADDRESS_TEXT_BYTES]);

/* Whether only this machine can reach it. */
bool sl_address_is_local(const sl_address *address);

#endif
