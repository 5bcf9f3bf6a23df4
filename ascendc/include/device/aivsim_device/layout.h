/* Shapes, strides and coordinates as tuples, which may nest. */
#pragma once

#include "aivsim_device/standard.h"

namespace AscendC {

#define AIVSIM_TUPLE(Name)                                                                 \
    template <class... Sizes> using Name = Std::tuple<Sizes...>;                           \
    template <class... Sizes> constexpr Name<Sizes...> Make##Name(const Sizes &...sizes) { \
        return {sizes...};                                                                 \
    }
AIVSIM_TUPLE(Shape)
AIVSIM_TUPLE(Stride)
AIVSIM_TUPLE(Coord)
#undef AIVSIM_TUPLE

} // namespace AscendC

namespace aivsim {

template <class S> AIVSIM_USERS_WORK constexpr size_t elements_of(const S &shape) {
    if constexpr (AscendC::Std::is_tuple_v<S>)
        return std::apply([](const auto &...axes) { return (elements_of(axes) * ... * 1); }, shape);
    else
        return shape;
}

/* One number for several axes is dealt to them, the first varying fastest. */
template <size_t axis = 0, class C, class S, class D>
AIVSIM_USERS_WORK constexpr size_t index_of(const C &place, const S &shape, const D &stride) {
    using std::get;
    if constexpr (!AscendC::Std::is_tuple_v<S>) {
        return place * stride;
    } else if constexpr (axis == std::tuple_size_v<S>) {
        return 0;
    } else if constexpr (AscendC::Std::is_tuple_v<C>) {
        return index_of(get<axis>(place), get<axis>(shape), get<axis>(stride)) +
               index_of<axis + 1>(place, shape, stride);
    } else {
        size_t size = elements_of(get<axis>(shape)),
               own = axis + 1 == std::tuple_size_v<S> ? size_t(place) : place % size;
        return index_of(own, get<axis>(shape), get<axis>(stride)) +
               index_of<axis + 1>(place / size, shape, stride);
    }
}

} // namespace aivsim

namespace AscendC {

template <class S, class D> class Layout {
  public:
    constexpr Layout(const S &shape = {}, const D &stride = {}) : shape(shape), stride(stride) {}

    constexpr const S &GetShape() const {
        return shape;
    }

    constexpr const D &GetStride() const {
        return stride;
    }

    template <class C> constexpr size_t operator()(const C &place) const {
        return aivsim::index_of(place, shape, stride);
    }

  private:
    S shape;
    D stride;
};

template <class S, class D> constexpr Layout<S, D> MakeLayout(const S &shape, const D &stride) {
    return {shape, stride};
}

template <class T> struct is_layout : std::false_type {};
template <class S, class D> struct is_layout<Layout<S, D>> : std::true_type {};
template <class T> constexpr bool is_layout_v = is_layout<T>::value;

template <class C, class S, class D>
constexpr size_t Crd2Idx(const C &place, const S &shape, const D &stride) {
    return aivsim::index_of(place, shape, stride);
}

template <class C, class S, class D>
constexpr size_t Crd2Idx(const C &place, const Layout<S, D> &layout) {
    return layout(place);
}

} // namespace AscendC
