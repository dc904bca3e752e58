#include "tokens.h"

#include "array.h"
#include "fail.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define OWNER_KEY "owner="
#define BLANKS " \t\r\n"

enum {
    SHORTEST_TOKEN_BYTES = 16,
    MOST_TOKENS = 1024,
    OWNER_BYTES = 64,
    LINE_BYTES = 4096,
};

struct sl_identity {
    sl_tokens *tokens;
    struct sl_identity *next;
    sl_credential credential;
    char owner[OWNER_BYTES + 1]; /* Empty if its line names none. */
};

typedef struct token_line {
    sl_credential credential;
    char owner[OWNER_BYTES + 1];
} token_line;

typedef SL_ARRAY(token_line) line_list;

struct sl_tokens {
    const char *path;
    _Atomic uint64_t version;
    pthread_mutex_t lock; /* Guards the list, and the identities' owners. */
    line_list known;
    sl_identity *identities; /* Of every token so far. Only reloading adds to them. */
};

const char *sl_access_name(sl_access access) {
    static const char *const names[] = {"read", "play", "admin"};
    return names[access];
}

static bool equal_in_constant_time(const sl_credential *a, const sl_credential *b) {
    uint64_t words[2][SL_TOKEN_BYTES / sizeof(uint64_t)];
    memcpy(words[0], a->token, SL_TOKEN_BYTES);
    memcpy(words[1], b->token, SL_TOKEN_BYTES);
    volatile uint64_t difference = 0;
    for (size_t i = 0; i < SL_TOKEN_BYTES / sizeof(uint64_t); i++) {
        difference |= words[0][i] ^ words[1][i];
    }
    return difference == 0;
}

static const sl_credential *find(const line_list *list, const sl_credential *shown) {
    const sl_credential *found = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const sl_credential *each = &list->items[i].credential;
        found = equal_in_constant_time(each, shown) ? each : found;
    }
    return found;
}

static bool parse_access(const char *word, sl_access *access) {
    for (*access = SL_ACCESS_READ; *access <= SL_ACCESS_ADMINISTER; ++*access) {
        if (strcasecmp(word, sl_access_name(*access)) == 0) {
            return true;
        }
    }
    *access = SL_ACCESS_READ;
    return strcasecmp(word, "read-only") == 0;
}

static bool is_printable(const char *token) {
    while (isgraph((unsigned char)*token)) {
        token++;
    }
    return !*token;
}

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(line_list *list, char *line) {
    const char *level = strtok_r(line, BLANKS ",;:=", &line);
    if (!level || *level == '#') {
        return NULL;
    }
    const char *token = strtok_r(line, BLANKS, &line);
    const char *rest = strtok_r(line, BLANKS, &line);
    const char *owner = NULL;
    if (rest && strncasecmp(rest, OWNER_KEY, strlen(OWNER_KEY)) == 0) {
        owner = rest + strlen(OWNER_KEY);
        rest = strtok_r(line, BLANKS, &line);
    }
    token_line added = {0};
    if (!parse_access(level, &added.credential.access) || !token || (rest && *rest != '#')) {
        return "a line is read, play or admin, then a space and the token, and perhaps owner=NAME";
    }
    if (owner && (!*owner || strlen(owner) > OWNER_BYTES)) {
        return "an owner's name is 1 to 64 bytes, with no spaces";
    }
    snprintf(added.owner, sizeof added.owner, "%s", owner ? owner : "");
    size_t length = strlen(token);
    if (length < SHORTEST_TOKEN_BYTES || length > SL_TOKEN_BYTES || !is_printable(token)) {
        return "a token is 16 to 256 printable ASCII characters; `openssl rand -hex 16` makes one";
    }
    memcpy(added.credential.token, token, length);
    if (find(list, &added.credential)) {
        return "the token is on an earlier line too";
    }
    if (list->count == MOST_TOKENS) {
        return "the file passes the limit on tokens, 1024";
    }
    return SL_PUSH(*list, added) ? NULL : "out of memory";
}

static sl_status read_lines(FILE *file, const char *path, line_list *list, sl_error *error) {
    char line[LINE_BYTES];
    for (size_t number = 1; fgets(line, sizeof line, file); number++) {
        size_t mark_bytes = strlen(BYTE_ORDER_MARK);
        bool marked = strncmp(line, BYTE_ORDER_MARK, mark_bytes) == 0;
        const char *problem = strchr(line, '\n') || feof(file)
                                  ? add_line(list, marked ? line + mark_bytes : line)
                                  : "the line is too long, or the file is not UTF-8 text";
        if (problem) {
            return SL_FAIL(error, SL_INVALID, "%s:%zu: %s", path, number, problem);
        }
    }
    if (ferror(file)) {
        return SL_FAIL(error, SL_IO, "%s: %s", path, strerror(errno));
    }
    return list->count ? SL_OK : SL_FAIL(error, SL_INVALID, "%s: the file has no tokens", path);
}

