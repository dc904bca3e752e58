/* The tokens that clients may show, and what each allows. Any thread may call these. */
#ifndef SL_TOKENS_H
#define SL_TOKENS_H

#include "layout.h"

/* As the token file writes it. */
const char *sl_access_name(sl_access access);

typedef struct sl_tokens sl_tokens;

/* The path must outlive them. No message ever quotes the file. */
sl_status sl_tokens_load(const char *path, sl_tokens **tokens, sl_error *error);

/* Reads the file again. A failure keeps the old tokens. */
sl_status sl_tokens_reload(sl_tokens *tokens, sl_error *error);

/* Accepts NULL. */
void sl_tokens_destroy(sl_tokens *tokens);

enum {
    SL_TOKEN_BYTES = 256
};

/* Stands for one token, through reloads and even after it is withdrawn. It lasts as long as the
 * tokens do. */
typedef struct sl_identity sl_identity;

/* Whether they are one token, or the last lines that they had name the same owner. */
bool sl_identities_share_owner(const sl_identity *a, const sl_identity *b);

/* What a connection has shown. Begin with zeros. */
typedef struct sl_credential {
    char token[SL_TOKEN_BYTES]; /* Padded with zeros, and not ended by one when it is full. */
    uint64_t version;           /* Of the tokens that it was last found among. 0: it never was. */
    sl_access access;
    sl_identity *identity; /* NULL in a daemon without tokens. */
} sl_credential;

/* Checks the token that a request brings or, if that is empty, that the credential still holds. The
 * time taken does not depend on what the tokens are. */
sl_status sl_tokens_check(sl_tokens *tokens, const void *token, size_t length,
                          sl_credential *credential, sl_error *error);

#endif
