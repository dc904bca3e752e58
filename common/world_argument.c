#include "world_argument.h"

#include <string.h>
#include <strings.h>

char *sl_world_argument_split(const char *argument, const char **path) {
    size_t length = strcspn(argument, "=/");
    if (argument[length] == '=') {
        *path = argument + length + 1;
        return strndup(argument, length);
    }
    *path = argument;
    const char *slash = strrchr(argument, '/');
    const char *file = slash ? slash + 1 : argument;
    const char *colon = strrchr(argument, ':');
    size_t suffix_bytes = strlen(".pk3");
    if (colon && (size_t)(colon - argument) > suffix_bytes &&
        strncasecmp(colon - suffix_bytes, ".pk3", suffix_bytes) == 0 && file < colon) {
        file = colon + 1;
    }
    const char *dot = strrchr(file, '.');
    return strndup(file, dot ? (size_t)(dot - file) : strlen(file));
}
