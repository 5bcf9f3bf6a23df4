/* TPipe, and the buffers and queues that it lays out in UB. Their state is the simulator's. */
#pragma once

#include <aivsim/pipe.h>
#include <tuple>

#include "aivsim_device/sync.h"
#include "aivsim_device/tensors.h"

namespace aivsim {

/* The pipe that fills a buffer at one end of a queue, or empties it. From UB to UB, only the 950
 * tells the positions apart. */
constexpr AivPipe filler_of(AscendC::TPosition from, AscendC::TPosition to) {
    using AscendC::TPosition;
    return from == TPosition::GM ||
                   (to != TPosition::GM && (from == TPosition::VECIN || (!on_950 && from != to)))
               ? AIV_MTE2
               : AIV_V;
}

constexpr AivPipe emptier_of(AscendC::TPosition from, AscendC::TPosition to) {
    using AscendC::TPosition;
    return to == TPosition::GM ||
                   (from != TPosition::GM && (to == TPosition::VECOUT || (!on_950 && from != to)))
               ? AIV_MTE3
               : AIV_V;
}

/* here(), for a call in which the library updates a queue's records. */
inline AivCall queue_call() {
    AivCall at = here();
    aivc_state.work[AIVC_QUEUE_CALL]++;
    aivc_state.work_site = at.site;
    return at;
}

inline uint32_t whole_blocks(uint32_t bytes) {
    return (bytes + AscendC::ONE_BLK_SIZE - 1) & -uint32_t(AscendC::ONE_BLK_SIZE);
}

} // namespace aivsim

namespace AscendC {

using TBufHandle = AivPlace *;

template <TPosition position = TPosition::VECCALC> class TBuf {
    static_assert(aivsim::is_vector_position(position), "aivsim: " AIVSIM_CUBE);

  public:
    template <class T> LocalTensor<T> Get() const {
        name_if_empty();
        return LocalTensor<T>(span);
    }

    template <class T> LocalTensor<T> Get(uint32_t count) const {
        return GetWithOffset<T>(count, 0);
    }

    template <class T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset_bytes) const {
        name_if_empty();
        return LocalTensor<T>({span.address + offset_bytes, span.buffer,
                               uint32_t(aivsim::bytes_of<T>(count)), position});
    }

    /* A TBuf has these too, and they order nothing. */
    template <class T> LocalTensor<T> AllocTensor() const {
        return Get<T>();
    }

    template <class T> LocalTensor<T> DeQue() const {
        return Get<T>();
    }

    template <class T> void EnQue(const LocalTensor<T> &) const {}
    template <class T> void FreeTensor(const LocalTensor<T> &) const {}

    /* For a pool of the kernel's own. */
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}

    template <class Pool>
    void InitBufHandle(Pool *, uint32_t, TBufHandle, uint32_t address, uint32_t bytes) {
        AivTensor start = (aiv_name_buffer)(aivsim::here(AIVC_SETUP), "pool_buffer",
                                            aiv_local(AIV_UINT8, address), bytes);
        span = {address, start.region, aivsim::whole_blocks(bytes), position};
    }

    mutable aivsim::Span span;

  private:
    /* Kernels do get a tensor that they then leave alone, so only its use is a fault. */
    void name_if_empty() const {
        if (span.buffer < 0)
            span.buffer = (aiv_name_buffer)(aivsim::here(), "TBuf_without_InitBuffer",
                                            aiv_local(AIV_UINT8, 0), 0)
                              .region;
    }
};

