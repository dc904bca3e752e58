#include "address.h"

#include "fail.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#define UNIX_PREFIX "unix:"

enum {
    HOST_BYTES = 256,
    PATH_OFFSET = offsetof(struct sockaddr_un, sun_path),
    LOOPBACK_NETWORK = 127,
};

static bool is_port(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0' &&
           strtoul(text, NULL, 10) <= UINT16_MAX;
}

sl_status sl_address_of_path(const char *path, sl_address *address, sl_error *error) {
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof address->local.sun_path) {
        return SL_FAIL(error, SL_INVALID,
                       "a Unix socket's path has 1 to %zu bytes, unlike '%.300s'",
                       sizeof address->local.sun_path - 1, path);
    }
    *address = (sl_address){.local.sun_family = AF_UNIX, .size = (socklen_t)(PATH_OFFSET + length)};
    memcpy(address->local.sun_path, path, length);
    if (*path == '@') {
        address->local.sun_path[0] = '\0';
    }
    return SL_OK;
}

static sl_status look_up(const char *host, const char *port, sl_addresses *list, sl_error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, port, &hints, &found);
    if (failure) {
        return SL_FAIL(error, SL_IO, "cannot resolve '%s': %s", host, gai_strerror(failure));
    }
    list->count = 0;
    for (struct addrinfo *each = found; each && list->count < SL_MAX_ADDRESSES;
         each = each->ai_next) {
        sl_address *address = &list->items[list->count++];
        *address = (sl_address){.size = each->ai_addrlen};
        memcpy(address, each->ai_addr, each->ai_addrlen);
    }
    freeaddrinfo(found);
    return SL_OK;
}

sl_status sl_address_resolve(const char *text, sl_addresses *list, sl_error *error) {
    if (strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0) {
        SL_TRY(sl_address_of_path(text + strlen(UNIX_PREFIX), list->items, error));
        list->count = 1;
        return SL_OK;
    }
    const char *colon = strrchr(text, ':');
    const char *host_start = text;
    size_t host_length = colon ? (size_t)(colon - text) : 0;
    if (host_length >= 2 && text[0] == '[' && colon[-1] == ']') {
        host_start++;
        host_length -= 2;
    }
    if (host_length == 0 || host_length >= HOST_BYTES || !is_port(colon + 1)) {
        return SL_FAIL(error, SL_INVALID,
                       "the address '%.300s' is not HOST:PORT with a port up to 65535, such as %s, "
                       "or unix:PATH",
                       text, SL_DEFAULT_ADDRESS);
    }
    char host[HOST_BYTES];
    snprintf(host, sizeof host, "%.*s", (int)host_length, host_start);
    return look_up(host, colon + 1, list, error);
}

const char *sl_address_format(const sl_address *address, char text[SL_ADDRESS_TEXT_BYTES]) {
    if (address->any.sa_family == AF_UNIX) {
        const char *path = address->local.sun_path;
        int length = (int)address->size - PATH_OFFSET;
        bool abstract = length > 0 && !*path;
        snprintf(text, SL_ADDRESS_TEXT_BYTES, UNIX_PREFIX "%s%.*s", abstract ? "@" : "",
                 length - abstract, path + abstract);
        return text;
    }
    char host[INET6_ADDRSTRLEN] = "";
    char port[sizeof "65535"] = "";
    getnameinfo(&address->any, address->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool bracketed = address->any.sa_family == AF_INET6;
    snprintf(text, SL_ADDRESS_TEXT_BYTES, "%s%s%s:%s", bracketed ? "[" : "", host,
             bracketed ? "]" : "", port);
    return text;
}

bool sl_address_is_local(const sl_address *address) {
    switch (address->any.sa_family) {
    case AF_INET:
        return ntohl(address->ip4.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
    case AF_INET6:
        return IN6_IS_ADDR_LOOPBACK(&address->ip6.sin6_addr);
    default:
        return true;
    }
}
