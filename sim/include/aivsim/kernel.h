/* The device side of an operator. It follows Ascend C call for call and unit for unit;
 * docs/c-operators.md has the map. Tensor arithmetic is in <aivsim/vector.h>.
 *
 * A kernel is a C function that runs once for each block. Scalar arithmetic is its own C; each call
 * here issues instructions. Every function that takes an AivCall is called with the kernel's handle
 * in that place: a macro of the same name adds the file and line. */
#pragma once

#include <aivsim/types.h>

typedef struct AivKernel AivKernel;

typedef struct AivCall {
    AivKernel *kernel;
    const AivSite *site;
} AivCall;

#define AIV_HERE(k)                                                   \
    ((AivCall){(k), __extension__({                                   \
                   static const AivSite site_ = {__FILE__, __LINE__}; \
                   &site_;                                            \
               })})

// clang-format off
#define AIV_DTYPE_OF(x)                                                                    \
    _Generic((x), int8_t: AIV_INT8, uint8_t: AIV_UINT8, int16_t: AIV_INT16,                \
             uint16_t: AIV_UINT16, int32_t: AIV_INT32, uint32_t: AIV_UINT32,               \
             int64_t: AIV_INT64, uint64_t: AIV_UINT64, float: AIV_FLOAT32, double: AIV_FLOAT64)
// clang-format on

/* ---- The launch ---- */

AIV_API int64_t aiv_block_idx(const AivKernel *k);
AIV_API int64_t aiv_block_num(const AivKernel *k);
AIV_API int64_t aiv_tiling_key(const AivKernel *k);

/* What a real kernel is compiled with: types, the variant and settings. */
AIV_API const struct AivProblem *aiv_problem(const AivKernel *k);

/* The calls that follow belong to this tile of the block's work, in traces and in faults. */
AIV_API void aiv_tile(AivKernel *k, int64_t index);
enum { AIV_NO_TILE = -1 };

/* The usual loop over a range of elements, which calls aiv_tile() for each piece:
 *
 *     for (AivTiles tiles = aiv_tiles(first, count, length); aiv_next_tile(k, &tiles);)
 *         aiv_data_copy(k, local, aiv_at(x, tiles.first), .count = tiles.count);
 */
typedef struct AivTiles {
    int64_t index, first, count; /* of the present tile */
    int64_t left, length;        /* the elements after it; those of a whole tile */
} AivTiles;

static inline AivTiles aiv_tiles(int64_t first, int64_t count, int64_t length) {
    return (AivTiles){.index = -1, .first = first, .left = count, .length = length};
}

/* This block's part of `total` elements, when each block in turn takes `per_block`. */
static inline AivTiles aiv_block_tiles(const AivKernel *k, int64_t total, int64_t per_block,
                                       int64_t length) {
    int64_t first = aiv_block_idx(k) * per_block;
    return aiv_tiles(first, aiv_min(per_block, total - first), length);
}

static inline bool aiv_next_tile(AivKernel *k, AivTiles *tiles) {
    tiles->first += tiles->count;
    tiles->count = aiv_max(0, aiv_min(tiles->length, tiles->left));
    tiles->left -= tiles->count;
    aiv_tile(k, tiles->count > 0 ? ++tiles->index : AIV_NO_TILE);
    return tiles->count > 0;
}

/* GET_TILING_DATA and GET_TILING_DATA_MEMBER: brings bytes of the record to the scalar stack. */
AIV_API void aiv_load_tiling(AivCall at, void *to, size_t offset, size_t bytes);
#define aiv_get_tiling_data(k, record) aiv_load_tiling(AIV_HERE(k), record, 0, sizeof *(record))
#define aiv_get_tiling_member(k, Record, member, to) \
    aiv_load_tiling(AIV_HERE(k), to, offsetof(Record, member), sizeof *(to))

/* ---- Tensors ---- */

typedef enum AivSpace { AIV_UB, AIV_GM } AivSpace;

/* A LocalTensor or a GlobalTensor: a typed address. */
typedef struct AivTensor {
    int64_t offset_bytes; /* from the start of UB, or of the GM tensor */
    int32_t region;       /* which UB buffer (-1 for none) or GM tensor */
    uint8_t space;        /* AivSpace */
    uint8_t dtype;        /* AivDtype */
} AivTensor;

