#include "analysis/run/options/option.h"

#include <string.h>

ShortText option_dashed(const char *name) {
    return text_short("%s%s", name[1] ? "--" : "-", name);
}

bool option_choose(const char *name, const char *choices, const char *text, int *position,
                   AivError *error) {
    Nearest nearest = {.word = text};
    const char *rest = choices;
    for (int i = 0; *rest; i++) {
        int length = strcspn(rest, "|");
        ShortText choice = text_short("%.*s", length, rest);
        if (strcasecmp(choice.text, text) == 0) {
            *position = i;
            return true;
        }
        nearest_consider(&nearest, choice.text);
        rest += length + (rest[length] == '|');
    }
    return aiv_refuse(error, "--%s takes %s, not '%s'%s", name, choices, text,
                      nearest_hint(&nearest).text);
}

bool option_needs_operator(const Request *request, const char *name, AivError *error) {
    return !request->target->stream ||
           aiv_refuse(error, "--%s does not apply to %s: a stream runs exactly as written", name,
                      request->target->name);
}

const char *option_split_pair(const char *name, const char *text, char key[MAX_NAME_BYTES],
                              AivError *error) {
    size_t length = strcspn(text, "=");
    if (length == 0 || length >= MAX_NAME_BYTES || !text[length]) {
        aiv_refuse(error, "--%s takes NAME=VALUE, not '%s'", name, text);
        return NULL;
    }
    snprintf(key, MAX_NAME_BYTES, "%.*s", (int)length, text);
    return text + length + 1;
}
