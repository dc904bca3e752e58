#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum {
    MOST_GROWTH = 5, /* One byte becomes at most \\x1b. */
    LONGEST_CHARACTER_BYTES = 4,
};

static bool controls_display(ucs4_t character) {
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character);
}

typedef enum escaping {
    AS_IT_IS,
    FOR_DISPLAY,
    FOR_LABEL,
} escaping;

static void copy_text(char *copy, const char *text, escaping escapes) {
    bool is_label = escapes == FOR_LABEL;
    for (size_t left = strlen(text); left > 0;) {
        ucs4_t character = 0;
        size_t used = (size_t)u8_mbtouc(&character, (const uint8_t *)text, left);
        text += used;
        left -= used;
        /* Two names must not share a label, so text that looks like an escape is escaped too. */
        bool looks_escaped = is_label && character == '\\' && (*text == 'x' || *text == 'u');
        if (is_label && !looks_escaped &&
            (character == '\\' || character == '"' || character == '\n')) {
            copy += sprintf(copy, "\\%c", character == '\n' ? 'n' : (char)character);
        } else if (looks_escaped || (escapes != AS_IT_IS && controls_display(character))) {
            copy += sprintf(copy, character < 0x100 ? "%sx%02x" : "%su%04x",
                            is_label ? "\\\\" : "\\", character);
        } else {
            copy += u8_uctomb((uint8_t *)copy, character, LONGEST_CHARACTER_BYTES);
        }
    }
    *copy = '\0';
}

bool sl_text_is_valid(const char *text) {
    return !u8_check((const uint8_t *)text, strlen(text));
}

char *sl_text_printable(const char *text) {
    char *copy = malloc(MOST_GROWTH * strlen(text) + 1);
    if (copy) {
        copy_text(copy, text, FOR_DISPLAY);
    }
    return copy;
}

static char *copy_to_arena(const char *text, escaping escapes, sl_arena *arena) {
    char *copy = sl_arena_allocate(arena, strlen(text) + 1, MOST_GROWTH);
    if (copy) {
        copy_text(copy, text, escapes);
    }
    return copy;
}

char *sl_text_sanitize(const char *text, sl_arena *arena) {
    return copy_to_arena(text, AS_IT_IS, arena);
}

char *sl_text_label(const char *text, sl_arena *arena) {
    return copy_to_arena(text, FOR_LABEL, arena);
}