/* aiv_load_tiling() for a record that lies anywhere in GM, and that the launch does not write. */
AIV_API void aiv_load_record(AivCall at, void *to, AivTensor record, size_t bytes);

/* An input, an output or a constant by its name, or "workspace". */
AIV_API AivTensor aiv_global(AivCall at, const char *name);
#define aiv_global(k, ...) aiv_global(AIV_HERE(k), __VA_ARGS__)

/* A LocalTensor at a fixed address. */
static inline AivTensor aiv_local(AivDtype dtype, int64_t address) {
    return (AivTensor){address, -1, AIV_UB, (uint8_t)dtype};
}

/* tensor[index] */
static inline AivTensor aiv_at(AivTensor tensor, int64_t index) {
    uint64_t bytes = (uint64_t)index * (uint64_t)aiv_dtype_bytes((AivDtype)tensor.dtype);
    tensor.offset_bytes = (int64_t)((uint64_t)tensor.offset_bytes + bytes);
    return tensor;
}

/* ReinterpretCast */
static inline AivTensor aiv_as(AivTensor tensor, AivDtype dtype) {
    tensor.dtype = (uint8_t)dtype;
    return tensor;
}

/* ---- TPipe, TBuf and TQue. Buffers are laid end to end from address 0, in call order. ---- */

/* InitBuffer of a TBuf, and Get. */
AIV_API AivTensor aiv_init_buffer(AivCall at, const char *name, AivDtype dtype, int64_t bytes);
#define aiv_init_buffer(k, ...) aiv_init_buffer(AIV_HERE(k), __VA_ARGS__)

typedef enum AivPosition {
    AIV_VECIN,    /* MTE2 fills it, V uses it */
    AIV_VECOUT,   /* V fills it, MTE3 uses it */
    AIV_VECIN_OUT /* TQueBind: MTE2 fills it, MTE3 uses it */
} AivPosition;

typedef struct AivQueue AivQueue;

/* InitBuffer of a TQue: `buffers` buffers of `bytes` each, named name[0], name[1] and so on. */
AIV_API AivQueue *aiv_init_queue(AivCall at, const char *name, AivPosition position, AivDtype dtype,
                                 int64_t buffers, int64_t bytes);
AIV_API AivTensor aiv_alloc_tensor(AivCall at, AivQueue *queue);
AIV_API void aiv_enque(AivCall at, AivQueue *queue, AivTensor tensor);
AIV_API AivTensor aiv_deque(AivCall at, AivQueue *queue);
AIV_API void aiv_free_tensor(AivCall at, AivQueue *queue, AivTensor tensor);
#define aiv_init_queue(k, ...) aiv_init_queue(AIV_HERE(k), __VA_ARGS__)
#define aiv_alloc_tensor(k, ...) aiv_alloc_tensor(AIV_HERE(k), __VA_ARGS__)
#define aiv_enque(k, ...) aiv_enque(AIV_HERE(k), __VA_ARGS__)
#define aiv_deque(k, ...) aiv_deque(AIV_HERE(k), __VA_ARGS__)
#define aiv_free_tensor(k, ...) aiv_free_tensor(AIV_HERE(k), __VA_ARGS__)

/* ---- Copies between GM and UB, and within UB. The tensors give the direction. ---- */

/* DataCopyParams, DataCopyExtParams and DataCopyPadExtParams in one, given by member name:
 *
 *     aiv_data_copy_pad(k, local, x, .block_count = 1, .block_len = bytes);
 */
typedef struct AivCopy {
    int64_t count;       /* DataCopy only: elements, rounded down to 32 bytes, as one burst */
    int64_t block_count; /* bursts; 1 if left out */
    int64_t block_len;   /* DataCopy: in 32-byte blocks. DataCopyPad: in bytes */
    int64_t src_stride;  /* gaps between bursts, in 32-byte blocks, */
    int64_t dst_stride;  /* but in bytes on DataCopyPad's GM side */
    bool is_pad;
    int64_t left_padding, right_padding; /* elements */
    double padding_value;
    bool compact;      /* 950: PaddingMode::Compact */
    bool bypass_l2;    /* SetL2CacheHint(CACHE_MODE_DISABLE) */
    bool short_fields; /* DataCopyPad with DataCopyParams. Its fields have 16 bits, as DataCopy's do
                        */
    bool pitches;      /* DataCopyPad: both strides are bytes from start to start, as in the 950's
                          instruction */
} AivCopy;

