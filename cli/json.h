/* Builds the JSON document of a command, value by value, with SQLite's JSON functions.
 *
 *     json_begin_object(json, NULL);
 *     json_integer(json, "blocks", 64);
 *     json_end(json);
 *
 * `key` is NULL for the document itself and inside an array. A failure is remembered, and reported
 * by json_finish(), so no other call needs a check. */
#pragma once

#include <aivsim/types.h>

typedef struct Json Json;

/* NULL if memory runs out. */
Json *json_new(void);
void json_free(Json *json);

void json_begin_object(Json *json, const char *key);
void json_begin_array(Json *json, const char *key);
void json_end(Json *json);

void json_null(Json *json, const char *key);
void json_bool(Json *json, const char *key, bool value);
void json_integer(Json *json, const char *key, int64_t value);
/* A NaN or an infinity gives null. */
void json_real(Json *json, const char *key, double value);
/* NULL gives null. Bytes that are not UTF-8 are left out. */
void json_text(Json *json, const char *key, const char *text);
/* A value that is JSON already, such as the result of a query. */
void json_embed(Json *json, const char *key, const char *document);

/* The document, which lasts until json_free(); or NULL, with the error set. */
const char *json_finish(Json *json, AivError *error);
