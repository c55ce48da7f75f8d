// Attention on AMX, for calls with many queries. It gives the same bits as attention.h. AMX multiplies only bytes, so
// the high and the low byte of the attention weights are multiplied apart.
#pragma once
#include "amx.h"
#include "attention.h"

namespace {

/** With fewer queries for a KV head than this, laying its values out anew does not pay. */
constexpr int MIN_AMX_QUERIES = 48;
/** A span is the KV blocks whose slots one matrix product sums over. */
constexpr int SPAN_BLOCKS = RUN / LANES;

/** Returns the byte at `offset` of each 16-bit word of both vectors. */
inline Ints bytesOfWords(Ints first, Ints second, const uint8_t (&order)[RUN], int offset = 0) {
  return _mm512_permutex2var_epi8(first, _mm512_add_epi8(loadInts(order), _mm512_set1_epi8(offset)), second);
}

/** These give, for each byte of a matrix's row, its place in two vectors of words. */
struct ByteOrders {
  /** From two pairs of slots by 16 channels, to 16 channels by four slots. */
  uint8_t values[RUN] = {};
  /** From four vectors that were packed in twos, which interleaves them by fours, to 64 slots in order. */
  uint8_t attentionWeights[RUN] = {};

  constexpr ByteOrders() {
    for (int at = 0; at < RUN; at++) {
      values[at] = at % 4 / 2 * 64 + at / 4 * 4 + at % 2 * 2;
      attentionWeights[at] = at / 32 * 64 + at % 16 / 4 * 16 + at / 16 % 2 * 8 + at % 4 * 2;
    }
  }
};
constexpr ByteOrders BYTE_ORDERS;

/** Attends for the queries of one KV head, MATRIX_ROWS at a time. */
template <int WIDTH>
class AmxHead {
  using KvBlock = ::KvBlock<WIDTH>;

 public:
  HOT AmxHead(const Attention& call, int kvHead)
      : call(call), kvHead(kvHead), spanCount(partsOf(call.kvBlocks, SPAN_BLOCKS)) {
    // The spare vector keeps the rows of scores out of each other's cache sets.
    scoreStride = spanCount * RUN + LANES;
    const size_t scoreBytes = MATRIX_ROWS * scoreStride * sizeof(float);
    spans = (Span*)threadScratch(spanCount * (sizeof *spans + sizeof *digits + sizeof *seen) + scoreBytes);
    digits = (Digits*)(spans + spanCount);
    scores = (float*)(digits + spanCount);
    seen = (Seen*)(scores + MATRIX_ROWS * scoreStride);
    for (int block = 0; block < spanCount * SPAN_BLOCKS; block++) layOut(block);
  }

  /** `nextQuery` is the first of the next call, whose inputs are prefetched. */
  void attend(int firstQuery, int queries, int nextQuery) {
    readQueries(firstQuery, queries);
    score();
    const int group = call.heads / call.kvHeads;
    for (int query = 0; query < queries; query++) {
      prefetchHead<WIDTH>(call, (nextQuery + query) / group, kvHead * group + (nextQuery + query) % group);
      repeat<WIDTH / LANES>([&](int line) { __builtin_prefetch(outputs[query] + line * LANES, 0, 2); });
      isMasked ? softmax<true>(query) : softmax<false>(query);
    }
    for (int channel = 0; channel < WIDTH; channel += 2 * LANES) mix(channel, queries);
    for (int query = 0; query < queries; query++) rotateBack<WIDTH>(outputs[query]);
  }

 private:
  struct alignas(64) Span {
    int8_t keys[SPAN_BLOCKS][WIDTH / RUN][MATRIX_BYTES];
    int8_t values[WIDTH / LANES][RUN / 4][RUN];
    float keyScales[RUN], valueScales[RUN];
  };
  /** The high bytes of a span's attention weights, and then the low ones. */
  using Digits = uint8_t[2][MATRIX_ROWS][RUN];
  /** A span that some query attends to, with each query's mask. */
  struct Seen {
    const Span* span;
    uint16_t masks[MATRIX_ROWS][SPAN_BLOCKS];
  };

