/* All that passes between an operator's host code, which is C++, and the simulator, which is C.
 *
 * The simulator fills in an AivHostCall, and the framework's classes are views of its parts. A
 * library exports one object, AIV_HOST_LIBRARY, where its registrations gather as it is loaded. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <aivsim/routine_space.h>

#include "../../common/aivsim_platform.h"

#define AIV_HOST_LIBRARY aiv_host_library_v1

enum { AIV_HOST_MAX_RANK = 25, AIV_HOST_MAX_WORKSPACES = 16 };

/* ---- A call of InferShape, InferDataType, TilingParse or Tiling ---- */

typedef struct AivHostShape {
    size_t rank;
    int64_t dims[AIV_HOST_MAX_RANK];
} AivHostShape;

typedef struct AivHostTensor {
    AivHostShape origin, storage;
    int32_t origin_format, format, type; /* the framework's numbers */
    void *data;                          /* NULL unless the operator depends on its values */
} AivHostTensor;

/* Which of a call's tensors belong to one declared input or output. */
typedef struct AivHostSlot {
    size_t first, count;
} AivHostSlot;

typedef struct AivHostSide {
    AivHostTensor *tensors; /* an absent one takes no place */
    AivHostSlot *slots;
    size_t tensor_count, slot_count;
} AivHostSide;

typedef struct AivHostVector {
    size_t capacity, size;
    void *data;
} AivHostVector;

typedef struct AivHostCall {
    const char *type;
    AivHostSide inputs, outputs;
    AivHostVector attributes; /* of pointers: to int64_t, float, bool, text or an AivHostVector */
    AivHostPlatform platform;
    void *compile_info;

    AivHostVector record; /* of bytes */
    uint64_t key;
    uint32_t blocks, local_memory_bytes, schedule_mode;
    bool clear_outputs;
    size_t workspace_count, workspaces[AIV_HOST_MAX_WORKSPACES];
} AivHostCall;

/* Returns a ge::graphStatus. */
typedef uint32_t AivHostFunction(AivHostCall *call);

/* ---- What an operator declares ---- */

typedef enum AivHostPresence {
    AIV_HOST_IGNORED,
    AIV_HOST_OPTIONAL,
    AIV_HOST_REQUIRED,
    AIV_HOST_DYNAMIC,
    AIV_HOST_VIRTUAL
} AivHostPresence;

typedef struct AivHostParameter {
    const char *name;
    AivHostPresence presence;
    AivHostVector types, formats; /* of int32_t */
    bool any_type, any_format;    /* each goes with every entry of the others, not with its own */
    const char *follows;          /* the input whose type and shape it has; or NULL */
    bool follows_type, follows_shape;
    bool value_needed, shape_computed, cleared;
    double initial_value; /* of an output that is cleared */
} AivHostParameter;

typedef enum AivHostKind {
    AIV_HOST_INTEGER,
    AIV_HOST_REAL,
    AIV_HOST_BOOLEAN,
    AIV_HOST_TEXT,
    AIV_HOST_INTEGERS,
    AIV_HOST_REALS,
    AIV_HOST_BOOLEANS,
    AIV_HOST_INTEGER_LISTS
} AivHostKind;

typedef struct AivHostAttribute {
    const char *name;
    AivHostKind kind;
    bool required;
    const char *fallback; /* as a user would type it; or NULL */
} AivHostAttribute;

/* What one configuration of an OpDef holds, or the OpDef itself. */
typedef struct AivHostConfig {
    const char *chip;              /* "ascend910b" */
    AivHostVector inputs, outputs; /* of AivHostParameter */
    const char *kernel_file, *kernel_entry;
} AivHostConfig;

/* One IMPL_OP, or the functions that an OpDef names. What is not given is NULL. */
typedef struct AivHostFunctions {
    const struct AivHostFunctions *next;
    const char *type;
    AivHostFunction *infer_shape, *infer_type, *tiling, *parse;
    void *(*new_compile_info)(void);
    uint64_t values_needed; /* a bit for each declared input */
    size_t record_capacity;
    AivHostVector private_attributes; /* of pointers, as in a call */
} AivHostFunctions;

typedef struct AivHostOperator {
    AivHostConfig common;
    AivHostVector configs, attributes; /* of AivHostConfig and AivHostAttribute */
    AivHostFunctions functions;
} AivHostOperator;

/* One OP_ADD. */
typedef struct AivHostDefinition {
    const struct AivHostDefinition *next;
    const char *type;
    const AivHostOperator *(*build)(const char *type);
} AivHostDefinition;

/* ---- Records and keys ---- */

/* Hears the members of a structure in order. `type` is an element's C_DT_ number. */
typedef struct AivHostVisitor {
    void (*numbers)(struct AivHostVisitor *, const char *name, int32_t type, const void *first,
                    size_t count); /* count is 0 if it is not an array */
    void (*enter)(struct AivHostVisitor *, const char *name, const char *type_name,
                  int64_t index); /* index is -1 if it is not in an array */
    void (*leave)(struct AivHostVisitor *);
} AivHostVisitor;

/* A structure that serves as a record. `visit` reads none of its bytes. */
typedef struct AivHostLayout {
    const char *name; /* only if BEGIN_TILING_DATA_DEF made it */
    size_t bytes;
    void (*visit)(AivHostVisitor *visitor, const void *record);
} AivHostLayout;

/* One REGISTER_TILING_DATA_CLASS. */
typedef struct AivHostRecordClass {
    const struct AivHostRecordClass *next;
    const char *owner; /* "Add", or "Add_2" for key 2 */
    const AivHostLayout *layout;
} AivHostRecordClass;

typedef enum AivHostKeyKind {
    AIV_HOST_KEY_NUMBER,
    AIV_HOST_KEY_TYPE,
    AIV_HOST_KEY_INDEX
} AivHostKeyKind;

typedef struct AivHostKeyPart {
    const char *name;
    AivHostKeyKind kind;
    uint32_t bits;
    AivHostVector values; /* of uint64_t, as they are written in the declaration */
} AivHostKeyPart;

/* One ASCENDC_TPL_ARGS_DECL. */
typedef struct AivHostKeyForm {
    const struct AivHostKeyForm *next;
    const char *type;
    AivHostVector parts;
} AivHostKeyForm;

/* ---- The library ---- */

/* What host code asks of the simulator during a call. */
typedef struct AivHostServices {
    AivHostCall *call;
    void (*error)(struct AivHostServices *, const char *file, int line, const char *format,
                  va_list arguments);
    /* The structure has been put at that address, which may or may not be in the record. */
    void (*placed)(struct AivHostServices *, const AivHostLayout *layout, const void *at);
    uint64_t (*pack_key)(struct AivHostServices *, const AivHostKeyForm *form,
                         const uint64_t *arguments, size_t count, const char *file, int line);
    AivRoutineSpace (*routine_space)(const char *name, AivRoutineSize size);
} AivHostServices;

/* Each list starts with the latest. */
typedef struct AivHostLibrary {
    const AivHostDefinition *definitions;
    const AivHostFunctions *functions;
    const AivHostRecordClass *record_classes;
    const AivHostKeyForm *key_forms;
    AivHostServices *services; /* NULL between calls */
} AivHostLibrary;
