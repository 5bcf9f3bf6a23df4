#include "analysis/query/query.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "analysis/query/guard.h"

extern const Resource format_1_queries[];

typedef struct Binder {
    Store *store;
    const QueryRequest *request;
    const Resource *file; /* NULL for a user's SQL */
    sqlite3_stmt *statement;
    int64_t run_id;
} Binder;

ShortText query_name(const Resource *query) {
    return text_short("%.*s", (int)strcspn(query->name, "."), query->name);
}

int query_description(const Resource *query, const char **text) {
    *text = query->text + strspn(query->text, "- ");
    return (int)strcspn(*text, "\n");
}

/* The word after `label` at the start of a comment line; "" if there is no such line. */
static ShortText annotation(const Resource *file, const char *label) {
    ShortText line = text_short("\n-- %s ", label);
    const char *found = file ? strstr(file->text, line.text) : NULL;
    const char *word = found ? found + strlen(line.text) : "";
    return text_short("%.*s", (int)strcspn(word, " \n"), word);
}

static bool looks_like_name(const char *text) {
    const char *c = text;
    while (isalnum((unsigned char)*c) || *c == '-' || *c == '_')
        c++;
    return !*c && c > text;
}

static const Resource *find_named(const char *name, AivError *error) {
    Nearest nearest = {.word = name};
    for (const Resource *query = named_queries; query->name; query++) {
        if (strcasecmp(query_name(query).text, name) == 0)
            return query;
        nearest_consider(&nearest, query_name(query).text);
    }
    aiv_refuse(error, "there is no query named '%s' (`aivsim query` lists them)%s", name,
               nearest_hint(&nearest).text);
    return NULL;
}

/* Without its sign, which is ':', '@', '$' or '?'. */
static const char *parameter_name(const Binder *binder, int index) {
    const char *name = sqlite3_bind_parameter_name(binder->statement, index);
    return name ? name + 1 : "";
}

/* The value, if `parameter` is "name=value" or ":name=value". */
static const char *value_for(const char *parameter, const char *name) {
    return text_after_prefix(parameter + (*parameter == ':'), text_short("%s=", name).text);
}

static const char *given_value(const QueryRequest *request, const char *name) {
    const char *value = NULL;
    for (int i = request->parameter_count - 1; i >= 0 && !value; i--)
        value = value_for(request->parameters[i], name);
    return value;
}

static bool check_parameter_is_used(const Binder *binder, const char *parameter, AivError *error) {
    if (!strchr(parameter, '='))
        return aiv_refuse(error, "--param must be NAME=VALUE, not '%s'", parameter);
    ShortText names = {""};
    for (int i = 1; i <= sqlite3_bind_parameter_count(binder->statement); i++) {
        if (value_for(parameter, parameter_name(binder, i)))
            return true;
        names = text_short("%s%s%s", names.text, i > 1 ? ", " : "", parameter_name(binder, i));
    }
    return aiv_refuse(error, "--param %s: the query has no such parameter; it has %s", parameter,
                      *names.text ? names.text : "none");
}

/* Leaves *id as it is unless --param gave it. */
static bool given_id(const Binder *binder, const char *name, int64_t least, int64_t *id,
                     AivError *error) {
    const char *text = given_value(binder->request, name);
    return !text || text_integer_within(text_short("--param %s", name).text, text, least, INT64_MAX,
                                        id, error);
}

static bool find_base(const Binder *binder, int64_t *id, AivError *error) {
    if (!sql_get_int(binder->store, "SELECT max(id) FROM runs WHERE id < ?",
                     SQL_VALUES(sql_int(binder->run_id)), id, error) ||
        !given_id(binder, "base", 1, id, error))
        return false;
    return *id != LATEST ? lookup_run(binder->store, id, error)
                         : aiv_refuse(error,
                                      "there is no run before run %" PRId64
                                      " to compare it with; name one with --param base=ID",
                                      binder->run_id);
}

static SqlValue typed(const char *text) {
    SqlValue value = {SQL_INT};
    if (text_parse_integer(text, &value.integer))
        return value;
    value.type = SQL_REAL;
    bool number = !isalpha((unsigned char)*text) && text_parse_real(text, &value.real);
    return number ? value : sql_text(text);
}

static bool bind_value(const Binder *binder, int index, SqlValue value, AivError *error) {
    return sql_bind(binder->statement, index, value) == SQLITE_OK ||
           store_fail(binder->store, error);
}

