/* Cooperative groups: the block, and groups within one warp. A tile of several warps is refused. */
#pragma once

#include "aivsim_device/debug.h"
#include "aivsim_device/simt/namespace.h"

namespace cooperative_groups {

/* The lanes of a group within a warp; or with none, the whole block. */
class thread_group {
  public:
    explicit thread_group(uint32_t lanes = 0) : lanes_(lanes) {}

    void sync() const {
        if (lanes_)
            aivc_simt_act<void>("fence.warp", 0, 0);
        else
            asc_syncthreads();
    }

    unsigned long long thread_rank() const {
        return lanes_ ? __popc(lanes_ & lanemask_lt())
                      : (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }

    unsigned long long num_threads() const {
        return lanes_ ? __popc(lanes_) : blockDim.x * blockDim.y * blockDim.z;
    }

    unsigned long long size() const {
        return num_threads();
    }

    uint32_t lanes() const {
        return lanes_ ?: ~0U;
    }

  private:
    uint32_t lanes_;
};

class thread_block : public thread_group {
  public:
    // clang-format off
    static void sync() { asc_syncthreads(); }
    static unsigned thread_rank() { return thread_group().thread_rank(); }
    static unsigned num_threads() { return thread_group().num_threads(); }
    static unsigned size() { return num_threads(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
    // clang-format on
};

inline thread_block this_thread_block() {
    return thread_block();
}

class coalesced_group : public thread_group {
  public:
    coalesced_group(uint32_t lanes, unsigned rank, unsigned count)
        : thread_group(lanes), rank_(rank), count_(count) {}

    // clang-format off
    void sync() const { aivc_simt_act<void>("fence.warp", 0, 0); }
    unsigned long long meta_group_rank() const { return rank_; }
    unsigned long long meta_group_size() const { return count_; }
    int any(int predicate) const { return (asc_ballot(predicate) & lanes()) != 0; }
    int all(int predicate) const { return !any(!predicate); }
    // clang-format on

    /* A bit for each rank. */
    unsigned ballot(int predicate) const {
        uint32_t votes = asc_ballot(predicate), packed = 0;
        for (uint32_t rest = lanes(), bit = 1; rest; rest &= rest - 1, bit <<= 1)
            packed |= votes & rest & -rest ? bit : 0;
        return packed;
    }

    template <class T> T shfl(T value, unsigned rank) const {
        return asc_shfl(value, __ffs(lanes_from(rank % size())) - 1);
    }

    template <class T> T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }

    template <class T> T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
    }

    /* Those of that rank and above. */
    uint32_t lanes_from(unsigned rank) const {
        uint32_t rest = lanes();
        for (; rank > 0; rank--)
            rest &= rest - 1;
        return rest;
    }

  private:
    unsigned rank_, count_;
};

inline coalesced_group coalesced_threads() {
    return {asc_activemask(), 0, 1};
}

template <unsigned Size, class Parent = void> class thread_block_tile : public coalesced_group {
    static_assert(
        Size > 0 && Size <= warpSize && (Size & (Size - 1)) == 0,
        "aivsim: a tile has a power of two of threads, and one of more than 32 is not modelled");

  public:
    template <class Other>
    thread_block_tile(const thread_block_tile<Size, Other> &same) : coalesced_group(same) {}

    explicit thread_block_tile(const thread_group &parent)
        : coalesced_group(~0U >> (warpSize - Size) << (laneid() & -Size),
                          parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}

    // clang-format off
    static unsigned thread_rank() { return laneid() % Size; }
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    unsigned ballot(int predicate) const { return (asc_ballot(predicate) & lanes()) >> (laneid() & -Size); }
    template <class T> T shfl(T value, unsigned rank) const { return asc_shfl(value, rank, Size); }
    template <class T> T shfl_up(T value, unsigned delta) const { return asc_shfl_up(value, delta, Size); }
    template <class T> T shfl_down(T value, unsigned delta) const { return asc_shfl_down(value, delta, Size); }
    template <class T> T shfl_xor(T value, unsigned bits) const { return asc_shfl_xor(value, bits, Size); }
    // clang-format on
};

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size, Parent>(static_cast<const thread_group &>(parent));
}

inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    assert(size > 0 && size <= warpSize && (size & (size - 1)) == 0);
    coalesced_group warp = {parent.lanes(), 0, 1};
    unsigned first = warp.thread_rank() & -size;
    return {warp.lanes_from(first) & ~warp.lanes_from(first + size),
            unsigned(parent.thread_rank() / size), unsigned((parent.size() + size - 1) / size)};
}

inline coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
    uint32_t chosen = asc_ballot(predicate) & parent.lanes(), others = parent.lanes() & ~chosen;
    bool splits = chosen && others;
    return {predicate ? chosen : others, splits && predicate, splits ? 2U : 1U};
}

} // namespace cooperative_groups
