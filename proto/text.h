/* Text on its way out. Names come from level files and clients, so they may hold any bytes. */
#ifndef SL_TEXT_H
#define SL_TEXT_H

#include "message.h"

/* Turns each byte that is not UTF-8 into U+FFFD, in every string of the message and of those
 * within it, since other runtimes reject a whole reply over one. Only the messages' own fields
 * change: new strings and arrays go in the arena. Returns false when that fails. */
bool sl_text_mend_message(ProtobufCMessage *message, sl_arena *arena);

/* A copy for a terminal or a log, to be freed: valid UTF-8 on one line, with control characters
 * written as \x1b or \u202e. NULL when memory ran out. */
char *sl_text_printable(const char *text);

bool sl_text_is_valid(const char *text);

#endif
