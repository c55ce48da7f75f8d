// Grouped-query attention over a paged KV cache. All its sums are of integers, so a row's result does not depend on
// which slots hold its history, nor on the rows beside it.
#pragma once
#include <string.h>

#include "pool.h"
#include "vectors.h"

namespace {

/** This many queries of one KV head go through the cache together. */
constexpr int BLOCK_QUERIES = 6;
constexpr int BLOCKS_A_TASK = 16;
/** The largest attention weight is scaled to just under two to this power, so that it fits in an int16. */
constexpr int WEIGHT_BITS = 15;
/** Attention weights that add up to more than this might overflow an int32 sum of products with 8-bit values. */
constexpr int32_t MAX_TOTAL = 1 << 24;

/** Rows lie too far apart for the processor to foresee the next one. */
template <int WIDTH>
inline void prefetchHead(const Attention& call, size_t row, int head) {
  const float* input = call.inputs + (row * (call.heads + 2 * call.kvHeads) + head) * WIDTH;
  repeat<WIDTH / LANES>([&](int line) { __builtin_prefetch(input + line * LANES, 0, 2); });
}

/** One head of a row's inputs, after RoPE if `takesRope`, and after a Hadamard rotation of each run. */
template <int WIDTH>
struct Head {
  static constexpr int RUNS = WIDTH / RUN, HALF = WIDTH / LANES / 2;
  Run runs[RUNS];

  Head(const Attention& call, size_t row, int head, bool takesRope) {
    const float* input = call.inputs + (row * (call.heads + 2 * call.kvHeads) + head) * WIDTH;
    repeat<RUNS>([&](int run) { runs[run] = Run::at(input + run * RUN); });
    if (takesRope && call.rope) {
      const float* cosSin = call.rope + row * WIDTH;
      repeat<HALF>([&](int at) {
        const Floats first = part(at), second = part(at + HALF);
        const Floats cosine = load(cosSin + at * LANES), sine = load(cosSin + (at + HALF) * LANES);
        part(at) = first * cosine - second * sine;
        part(at + HALF) = second * cosine + first * sine;
      });
    }
    repeat<RUNS>([&](int run) { runs[run] = runs[run].rotated(); });
  }

  Floats& part(int at) { return runs[at / RUN_VECTORS].parts[at % RUN_VECTORS]; }

  float step() const { return stepFor(larger(runs[0].peaks(), runs[RUNS - 1].peaks())); }