/* The last parameter says how the library keeps its books, and changes no instruction. */
template <TPosition from, TPosition to, int32_t depth, auto = 0> class TQueBind {
    static_assert(aivsim::is_vector_position(from) && aivsim::is_vector_position(to),
                  "aivsim: " AIVSIM_CUBE);

  public:
    template <class T> LocalTensor<T> AllocTensor() {
        return held<T>((aiv_alloc_tensor)(aivsim::queue_call(), ready()));
    }

    template <class T> bool EnQue(const LocalTensor<T> &tensor) {
        (aiv_enque)(aivsim::queue_call(), ready(), tensor.operand());
        return true;
    }

    template <class T> LocalTensor<T> DeQue() {
        return held<T>((aiv_deque)(aivsim::queue_call(), ready()));
    }

    template <class T> void FreeTensor(const LocalTensor<T> &tensor) {
        (aiv_free_tensor)(aivsim::queue_call(), ready(), tensor.operand());
    }

    /* The forms of a queue of depth 0. */
    template <class T> void AllocTensor(LocalTensor<T> &tensor) {
        tensor = AllocTensor<T>();
    }

    template <class T> void DeQue(LocalTensor<T> &tensor) {
        tensor = DeQue<T>();
    }

    template <TPosition source, TPosition destination, class T>
    bool EnQue(const LocalTensor<T> &tensor) {
        (aiv_enque_between)(aivsim::queue_call(), ready(), tensor.operand(),
                            aivsim::filler_of(source, destination),
                            aivsim::emptier_of(source, destination));
        return true;
    }

    template <TPosition source, TPosition destination, class T> LocalTensor<T> DeQue() {
        return held<T>((aiv_deque_between)(aivsim::queue_call(), ready(),
                                           aivsim::filler_of(source, destination),
                                           aivsim::emptier_of(source, destination)));
    }

    void FreeAllEvent() {
        (aiv_free_queue_events)(aivsim::here(), ready());
    }

    int32_t GetTensorCountInQue() const {
        return queue ? aiv_queue_count(queue) : 0;
    }

    bool HasTensorInQue() const {
        return GetTensorCountInQue() > 0;
    }

    bool VacantInQue() const {
        return !queue || aiv_queue_has_room(queue);
    }

    bool HasIdleBuffer() const {
        return queue && aiv_queue_has_idle_buffer(queue);
    }

    /* For a pool of the kernel's own. The queue is ready when its last buffer has a place. */
    void InitStartBufHandle(TBufHandle, uint8_t buffers, uint32_t) {
        unplaced = buffers;
    }

    template <class Pool>
    void InitBufHandle(Pool *pool, uint32_t index, TBufHandle places, uint32_t address,
                       uint32_t each_bytes) {
        places[index] = {address, each_bytes};
        if (--unplaced == 0)
            lay_out("pool_queue", &pool->own, index + 1, each_bytes, places);
    }

    /* For TPipe and TBufPool, which give the name. */
    void lay_out(const char *name, AivPool *pool, uint8_t buffers, uint32_t each_bytes,
                 const AivPlace *places = nullptr) {
        constexpr AivPosition route = aivsim::filler_of(from, to) == AIV_V    ? AIV_VECOUT
                                      : aivsim::emptier_of(from, to) == AIV_V ? AIV_VECIN
                                                                              : AIV_VECIN_OUT;
        const AivQueueSpec spec = {name,       route, AIV_UINT8, buffers,
                                   each_bytes, depth, pool,      places};
        queue = (aiv_new_queue)(aivsim::here(AIVC_SETUP), &spec);
        bytes = aivsim::whole_blocks(each_bytes);
    }

  private:
    /* After here(), since it can fault. */
    AivQueue *ready() const {
        if (!queue)
            aivc_misuse_queue(&aivc_state);
        return queue;
    }

    template <class T> LocalTensor<T> held(AivTensor buffer) const {
        return LocalTensor<T>(
            {buffer.offset_bytes, buffer.region, bytes, from == TPosition::GM ? to : from});
    }

    AivQueue *queue = nullptr;
    uint32_t bytes = 0;
    uint8_t unplaced = 0;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                      position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position, uint32_t = 4> class TBufPool;

} // namespace AscendC

namespace aivsim {

/* What TPipe and TBufPool share. Each gives the pool that it lays out, which for a TPipe is none.
 */
template <class Owner> class Allocator {
  public:
    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position> &buffer, uint32_t bytes) {
        const char *name = aivc_argument_text(0);
        AivCall at = here(AIVC_SETUP);
        AivTensor start = pool() ? (aiv_pool_buffer)(at, pool(), name, AIV_UINT8, bytes)
                                 : (aiv_init_buffer)(at, name, AIV_UINT8, bytes);
        buffer.span = {start.offset_bytes, start.region, whole_blocks(bytes), position};
        return true;
    }

    template <AscendC::TPosition from, AscendC::TPosition to, int32_t depth, auto mask>
    bool InitBuffer(AscendC::TQueBind<from, to, depth, mask> &queue, uint8_t buffers,
                    uint32_t bytes) {
        queue.lay_out(aivc_argument_text(0), pool(), buffers, bytes);
        return true;
    }

    /* Each buffer is a tuple of its address and its length. */
    template <class Queue, class Start, class Bytes, class... Others>
    bool InitBuffer(Queue &queue, const std::tuple<Start, Bytes> &first, const Others &...others) {
        const AivPlace places[] = {{int64_t(std::get<0>(first)), int64_t(std::get<1>(first))},
                                   {int64_t(std::get<0>(others)), int64_t(std::get<1>(others))}...};
        queue.lay_out(aivc_argument_text(0), pool(), 1 + sizeof...(others), places[0].bytes,
                      places);
        return true;
    }

