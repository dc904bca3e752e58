#include "report.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ERASE_LINE "\r\x1b[K"

static bool shows_progress;

void cli_report(const char *message) {
    char *printable = sl_text_printable(message);
    cli_clear_progress();
    fprintf(stderr, "sightline: %s\n", printable ? printable : "out of memory");
    free(printable);
}

void cli_show_progress(const char *format, ...) {
    if (isatty(STDERR_FILENO) && !isatty(STDOUT_FILENO)) {
        va_list arguments;
        va_start(arguments, format);
        fputs(ERASE_LINE "sightline: ", stderr);
        vfprintf(stderr, format, arguments);
        va_end(arguments);
        shows_progress = true;
    }
}

void cli_clear_progress(void) {
    if (shows_progress) {
        fputs(ERASE_LINE, stderr);
    }
    shows_progress = false;
}
