/* Static tensors: the kernel lays out UB by itself, with no TPipe. */
#pragma once

#include <aivsim/pipe.h>

#include "aivsim_device/tensors.h"

namespace AscendC {

template <Hardware memory = Hardware::UB> class LocalMemAllocator {
    static_assert(memory == Hardware::UB, "aivsim: " AIVSIM_CUBE);

  public:
    uint32_t GetCurAddr() const {
        return next;
    }

    /* Each follows the last, with no rounding. */
    template <TPosition position, class T> LocalTensor<T> Alloc(uint32_t count) {
        LocalTensor<T> tensor(position, next, count);
        (aiv_name_buffer)(aivsim::here(AIVC_SETUP), aivc_argument_text(AIVC_ASSIGNED),
                          aiv_local(AIV_UINT8, next), tensor.span.bytes);
        next += tensor.span.bytes;
        return tensor;
    }

    template <TPosition position, class T, uint32_t count> LocalTensor<T> Alloc() {
        return Alloc<position, T>(count);
    }

    template <class T> LocalTensor<T> Alloc(uint32_t count) {
        return Alloc<TPosition::VECCALC, T>(count);
    }

    template <class T, uint32_t count> LocalTensor<T> Alloc() {
        return Alloc<T>(count);
    }

  private:
    uint32_t next = aivsim::first_free_ub();
};

} // namespace AscendC