  /** Stores its runs `stride` bytes apart, and returns their sum. */
  int32_t quantise(float step, int zero, void* to, int stride = RUN) const {
    int32_t sum = 0;
    repeat<RUNS>([&](int run) { sum += total(runs[run].quantise(step, zero, (int8_t*)to + run * stride)); });
    return sum;
  }
};

template <int WIDTH>
HOT void storeRow(const Attention& call, int row, int head) {
  KvBlock<WIDTH>& kvBlock = ((KvBlock<WIDTH>*)call.cache)[(size_t)(call.slots[row] / LANES) * call.kvHeads + head];
  const int lane = call.slots[row] % LANES;
  int8_t bytes[WIDTH];
  repeat<2>([&](int kind) { prefetchHead<WIDTH>(call, row, call.heads + kind * call.kvHeads + head + 1); });
  // The slots of a KV block share the prefetch of the next head's.
  for (size_t at = lane * CACHE_LINE; at < sizeof kvBlock; at += LANES * CACHE_LINE)
    __builtin_prefetch((const char*)(&kvBlock + 1) + at, 0, 2);
  const Head<WIDTH> key(call, row, call.heads + head, true);
  kvBlock.keySums[lane] = key.quantise(kvBlock.keyScales[lane] = key.step(), 0, bytes);
  for (int quad = 0; quad < WIDTH / 4; quad++) memcpy(kvBlock.keys[quad][lane], bytes + 4 * quad, 4);
  const Head<WIDTH> value(call, row, call.heads + call.kvHeads + head, false);
  value.quantise(kvBlock.valueScales[lane] = value.step(), 0, bytes);
  for (int channel = 0; channel < WIDTH; channel += LANES) storeValues(&kvBlock.value(lane, channel), bytes + channel);
}

template <int WIDTH>
void storeRows(const Attention& call) {
  inParallel(partsOf(call.rows, LANES), [&](int task) {
    for (int head = 0; head < call.kvHeads; head++)
      for (int row = task * LANES; row < least(call.rows, (task + 1) * LANES); row++) storeRow<WIDTH>(call, row, head);
  });
}

struct Query {
  /** The scale of its scores, in base 2. */
  float step;
  const uint16_t* masks;
  float* output;
};

/** Quantises a query of one KV head. Queries are numbered by row, and then by the heads that share it. */
template <int WIDTH>
inline Query readQuery(const Attention& call, int kvHead, int query, int zero, void* to, int stride) {
  const int group = call.heads / call.kvHeads;
  const size_t row = query / group, head = kvHead * group + query % group;
  const Head<WIDTH> queryHead(call, row, head, true);
  const float step = queryHead.step();
  queryHead.quantise(step, zero, to, stride);
  // The rotations of query and key scale their product by RUN, and attention divides it by the root of WIDTH.
  return {step * LOG2_E / (RUN * __builtin_sqrtf(WIDTH)), call.masks + row * call.kvBlocks,
          call.outputs + (row * call.heads + head) * WIDTH};
}

/**
 * Turns one query's scores for `count` KV blocks into attention weights, N blocks at a time, and gives them to `keep`.
 * The scale of each slot's values is folded into its weight. Returns the scale of the weighted sums of values.
 */
template <int N, class Scores, class ValueScales, class Keep>
inline float weigh(int count, float topScore, float scoreStep, float valuePeak, Scores scoresOf, ValueScales scalesOf,
                   Keep keep) {
  const Floats top = splat(topScore), step = splat(scoreStep), perPeak = splat(1 / valuePeak);
  int32_t sum = MAX_TOTAL + 1;
  for (float bits = WEIGHT_BITS; sum > MAX_TOTAL; bits--) {
    Ints sums = splatInt(0);
    for (int first = 0; first < count; first += N) {
      Floats weights[N];
      Ints whole[N];
      repeat<N>([&](int at) { weights[at] = fma(load(scoresOf(first, at)) - top, step, splat(bits)); });
      raiseTwo(weights);
      repeat<N>([&](int at) { sums = add(sums, rounded(weights[at])); });
      repeat<N>([&](int at) { whole[at] = rounded(weights[at] * perPeak * load(scalesOf(first, at))); });
      keep(first, whole);
    }
    sum = total(sums);
  }
  return valuePeak / sum / RUN;
}

/** The values were rotated, so an output is rotated back. */
template <int WIDTH>
inline void rotateBack(float* output) {
  for (int at = 0; at < WIDTH; at += RUN) Run::at(output + at).rotated().storeAt(output + at);
}

/** Attention for QUERIES queries of one KV head. */
template <int WIDTH, int QUERIES>
class QueryBlock {
  using KvBlock = ::KvBlock<WIDTH>;

 public:
  HOT QueryBlock(const Attention& call, int kvHead, int firstQuery) {
    for (int at = 0; at < QUERIES; at++) {
      const Query query = readQuery<WIDTH>(call, kvHead, firstQuery + at, ZERO_POINT, bytes[0][at], sizeof bytes[0]);
      steps[at] = query.step, masks[at] = query.masks, outputs[at] = query.output;
    }
    const size_t room = call.kvBlocks + SPARE_KV_BLOCKS;
    scores =
        (float (*)[QUERIES][LANES])threadScratch(room * (sizeof *scores + sizeof *attentionWeights + sizeof *seen));
    attentionWeights = (int16_t (*)[QUERIES][LANES])(scores + room);
    seen = (Seen*)(attentionWeights + room);
    const KvBlock* cache = (const KvBlock*)call.cache;
    // The KV blocks that every query attends to in full are listed first, since they need no mask.
    for (int kvBlock = 0; kvBlock < call.kvBlocks; kvBlock++) {
      uint16_t any = 0, all = UINT16_MAX;
      UNROLLED for (int query = 0; query < QUERIES; query++) any |= masks[query][kvBlock], all &= masks[query][kvBlock];
      if (!any) continue;
      const int place = all == UINT16_MAX ? whole++ : count;
      seen[count++] = seen[place];
      seen[place] = {cache + (size_t)kvBlock * call.kvHeads + kvHead, kvBlock};
    }
    for (int spare = 0; spare < SPARE_KV_BLOCKS; spare++)
      seen[count + spare] = {count ? seen[count - 1].kvBlock : cache, 0};
  }

