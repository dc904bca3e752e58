#include "peer.h"

#include "address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    END_BYTES = 40
};

/* As the kernel's table has it. */
static const char *format_end(const sl_address *address, char text[END_BYTES]) {
    bool is_ip6 = address->any.sa_family == AF_INET6;
    uint32_t words[4] = {address->ip4.sin_addr.s_addr};
    if (is_ip6) {
        memcpy(words, &address->ip6.sin6_addr, sizeof words);
    }
    char *next = text;
    for (size_t i = 0; i < (is_ip6 ? 4U : 1U); i++) {
        next += sprintf(next, "%08X", words[i]);
    }
    sprintf(next, ":%04X", ntohs(is_ip6 ? address->ip6.sin6_port : address->ip4.sin_port));
    return text;
}

/* SO_PEERCRED does not work for TCP, but Linux lists every socket with its owner. */
static bool is_listed_as_ours(const char *path, const sl_address *peer, const sl_address *own) {
    char ends[2 * END_BYTES];
    snprintf(ends, sizeof ends, "%s %s", format_end(peer, (char[END_BYTES]){0}),
             format_end(own, (char[END_BYTES]){0}));
    FILE *table = fopen(path, "re");
    if (!table) {
        return false;
    }
    bool is_same = false;
    char line[256];
    while (fgets(line, sizeof line, table)) {
        /* After the two ends come the state, the queues, a timer, a count and the owner. */
        const char *found = strstr(line, ends);
        char owner[16];
        if (found && sscanf(found + strlen(ends), " 01 %*s %*s %*s %15s", owner) == 1) {
            unsigned long user = strtoul(owner, NULL, 10);
            is_same = user == geteuid() || user == 0;
        }
    }
    fclose(table);
    return is_same;
}

/* How a program that uses IPv6 sockets for everything, as Java and .NET do, has an IPv4 address. */
static sl_address mapped(const sl_address *address) {
    sl_address wide = {.ip6 = {.sin6_family = AF_INET6, .sin6_port = address->ip4.sin_port}};
    memset(&wide.ip6.sin6_addr.s6_addr[10], 0xff, 2);
    memcpy(&wide.ip6.sin6_addr.s6_addr[12], &address->ip4.sin_addr, 4);
    return wide;
}

bool gateway_peer_is_same_user(int socket) {
    sl_address own = {.size = sizeof own.ip6};
    sl_address peer = own;
    if (getsockname(socket, &own.any, &own.size) != 0 ||
        getpeername(socket, &peer.any, &peer.size) != 0) {
        return false;
    }
    if (own.any.sa_family == AF_INET) {
        if (is_listed_as_ours("/proc/net/tcp", &peer, &own)) {
            return true;
        }
        own = mapped(&own);
        peer = mapped(&peer);
    }
    return is_listed_as_ours("/proc/net/tcp6", &peer, &own);
}
