/* Lists of tensors. A list's argument points at a table of 64-bit words in GM:
 *
 *     the offset in bytes of the addresses
 *     for each tensor: the rank, with a count in the upper half; then the dimensions. All have the
 *         first's rank. With a rank of 0 there is one such entry for all, and one word follows it
 *     each tensor's address
 */
#pragma once

#include "aivsim_device/tensors.h"

namespace AscendC {

template <class T> class TensorDesc {
  public:
    void SetShapeAddr(uint64_t *room) {
        shape = room;
    }

    uint64_t GetDim() const {
        return rank;
    }

    uint64_t GetIndex() const {
        return index;
    }

    uint64_t GetShape(uint32_t axis) const {
        return shape[axis];
    }

    T *GetDataPtr() const {
        return data;
    }

    GlobalTensor<T> GetDataObj() const {
        return aivsim::global_at(data);
    }

  private:
    friend class ListTensorDesc;
    uint64_t rank = 0, index = 0, *shape = nullptr;
    T *data = nullptr;
};

class ListTensorDesc {
  public:
    ListTensorDesc() = default;

    /* The lengths only bound what is parsed, and the table is always whole. */
    ListTensorDesc(void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) {
        Init(list);
    }

    void Init(void *list, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) {
        const uint64_t *table = static_cast<uint64_t *>(list);
        uint64_t words = table[0] / sizeof *table, first = table[1];
        entries = table + 1;
        addresses = table + words;
        rank = uint32_t(first);
        count = first >> 32 ? first >> 32 : (words - 1) / (rank ? rank + 1 : 2);
    }

    uint32_t GetSize() const {
        return count;
    }

    template <class T> T *GetDataPtr(uint32_t index) const {
        return reinterpret_cast<T *>(addresses[index]);
    }

    template <class T> void GetDesc(TensorDesc<T> &description, uint32_t index) const {
        description.rank = rank;
        description.index = index;
        description.data = GetDataPtr<T>(index);
        for (uint32_t axis = 0; description.shape && axis < rank; axis++)
            description.shape[axis] = entries[index * (rank + 1) + 1 + axis];
    }

  private:
    const uint64_t *entries = nullptr, *addresses = nullptr;
    uint32_t rank = 0, count = 0;
};

} // namespace AscendC
