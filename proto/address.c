#include "address.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    HOST_BYTES = 256
};

static bool is_port(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0' &&
           strtoul(text, NULL, 10) <= UINT16_MAX;
}

sl_status sl_address_resolve(const char *address, struct addrinfo **list, sl_error *error) {
    const char *colon = strrchr(address, ':');
    const char *host_start = address;
    size_t host_length = colon ? (size_t)(colon - address) : 0;
    if (host_length >= 2 && address[0] == '[' && colon[-1] == ']') {
        host_start++;
        host_length -= 2;
    }
    if (host_length == 0 || host_length >= HOST_BYTES || !is_port(colon + 1)) {
        return SL_FAIL(error, SL_INVALID,
                       "the address '%.300s' is not HOST:PORT with a port up to 65535, such as %s",
                       address, SL_DEFAULT_ADDRESS);
    }
    char host[HOST_BYTES];
    snprintf(host, sizeof host, "%.*s", (int)host_length, host_start);

    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(host, colon + 1, &hints, list);
    if (failure) {
        return SL_FAIL(error, SL_IO, "cannot resolve '%s': %s", host, gai_strerror(failure));
    }
    return SL_OK;
}
