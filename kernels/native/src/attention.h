// Grouped-query attention over a cache of sheets. All its sums are of integers, so a row's result does not depend on
// which slots hold its history, nor on the rows beside it.
#pragma once
#include <string.h>

#include "pool.h"
#include "vectors.h"

namespace {

/** Queries of one KV head that go through the cache together. */
constexpr int BLOCK_QUERIES = 6;
constexpr int BLOCKS_A_TASK = 16;
/** The largest share is two to this, just under which it fits in 16 bits. */
constexpr int SHARE_BITS = 15;
/** Shares that add up to more might overflow a sum of products with 8-bit values. */
constexpr int32_t MAX_TOTAL = 1 << 24;

/** One head of a row's inputs, after RoPE if it `turns`, and rotated. */
inline Run headOf(const Attention& call, size_t row, int head, bool turns) {
  Run run = Run::at(call.inputs + (row * (call.heads + 2 * call.kvHeads) + head) * RUN);
  if (turns && call.turns) {
    const Run turn = Run::at(call.turns + row * RUN);
    UNROLLED for (int at = 0; at < 2; at++) {
      const Floats first = run.parts[at], second = run.parts[at + 2];
      run.parts[at] = first * turn.parts[at] - second * turn.parts[at + 2];
      run.parts[at + 2] = second * turn.parts[at] + first * turn.parts[at + 2];
    }
  }
  return run.rotated();
}

HOT void storeRow(const Attention& call, int row, int head) {
  Sheet& sheet = call.cache[(size_t)(call.slots[row] / LANES) * call.kvHeads + head];
  const int lane = call.slots[row] % LANES;
  int8_t bytes[RUN];
  const Run key = headOf(call, row, call.heads + head, true);
  sheet.keyScales[lane] = stepFor(key.peaks());
  sheet.keySums[lane] = total(key.quantise(sheet.keyScales[lane], 0, bytes));
  for (int quad = 0; quad < RUN / 4; quad++) memcpy(sheet.keys[quad][lane], bytes + 4 * quad, 4);
  const Run value = headOf(call, row, call.heads + call.kvHeads + head, false);
  value.quantise(sheet.valueScales[lane] = stepFor(value.peaks()), 0, bytes);
  for (int channel = 0; channel < RUN; channel++) sheet.values[lane / 2][channel][lane % 2] = bytes[channel];
}

/** QUERIES queries of one KV head. They are counted by row, and then by the heads that share it. */
template <int QUERIES>
class Block {
 public:
  Block(const Attention& call, int kvHead, int firstQuery) : call(call), kvHead(kvHead) {
    const int group = call.heads / call.kvHeads;
    for (int query = 0; query < QUERIES; query++) {
      const size_t row = (firstQuery + query) / group, head = kvHead * group + (firstQuery + query) % group;
      const Run run = headOf(call, row, head, true);
      const float step = stepFor(run.peaks());
      run.quantise(step, ZERO_POINT, bytes[query]);
      // Two rotations lengthen a product by RUN, and attention divides it by the root of that.
      steps[query] = step * LOG2_E / (RUN * 8);
      sights[query] = call.sights + row * call.sheets;
      outputs[query] = call.outputs + (row * call.heads + head) * RUN;
    }
    const size_t room = call.sheets + SCORE_VECTORS;
    scores = (float(*)[QUERIES][LANES])threadScratch(room * (sizeof *scores + sizeof *shares + sizeof *seen));
    shares = (int16_t(*)[QUERIES][LANES])(scores + room);
    seen = (int32_t*)(shares + room);
    for (int sheet = 0; sheet < call.sheets; sheet++) {
      uint16_t any = 0;
      UNROLLED for (int query = 0; query < QUERIES; query++) any |= sights[query][sheet];
      if (any) seen[count++] = sheet;
    }
    for (int spare = 0; spare < SCORE_VECTORS; spare++) seen[count + spare] = count > 0 ? seen[count - 1] : 0;
  }

  /** `isCold` where the sheets are not in the processor's cache yet. */
  void attend(bool isCold) {
    for (int first = 0; first < QUERIES; first += SCORE_ROWS)
      withCount<(QUERIES < SCORE_ROWS ? QUERIES : SCORE_ROWS)>(
          QUERIES - first, [&](auto size) { score<size.value>(first, isCold && first == 0); });
    for (int query = 0; query < QUERIES; query++) share(query);
    for (int channel = 0; channel < RUN; channel += MIX_VECTORS * LANES) mix(channel);
    for (int query = 0; query < QUERIES; query++) Run::at(outputs[query]).rotated().storeAt(outputs[query]);
  }

 private:
  const Attention& call;
  const int kvHead;
  alignas(64) uint8_t bytes[QUERIES][RUN];
  /** What one unit of each query's sums is worth: first of its scores, and then of its output. */
  float steps[QUERIES];
  const uint16_t* sights[QUERIES];
  float* outputs[QUERIES];
  /** The `count` sheets of which some query sees a slot. Scores and shares are in their order. */
  int32_t* seen;
  int count = 0;
  /** In base 2. */
  float (*scores)[QUERIES][LANES];
  int16_t (*shares)[QUERIES][LANES];