static bool bind_from_text(const Binder *binder, int index, AivError *error) {
    const char *name = parameter_name(binder, index), *given = given_value(binder->request, name);
    ShortText fallback = annotation(binder->file, text_short(":%s =", name).text);
    if (!*name)
        return aiv_refuse(error, "name the query's parameters, as in :limit, to give them values");
    if (!given && !*fallback.text)
        return aiv_refuse(error, "the query needs a value for :%s; give --param %s=VALUE", name,
                          name);
    if (!given)
        return strcmp(fallback.text, "NULL") == 0 ||
               bind_value(binder, index, typed(fallback.text), error);
    if (typed(fallback.text).type == SQL_INT && typed(given).type != SQL_INT)
        return aiv_refuse(error, "--param %s must be a whole number, not '%s'", name, given);
    return bind_value(binder, index, typed(given), error);
}

static bool bind_parameter(const Binder *binder, int index, AivError *error) {
    const char *name = parameter_name(binder, index);
    int64_t id = LATEST;
    bool ok = true;
    if (strcmp(name, "run") == 0) {
        id = binder->run_id;
    } else if (strcmp(name, "base") == 0) {
        ok = find_base(binder, &id, error);
    } else if (strcmp(name, "sweep") == 0) {
        ok = given_id(binder, name, 1, &id, error) && lookup_sweep(binder->store, &id, error);
    } else if (strcmp(name, "core") == 0) {
        id = binder->request->core;
        ok = given_id(binder, name, 0, &id, error) &&
             (!binder->file || lookup_core(binder->store, binder->run_id, id, error));
    } else {
        return bind_from_text(binder, index, error);
    }
    return ok && bind_value(binder, index, sql_int_if(id != ALL_CORES, id), error);
}

static bool choose_run(Binder *binder, AivError *error) {
    bool wanted = binder->run_id != LATEST;
    for (int i = 1; i <= sqlite3_bind_parameter_count(binder->statement); i++)
        wanted |=
            !strcmp(parameter_name(binder, i), "run") || !strcmp(parameter_name(binder, i), "base");
    if (wanted && !(given_id(binder, "run", 1, &binder->run_id, error) &&
                    lookup_run(binder->store, &binder->run_id, error)))
        return false;
    for (TraceLevel level = TRACE_TILES; level <= TRACE_INSTRUCTIONS; level++)
        if (strcmp(annotation(binder->file, "needs:").text, trace_level_name(level)) == 0)
            return lookup_trace(binder->store, binder->run_id, level,
                                text_short("the query %s", binder->request->text).text, error);
    return true;
}

/* A query that follows releases has another form, for a run that was stored without them. */
static bool suit_to_run(Binder *binder, AivError *error) {
    const Resource *other =
        binder->file ? resource_find(format_1_queries, binder->file->name) : NULL;
    int64_t has_releases = other == NULL;
    if (other && !sql_get_int(binder->store, "SELECT 1 FROM release_rows WHERE run_id = ? LIMIT 1",
                              SQL_VALUES(sql_int(binder->run_id)), &has_releases, error))
        return false;
    if (has_releases)
        return true;
    sqlite3_finalize(binder->statement);
    binder->statement = guard_prepare(binder->store, other->text, error);
    return binder->statement != NULL;
}

sqlite3_stmt *query_start(Store *store, const QueryRequest *request, AivError *error) {
    Binder binder = {store, request, .run_id = request->run_id};
    if (looks_like_name(request->text) && !(binder.file = find_named(request->text, error)))
        return NULL;
    binder.statement = guard_prepare(store, binder.file ? binder.file->text : request->text, error);
    bool ok = binder.statement != NULL;
    for (int i = 0; ok && i < request->parameter_count; i++)
        ok = check_parameter_is_used(&binder, request->parameters[i], error);
    ok = ok && choose_run(&binder, error) && suit_to_run(&binder, error);
    for (int i = 1; ok && i <= sqlite3_bind_parameter_count(binder.statement); i++)
        ok = bind_parameter(&binder, i, error);
    if (ok)
        return binder.statement;
    sqlite3_finalize(binder.statement);
    return NULL;
}

sqlite3_stmt *query_of_sweep(Store *store, const char *name, int64_t sweep_id, AivError *error) {
    const Resource *file = find_named(name, error);
    return file ? sql_prepare(store, file->text, SQL_VALUES(sql_int(sweep_id)), error) : NULL;
}

bool query_step(Store *store, sqlite3_stmt *query, bool *has_row, AivError *error) {
    int code = sqlite3_step(query);
    *has_row = code == SQLITE_ROW;
    return *has_row || code == SQLITE_DONE || guard_fail(store, error);
}