  const Attention& call;
  const int kvHead, spanCount;
  Matrices matrices;
  Span* spans;
  Seen* seen;
  int count;
  /** Whether a mask hides any slot from these queries. In a tower, none does. */
  bool isMasked;
  /** The largest scale of all slots' values, by lane. */
  Floats valuePeaks = splat(0);
  /** [MATRIX_ROWS][scoreStride], first as integers. Like `digits`, they are in the order of `seen`. */
  float* scores;
  size_t scoreStride;
  Digits* digits;
  alignas(64) int8_t bytes[WIDTH / RUN][MATRIX_ROWS][RUN] = {};
  /** The scale of each query's integer sums: first that of its scores, and then that of its output. */
  float steps[MATRIX_ROWS];
  float* outputs[MATRIX_ROWS];

  /** The last span is filled up with copies of the last KV block, which no query attends to. */
  void layOut(int block) {
    const KvBlock& from = ((KvBlock*)call.cache)[(size_t)least(block, call.kvBlocks - 1) * call.kvHeads + kvHead];
    Span& to = spans[block / SPAN_BLOCKS];
    const int place = block % SPAN_BLOCKS;
    memcpy(to.keys[place], from.keys, sizeof from.keys);
    store(to.keyScales + place * LANES, load(from.keyScales));
    store(to.valueScales + place * LANES, load(from.valueScales));
    valuePeaks = larger(valuePeaks, load(from.valueScales));
    for (int quad = 0; quad < LANES / 4; quad++) {
      for (int strip = 0; strip < WIDTH / LANES; strip++) {
        const auto pair = [&](int at) { return loadInts(from.values[2 * quad + at][strip * LANES]); };
        _mm512_store_si512(to.values[strip][4 * place + quad], bytesOfWords(pair(0), pair(1), BYTE_ORDERS.values));
      }
    }
  }

  HOT void readQueries(int firstQuery, int queries) {
    const uint16_t* masks[MATRIX_ROWS];
    for (int at = 0; at < queries; at++) {
      const Query query = readQuery<WIDTH>(call, kvHead, firstQuery + at, 0, bytes[0][at], sizeof bytes[0]);
      steps[at] = query.step, masks[at] = query.masks, outputs[at] = query.output;
    }
    count = 0;
    uint64_t all = UINT64_MAX;
    for (int span = 0, block = 0; span < spanCount; span++, block += SPAN_BLOCKS) {
      const __mmask8 present = (1 << least(SPAN_BLOCKS, call.kvBlocks - block)) - 1;
      uint64_t any = 0;
      for (int at = 0; at < queries; at++) {
        const uint64_t mask = _mm_cvtsi128_si64(_mm_maskz_loadu_epi16(present, masks[at] + block));
        memcpy(seen[count].masks[at], &mask, sizeof mask);
        any |= mask, all &= mask;
      }
      if (any) seen[count++].span = spans + span;
    }
    isMasked = all != UINT64_MAX;
  }

  HOT void score() {
    const size_t stride = scoreStride * sizeof(float);
    _tile_loadd(4, bytes[0], RUN);
    _tile_loadd(5, bytes[WIDTH / RUN - 1], RUN);
    for (int at = 0; at < count; at++) {
      const auto* keys = seen[at].span->keys;
      float* to = scores + at * RUN;
      zeroSums();
// The intrinsics take only literal numbers of matrices.
#define SCORE(block, keyMatrix)                         \
  _tile_stream_loadd(keyMatrix, keys[block][0], RUN);   \
  _tile_dpbssd(block, 4, keyMatrix);                    \
  if constexpr (WIDTH > RUN) {                          \
    _tile_stream_loadd(keyMatrix, keys[block][1], RUN); \
    _tile_dpbssd(block, 5, keyMatrix);                  \
  }
      SCORE(0, 6)
      SCORE(1, 7)
      SCORE(2, 6) SCORE(3, 7)
#undef SCORE
          _tile_stored(0, to, stride);
      _tile_stored(1, to + LANES, stride);
      _tile_stored(2, to + 2 * LANES, stride);
      _tile_stored(3, to + 3 * LANES, stride);
    }
  }

