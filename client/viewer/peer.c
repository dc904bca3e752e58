#include "peer.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* SO_PEERCRED does not work for TCP, but Linux lists every socket with its owner. */
bool viewer_peer_is_same_user(int socket) {
    struct sockaddr_in own;
    struct sockaddr_in peer;
    socklen_t size = sizeof own;
    if (getsockname(socket, (struct sockaddr *)&own, &size) != 0 ||
        getpeername(socket, (struct sockaddr *)&peer, &size) != 0) {
        return false;
    }
    char ends[32];
    snprintf(ends, sizeof ends, "%08X:%04X %08X:%04X", peer.sin_addr.s_addr, ntohs(peer.sin_port),
             own.sin_addr.s_addr, ntohs(own.sin_port));
    FILE *table = fopen("/proc/net/tcp", "re");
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