  const Sheet& sheetAt(int at) const { return call.cache[(size_t)seen[at] * call.kvHeads + kvHead]; }

  template <int ROWS>
  HOT void score(int first, bool isCold) {
    for (int at = 0; at < count; at += SCORE_VECTORS) {
      const Sheet* sheets[SCORE_VECTORS];
      UNROLLED for (int vector = 0; vector < SCORE_VECTORS; vector++) {
        sheets[vector] = &sheetAt(at + vector);
        for (size_t line = 0; isCold && line < sizeof(Sheet); line += CACHE_LINE)
          __builtin_prefetch((const char*)&sheetAt(least(at + vector + 4, count)) + line, 0, 2);
      }
      Sums<ROWS, SCORE_VECTORS> sums;
      sums.each([&](Ints& sum, int, int vector) { sum = startOfSums(sheets[vector]->keySums); });
      _Pragma("GCC unroll 1") for (int quad = 0; quad < RUN / 4; quad++)
        sums.add(bytes[first] + 4 * quad, [&](int vector) { return sheets[vector]->keys[quad]; });
      auto* to = scores + at;
      sums.each([&](Ints& sum, int row, int vector) {
        store(to[vector][first + row], toFloats(sum) * load(sheets[vector]->keyScales));
      });
    }
  }

  /** Softmax, with each slot's scale of values folded in. */
  HOT void share(int query) {
    const uint16_t* sight = sights[query];
    const int sheets = count;
    Floats best = splat(HIDDEN), valuePeaks = splat(0);
    for (int at = 0; at < sheets; at++) {
      Floats score = load(scores[at][query]), scale = load(sheetAt(at).valueScales);
      if (const uint16_t lanes = sight[seen[at]]; lanes != UINT16_MAX) {
        store(scores[at][query], score = choose(lanes, score, splat(HIDDEN)));
        scale = choose(lanes, scale, splat(0));
      }
      best = larger(best, score);
      valuePeaks = larger(valuePeaks, scale);
    }
    const float valuePeak = largest(valuePeaks);
    const Floats top = splat(largest(best)), step = splat(steps[query]), perPeak = splat(1 / valuePeak);
    const auto shareAs = [&](float bits) {
      Ints sums = splatInt(0);
      for (int at = 0; at < sheets; at++) {
        const Floats weight = twoToThe(fma(load(scores[at][query]) - top, step, splat(bits)));
        sums = add(sums, rounded(weight));
        storeWords(shares[at][query], rounded(weight * perPeak * load(sheetAt(at).valueScales)));
      }
      return total(sums);
    };
    int32_t whole = shareAs(SHARE_BITS);
    for (int bits = SHARE_BITS - 1; whole > MAX_TOTAL; bits--) whole = shareAs(bits);
    // The values were rotated, and the output is rotated back.
    steps[query] = valuePeak / whole / RUN;
  }

  HOT void mix(int channel) {
    Sums<QUERIES, MIX_VECTORS> sums;
    sums.each([](Ints& sum, int, int) { sum = splatInt(0); });
    for (int at = 0; at < count; at++) {
      const auto* values = sheetAt(at).values;
      const auto* own = shares[at];
      _Pragma("GCC unroll 1") for (int pair = 0; pair < LANES / 2; pair++) {
        Ints both[MIX_VECTORS];
        repeat<MIX_VECTORS>([&](int vector) { both[vector] = loadInts(values[pair][channel + vector * LANES]); });
        sums.each([&](Ints& sum, int query, int vector) {
          sum = plusWordProducts(sum, splatInt(*(const int32_t*)&own[query][2 * pair]), both[vector]);
        });
      }
    }
    sums.each([&](Ints& sum, int query, int vector) {
      store(outputs[query] + channel + vector * LANES, toFloats(sum) * splat(steps[query]));
    });
  }
};

void attend(const Attention& call) {
  inParallel(partsOf(call.rows, LANES), [&](int task) {
    for (int head = 0; head < call.kvHeads; head++)
      for (int row = task * LANES; row < least(call.rows, (task + 1) * LANES); row++) storeRow(call, row, head);
  });
  const int queries = call.rows * (call.heads / call.kvHeads), blocks = partsOf(queries, BLOCK_QUERIES);
  // With few rows, the heads alone would not divide evenly among the threads.
  const int parts = blocks > threadCount() * BLOCKS_A_TASK ? partsOf(blocks, BLOCKS_A_TASK) : least(blocks, threadCount());
  inParallel(call.kvHeads * parts, [&](int task) {
    const int part = task % parts, first = blocks * part / parts;
    for (int block = first; block < blocks * (part + 1) / parts; block++) {
      withCount<BLOCK_QUERIES>(queries - block * BLOCK_QUERIES, [&](auto size) {
        Block<size.value>(call, task / parts, block * BLOCK_QUERIES).attend(block == first);
      });
    }
  });
}

}  // namespace
