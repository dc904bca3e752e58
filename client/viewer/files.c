#include "files.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define THREE_URL "/three/"

static const char *type_of(const char *extension) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; extension && i < sizeof types / sizeof *types; i++) {
        if (strcmp(extension, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return NULL;
}

static bool find_path(const char *url, char path[PATH_MAX]) {
    if (strncmp(url, THREE_URL, strlen(THREE_URL)) == 0) {
        return snprintf(path, PATH_MAX, THREE_DIR "/%s", url + strlen(THREE_URL)) < PATH_MAX;
    }
    char program[PATH_MAX] = "";
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
           snprintf(path, PATH_MAX, "%s/" PAGE_FROM_PROGRAMS "%s", dirname(program), url) <
               PATH_MAX;
}

sl_status viewer_file_open(const char *url, gateway_file *file, sl_error *error) {
    url = strcmp(url, "/") == 0 ? "/index.html" : url;
    *file = (gateway_file){.type = type_of(strrchr(url, '.'))};
    char path[PATH_MAX];
    if (url[0] != '/' || strstr(url, "..") || !file->type || !find_path(url, path)) {
        return SL_FAIL(error, SL_NOT_FOUND, "the viewer has no such file");
    }
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0) {
        return SL_FAIL(error, SL_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
    }
    struct stat status;
    if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(file->descriptor);
        return SL_FAIL(error, SL_NOT_FOUND, "%s is not a file", path);
    }
    file->bytes = (uint64_t)status.st_size;
    return SL_OK;
}

sl_status viewer_files_check(sl_error *error) {
    gateway_file file;
    SL_TRY(viewer_file_open("/", &file, error));
    close(file.descriptor);
    if (viewer_file_open(THREE_URL "build/three.module.js", &file, NULL) != SL_OK) {
        return SL_FAIL(error, SL_NOT_FOUND,
                       "the viewer needs three.js in %s; on Debian, install libjs-three",
                       THREE_DIR);
    }
    close(file.descriptor);
    return SL_OK;
}