    template <class Pool> bool InitBufPool(Pool &part, uint32_t bytes) {
        part.own = (aiv_init_pool)(here(AIVC_SETUP), pool(), bytes, nullptr);
        return true;
    }

    template <class Pool, class Other> bool InitBufPool(Pool &part, uint32_t bytes, Other &shared) {
        part.own = (aiv_init_pool)(here(AIVC_SETUP), pool(), bytes, &shared.own);
        return true;
    }

  private:
    AivPool *pool() {
        return static_cast<Owner *>(this)->laid_out();
    }
};

} // namespace aivsim

namespace AscendC {

template <TPosition position, uint32_t buffers>
class TBufPool : public aivsim::Allocator<TBufPool<position, buffers>> {
    static_assert(aivsim::is_vector_position(position), "aivsim: " AIVSIM_CUBE);

  public:
    void Reset() {
        (aiv_reset_pool)(aivsim::here(), &own);
    }

    AivPool *laid_out() {
        return &own;
    }

    AivPool own = {};
};

class TPipe : public aivsim::Allocator<TPipe> {
  public:
    TPipe() {
        Init();
    }

    /* Another name for the one that is open. */
    constexpr explicit TPipe(std::nullptr_t) {}

    TPipe(const TPipe &) = delete;

    ~TPipe() {
        if (open)
            Destroy();
    }

    void Init() {
        (aiv_open_pipe)(aivsim::here(AIVC_SETUP), aivsim::first_free_ub());
        open = true;
    }

    void Reset() {
        (aiv_reset_pipe)(aivsim::here());
    }

    void Destroy() {
        (aiv_destroy_pipe)(aivsim::here(AIVC_SETUP), true);
        open = false;
    }

    void DestroyWithoutPipeAll() {
        (aiv_destroy_pipe)(aivsim::here(AIVC_SETUP), false);
        open = false;
    }

    TEventID FetchEventID(HardEvent event) {
        return (aiv_fetch_event)(aivsim::here(), aivsim::setter_of(event),
                                 aivsim::waiter_of(event));
    }

    template <HardEvent event> TEventID FetchEventID() {
        return FetchEventID(event);
    }

    template <HardEvent event> TEventID AllocEventID() {
        return (aiv_alloc_event)(aivsim::here(AIVC_SETUP), aivsim::setter_of(event),
                                 aivsim::waiter_of(event));
    }

    template <HardEvent event> void ReleaseEventID(TEventID id) {
        (aiv_release_event)(aivsim::here(), aivsim::setter_of(event), aivsim::waiter_of(event), id);
    }

    constexpr AivPool *laid_out() const {
        return nullptr;
    }

  private:
    bool open = false;
};

template <class T, TPosition position> bool PopStackBuffer(LocalTensor<T> &tensor) {
    AivTensor rest = (aiv_rest_of_ub)(aivsim::here(), AIV_UINT8);
    uint32_t bytes = aiv_buffer_bytes(aivsim::kernel(), rest);
    tensor.span = {rest.offset_bytes, rest.region, bytes, position};
    return true;
}

#if __NPU_ARCH__ == 3510
inline MutexID AllocMutexID() {
    return (aiv_alloc_lock)(aivsim::here(AIVC_SETUP));
}

inline void ReleaseMutexID(MutexID id) {
    (aiv_release_lock)(aivsim::here(), id);
}
#endif

} // namespace AscendC

/* Ends the class of a pool that places its buffers by itself. */
#define EXTERN_IMPL_BUFPOOL(Pool, position, buffers)        \
  public:                                                   \
    void Init() {                                           \
        own = {}, placed = 0;                               \
    }                                                       \
    void Reset() {                                          \
        (aiv_reset_pool)(aivsim::here(), &own), placed = 0; \
    }                                                       \
    AscendC::TBufHandle GetBufHandle(uint8_t index) {       \
        return places + index;                              \
    }                                                       \
    void SetCurAddr(uint32_t address) {                     \
        own.used = address - own.start;                     \
    }                                                       \
    uint32_t GetCurAddr() const {                           \
        return own.start + own.used;                        \
    }                                                       \
    void SetCurBufSize(uint8_t count) {                     \
        placed = count;                                     \
    }                                                       \
    uint8_t GetCurBufSize() const {                         \
        return placed;                                      \
    }                                                       \
    AivPool own = {};                                       \
    AivPlace places[buffers] = {};                          \
    uint8_t placed = 0;                                     \
    static_assert(aivsim::is_vector_position(position), "aivsim: " AIVSIM_CUBE);

/* A pointer to the user's own TPipe would keep all of the object around it out of registers. */
inline AscendC::TPipe *GetTPipePtr() {
    static AscendC::TPipe open(nullptr);
    return &open;
}
