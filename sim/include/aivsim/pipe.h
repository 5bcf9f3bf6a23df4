/* The rest of TPipe: its life, pools, event ids, and what a queue can be asked. A kernel that has
 * one TPipe and plain queues needs only <aivsim/kernel.h>: a block starts with a TPipe, and what is
 * left of it is destroyed when the kernel returns. */
#pragma once

#include <aivsim/kernel.h>

/* ---- A TPipe's life. Each of these frees its buffers, event ids and locks. ---- */

/* The constructor and Init, which wait for nothing. Buffers are laid out from `first_address`. */
AIV_API void aiv_open_pipe(AivCall at, int64_t first_address);
/* Reset. It is no barrier: each queue's pipes wait only for one another. */
AIV_API void aiv_reset_pipe(AivCall at);
/* Destroy; or, with no `barrier`, DestroyWithoutPipeAll. */
AIV_API void aiv_destroy_pipe(AivCall at, bool barrier);
#define aiv_open_pipe(k, ...) aiv_open_pipe(AIV_HERE(k), __VA_ARGS__)
#define aiv_reset_pipe(k) aiv_reset_pipe(AIV_HERE(k))
#define aiv_destroy_pipe(k, ...) aiv_destroy_pipe(AIV_HERE(k), __VA_ARGS__)

/* ---- Buffers that are not the TPipe's, and do not count among its 64 ---- */

/* A static tensor: names `bytes` from `start`, so that overruns of them are reported. */
AIV_API AivTensor aiv_name_buffer(AivCall at, const char *name, AivTensor start, int64_t bytes);
/* PopStackBuffer: all the UB above the TPipe's buffers, which stays free. */
AIV_API AivTensor aiv_rest_of_ub(AivCall at, AivDtype dtype);
#define aiv_name_buffer(k, ...) aiv_name_buffer(AIV_HERE(k), __VA_ARGS__)
#define aiv_rest_of_ub(k, ...) aiv_rest_of_ub(AIV_HERE(k), __VA_ARGS__)

/* From a tensor's address to the end of its buffer; 0 if it has none. */
AIV_API int64_t aiv_buffer_bytes(const AivKernel *k, AivTensor tensor);

/* ---- TBufPool ---- */

typedef struct AivPool {
    int64_t start, bytes, used;
    int64_t id;
} AivPool;

/* InitBufPool: takes `bytes` from `parent`, or from the TPipe if that is NULL. With `shared`, it
 * takes nothing, and lies over that pool. */
AIV_API AivPool aiv_init_pool(AivCall at, AivPool *parent, int64_t bytes, const AivPool *shared);
AIV_API AivTensor aiv_pool_buffer(AivCall at, AivPool *pool, const char *name, AivDtype dtype,
                                  int64_t bytes);
/* Waits for the last users of its queues' buffers, and empties it. */
AIV_API void aiv_reset_pool(AivCall at, AivPool *pool);
#define aiv_init_pool(k, ...) aiv_init_pool(AIV_HERE(k), __VA_ARGS__)
#define aiv_pool_buffer(k, ...) aiv_pool_buffer(AIV_HERE(k), __VA_ARGS__)
#define aiv_reset_pool(k, ...) aiv_reset_pool(AIV_HERE(k), __VA_ARGS__)

/* ---- Queues ---- */

typedef struct AivPlace {
    int64_t start, bytes;
} AivPlace;

/* Every form of InitBuffer, given by member name: `aiv_new_queue(k, .name = "in", ...)`. */
typedef struct AivQueueSpec {
    const char *name;
    AivPosition position;
    AivDtype dtype;
    int64_t buffers, bytes;
    int64_t depth;          /* how many can be in the queue at once; 0 for all */
    AivPool *pool;          /* to take the buffers from; or NULL */
    const AivPlace *places; /* of each buffer, in place of `bytes`; or NULL */
} AivQueueSpec;

AIV_API AivQueue *aiv_new_queue(AivCall at, const AivQueueSpec *spec);
#define aiv_new_queue(k, ...) aiv_new_queue(AIV_HERE(k), &(const AivQueueSpec){__VA_ARGS__})

/* EnQue and DeQue of a TQueBind that name their positions. FreeTensor then hands the buffer from
 * the last DeQue's pipe to the queue's first. */
AIV_API void aiv_enque_between(AivCall at, AivQueue *queue, AivTensor tensor, AivPipe from,
                               AivPipe to);
AIV_API AivTensor aiv_deque_between(AivCall at, AivQueue *queue, AivPipe from, AivPipe to);
/* FreeAllEvent */
AIV_API void aiv_free_queue_events(AivCall at, AivQueue *queue);
#define aiv_enque_between(k, ...) aiv_enque_between(AIV_HERE(k), __VA_ARGS__)
#define aiv_deque_between(k, ...) aiv_deque_between(AIV_HERE(k), __VA_ARGS__)
#define aiv_free_queue_events(k, ...) aiv_free_queue_events(AIV_HERE(k), __VA_ARGS__)

/* GetTensorCountInQue, which HasTensorInQue compares with 0; VacantInQue; HasIdleBuffer. */
AIV_API int64_t aiv_queue_count(const AivQueue *queue);
AIV_API bool aiv_queue_has_room(const AivQueue *queue);
AIV_API bool aiv_queue_has_idle_buffer(const AivQueue *queue);

/* ---- Event ids, and the 950's mutex ids. Queues take theirs from the same stock. ---- */

/* FetchEventID reserves nothing, so two calls give the same id. */
AIV_API int aiv_fetch_event(AivCall at, AivPipe from, AivPipe to);
AIV_API int aiv_alloc_event(AivCall at, AivPipe from, AivPipe to);
AIV_API void aiv_release_event(AivCall at, AivPipe from, AivPipe to, int id);
AIV_API int aiv_alloc_lock(AivCall at);
AIV_API void aiv_release_lock(AivCall at, int id);
#define aiv_fetch_event(k, ...) aiv_fetch_event(AIV_HERE(k), __VA_ARGS__)
#define aiv_alloc_event(k, ...) aiv_alloc_event(AIV_HERE(k), __VA_ARGS__)
#define aiv_release_event(k, ...) aiv_release_event(AIV_HERE(k), __VA_ARGS__)
#define aiv_alloc_lock(k) aiv_alloc_lock(AIV_HERE(k))
#define aiv_release_lock(k, ...) aiv_release_lock(AIV_HERE(k), __VA_ARGS__)