AIV_API void aiv_data_copy(AivCall at, AivTensor dst, AivTensor src, const AivCopy *copy);
AIV_API void aiv_data_copy_pad(AivCall at, AivTensor dst, AivTensor src, const AivCopy *copy);
/* The same, with an element's exact bits in place of copy->padding_value. */
AIV_API void aiv_data_copy_pad_bits(AivCall at, AivTensor dst, AivTensor src, const AivCopy *copy,
                                    uint64_t padding_bits);
#define aiv_data_copy(...) AIV_WITH_COPY(aiv_data_copy, __VA_ARGS__)
#define aiv_data_copy_pad(...) AIV_WITH_COPY(aiv_data_copy_pad, __VA_ARGS__)

/* Modes, which hold for the block's later copies. */

typedef enum AivAtomic {
    AIV_ATOMIC_NONE,
    AIV_ATOMIC_ADD,
    AIV_ATOMIC_MAX,
    AIV_ATOMIC_MIN
} AivAtomic;

/* SetAtomicAdd, Max, Min and None: a copy out combines elements of `dtype` with what GM holds. */
AIV_API void aiv_set_atomic(AivCall at, AivAtomic atomic, AivDtype dtype);
AIV_API void aiv_set_atomic_type(AivCall at, AivDtype dtype);
/* SetPadValue: the element that DataCopyPad pads with when it is not given one. */
AIV_API void aiv_set_pad_bits(AivCall at, uint64_t bits);
/* 950: SetLoopModePara for the copies to one space, in bytes; or with NULL, ResetLoopModePara. */
typedef struct AivLoop {
    int64_t passes, src_stride, dst_stride;
} AivLoop;
AIV_API void aiv_set_loops(AivCall at, AivSpace to, const AivLoop *inner_and_outer);
#define aiv_set_loops(k, ...) aiv_set_loops(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_atomic(k, ...) aiv_set_atomic(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_atomic_type(k, ...) aiv_set_atomic_type(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_pad_bits(k, ...) aiv_set_pad_bits(AIV_HERE(k), __VA_ARGS__)

/* 950: DataCopy with NdDmaParams, from GM to UB. All counts elements, and axis 0 is the innermost.
 */
enum { AIV_COPY_AXES = 5 };
typedef struct AivAxis {
    int64_t size, src_stride, dst_stride, pad_before, pad_after;
} AivAxis;
typedef struct AivBox {
    int axis_count;
    bool nearest; /* the padding repeats the edge, and does not hold `padding_bits` */
    bool bypass_l2;
    uint64_t padding_bits;
    AivAxis axes[AIV_COPY_AXES];
} AivBox;
AIV_API void aiv_data_copy_nd(AivCall at, AivTensor dst, AivTensor src, const AivBox *box);
#define aiv_data_copy_nd(k, ...) aiv_data_copy_nd(AIV_HERE(k), __VA_ARGS__)

/* The caller's members replace the defaults, which is all that the silenced warning is about. */
// clang-format off
#define AIV_PARAMETERS(Type, name, ...)                                                  \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Woverride-init\"") \
    const Type name = {__VA_ARGS__};                                                     \
    _Pragma("GCC diagnostic pop")
#define AIV_WITH_COPY(f, k, dst, src, ...)                                       \
    __extension__({ AIV_PARAMETERS(AivCopy, copy_, .block_count = 1, __VA_ARGS__) \
                    f(AIV_HERE(k), dst, src, &copy_); })
// clang-format on

/* ---- Synchronisation ---- */

AIV_API void aiv_set_flag(AivCall at, AivPipe from, AivPipe to, int id);
AIV_API void aiv_wait_flag(AivCall at, AivPipe from, AivPipe to, int id);
/* SetFlag and at once WaitFlag, on an id that is not in use. */
AIV_API void aiv_sync_pipes(AivCall at, AivPipe from, AivPipe to);
AIV_API void aiv_pipe_barrier(AivCall at, AivPipe pipe);
/* 950: Mutex::Lock and Unlock, which are get_buf and rls_buf. */
AIV_API void aiv_lock(AivCall at, AivPipe pipe, int id);
AIV_API void aiv_unlock(AivCall at, AivPipe pipe, int id);
/* Either of those. With `no_wait` it is in mode 1, in which get_buf does not block. */
AIV_API void aiv_lock_as(AivCall at, AivPipe pipe, int id, bool no_wait, bool releases);
AIV_API void aiv_sync_all(AivCall at);
#define aiv_set_flag(k, ...) aiv_set_flag(AIV_HERE(k), __VA_ARGS__)
#define aiv_wait_flag(k, ...) aiv_wait_flag(AIV_HERE(k), __VA_ARGS__)
#define aiv_sync_pipes(k, ...) aiv_sync_pipes(AIV_HERE(k), __VA_ARGS__)
#define aiv_pipe_barrier(k, ...) aiv_pipe_barrier(AIV_HERE(k), __VA_ARGS__)
#define aiv_lock(k, ...) aiv_lock(AIV_HERE(k), __VA_ARGS__)
#define aiv_unlock(k, ...) aiv_unlock(AIV_HERE(k), __VA_ARGS__)
#define aiv_sync_all(k) aiv_sync_all(AIV_HERE(k))

