/* What a request says of each tensor, and how an option names one. */
#include <ctype.h>
#include <string.h>

#include "analysis/run/options/option.h"

static bool is_about(const TensorRequest *said, TensorPlace place) {
    return said->place.side == place.side && said->place.operand == place.operand &&
           said->place.member == place.member;
}

const TensorRequest *request_find_tensor(const Request *request, TensorPlace place) {
    for (int i = 0; i < request->tensor_count; i++)
        if (is_about(&request->tensors[i], place))
            return &request->tensors[i];
    return NULL;
}

TensorRequest *request_tensor(Request *request, TensorPlace place, AivError *error) {
    TensorRequest *said = (TensorRequest *)request_find_tensor(request, place);
    if (said)
        return said;
    if (request->tensor_count == MAX_TENSOR_REQUESTS) {
        aiv_refuse(error, "a run can describe at most %d tensors one by one", MAX_TENSOR_REQUESTS);
        return NULL;
    }
    said = &request->tensors[request->tensor_count++];
    *said = (TensorRequest){place};
    return said;
}

static void fill_gaps(TensorRequest *said, const TensorRequest *wider) {
    if (!wider)
        return;
    if (!said->has_shape && wider->has_shape)
        said->type.shape = wider->type.shape;
    if (!said->has_dtype && wider->has_dtype)
        said->type.dtype = wider->type.dtype;
    said->has_shape |= wider->has_shape;
    said->has_dtype |= wider->has_dtype;
    said->format = *said->format.text ? said->format : wider->format;
    said->values = said->values ? said->values : wider->values;
    said->range = said->range.given ? said->range : wider->range;
}

TensorRequest request_tensor_said(const Request *request, TensorPlace place) {
    const TensorRequest *own = request_find_tensor(request, place);
    TensorRequest said = own ? *own : (TensorRequest){place};
    place.member = EVERY_MEMBER;
    fill_gaps(&said, request_find_tensor(request, place));
    return said;
}

int request_members_named(const Request *request, Side side, int operand) {
    int count = 0;
    for (const TensorRequest *at = request->tensors; at < request->tensors + request->tensor_count;
         at++)
        if (at->place.side == side && at->place.operand == operand && !at->absent)
            count = (int)aiv_max(count, aiv_max(at->place.member + 1, 1));
    return count;
}

/* ---- Names ---- */

bool format_parse(const char *text, FormatName *format, AivError *error) {
    size_t length = 0;
    *format = (FormatName){""};
    for (; length < sizeof format->text - 1 &&
           (isalnum((unsigned char)text[length]) || text[length] == '_');
         length++)
        format->text[length] = (char)toupper((unsigned char)text[length]);
    return (length > 0 && !text[length]) ||
           aiv_refuse(error, "'%s' is not the name of a format, such as ND or NCHW", text);
}

/* The length of the NAME or NAME[2] before an equals sign; 0 if the text does not start so. */
static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    if (length > 0 && text[length] == '[')
        length += strcspn(text + length, "]=");
    length += length > 0 && text[length] == ']';
    return text[length] == '=' ? length : 0;
}

bool option_names_tensor(const char *text) {
    return name_length(text) > 0;
}

static bool find_operand(const Target *target, unsigned sides, const char *name,
                         TensorPlace *place) {
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (size_t i = 0; sides & 1U << side && i < target->operands[side].count; i++) {
            const AivOperand *operand = &target->operands[side].items[i];
            if (strcmp(operand->name, name) != 0)
                continue;
            *place = (TensorPlace){side, (int)i, operand->presence == AIV_LIST ? EVERY_MEMBER : 0};
            return true;
        }
    return false;
}

TextList option_operand_names(const Target *target, unsigned sides) {
    TextList list = {""};
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (size_t i = 0; sides & 1U << side && i < target->operands[side].count; i++)
            text_list_add(&list, ", ", target->operands[side].items[i].name);
    return list;
}

static bool find_place(const Target *target, unsigned sides, char *name, TensorPlace *place,
                       AivError *error) {
    if (find_operand(target, sides, name, place))
        return true;
    char *index = name;
    strsep(&index, "[");
    if (!index || !find_operand(target, sides, name, place)) {
        TextList names = option_operand_names(target, sides);
        return aiv_refuse(error, "%s has no %s '%s'%s%s", target->name,
                          sides == INPUTS    ? "input"
                          : sides == OUTPUTS ? "output"
                                             : "tensor",
                          name, *names.text ? ", only " : "", names.text);
    }
    if (place->member != EVERY_MEMBER)
        return aiv_refuse(error, "%s of %s is one tensor, and not a list", name, target->name);
    int64_t member = 0;
    index[strcspn(index, "]")] = '\0';
    bool ok = text_integer_within(text_short("the index of %s", name).text, index, 0,
                                  MAX_OPERAND_TENSORS - 1, &member, error);
    place->member = (int)member;
    return ok;
}

TensorRequest *option_take_tensor(Request *request, unsigned sides, const char **text,
                                  AivError *error) {
    size_t length = name_length(*text);
    TensorPlace place = {0};
    ShortText name = text_short("%.*s", (int)length, *text);
    if (!find_place(request->target, sides, name.text, &place, error))
        return NULL;
    *text += length + 1;
    return request_tensor(request, place, error);
}
