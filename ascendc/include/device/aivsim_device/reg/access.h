/* The register API's loads and stores. Each is declared under its present name and its former one.
 */
#pragma once

#include "aivsim_device/reg/registers.h"

namespace aivsim::reg {

constexpr AivSimdForm Spread(AivSimdCode code, int bytes, int lane_bytes = 0) {
    return {uint8_t(code), uint8_t(Unsigned(bytes)), uint8_t(Unsigned(lane_bytes ?: bytes))};
}

template <typename U> constexpr AivSimdForm FormOf(LoadDist dist) {
    switch (dist) {
    case LoadDist::DIST_BRC_B8: return Spread(AIV_SIMD_LOAD_FIRST, 1);
    case LoadDist::DIST_BRC_B16: return Spread(AIV_SIMD_LOAD_FIRST, 2);
    case LoadDist::DIST_BRC_B32: return Spread(AIV_SIMD_LOAD_FIRST, 4);
    case LoadDist::DIST_US_B8: return Spread(AIV_SIMD_LOAD_TWICE, 1);
    case LoadDist::DIST_US_B16: return Spread(AIV_SIMD_LOAD_TWICE, 2);
    case LoadDist::DIST_DS_B8:
    case LoadDist::DIST_DINTLV_B8: return Spread(AIV_SIMD_LOAD_PAIRS, 1);
    case LoadDist::DIST_DS_B16:
    case LoadDist::DIST_DINTLV_B16: return Spread(AIV_SIMD_LOAD_PAIRS, 2);
    case LoadDist::DIST_DINTLV_B32: return Spread(AIV_SIMD_LOAD_PAIRS, 4);
    case LoadDist::DIST_UNPACK_B8: return Spread(AIV_SIMD_LOAD, 1, 2);
    case LoadDist::DIST_UNPACK_B16: return Spread(AIV_SIMD_LOAD, 2, 4);
    case LoadDist::DIST_UNPACK_B32: return Spread(AIV_SIMD_LOAD, 4, 8);
    case LoadDist::DIST_UNPACK4_B8: return Spread(AIV_SIMD_LOAD, 1, 4);
    case LoadDist::DIST_BLK: return Spread(AIV_SIMD_LOAD_BLOCK, 4);
    case LoadDist::DIST_E2B_B16: return Spread(AIV_SIMD_LOAD_SPREAD, 2);
    case LoadDist::DIST_E2B_B32: return Spread(AIV_SIMD_LOAD_SPREAD, 4);
    default: return kMoves<AIV_SIMD_LOAD, U, DST>;
    }
}

template <typename U> constexpr AivSimdForm FormOf(StoreDist dist) {
    switch (kSize<U> == 8 && dist == StoreDist::DIST_NORM_B32 ? StoreDist::DIST_NORM : dist) {
    case StoreDist::DIST_NORM_B8: return Spread(AIV_SIMD_STORE, 1);
    case StoreDist::DIST_NORM_B16: return Spread(AIV_SIMD_STORE, 2);
    case StoreDist::DIST_NORM_B32: return Spread(AIV_SIMD_STORE, 4);
    case StoreDist::DIST_FIRST_ELEMENT_B8: return Spread(AIV_SIMD_STORE_FIRST, 1);
    case StoreDist::DIST_FIRST_ELEMENT_B16: return Spread(AIV_SIMD_STORE_FIRST, 2);
    case StoreDist::DIST_FIRST_ELEMENT_B32: return Spread(AIV_SIMD_STORE_FIRST, 4);
    case StoreDist::DIST_PACK_B16: return Spread(AIV_SIMD_STORE, 1, 2);
    case StoreDist::DIST_PACK_B32: return Spread(AIV_SIMD_STORE, 2, 4);
    case StoreDist::DIST_PACK_B64: return Spread(AIV_SIMD_STORE, 4, 8);
    case StoreDist::DIST_PACK4_B32: return Spread(AIV_SIMD_STORE, 1, 4);
    case StoreDist::DIST_INTLV_B8: return Spread(AIV_SIMD_STORE_PAIRS, 1);
    case StoreDist::DIST_INTLV_B16: return Spread(AIV_SIMD_STORE_PAIRS, 2);
    case StoreDist::DIST_INTLV_B32: return Spread(AIV_SIMD_STORE_PAIRS, 4);
    default: return kMoves<AIV_SIMD_STORE, U, A>;
    }
}

template <typename T> inline uint64_t At(T *pointer, int64_t bytes = 0) {
    return reinterpret_cast<uint64_t>(pointer) + uint64_t(bytes);
}

/* The address of an access with a stride: the pointer moves on after it, or the access lies there.
 */
template <PostLiteral mode, typename T> inline uint64_t Stride(T *&pointer, int64_t bytes) {
    if constexpr (mode == PostLiteral::POST_MODE_NORMAL)
        return At(pointer, bytes);
    uint64_t address = At(pointer);
    pointer = reinterpret_cast<T *>(At(pointer, bytes));
    return address;
}

template <LoadDist dist, typename U> inline void LoadAt(U *dst, U *dst2, uint64_t address) {
    constexpr AivSimdForm form = FormOf<U>(U::REG_NUM == 2 ? LoadDist::DIST_NORM : dist);
    Issue(form, {{dst, dst2}, address});
}

template <StoreDist dist, typename U>
inline void StoreAt(uint64_t address, U *src, U *src2, MaskReg &mask) {
    constexpr AivSimdForm form = FormOf<U>(U::REG_NUM == 2 ? StoreDist::DIST_NORM : dist);
    constexpr bool masked = form.code == AIV_SIMD_STORE,
                   by_turns = form.code == AIV_SIMD_STORE_PAIRS;
    Issue(form,
          {{nullptr, nullptr, src, by_turns ? src2 : nullptr, nullptr, masked ? &mask : nullptr},
           address});
}

template <typename U>
inline void LoadBlocks(U &dst, uint64_t address, uint32_t stride, MaskReg &mask) {
    Issue(kMoves<AIV_SIMD_LOAD_STRIDED, U, 0>,
          {{&dst, nullptr, nullptr, nullptr, nullptr, &mask}, address, stride});
}

template <typename U>
inline void StoreBlocks(uint64_t address, U &src, uint32_t stride, MaskReg &mask) {
    Issue(kMoves<AIV_SIMD_STORE_STRIDED, U, 0>,
          {{nullptr, nullptr, &src, nullptr, nullptr, &mask}, address, stride});
}

inline void LoadMask(MaskDist dist, MaskReg &mask, uint64_t address) {
    Issue(Plain(AIV_SIMD_LOAD_MASK, AIV_BOOL, int(dist)), {{&mask}, address});
}

inline void StoreMask(MaskDist dist, uint64_t address, MaskReg &mask) {
    Issue(Spread(AIV_SIMD_STORE_MASK, dist == MaskDist::DIST_PACK ? 2 : 1),
          {{nullptr, nullptr, &mask}, address});
}

inline void Unaligned(AivSimdForm form, const void *dst, const void *src, const UnalignReg *carrier,
                      uint64_t address, uint64_t count = 0) {
    Issue(form, {{dst, nullptr, src, nullptr, nullptr, nullptr, carrier->name}, address, count});
}

template <AivSimdCode code, typename T, typename U, typename V, int data>
constexpr AivSimdForm ByIndex() {
    static_assert(
        INTEGERS >> kType<V> & 1 &&
            (sizeof(T) == 8 ? kSize<V> >= 4 : kSize<V> == (sizeof(T) < 4 ? 2 : 4)),
        "aivsim: the indices have 16 bits for elements of 1 or 2 bytes, and else 32; or 64 for 8");
    return {code, Unsigned(sizeof(T)), Unsigned(kSize<V>), 0, 0, 0, kPairs<U, data> | kPairs<V, B>};
}

} // namespace aivsim::reg