/* ---- The scalar pipe ---- */

/* GetValue and SetValue, in UB or GM: as a number, or as the element's bits. */
AIV_API double aiv_get_value(AivCall at, AivTensor tensor, int64_t index);
AIV_API void aiv_set_value(AivCall at, AivTensor tensor, int64_t index, double value);
AIV_API uint64_t aiv_get_bits(AivCall at, AivTensor tensor, int64_t index);
AIV_API void aiv_set_bits(AivCall at, AivTensor tensor, int64_t index, uint64_t bits);
#define aiv_get_value(k, ...) aiv_get_value(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_value(k, ...) aiv_set_value(AIV_HERE(k), __VA_ARGS__)
#define aiv_get_bits(k, ...) aiv_get_bits(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_bits(k, ...) aiv_set_bits(AIV_HERE(k), __VA_ARGS__)

/* ReadGmByPassDCache, WriteGmByPassDCache and DataCachePreload. */
AIV_API uint64_t aiv_get_uncached(AivCall at, AivTensor element);
AIV_API void aiv_set_uncached(AivCall at, AivTensor element, uint64_t bits);
AIV_API void aiv_preload(AivCall at, AivTensor address);
#define aiv_get_uncached(k, ...) aiv_get_uncached(AIV_HERE(k), __VA_ARGS__)
#define aiv_set_uncached(k, ...) aiv_set_uncached(AIV_HERE(k), __VA_ARGS__)
#define aiv_preload(k, ...) aiv_preload(AIV_HERE(k), __VA_ARGS__)

/* AtomicAdd and the like, on an element of GM. Returns the bits that it held. */
typedef enum AivUpdate {
    AIV_UPDATE_ADD,
    AIV_UPDATE_MAX,
    AIV_UPDATE_MIN,
    AIV_UPDATE_EXCHANGE,
    AIV_UPDATE_COMPARE_EXCHANGE
} AivUpdate;
AIV_API uint64_t aiv_update(AivCall at, AivUpdate update, AivTensor element, uint64_t bits,
                            uint64_t compared);
#define aiv_update(k, ...) aiv_update(AIV_HERE(k), __VA_ARGS__)

/* The CTRL register. Bits 6 to 10 are the atomic mode, and 56 the mask's; of the rest, only these
 * may change. A block starts with the first and the last set. */
enum {
    AIV_CTRL_FLOATS_OVERFLOW = 48, /* or else types of up to 16 bits saturate */
    AIV_CTRL_INTEGERS_SATURATE = 53,
    AIV_CTRL_CASTS_WRAP = 59,
    AIV_CTRL_RULES_CASTS = 60 /* or else each register cast chooses */
};
AIV_API uint64_t aiv_control(const AivKernel *k);
AIV_API void aiv_set_control(AivCall at, uint64_t bits);
#define aiv_set_control(k, ...) aiv_set_control(AIV_HERE(k), __VA_ARGS__)

/* DataCacheCleanAndInvalid, of the line that holds a GM address or of the whole scalar cache. */
AIV_API void aiv_flush_line(AivCall at, AivTensor address);
AIV_API void aiv_flush_cache(AivCall at);
#define aiv_flush_line(k, ...) aiv_flush_line(AIV_HERE(k), __VA_ARGS__)
#define aiv_flush_cache(k) aiv_flush_cache(AIV_HERE(k))

/* Declares scalar work that the kernel's own C has done: `aiv_scalar(k, .divides = 1);` */
typedef struct AivScalarWork {
    int64_t ops;     /* simple operations */
    int64_t divides; /* 64-bit divisions */
} AivScalarWork;

