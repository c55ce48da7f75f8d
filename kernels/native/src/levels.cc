// Finds the instruction sets that this CPU has, and whose registers the operating system saves.
#include "kernels.h"
#include "system.h"

#ifdef __aarch64__

extern const Kernels DOTPROD_KERNELS, I8MM_KERNELS;

const Kernels* kernelsAt(Level level) {
  if (!hasDotProduct()) return nullptr;
  if (level == DotProd) return &DOTPROD_KERNELS;
  return level == I8mm && hasI8mm() ? &I8MM_KERNELS : nullptr;
}

#else

#include <cpuid.h>

extern const Kernels AVX2_KERNELS, AVXVNNI_KERNELS, AVX512_KERNELS, AMX_KERNELS;

namespace {

/** The bits of XCR0 for each set of registers. */
constexpr uint32_t YMM_STATE = 0x6, ZMM_STATE = 0xE0, TILE_STATE = 0x60000;

struct Leaf {
  uint32_t eax = 0, ebx = 0, ecx = 0, edx = 0;
  Leaf(int leaf, int subleaf) { __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx); }
};

bool hasAll(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

uint32_t savedState() {
  uint32_t low, high;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

}  // namespace

const Kernels* kernelsAt(Level level) {
  if (!hasAll(Leaf(1, 0).ecx, bit_OSXSAVE | bit_AVX | bit_FMA)) return nullptr;
  const Leaf features(7, 0);
  const uint32_t state = savedState();
  if (!hasAll(state, YMM_STATE) || !hasAll(features.ebx, bit_AVX2)) return nullptr;
  if (level == Avx2) return &AVX2_KERNELS;
  if (level == AvxVnni) return features.eax >= 1 && hasAll(Leaf(7, 1).eax, bit_AVXVNNI) ? &AVXVNNI_KERNELS : nullptr;

  const bool hasAvx512 = hasAll(state, ZMM_STATE) && hasAll(features.ecx, bit_AVX512VNNI) &&
                         hasAll(features.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
  if (!hasAvx512) return nullptr;
  if (level == Avx512) return &AVX512_KERNELS;

  const bool hasAmx = hasAll(state, TILE_STATE) && hasAll(features.edx, bit_AMXTILE | bit_AMXINT8) &&
                      hasAll(features.ecx, bit_AVX512VBMI);
  return level == Amx && hasAmx && requestAmx() ? &AMX_KERNELS : nullptr;
}

#endif
