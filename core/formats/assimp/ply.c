/* Assimp makes up the rest of a text PLY file that is cut short, so its lines are counted first. */
#include "import.h"

#include "common/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct ply_header {
    uint64_t element_count;
    bool is_text;
    bool ended;
} ply_header;

static void read_header_line(ply_header *header, const char *line) {
    char words[3][24] = {"", "", ""};
    sscanf(line, "%23s %23s %23s", words[0], words[1], words[2]);
    if (strcmp(words[0], "element") == 0) {
        header->element_count += strtoull(words[2], NULL, 10);
    }
    header->is_text |= strcmp(words[0], "format") == 0 && strcmp(words[1], "ascii") == 0;
    header->ended = strcmp(words[0], "end_header") == 0;
}

void sl_ply_check_length(sl_draft *draft, FILE *file) {
    ply_header header = {0};
    uint64_t line_count = 0;
    char *line = NULL;
    size_t capacity = 0;
    while ((!header.ended || header.is_text) && getline(&line, &capacity, file) > 0) {
        if (header.ended) {
            line_count += line[strspn(line, " \t\r\n")] != 0;
        } else {
            read_header_line(&header, line);
        }
    }
    free(line);
    if (!header.ended) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "is cut short or no PLY file: it has no \"end_header\" line");
    } else if (header.is_text && line_count < header.element_count) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "is cut short, after element %" PRIu64 " of %" PRIu64, line_count,
                  header.element_count);
    }
}