AIV_API void aiv_scalar(AivCall at, AivScalarWork work);
#define aiv_scalar(k, ...) aiv_scalar(AIV_HERE(k), (AivScalarWork){__VA_ARGS__})

/* ---- Vector functions (950), in the language of docs/vector-functions.md ----
 *
 *     AIV_SIMT(negate, 1024, (ub T *y, gm T *x, u32 count), {
 *         for (u32 i = tid; i < count; i += threads)
 *             y[i] = -x[i];
 *     });
 *
 *     aiv_call_simt(k, &negate, AIV_FLOAT32, 256, local, x, count);
 *
 * A call names the type that T stands for and, for SIMT, the number of threads. */

/* The text must stay unchanged, at the same address, for the whole run. */
typedef struct AivFunction {
    const char *text;
    AivSite site;
} AivFunction;

#define AIV_SIMT(name, launch_bound, parameters, ...)                                           \
    static const AivFunction name = {"simt(" #launch_bound ") " #name #parameters #__VA_ARGS__, \
                                     {__FILE__, __LINE__}}
#define AIV_SIMD(name, parameters, ...) \
    static const AivFunction name = {"simd " #name #parameters #__VA_ARGS__, {__FILE__, __LINE__}}

typedef enum AivArgumentKind {
    AIV_END_ARGUMENT,
    AIV_INTEGER_ARGUMENT,
    AIV_REAL_ARGUMENT,
    AIV_TENSOR_ARGUMENT
} AivArgumentKind;

typedef struct AivArgument {
    AivArgumentKind kind;
    union {
        int64_t integer;
        double real;
        AivTensor tensor;
    };
} AivArgument;

/* `arguments` ends with {0}. The macros take up to 16 numbers and tensors. */
AIV_API void aiv_call_function(AivCall at, const AivFunction *function, AivDtype dtype,
                               int64_t threads, const AivArgument *arguments);
#define aiv_call_simt(k, function, dtype, threads, ...) \
    aiv_call_function(AIV_HERE(k), function, dtype, threads, AIV_ARGUMENTS(__VA_ARGS__))
#define aiv_call_simd(k, function, dtype, ...) \
    aiv_call_function(AIV_HERE(k), function, dtype, 0, AIV_ARGUMENTS(__VA_ARGS__))

/* For compilers: calls a SIMT function that is given as a listing of operations, with a word for
 * each parameter. A `pointer` is a flat address (<aivsim/address.h>), a float is the bits of a
 * double, and an integer wraps to its type. The listing must outlive the run. */
AIV_API void aiv_call_listing(AivCall at, const char *listing, int64_t threads,
                              const uint64_t *words);

static inline AivArgument aiv_integer_argument(int64_t value) {
    return (AivArgument){.kind = AIV_INTEGER_ARGUMENT, .integer = value};
}

static inline AivArgument aiv_real_argument(double value) {
    return (AivArgument){.kind = AIV_REAL_ARGUMENT, .real = value};
}

static inline AivArgument aiv_tensor_argument(AivTensor value) {
    return (AivArgument){.kind = AIV_TENSOR_ARGUMENT, .tensor = value};
}

/* The padding makes one macro serve every number of arguments. */
// clang-format off
#define AIV_ARGUMENTS(...) \
    AIV_SIXTEEN(__VA_ARGS__, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, \
                AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END, AIV_END)
#define AIV_SIXTEEN(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)                         \
    ((const AivArgument[]){AIV_ARG(a), AIV_ARG(b), AIV_ARG(c), AIV_ARG(d), AIV_ARG(e), AIV_ARG(f), \
                           AIV_ARG(g), AIV_ARG(h), AIV_ARG(i), AIV_ARG(j), AIV_ARG(k), AIV_ARG(l), \
                           AIV_ARG(m), AIV_ARG(n), AIV_ARG(o), AIV_ARG(p), {0}})
#define AIV_ARG(x)                                                                         \
    _Generic((x), AivTensor: aiv_tensor_argument, float: aiv_real_argument,                \
             double: aiv_real_argument, void *: aiv_end_argument, default: aiv_integer_argument)(x)
// clang-format on
#define AIV_END ((void *)0)

static inline AivArgument aiv_end_argument(void *end) {
    (void)end;
    return (AivArgument){.kind = AIV_END_ARGUMENT};
}