  /** `isCold` says that the KV blocks are not in the processor's cache yet, and should be prefetched. */
  void attend(bool isCold) {
    for (int first = 0; first < QUERIES; first += SCORE_ROWS)
      withCount<(QUERIES < SCORE_ROWS ? QUERIES : SCORE_ROWS)>(
          QUERIES - first, [&](auto size) { score<size.value>(first, isCold && first == 0); });
    softmax();
    for (int channel = 0; channel < WIDTH; channel += MIX_VECTORS * LANES) mix(channel, isCold && channel == 0);
    for (float* output : outputs) rotateBack<WIDTH>(output);
  }

 private:
  /** KV blocks are prefetched this far ahead. The list ends in copies of its last, so no loop checks its bounds. */
  static constexpr int AHEAD = 4, SPARE_KV_BLOCKS = SCORE_VECTORS + AHEAD;

  struct Seen {
    const KvBlock* kvBlock;
    int index;
  };

  alignas(64) uint8_t bytes[WIDTH / RUN][QUERIES][RUN];
  /** The scale of each query's integer sums: first that of its scores, and then that of its output. */
  float steps[QUERIES];
  const uint16_t* masks[QUERIES];
  float* outputs[QUERIES];
  /** The `count` KV blocks that some query attends to, in the order of the scores and the attention weights. */
  Seen* seen;
  int count = 0, whole = 0;
  float (*scores)[QUERIES][LANES];
  int16_t (*attentionWeights)[QUERIES][LANES];

  template <int ROWS>
  HOT void score(int first, bool isCold) {
    for (int at = 0; at < count; at += SCORE_VECTORS) {
      const KvBlock *kvBlocks[SCORE_VECTORS], *later[SCORE_VECTORS];
      repeat<SCORE_VECTORS>([&](int vector) {
        kvBlocks[vector] = seen[at + vector].kvBlock;
        later[vector] = seen[at + vector + AHEAD].kvBlock;
        for (int line = 0; line < 3; line++) __builtin_prefetch(later[vector]->keySums + line * LANES, 0, 2);
      });
      Sums<ROWS, SCORE_VECTORS> sums;
      sums.each([&](Ints& sum, int, int vector) { sum = startOfSums(kvBlocks[vector]->keySums); });
      repeat<WIDTH / RUN>([&](int run) {
        ROLLED for (int inRun = 0; inRun < RUN / 4; inRun++) {
          const int quad = run * RUN / 4 + inRun;
          if (isCold) repeat<SCORE_VECTORS>([&](int vector) { __builtin_prefetch(later[vector]->keys[quad], 0, 2); });
          sums.add(bytes[run][first] + 4 * inRun, [&](int vector) { return kvBlocks[vector]->keys[quad]; });
        }
      });
      auto* to = scores + at;
      Floats scales[SCORE_VECTORS];
      repeat<SCORE_VECTORS>([&](int vector) { scales[vector] = load(kvBlocks[vector]->keyScales); });
      sums.each(
          [&](Ints& sum, int row, int vector) { store(to[vector][first + row], toFloats(sum) * scales[vector]); });
    }
  }

