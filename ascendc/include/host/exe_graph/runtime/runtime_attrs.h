/* An operator's attributes, by their place in its OpDef. */
#pragma once

#include "../../graph/types.h"

namespace gert {

class ContinuousVector {
  public:
    size_t GetSize() const {
        return vector_.size;
    }
    size_t GetCapacity() const {
        return vector_.capacity;
    }
    const void *GetData() const {
        return vector_.data;
    }
    void *MutableData() {
        return vector_.data;
    }

  private:
    AivHostVector vector_;
};

template <class T> class TypedContinuousVector : public ContinuousVector {
  public:
    const T *GetData() const {
        return static_cast<const T *>(ContinuousVector::GetData());
    }
    T *MutableData() {
        return static_cast<T *>(ContinuousVector::MutableData());
    }
};

class ContinuousVectorVector {
  public:
    size_t GetSize() const {
        return lists_.GetSize();
    }
    const ContinuousVector *Get(size_t i) const {
        return i < GetSize() ? lists_.GetData() + i : nullptr;
    }

  private:
    TypedContinuousVector<ContinuousVector> lists_;
};

class RuntimeAttrs {
  public:
    size_t GetAttrNum() const {
        return values_.GetSize();
    }

    template <class T> const T *GetAttrPointer(size_t i) const {
        return i < GetAttrNum() ? static_cast<const T *>(values_.GetData()[i]) : nullptr;
    }

    const int64_t *GetInt(size_t i) const {
        return GetAttrPointer<int64_t>(i);
    }
    const float *GetFloat(size_t i) const {
        return GetAttrPointer<float>(i);
    }
    const bool *GetBool(size_t i) const {
        return GetAttrPointer<bool>(i);
    }
    const char *GetStr(size_t i) const {
        return GetAttrPointer<char>(i);
    }
    const auto *GetListInt(size_t i) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(i);
    }
    const auto *GetListFloat(size_t i) const {
        return GetAttrPointer<TypedContinuousVector<float>>(i);
    }
    const auto *GetListListInt(size_t i) const {
        return GetAttrPointer<ContinuousVectorVector>(i);
    }

  private:
    TypedContinuousVector<const void *> values_;
};

} // namespace gert