  template <bool IS_MASKED>
  HOT void softmax(int query) {
    // These are copied to locals, since the compiler must assume that a store changes the members.
    const Seen* const seen = this->seen;
    float* const scores = this->scores + query * scoreStride;
    Digits* const digits = this->digits;
    const int count = this->count;
    Floats tops[SPAN_BLOCKS], peaks[SPAN_BLOCKS];
    repeat<SPAN_BLOCKS>([&](int block) { tops[block] = splat(MASKED), peaks[block] = splat(0); });
    for (int at = 0; at < count; at++) {
      const Span& span = *seen[at].span;
      repeat<SPAN_BLOCKS>([&](int block) {
        const uint16_t lanes = IS_MASKED ? seen[at].masks[query][block] : UINT16_MAX;
        float* place = scores + at * RUN + block * LANES;
        const Floats score = toFloats(loadInts(place)) * load(span.keyScales + block * LANES);
        store(place, choose(lanes, score, splat(MASKED)));
        tops[block] = larger(tops[block], load(place));
        peaks[block] = choose(lanes, larger(peaks[block], load(span.valueScales + block * LANES)), peaks[block]);
      });
    }
    const auto largestOf = [](Floats* x) { return largest(larger(larger(x[0], x[1]), larger(x[2], x[3]))); };
    steps[query] = weigh<SPAN_BLOCKS>(
        count * SPAN_BLOCKS, largestOf(tops), steps[query], IS_MASKED ? largestOf(peaks) : largest(valuePeaks),
        [&](int first, int block) { return scores + (first + block) * LANES; },
        [&](int first, int block) { return seen[(size_t)first / SPAN_BLOCKS].span->valueScales + block * LANES; },
        [&](int first, const Ints* weights) {
          const Ints low = _mm512_packus_epi32(weights[0], weights[1]);
          const Ints high = _mm512_packus_epi32(weights[2], weights[3]);
          Digits& to = digits[(size_t)first / SPAN_BLOCKS];
          _mm512_store_si512(to[0][query], bytesOfWords(low, high, BYTE_ORDERS.attentionWeights, 1));
          _mm512_store_si512(to[1][query], bytesOfWords(low, high, BYTE_ORDERS.attentionWeights));
        });
  }

  HOT void mix(int channel, int queries) {
    zeroSums();
    for (int at = 0; at < count; at++) {
      const auto* values = seen[at].span->values + channel / LANES;
      addProducts(digits[at][0][0], values[0][0], values[1][0]);
    }
    MatrixSums sums;
    sums.take();
    for (int query = 0; query < queries; query++) {
      repeat<2>([&](int vector) {
        const Ints high = loadInts(sums.of[query] + vector * LANES);
        const Ints sum = add(_mm512_slli_epi32(high, 8), loadInts(sums.of[MATRIX_ROWS + query] + vector * LANES));
        store(outputs[query] + channel + vector * LANES, toFloats(sum) * splat(steps[query]));
      });
    }
  }
};

template <int WIDTH>
void attendOnAmxWith(const Attention& call, int queries) {
  storeRows<WIDTH>(call);
  // Each task lays a head out anew, so a head is divided only as far as the threads need.
  const int blocks = partsOf(queries, MATRIX_ROWS);
  const int parts = least(partsOf(queries, MIN_AMX_QUERIES), partsOf(taskCount(), call.kvHeads));
  inParallel(call.kvHeads * parts, [&](int task) {
    AmxHead<WIDTH> head(call, task / parts);
    // The parts take turns, since under a causal mask the later queries cost more.
    for (int block = task % parts; block < blocks; block += parts)
      head.attend(block * MATRIX_ROWS, least(MATRIX_ROWS, queries - block * MATRIX_ROWS),
                  (block + parts) * MATRIX_ROWS);
  });
}

void attendOnAmx(const Attention& call) {
  const int queries = call.rows * (call.heads / call.kvHeads);
  if (queries < MIN_AMX_QUERIES) return attend(call);
  (call.headWidth == RUN ? attendOnAmxWith<RUN> : attendOnAmxWith<2 * RUN>)(call, queries);
}

}  // namespace
