/* What a tiling asks about the chip. */
#pragma once

#include "../../platform/platform_infos_def.h"
#include "../../platform/soc_spec.h"

#ifdef AIVSIM_PROGRAM
#include "aivsim_runtime/calls.h"
#endif

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_55,
    ASCEND910_95 = ASCEND950,
    ASCEND910_93 = 11,
    MC62 = 17,
    KIRINX90 = 19,
    KIRIN9030,
    ASCEND350 = 22,
    RESERVED_VERSION = 99999
};

class PlatformAscendC {
  public:
    explicit PlatformAscendC(fe::PlatFormInfos *platform) : platform_(platform) {}

    uint32_t GetCoreNum() const {
        return platform_->GetCoreNum();
    }
    uint32_t GetCoreNumAiv() const {
        return platform_->Chip().vector_cores;
    }
    uint32_t GetCoreNumAic() const {
        return platform_->Chip().cube_cores;
    }
    uint32_t GetCoreNumVector() const {
        return 0;
    } /* the 310P's cores of a second kind */
    uint32_t GetVecRegLen() const {
        return platform_->Chip().register_bytes;
    }
    uint32_t GetLibApiWorkSpaceSize() const {
        return platform_->Chip().system_workspace_bytes;
    }
    NpuArch GetCurNpuArch() const {
        return static_cast<NpuArch>(platform_->Chip().arch);
    }

    /* The 910_93 parts answer as the 910B does. */
    SocVersion GetSocVersion() const {
        switch (GetCurNpuArch()) {
        case NpuArch::DAV_1001: return SocVersion::ASCEND910;
        case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
        case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
        case NpuArch::DAV_3003: return SocVersion::KIRINX90;
        case NpuArch::DAV_3113: return SocVersion::KIRIN9030;
        case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
        case NpuArch::DAV_3510: return SocVersion::ASCEND950;
        default: return SocVersion::RESERVED_VERSION;
        }
    }

    void GetCoreMemSize(const CoreMemType &memory, uint64_t &bytes) const {
        platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(memory), bytes);
        if (memory == CoreMemType::UB)
            bytes -= platform_->Chip().ub_withheld_bytes + reserved_bytes_;
    }

    void ReserveLocalMemory(ReservedSize size) {
        reserved_bytes_ = 8192 << static_cast<int>(size);
    }

    /* How many blocks of one cube core, with its vector cores, hold that many slices. */
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        uint32_t each = cube_cores && vector_cores > cube_cores ? vector_cores / cube_cores : 1;
        return (slices + each - 1) / each;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        return CalcTschNumBlocks(slices, cube_cores, vector_cores);
    }

  private:
    fe::PlatFormInfos *platform_;
    uint32_t reserved_bytes_ = 0;
};

struct PlatformAscendCManager {
    /* The chip of the call in progress, whatever part is named. */
    static PlatformAscendC *GetInstance(const char * = nullptr) {
        static PlatformAscendC instance(nullptr);
#ifdef AIVSIM_PROGRAM
        auto *chip = const_cast<AivHostPlatform *>(aivsim_platform());
#else
        AivHostServices *services = AIV_HOST_LIBRARY.services;
        if (!services)
            return nullptr;
        auto *chip = &services->call->platform;
#endif
        instance = PlatformAscendC(reinterpret_cast<fe::PlatFormInfos *>(chip));
        return &instance;
    }
};

} // namespace platform_ascendc
