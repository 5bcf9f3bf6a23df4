/* The host's side of template_argument.h. */
#pragma once

#include "library.h"

namespace aivsim {

inline AivHostKeyPart KeyPart(const char *name, AivHostKeyKind kind, uint32_t bits,
                              std::initializer_list<uint64_t> values) {
    return {name, kind, bits, View(*new std::vector<uint64_t>(values))};
}

inline const AivHostKeyForm *KeyForm(const char *type,
                                     std::initializer_list<AivHostKeyPart> parts) {
    AivHostVector kept = View(*new std::vector<AivHostKeyPart>(parts));
    return Enlist(AIV_HOST_LIBRARY.key_forms, new AivHostKeyForm{nullptr, type, kept});
}

inline uint64_t PackKey(const AivHostKeyForm *form, std::initializer_list<uint64_t> arguments,
                        const char *file, int line) {
    AivHostServices *services = AIV_HOST_LIBRARY.services;
    return services->pack_key(services, form, arguments.begin(), arguments.size(), file, line);
}

} // namespace aivsim

#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_NUMBER, 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_NUMBER, 8, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_NUMBER, 8, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_NUMBER, 1, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_TYPE, 8, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    ::aivsim::KeyPart(#name, AIV_HOST_KEY_INDEX, bits, {__VA_ARGS__})

#define ASCENDC_TPL_ARGS_DECL(type, ...) \
    static const AivHostKeyForm *g_tilingDeclareParams = ::aivsim::KeyForm(#type, {__VA_ARGS__})

/* The selection is the kernel's to check, since it may depend on the kernel's own macros. */
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) \
    ::aivsim::PackKey(g_tilingDeclareParams, {__VA_ARGS__}, __FILE__, __LINE__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