namespace AscendC::Reg {

/* A call whose body is one statement of aivsim::reg. */
#define AIVSIM_REG_CALL(...)         \
    {                                \
        using namespace aivsim::reg; \
        __VA_ARGS__;                 \
    }
#define AIVSIM_REG_T typename T = DefaultType
#define AIVSIM_REG_POST(pointer, bytes) aivsim::reg::Stride<postMode>(pointer, int64_t(bytes))
#define AIVSIM_REG_UPDATES PostLiteral postMode = PostLiteral::POST_MODE_UPDATE

// clang-format off
#define AIVSIM_REG_LOADS(Name)                                                                             \
    template <AIVSIM_REG_T, LoadDist dist = LoadDist::DIST_NORM, typename U>                               \
    inline void Name(U &dstReg, T *srcAddr)                                                     \
        AIVSIM_REG_CALL(LoadAt<dist, U>(&dstReg, nullptr, At(srcAddr)))                                    \
    template <AIVSIM_REG_T, LoadDist dist = LoadDist::DIST_NORM, typename U>                               \
    inline void Name(U &dstReg, T *srcAddr, AddrReg offset)                                     \
        AIVSIM_REG_CALL(LoadAt<dist, U>(&dstReg, nullptr, At(srcAddr, offset.bytes)))                      \
    template <AIVSIM_REG_T, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, typename U>         \
    inline void Name(U &dstReg, T *&srcAddr, int32_t stride)                                    \
        AIVSIM_REG_CALL(LoadAt<dist, U>(&dstReg, nullptr, AIVSIM_REG_POST(srcAddr, stride * sizeof(T))))       \
    template <AIVSIM_REG_T, LoadDist dist, typename U>                                                     \
    inline void Name(U &dstReg0, U &dstReg1, T *srcAddr, AddrReg offset = {})                   \
        AIVSIM_REG_CALL(LoadAt<dist>(&dstReg0, &dstReg1, At(srcAddr, offset.bytes)))                       \
    template <AIVSIM_REG_T, PostLiteral postMode, LoadDist dist, typename U>                               \
    inline void Name(U &dstReg0, U &dstReg1, T *&srcAddr, int32_t stride)                       \
        AIVSIM_REG_CALL(LoadAt<dist>(&dstReg0, &dstReg1, AIVSIM_REG_POST(srcAddr, stride * sizeof(T))))        \
    template <AIVSIM_REG_T, DataCopyMode dataMode, typename U>                                             \
    inline void Name(U &dstReg, T *srcAddr, uint32_t blockStride, MaskReg &mask)                \
        AIVSIM_REG_CALL(LoadBlocks(dstReg, At(srcAddr), blockStride, mask))                                \
    template <AIVSIM_REG_T, DataCopyMode dataMode, PostLiteral postMode, typename U>                       \
    inline void Name(U &dstReg, T *&srcAddr, uint32_t blockStride, uint32_t repeatStride,       \
                            MaskReg &mask)                                                             \
        AIVSIM_REG_CALL(LoadBlocks(dstReg, AIVSIM_REG_POST(srcAddr, int32_t(repeatStride * 32)), blockStride, mask)) \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                         \
    inline void Name(MaskReg &mask, T *srcAddr)                                                 \
        AIVSIM_REG_CALL(LoadMask(dist, mask, At(srcAddr)))                                                 \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                         \
    inline void Name(MaskReg &mask, T *srcAddr, AddrReg offset)                                 \
        AIVSIM_REG_CALL(LoadMask(dist, mask, At(srcAddr, offset.bytes)))                                   \
    template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                   \
    inline void Name(MaskReg &mask, T *&srcAddr, int32_t bytes)                                 \
        AIVSIM_REG_CALL(LoadMask(dist, mask, AIVSIM_REG_POST(srcAddr, bytes)))
AIVSIM_REG_LOADS(LoadAlign)
AIVSIM_REG_LOADS(DataCopy)
#undef AIVSIM_REG_LOADS

#define AIVSIM_REG_STORES(Name)                                                                            \
    template <AIVSIM_REG_T, StoreDist dist = StoreDist::DIST_NORM, typename U>                             \
    inline void Name(T *dstAddr, U &srcReg, MaskReg &mask)                                      \
        AIVSIM_REG_CALL(StoreAt<dist>(At(dstAddr), &srcReg, &srcReg, mask))                                \
    template <AIVSIM_REG_T, StoreDist dist = StoreDist::DIST_NORM, typename U>                             \
    inline void Name(T *dstAddr, U &srcReg, AddrReg offset, MaskReg &mask)                      \
        AIVSIM_REG_CALL(StoreAt<dist>(At(dstAddr, offset.bytes), &srcReg, &srcReg, mask))                  \
    template <AIVSIM_REG_T, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, typename U>       \
    inline void Name(T *&dstAddr, U &srcReg, int32_t stride, MaskReg &mask)                     \
        AIVSIM_REG_CALL(StoreAt<dist>(AIVSIM_REG_POST(dstAddr, stride * sizeof(T)), &srcReg, &srcReg, mask))   \
    template <AIVSIM_REG_T, StoreDist dist, typename U>                                                    \
    inline void Name(T *dstAddr, U &srcReg0, U &srcReg1, MaskReg &mask)                         \
        AIVSIM_REG_CALL(StoreAt<dist>(At(dstAddr), &srcReg0, &srcReg1, mask))                              \
    template <AIVSIM_REG_T, StoreDist dist, typename U>                                                    \
    inline void Name(T *dstAddr, U &srcReg0, U &srcReg1, AddrReg offset, MaskReg &mask)         \
        AIVSIM_REG_CALL(StoreAt<dist>(At(dstAddr, offset.bytes), &srcReg0, &srcReg1, mask))                \
    template <AIVSIM_REG_T, DataCopyMode dataMode, typename U>                                             \
    inline void Name(T *dstAddr, U &srcReg, uint32_t blockStride, MaskReg &mask)                \
        AIVSIM_REG_CALL(StoreBlocks(At(dstAddr), srcReg, blockStride, mask))                               \
    template <AIVSIM_REG_T, DataCopyMode dataMode, PostLiteral postMode, typename U>                       \
    inline void Name(T *&dstAddr, U &srcReg, uint32_t blockStride, uint32_t repeatStride,       \
                            MaskReg &mask)                                                             \
        AIVSIM_REG_CALL(StoreBlocks(AIVSIM_REG_POST(dstAddr, int32_t(repeatStride * 32)), srcReg, blockStride, mask)) \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                         \
    inline void Name(T *dstAddr, MaskReg &mask, AddrReg offset = {})                            \
        AIVSIM_REG_CALL(StoreMask(dist, At(dstAddr, offset.bytes), mask))                                  \
    template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                   \
    inline void Name(T *&dstAddr, MaskReg &mask, int32_t bytes)                                 \
        AIVSIM_REG_CALL(StoreMask(dist, AIVSIM_REG_POST(dstAddr, bytes), mask))
AIVSIM_REG_STORES(StoreAlign)
AIVSIM_REG_STORES(DataCopy)
#undef AIVSIM_REG_STORES

#define AIVSIM_REG_BY_INDEX(Gather, Scatter)                                                               \
    template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename T3, typename T4> \
    inline void Gather(T3 &dstReg, T1 *baseAddr, T4 &index, MaskReg &mask)                      \
        AIVSIM_REG_CALL(Issue(ByIndex<AIV_SIMD_GATHER, T1, T3, T4, DST>(),                                 \
                          {{&dstReg, nullptr, nullptr, &index, nullptr, &mask}, At(baseAddr)}))        \
    template <AIVSIM_REG_T, typename U, typename S>                                                        \
    inline void Gather##B(U &dstReg, T *baseAddr, S &index, MaskReg &mask)                      \
        AIVSIM_REG_CALL(Issue(Spread(AIV_SIMD_GATHER_BLOCKS, 4),                                           \
                          {{&dstReg, nullptr, nullptr, &index, nullptr, &mask}, At(baseAddr)}))        \
    template <AIVSIM_REG_T, typename U = DefaultType, typename S, typename V>                              \
    inline void Scatter(T *baseAddr, S &srcReg, V &index, MaskReg &mask)                        \
        AIVSIM_REG_CALL(Issue(ByIndex<AIV_SIMD_SCATTER, T, S, V, A>(),                                     \
                          {{nullptr, nullptr, &srcReg, &index, nullptr, &mask}, At(baseAddr)}))
AIVSIM_REG_BY_INDEX(Gather, Scatter)
AIVSIM_REG_BY_INDEX(DataCopyGather, DataCopyScatter)
#undef AIVSIM_REG_BY_INDEX

#define AIVSIM_REG_UNALIGNED(Load, Store)                                                                  \
    template <typename T>                                                                              \
    inline void Load##Pre(UnalignReg &ureg, T *srcAddr, AddrReg offset = {})                    \
        AIVSIM_REG_CALL(Unaligned(Plain(AIV_SIMD_PRIME), nullptr, nullptr, &ureg, At(srcAddr, offset.bytes))) \
    template <AIVSIM_REG_T, typename U>                                                                    \
    inline void Load(U &dstReg, UnalignReg &ureg, T *srcAddr)                                   \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_LOAD_UNALIGNED, U, DST>, &dstReg, nullptr, &ureg,        \
                              At(srcAddr), kLanes<U>))                                                 \
    template <AIVSIM_REG_T, AIVSIM_REG_UPDATES, typename U>                                                    \
    inline void Load(U &dstReg, UnalignReg &ureg, T *&srcAddr, uint32_t stride)                 \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_LOAD_UNALIGNED, U, DST>, &dstReg, nullptr, &ureg,        \
                              AIVSIM_REG_POST(srcAddr, stride * sizeof(T)), stride))                       \
    template <AIVSIM_REG_T, typename U>                                                                    \
    inline void Load(U &dstReg, UnalignReg &ureg, T *&srcAddr, AddrReg &offset, uint32_t)       \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_LOAD_UNALIGNED, U, DST, 0, 1>, &dstReg, nullptr, &ureg,  \
                              At(srcAddr, offset.bytes)))                                              \
    template <AIVSIM_REG_T, AIVSIM_REG_UPDATES, typename U>                                                    \
    inline void Store(T *&dstAddr, U &srcReg, UnalignReg &ureg, uint32_t count)                 \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_STORE_UNALIGNED, U, A>, nullptr, &srcReg, &ureg,         \
                              AIVSIM_REG_POST(dstAddr, count * sizeof(T)), count))                         \
    template <AIVSIM_REG_T, AIVSIM_REG_UPDATES, typename U>                                            \
    inline void Store(T *dstAddr, U &srcReg, UnalignReg &ureg, AddrReg &offset)                        \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_STORE_UNALIGNED, U, A>, nullptr, &srcReg, &ureg,     \
                                  At(dstAddr, offset.bytes), kLanes<U>),                               \
                        offset.bytes += postMode == PostLiteral::POST_MODE_UPDATE ? 256 : 0)           \
    template <AIVSIM_REG_T, AIVSIM_REG_UPDATES, typename U>                                            \
    inline void Store(T *dstAddr, U &srcReg, UnalignReg &ureg)                                         \
        AIVSIM_REG_CALL(Unaligned(kMoves<AIV_SIMD_STORE_COUNTED, U, A, 0, postMode == PostLiteral::POST_MODE_NORMAL>, \
                                  nullptr, &srcReg, &ureg, At(dstAddr)))                               \
    template <typename T>                                                                              \
    inline void Store##Post(T *dstAddr, UnalignReg &ureg, AddrReg offset)                              \
        AIVSIM_REG_CALL(Unaligned(Plain(AIV_SIMD_FLUSH), nullptr, nullptr, &ureg, At(dstAddr, offset.bytes))) \
    template <typename T>                                                                              \
    inline void Store##Post(T *dstAddr, UnalignReg &ureg)                                              \
        AIVSIM_REG_CALL(Unaligned(Plain(AIV_SIMD_FLUSH, AIV_BOOL, 1), nullptr, nullptr, &ureg, At(dstAddr))) \
    template <typename T>                                                                              \
    inline void Store(T *&dstAddr, MaskReg &mask, UnalignReg &ureg)                             \
        AIVSIM_REG_CALL(Unaligned(Spread(AIV_SIMD_STORE_MASK_UNALIGNED, sizeof(T)), nullptr, &mask, &ureg, \
                              aivsim::reg::Stride<PostLiteral::POST_MODE_UPDATE>(dstAddr, 32 / sizeof(T)))) \
    template <typename T, AIVSIM_REG_UPDATES>                                                              \
    inline void Store##Post(T *&dstAddr, UnalignReg &ureg, int32_t stride)                      \
        AIVSIM_REG_CALL(Unaligned(Plain(AIV_SIMD_FLUSH), nullptr, nullptr, &ureg,                          \
                              AIVSIM_REG_POST(dstAddr, stride * sizeof(T))))
AIVSIM_REG_UNALIGNED(LoadUnAlign, StoreUnAlign)
AIVSIM_REG_UNALIGNED(DataCopyUnAlign, DataCopyUnAlign)
#undef AIVSIM_REG_UNALIGNED
// clang-format on

#undef AIVSIM_REG_UPDATES
#undef AIVSIM_REG_POST
#undef AIVSIM_REG_T
#undef AIVSIM_REG_CALL

template <typename T = DefaultType, typename U> inline void Load(U &dstReg, T *srcAddr) {
    UnalignReg carrier;
    LoadUnAlignPre(carrier, srcAddr);
    LoadUnAlign(dstReg, carrier, srcAddr);
}

template <typename T = DefaultType, typename U>
inline void Store(T *dstAddr, U &srcReg, uint32_t count = aivsim::reg::kLanes<U>) {
    UnalignReg carrier;
    StoreUnAlign(dstAddr, srcReg, carrier, count);
    StoreUnAlignPost(dstAddr, carrier, 0);
}

} // namespace AscendC::Reg
