#include "cli/json.h"

#include <iconv.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/error.h"

/* SQLite spells the reals, and escapes text. The punctuation, and what needs no escape, is added
 * here, so that a document of a million rows takes a few seconds. */
struct Json {
    sqlite3 *db;
    sqlite3_stmt *quote, *embed;
    sqlite3_str *document;
    iconv_t valid_utf8;
    ARRAY(char) closers; /* of the objects and arrays that are open */
    bool needs_comma;
    int status; /* SQLite's code for the first failure */
};

Json *json_new(void) {
    Json *json = calloc(1, sizeof *json);
    if (!json)
        return NULL;
    json->valid_utf8 = iconv_open("UTF-8//IGNORE", "UTF-8");
    json->document = sqlite3_str_new(NULL);
    if ((intptr_t)json->valid_utf8 != -1 && sqlite3_open(":memory:", &json->db) == SQLITE_OK &&
        sqlite3_prepare_v2(json->db, "SELECT json_quote(?)", -1, &json->quote, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(json->db, "SELECT json(?)", -1, &json->embed, NULL) == SQLITE_OK)
        return json;
    json_free(json);
    return NULL;
}

void json_free(Json *json) {
    if (!json)
        return;
    if ((intptr_t)json->valid_utf8 != -1)
        iconv_close(json->valid_utf8);
    sqlite3_free(sqlite3_str_finish(json->document));
    sqlite3_finalize(json->quote);
    sqlite3_finalize(json->embed);
    sqlite3_close(json->db);
    free(json->closers.items);
    free(json);
}

static void remember(Json *json, int status) {
    if (json->status == SQLITE_OK)
        json->status = status;
}

static void bind_text(Json *json, sqlite3_stmt *statement, const char *text) {
    size_t left = strlen(text), room = left;
    char *valid = malloc(room + 1), *from = (char *)text, *to = valid;
    if (!valid) {
        remember(json, SQLITE_NOMEM);
        return;
    }
    iconv(json->valid_utf8, &from, &left, &to, &room);
    remember(json, sqlite3_bind_text64(statement, 1, valid, to - valid, free, SQLITE_UTF8));
}

static void append_answer(Json *json, sqlite3_stmt *statement) {
    if (sqlite3_step(statement) == SQLITE_ROW) {
        const char *answer = (const char *)sqlite3_column_text(statement, 0);
        if (answer)
            sqlite3_str_appendall(json->document, answer);
        else
            remember(json, SQLITE_NOMEM);
    }
    remember(json, sqlite3_reset(statement));
    sqlite3_clear_bindings(statement);
}

static void append_text(Json *json, const char *text) {
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end == '\0') {
        sqlite3_str_appendf(json->document, "\"%s\"", text);
        return;
    }
    bind_text(json, json->quote, text);
    append_answer(json, json->quote);
}

static void start_value(Json *json, const char *key) {
    sqlite3_str_appendchar(json->document, json->needs_comma, ',');
    json->needs_comma = true;
    if (!key)
        return;
    append_text(json, key);
    sqlite3_str_appendchar(json->document, 1, ':');
}

static void begin(Json *json, const char *key, char opener, char closer) {
    start_value(json, key);
    sqlite3_str_appendchar(json->document, 1, opener);
    json->needs_comma = false;
    if (!ARRAY_PUSH(&json->closers, closer))
        remember(json, SQLITE_NOMEM);
}

void json_begin_object(Json *json, const char *key) {
    begin(json, key, '{', '}');
}

void json_begin_array(Json *json, const char *key) {
    begin(json, key, '[', ']');
}

void json_end(Json *json) {
    if (json->closers.count > 0)
        sqlite3_str_appendchar(json->document, 1, json->closers.items[--json->closers.count]);
    json->needs_comma = true;
}

void json_null(Json *json, const char *key) {
    json_text(json, key, NULL);
}

void json_bool(Json *json, const char *key, bool value) {
    json_embed(json, key, value ? "true" : "false");
}

void json_integer(Json *json, const char *key, int64_t value) {
    start_value(json, key);
    sqlite3_str_appendf(json->document, "%lld", (long long)value);
}

void json_real(Json *json, const char *key, double value) {
    start_value(json, key);
    if (isfinite(value))
        sqlite3_bind_double(json->quote, 1, value);
    append_answer(json, json->quote);
}

void json_text(Json *json, const char *key, const char *text) {
    start_value(json, key);
    if (text)
        append_text(json, text);
    else
        sqlite3_str_appendall(json->document, "null");
}

void json_embed(Json *json, const char *key, const char *document) {
    start_value(json, key);
    bind_text(json, json->embed, document ? document : "null");
    append_answer(json, json->embed);
}

const char *json_finish(Json *json, AivError *error) {
    remember(json, sqlite3_str_errcode(json->document));
    if (json->status == SQLITE_OK)
        return sqlite3_str_value(json->document);
    error_host(error, "cannot build the JSON document: %s", sqlite3_errstr(json->status));
    return NULL;
}