/* Gives each line the identity that its token has had, or a new one. */
static sl_status identify(sl_tokens *tokens, line_list *list, sl_error *error) {
    for (size_t i = 0; i < list->count; i++) {
        sl_credential *credential = &list->items[i].credential;
        sl_identity *found = tokens->identities;
        while (found && memcmp(found->credential.token, credential->token, SL_TOKEN_BYTES) != 0) {
            found = found->next;
        }
        if (!found) {
            found = malloc(sizeof *found);
            if (!found) {
                return SL_FAIL_MEMORY(error);
            }
            *found = (sl_identity){tokens, tokens->identities, *credential, ""};
            tokens->identities = found;
        }
        credential->identity = found;
    }
    return SL_OK;
}

bool sl_identities_share_owner(const sl_identity *a, const sl_identity *b) {
    if (a == b) {
        return true;
    }
    pthread_mutex_lock(&a->tokens->lock);
    bool shared = *a->owner && strcmp(a->owner, b->owner) == 0;
    pthread_mutex_unlock(&a->tokens->lock);
    return shared;
}

sl_status sl_tokens_reload(sl_tokens *tokens, sl_error *error) {
    FILE *file = fopen(tokens->path, "re");
    if (!file) {
        return SL_FAIL(error, SL_IO, "%s: %s", tokens->path, strerror(errno));
    }
    line_list list = {0};
    sl_status status = read_lines(file, tokens->path, &list, error);
    fclose(file);
    if (status == SL_OK) {
        status = identify(tokens, &list, error);
    }
    if (status == SL_OK) {
        pthread_mutex_lock(&tokens->lock);
        for (size_t i = 0; i < list.count; i++) {
            const token_line *line = &list.items[i];
            memcpy(line->credential.identity->owner, line->owner, sizeof line->owner);
        }
        line_list old = tokens->known;
        tokens->known = list;
        list = old;
        tokens->version++;
        pthread_mutex_unlock(&tokens->lock);
    }
    free(list.items);
    return status;
}

sl_status sl_tokens_load(const char *path, sl_tokens **tokens, sl_error *error) {
    sl_tokens *created = calloc(1, sizeof *created);
    if (!created) {
        return SL_FAIL_MEMORY(error);
    }
    created->path = path;
    pthread_mutex_init(&created->lock, NULL);
    sl_status status = sl_tokens_reload(created, error);
    if (status != SL_OK) {
        sl_tokens_destroy(created);
        return status;
    }
    *tokens = created;
    return SL_OK;
}

void sl_tokens_destroy(sl_tokens *tokens) {
    if (tokens) {
        pthread_mutex_destroy(&tokens->lock);
        free(tokens->known.items);
        while (tokens->identities) {
            sl_identity *next = tokens->identities->next;
            free(tokens->identities);
            tokens->identities = next;
        }
        free(tokens);
    }
}

sl_status sl_tokens_check(sl_tokens *tokens, const void *token, size_t length,
                          sl_credential *credential, sl_error *error) {
    if (length == 0 && credential->version == tokens->version) {
        return SL_OK;
    }
    if (length == 0 && credential->version == 0) {
        return SL_FAIL(error, SL_DENIED,
                       "the daemon needs a token in a connection's first request");
    }
    if (length > 0) {
        *credential = (sl_credential){0};
        /* A NUL would read as padding. One that cannot be a token is left empty, which none is. */
        bool fits = length <= SL_TOKEN_BYTES && !memchr(token, '\0', length);
        memcpy(credential->token, token, fits ? length : 0);
    }
    pthread_mutex_lock(&tokens->lock);
    const sl_credential *found = find(&tokens->known, credential);
    credential->access = found ? found->access : SL_ACCESS_READ;
    credential->identity = found ? found->identity : NULL;
    credential->version = found ? tokens->version : 0;
    pthread_mutex_unlock(&tokens->lock);
    return found ? SL_OK
                 : SL_FAIL(error, SL_DENIED, "the token %s",
                           length ? "is not one of the daemon's" : "has been withdrawn");
}