  HOT void softmax() {
    // These are copied to locals, since the compiler must assume that a store changes the members.
    const Seen* const seen = this->seen;
    auto* const scores = this->scores;
    auto* const attentionWeights = this->attentionWeights;
    const int count = this->count, whole = this->whole;
    Floats tops[QUERIES], common = splat(0);
    repeat<QUERIES>([&](int query) { tops[query] = splat(MASKED); });
    for (int at = 0; at < whole; at++) {
      common = larger(common, load(seen[at].kvBlock->valueScales));
      repeat<QUERIES>([&](int query) { tops[query] = larger(tops[query], load(scores[at][query])); });
    }
    for (int query = 0; query < QUERIES; query++) {
      Floats best = tops[query], peaks = common;
      for (int at = whole; at < count; at++) {
        const uint16_t lanes = masks[query][seen[at].index];
        const Floats score = choose(lanes, load(scores[at][query]), splat(MASKED));
        store(scores[at][query], score);
        best = larger(best, score);
        peaks = larger(peaks, choose(lanes, load(seen[at].kvBlock->valueScales), splat(0)));
      }
      for (int spare = 1; spare < SCORE_VECTORS; spare++) store(scores[count + spare - 1][query], splat(MASKED));
      steps[query] = weigh<SCORE_VECTORS>(
          count, largest(best), steps[query], largest(peaks),
          [&](int first, int at) { return scores[first + at][query]; },
          [&](int first, int at) { return seen[first + at].kvBlock->valueScales; },
          [&](int first, const Ints* weights) {
            repeat<SCORE_VECTORS>(
                [&](int at) { storeAttentionWeights(attentionWeights[first + at][query], weights[at]); });
          });
    }
  }

  HOT void mix(int channel, bool isCold) {
    constexpr int DIGITS = sizeof(int16_t) / sizeof(Value), STEPS = LANES / LANE_SLOTS;
    Sums<QUERIES, MIX_VECTORS> sums;
    sums.each([](Ints& sum, int, int) { sum = splatInt(0); });
    repeat<DIGITS>([&](int digit) {
      for (int at = 0; at < count; at++) {
        const auto *values = seen[at].kvBlock->values, *later = seen[at + AHEAD / 2].kvBlock->values;
        const auto* weights = attentionWeights[at];
        ROLLED for (int step = 0; step < STEPS; step++) {
          if (isCold && digit == 0)
            repeat<WIDTH / LANES>([&](int line) { __builtin_prefetch(later[step][line * LANES], 0, 2); });
          Ints loaded[MIX_VECTORS];
          repeat<MIX_VECTORS>([&](int vector) { loaded[vector] = loadInts(values[step][channel + vector * LANES]); });
          sums.each([&](Ints& sum, int query, int vector) {
            sum = plusWeighted(sum, (const int32_t*)weights[query] + digit * STEPS + step, loaded[vector]);
          });
        }
      }
      sums.each([&](Ints& sum, int, int) { sum = afterDigit(digit, sum); });
    });
    sums.each([&](Ints& sum, int query, int vector) {
      store(outputs[query] + channel + vector * LANES, toFloats(sum) * splat(steps[query]));
    });
  }
};

template <int WIDTH>
void attendWith(const Attention& call) {
  storeRows<WIDTH>(call);
  const int queries = call.rows * (call.heads / call.kvHeads), blocks = partsOf(queries, BLOCK_QUERIES);
  // A task's blocks follow one another, so that each thread fetches as few heads as possible.
  const int64_t all = blocks * call.kvHeads;
  const int tasks = least(all, threadCount() * partsOf(all, threadCount() * BLOCKS_A_TASK));
  inParallel(tasks, [&](int task) {
    for (int first = all * task / tasks, at = first; at < all * (task + 1) / tasks; at++) {
      const int block = at % blocks;
      withCount<BLOCK_QUERIES>(queries - block * BLOCK_QUERIES, [&](auto size) {
        QueryBlock<WIDTH, size.value>(call, at / blocks, block * BLOCK_QUERIES).attend(at == first || block == 0);
      });
    }
  });
}

void attend(const Attention& call) { call.headWidth == RUN ? attendWith<RUN>(call) : attendWith<2 * RUN>(call); }

}  // namespace
