/* The chip as its platform file describes it. Of the cube unit, only the count of cores is known.
 */
#pragma once

#include "../aivsim_host/library.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
  public:
    const AivHostPlatform &Chip() const {
        return chip_;
    }

    uint32_t GetCoreNum() const {
        return chip_.vector_cores;
    }
    uint32_t GetCoreNumWithLock() const {
        return GetCoreNum();
    }
    uint32_t GetCoreNumByType(const std::string &type) const {
        return type == "VectorCore" || type == "MIX_AIV" ? chip_.vector_cores : chip_.cube_cores;
    }

    /* A memory that is not modelled has no bytes. */
    void GetLocalMemSize(const LocalMemType &memory, uint64_t &bytes) const {
        bytes = memory == LocalMemType::UB   ? chip_.ub_bytes
                : memory == LocalMemType::L2 ? chip_.l2_bytes
                                             : 0;
    }

    bool GetPlatformRes(const std::string &section, const std::string &key,
                        std::string &value) const {
        const std::pair<const char *, std::string> entries[] = {
            {"version.SoC_version", chip_.name},
            {"version.Short_SoC_version", chip_.family},
            {"version.NpuArch", std::to_string(chip_.arch)},
            {"SoCInfo.ai_core_cnt", std::to_string(chip_.cube_cores)},
            {"SoCInfo.cube_core_cnt", std::to_string(chip_.cube_cores)},
            {"SoCInfo.vector_core_cnt", std::to_string(chip_.vector_cores)},
            {"SoCInfo.l2_size", std::to_string(chip_.l2_bytes)},
            {"AICoreSpec.ub_size", std::to_string(chip_.ub_bytes)},
            {"AICoreSpec.ubblock_size", "32"}};
        const std::string name = section + "." + key;
        for (const auto &entry : entries)
            if (name == entry.first) {
                value = entry.second;
                return true;
            }
        return false;
    }

    bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                                std::string &value) const {
        return GetPlatformRes(section, key, value);
    }

  private:
    AivHostPlatform chip_;
};

} // namespace fe
