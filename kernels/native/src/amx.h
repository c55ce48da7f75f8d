// Intel's AMX has eight registers of 16 rows by 64 bytes. They are called matrices here, since a tile is part of a
// page.
#pragma once
#include <immintrin.h>

#include "kernels.h"

namespace {

constexpr int MATRIX_ROWS = 16, MATRIX_BYTES = MATRIX_ROWS * RUN;

/** A thread may use the matrices while it holds this. Once they are released, a context switch need not save them. */
class Matrices {
 public:
  Matrices() { _tile_loadconfig(&SHAPES); }
  ~Matrices() { _tile_release(); }

 private:
  struct alignas(64) Shapes {
    uint8_t palette, reserved[15];
    uint16_t rowBytes[16];
    uint8_t rows[16];
  };
  static constexpr Shapes SHAPES = {1, {}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};
};

inline void zeroSums() {
  _tile_zero(0);
  _tile_zero(1);
  _tile_zero(2);
  _tile_zero(3);
}

/**
 * Adds the four products of two matrices of unsigned rows and two of signed columns to matrices 0 to 3.
 * The second of the rows follows the first in memory.
 */
inline void addProducts(const uint8_t* rows, const int8_t* left, const int8_t* right) {
  _tile_stream_loadd(4, rows, RUN);
  _tile_loadd(6, left, RUN);
  _tile_dpbusd(0, 4, 6);
  _tile_loadd(7, right, RUN);
  _tile_dpbusd(1, 4, 7);
  _tile_stream_loadd(5, rows + MATRIX_BYTES, RUN);
  _tile_dpbusd(2, 5, 6);
  _tile_dpbusd(3, 5, 7);
}

struct alignas(64) MatrixSums {
  int32_t of[2 * MATRIX_ROWS][2 * LANES];

  /** Copies matrices 0 to 3 here. */
  void take() {
    _tile_stored(0, of[0], sizeof of[0]);
    _tile_stored(1, of[0] + LANES, sizeof of[0]);
    _tile_stored(2, of[MATRIX_ROWS], sizeof of[0]);
    _tile_stored(3, of[MATRIX_ROWS] + LANES, sizeof of[0]);
  }
};

}  // namespace
