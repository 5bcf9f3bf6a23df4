/* The job that golden_runner.py reads. Python's JSON also has NaN and Infinity. */
#include <inttypes.h>
#include <math.h>

#include "analysis/check/golden.h"
#include "sim/host/attribute.h"

static void print_string(FILE *to, const char *text) {
    fputc('"', to);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(to, "\\u%04x", *text);
        else
            fputc(*text, to);
    fputc('"', to);
}

static void print_real(FILE *to, double real) {
    if (isfinite(real))
        fprintf(to, "%.17e", real);
    else
        fputs(isnan(real) ? "NaN" : real > 0 ? "Infinity" : "-Infinity", to);
}

static void print_value(FILE *to, AivValueKind kind, int depth, const AivValue *value) {
    if (depth > 0) {
        fputc('[', to);
        for (int i = 0; i < value->count; i++) {
            fputs(i ? "," : "", to);
            print_value(to, kind, depth - 1, &value->items[i]);
        }
        fputc(']', to);
        return;
    }
    switch (kind) {
    case AIV_INTEGER: fprintf(to, "%" PRId64, value->integer); break;
    case AIV_REAL: print_real(to, value->real); break;
    case AIV_BOOLEAN: fputs(value->integer ? "true" : "false", to); break;
    case AIV_STRING: print_string(to, value->string); break;
    }
}

static void print_attribute(FILE *to, int *count, const AivAttribute *attribute,
                            const AivValue *value) {
    fputs((*count)++ ? "," : "", to);
    print_string(to, attribute->name);
    fputc(':', to);
    print_value(to, attribute->kind, attribute->depth, value);
}

static void print_attributes(const Golden *golden, FILE *to) {
    const Request *request = golden->request;
    const AivOperator *op = request->target->op;
    int count = 0;
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++) {
        const char *text = request_attribute_text(request, at);
        AivValue *value = text ? attribute_parse(at, text, &(AivError){0}) : NULL;
        if (value)
            print_attribute(to, &count, at, value);
        attribute_free(value);
    }
    const SettingValue *settings = golden->job ? golden->job->settings : request->settings;
    int setting_count = golden->job ? golden->job->setting_count : request->setting_count;
    for (int i = 0; i < setting_count; i++) {
        const AivSetting *setting = operator_find_setting(op, settings[i].name);
        if (setting && setting->attribute)
            print_attribute(to, &count, &(AivAttribute){setting->name},
                            &(AivValue){settings[i].value});
    }
}

static void print_tensor(const Golden *golden, const GoldenTensor *tensor, FILE *to) {
    fputs("{\"name\":", to);
    print_string(to, target_tensor_name(golden->request->target, tensor->place).text);
    fprintf(to, ",\"dtype\":\"%s\",\"offset\":%" PRId64 ",\"shape\":[",
            aiv_dtype_name(tensor->type.dtype), tensor->offset);
    for (int i = 0; i < tensor->type.shape.rank; i++)
        fprintf(to, "%s%" PRId64, i ? "," : "", tensor->type.shape.dims[i]);
    FormatName format = request_tensor_said(golden->request, tensor->place).format;
    if (!*format.text && tensor->place.side == SIDE_INPUT)
        format = golden->request->every_input.format;
    fprintf(to, "],\"format\":\"%s\",\"range\":[", *format.text ? format.text : "ND");
    ValueRange range = tensor->contents ? tensor->contents->range : (ValueRange){0};
    for (int end = 0; end < 2; end++) {
        double value = end ? range.high : range.low;
        if (range.given && isfinite(value))
            print_real(to, value);
        else
            fputs("null", to);
        fputs(end ? "]}" : ",", to);
    }
}

static void print_operands(const Golden *golden, Side side, FILE *to) {
    const Operands *operands = &golden->request->target->operands[side];
    size_t next = 0;
    fprintf(to, ",\"%ss\":[", side_name(side));
    for (int i = 0; i < (int)operands->count; i++) {
        fprintf(to, "%s{\"list\":%s,\"tensors\":[", i ? "," : "",
                operands->items[i].presence == AIV_LIST ? "true" : "false");
        for (size_t first = next; next < golden->tensors[side].count &&
                                  golden->tensors[side].items[next].place.operand == i;
             next++) {
            fputs(next > first ? "," : "", to);
            print_tensor(golden, &golden->tensors[side].items[next], to);
        }
        fputs("]}", to);
    }
    fputc(']', to);
}

void golden_print_job(const Golden *golden, int reply_file, FILE *to) {
    const Request *request = golden->request;
    fprintf(to, "{\"task\":\"%ss\",\"data\":%d,\"reply\":%d,\"soc\":\"%s\",\"script\":",
            side_name(golden->task), golden->data_file, reply_file, golden->chip->family.name);
    print_string(to, golden->script);
    fputs(",\"op\":", to);
    print_string(to, request->target->name);
    fputs(",\"case\":", to);
    print_string(to, request->case_name ? request->case_name : "");
    print_operands(golden, SIDE_INPUT, to);
    print_operands(golden, SIDE_OUTPUT, to);
    fputs(",\"attributes\":{", to);
    if (request->target->op)
        print_attributes(golden, to);
    fputs("},\"given\":[", to);
    for (int i = 0; i < request->attribute_count; i++) {
        fputs(i ? "," : "", to);
        print_string(to, request->attributes[i].name);
    }
    for (int i = 0; i < request->setting_count; i++) {
        fputs(i + request->attribute_count ? "," : "", to);
        print_string(to, request->settings[i].name);
    }
    fputs("]}", to);
}
