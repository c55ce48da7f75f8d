;; The loops over all of a page's pixels, most of them in 128-bit SIMD. JavaScript takes several times as long over them,
;; and far longer on a process's first page. pixelKernels.ts calls them. Addresses are in bytes.
;; A loop may read and write up to 16 pixels beyond its count, so each buffer has room after it.
(module
  (memory (export "memory") 1)

  ;; Turns RGBA into RGB, four pixels at a time.
  (func (export "dropAlpha") (param $from i32) (param $to i32) (param $count i32)
    (local $bytes v128)
    (loop $each
      (local.set $bytes (v128.load (local.get $from)))
      (v128.store (local.get $to)
        (i8x16.shuffle 0 1 2 4 5 6 8 9 10 12 13 14 0 0 0 0 (local.get $bytes) (local.get $bytes)))
      (local.set $from (i32.add (local.get $from) (i32.const 16)))
      (local.set $to (i32.add (local.get $to) (i32.const 12)))
      (br_if $each (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const 4))) (i32.const 0)))))

  ;; Turns RGB into grey as `greyOf` does, eight pixels at a time. It adds red to green, and green to blue.
  (func (export "grey") (param $from i32) (param $to i32) (param $count i32)
    (local $low v128) (local $high v128) (local $greys v128)
    (loop $each
      (local.set $low (v128.load (local.get $from)))
      (local.set $high (v128.load offset=16 (local.get $from)))
      (local.set $greys
        (i16x8.shr_u
          (i16x8.add
            (i16x8.extadd_pairwise_i8x16_u
              (i8x16.shuffle 0 1 3 4 6 7 9 10 12 13 15 16 18 19 21 22 (local.get $low) (local.get $high)))
            (i16x8.extadd_pairwise_i8x16_u
              (i8x16.shuffle 1 2 4 5 7 8 10 11 13 14 16 17 19 20 22 23 (local.get $low) (local.get $high))))
          (i32.const 2)))
      (v128.store (local.get $to) (i8x16.narrow_i16x8_u (local.get $greys) (local.get $greys)))
      (local.set $from (i32.add (local.get $from) (i32.const 24)))
      (local.set $to (i32.add (local.get $to) (i32.const 8)))
      (br_if $each (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const 8))) (i32.const 0)))))

  ;; Writes 1 for each RGB pixel whose grey and whose brightest channel are under their limits, and 0 for any other.
  (func (export "markDark")
    (param $from i32) (param $to i32) (param $count i32) (param $stride i32) (param $grey i32) (param $brightest i32)
    (local $red i32) (local $green i32) (local $blue i32)
    (loop $each
      (local.set $red (i32.load8_u (local.get $from)))
      (local.set $green (i32.load8_u offset=1 (local.get $from)))
      (local.set $blue (i32.load8_u offset=2 (local.get $from)))
      (i32.store8 (local.get $to)
        (i32.and
          (i32.and
            (i32.lt_s
              (i32.shr_u
                (i32.add (i32.add (local.get $red) (local.get $blue)) (i32.shl (local.get $green) (i32.const 1)))
                (i32.const 2))
              (local.get $grey))
            (i32.lt_s (local.get $red) (local.get $brightest)))
          (i32.and
            (i32.lt_s (local.get $green) (local.get $brightest))
            (i32.lt_s (local.get $blue) (local.get $brightest)))))
      (local.set $from (i32.add (local.get $from) (local.get $stride)))
      (local.set $to (i32.add (local.get $to) (i32.const 1)))
      (br_if $each (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const 1))) (i32.const 0)))))

  ;; Writes the brightest channel of each RGB pixel, and how far its darkest lies under that, four pixels at a time.
  (func (export "splitChroma") (param $from i32) (param $lightest i32) (param $chroma i32) (param $count i32)
    (local $red v128) (local $green v128) (local $blue v128) (local $most v128) (local $both v128)
    (loop $each
      (local.set $red (v128.load (local.get $from)))
      (local.set $green (v128.load offset=1 (local.get $from)))
      (local.set $blue (v128.load offset=2 (local.get $from)))
      (local.set $most (i8x16.max_u (local.get $red) (i8x16.max_u (local.get $green) (local.get $blue))))
      (local.set $both
        (i8x16.shuffle 0 3 6 9 16 19 22 25 0 0 0 0 0 0 0 0
          (local.get $most)
          (i8x16.sub (local.get $most) (i8x16.min_u (local.get $red) (i8x16.min_u (local.get $green) (local.get $blue))))))
      (v128.store32_lane 0 (local.get $lightest) (local.get $both))
      (v128.store32_lane 1 (local.get $chroma) (local.get $both))
      (local.set $from (i32.add (local.get $from) (i32.const 12)))
      (local.set $lightest (i32.add (local.get $lightest) (i32.const 4)))
      (local.set $chroma (i32.add (local.get $chroma) (i32.const 4)))
      (br_if $each (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const 4))) (i32.const 0)))))

  ;; Writes $count floats. Each is the weighted sum of the bytes in its column, over $taps rows that lie $stride apart.
  (func (export "blendRows")
    (param $from i32) (param $stride i32) (param $weights i32) (param $taps i32) (param $to i32) (param $count i32)
    (local $at i32) (local $weight i32) (local $end i32) (local $share v128) (local $words v128) (local $low v128) (local $high v128)
    (local.set $end (i32.add (local.get $weights) (i32.shl (local.get $taps) (i32.const 2))))
    (loop $eachEight
      (local.set $low (local.tee $high (v128.const f32x4 0 0 0 0)))
      (local.set $at (local.get $from))
      (local.set $weight (local.get $weights))
      (loop $eachTap
        (local.set $share (v128.load32_splat (local.get $weight)))
        (local.set $words (v128.load8x8_u (local.get $at)))
        (local.set $low
          (f32x4.add
            (local.get $low)
            (f32x4.mul (local.get $share) (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (local.get $words))))))
        (local.set $high
          (f32x4.add
            (local.get $high)
            (f32x4.mul (local.get $share) (f32x4.convert_i32x4_s (i32x4.extend_high_i16x8_u (local.get $words))))))
        (local.set $at (i32.add (local.get $at) (local.get $stride)))
        (br_if $eachTap (i32.lt_u (local.tee $weight (i32.add (local.get $weight) (i32.const 4))) (local.get $end))))
      (v128.store (local.get $to) (local.get $low))
      (v128.store offset=16 (local.get $to) (local.get $high))
      (local.set $from (i32.add (local.get $from) (i32.const 8)))
      (local.set $to (i32.add (local.get $to) (i32.const 32)))
      (br_if $eachEight (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const 8))) (i32.const 0)))))

  ;; Writes $count RGB pixels from a row of RGB floats. Each has a filter: the index of its first pixel, and $taps weights.
  (func (export "blendColumns") (param $from i32) (param $filters i32) (param $taps i32) (param $to i32) (param $count i32)
    (local $at i32) (local $end i32) (local $total v128)
    (loop $eachPixel
      (local.set $at (i32.add (local.get $from) (i32.mul (i32.load (local.get $filters)) (i32.const 12))))
      (local.set $filters (i32.add (local.get $filters) (i32.const 4)))
      (local.set $end (i32.add (local.get $filters) (i32.shl (local.get $taps) (i32.const 2))))
      (local.set $total (v128.const f32x4 0.5 0.5 0.5 0.5))
      (loop $eachTap
        (local.set $total
          (f32x4.add (local.get $total) (f32x4.mul (v128.load32_splat (local.get $filters)) (v128.load (local.get $at)))))
        (local.set $at (i32.add (local.get $at) (i32.const 12)))
        (br_if $eachTap (i32.lt_u (local.tee $filters (i32.add (local.get $filters) (i32.const 4))) (local.get $end))))
      (local.set $total (i32x4.trunc_sat_f32x4_s (local.get $total)))
      (v128.store32_lane 0 (local.get $to)
        (i8x16.shuffle 0 4 8 12 0 0 0 0 0 0 0 0 0 0 0 0 (local.get $total) (local.get $total)))
      (local.set $to (i32.add (local.get $to) (i32.const 3)))
      (br_if $eachPixel (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))

  ;; Writes a row of RGB pixels, each the mean of $samples squared bilinear samples of a picture whose edge is repeated outwards.
  ;; $frame holds four pairs of floats, each an x and a y in that picture's pixels: the picture's last pixel, the first sample
  ;; of row 0, the step to the next sample across, and the step to the next one down. It reads one row beyond the picture.
  (func (export "warpRow")
    (param $from i32) (param $stride i32) (param $frame i32) (param $to i32) (param $count i32) (param $y i32) (param $samples i32)
    (local $last v128) (local $across v128) (local $down v128) (local $start v128) (local $share v128) (local $place v128)
    (local $whole v128) (local $right v128) (local $total v128) (local $beside v128) (local $upper v128) (local $lower v128)
    (local $first i32) (local $row i32) (local $column i32) (local $at i32)
    (local.set $last (v128.load64_zero (local.get $frame)))
    (local.set $across (v128.load64_zero offset=16 (local.get $frame)))
    (local.set $down (v128.load64_zero offset=24 (local.get $frame)))
    (local.set $start
      (f32x4.add
        (v128.load64_zero offset=8 (local.get $frame))
        (f32x4.mul (local.get $down) (f32x4.convert_i32x4_s (i32x4.splat (i32.mul (local.get $y) (local.get $samples)))))))
    (local.set $share
      (f32x4.splat (f32.div (f32.const 1) (f32.convert_i32_s (i32.mul (local.get $samples) (local.get $samples))))))
    (loop $eachPixel
      (local.set $total (v128.const f32x4 0 0 0 0))
      (local.set $row (i32.const 0))
      (loop $eachRow
        (local.set $column (i32.const 0))
        (loop $eachSample
          (local.set $place
            (f32x4.add
              (f32x4.add (local.get $start) (f32x4.mul (local.get $down) (f32x4.convert_i32x4_s (i32x4.splat (local.get $row)))))
              (f32x4.mul
                (local.get $across)
                (f32x4.convert_i32x4_s (i32x4.splat (i32.add (local.get $first) (local.get $column)))))))
          (local.set $place (f32x4.pmin (f32x4.pmax (local.get $place) (v128.const f32x4 0 0 0 0)) (local.get $last)))
          (local.set $whole (i32x4.trunc_sat_f32x4_s (local.get $place)))
          (local.set $place (f32x4.sub (local.get $place) (f32x4.convert_i32x4_s (local.get $whole))))
          (local.set $right (f32x4.splat (f32x4.extract_lane 0 (local.get $place))))
          (local.set $at
            (i32.add
              (i32.add (local.get $from) (i32.mul (i32x4.extract_lane 0 (local.get $whole)) (i32.const 3)))
              (i32.mul (i32x4.extract_lane 1 (local.get $whole)) (local.get $stride))))
          (local.set $upper
            (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (v128.load8x8_u (local.get $at)))))
          (local.set $beside
            (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (v128.load8x8_u offset=3 (local.get $at)))))
          (local.set $upper
            (f32x4.add (local.get $upper) (f32x4.mul (local.get $right) (f32x4.sub (local.get $beside) (local.get $upper)))))
          (local.set $at (i32.add (local.get $at) (local.get $stride)))
          (local.set $lower
            (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (v128.load8x8_u (local.get $at)))))
          (local.set $beside
            (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (v128.load8x8_u offset=3 (local.get $at)))))
          (local.set $lower
            (f32x4.add (local.get $lower) (f32x4.mul (local.get $right) (f32x4.sub (local.get $beside) (local.get $lower)))))
          (local.set $total
            (f32x4.add
              (f32x4.add (local.get $total) (local.get $upper))
              (f32x4.mul (f32x4.splat (f32x4.extract_lane 1 (local.get $place))) (f32x4.sub (local.get $lower) (local.get $upper)))))
          (br_if $eachSample (i32.lt_u (local.tee $column (i32.add (local.get $column) (i32.const 1))) (local.get $samples))))
        (br_if $eachRow (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (local.get $samples))))
      (local.set $total
        (i32x4.trunc_sat_f32x4_s
          (f32x4.add (f32x4.mul (local.get $total) (local.get $share)) (v128.const f32x4 0.5 0.5 0.5 0.5))))
      (v128.store32_lane 0 (local.get $to)
        (i8x16.shuffle 0 4 8 12 0 0 0 0 0 0 0 0 0 0 0 0 (local.get $total) (local.get $total)))
      (local.set $to (i32.add (local.get $to) (i32.const 3)))
      (local.set $first (i32.add (local.get $first) (local.get $samples)))
      (br_if $eachPixel (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))

  ;; Writes the mean and the spread of each cell of a band of greys. A cell is $side wide, but for the last.
  (func (export "measureBand")
    (param $from i32) (param $width i32) (param $rows i32) (param $side i32) (param $means i32) (param $spreads i32)
    (local $left i32) (local $right i32) (local $x i32) (local $at i32) (local $end i32) (local $count i32)
    (local $value i32) (local $least i32) (local $most i32) (local $total i32) (local $all v128)
    (local.set $end (i32.add (local.get $from) (i32.mul (local.get $rows) (local.get $width))))
    (loop $eachCell
      (local.set $right (i32.add (local.get $left) (local.get $side)))
      (if (i32.gt_u (local.get $right) (local.get $width)) (then (local.set $right (local.get $width))))
      (local.set $at (i32.add (local.get $from) (local.get $left)))
      (local.set $all (v128.const i32x4 -1 -1 -1 -1))
      (loop $eachRow
        (local.set $all (v128.and (local.get $all) (v128.load (local.get $at))))
        (br_if $eachRow (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $width))) (local.get $end))))
      ;; Most cells are white. This counts the white columns from the cell's left side on, up to 16.
      (local.set $count
        (i32.ctz (i32.xor (i8x16.bitmask (i8x16.eq (local.get $all) (v128.const i32x4 -1 -1 -1 -1))) (i32.const -1))))
      (if (i32.ge_u (local.get $count) (local.get $side))
        (then
          (v128.store (local.get $means) (v128.const i32x4 -1 -1 -1 -1))
          (v128.store (local.get $spreads) (v128.const i32x4 0 0 0 0))
          (local.set $count (i32.div_u (local.get $count) (local.get $side))))
        (else
          (local.set $least (i32.const 255))
          (local.set $most (local.tee $total (i32.const 0)))
          (local.set $x (local.get $left))
          (loop $eachColumn
            (local.set $at (i32.add (local.get $from) (local.get $x)))
            (loop $eachPixel
              (local.set $value (i32.load8_u (local.get $at)))
              (local.set $total (i32.add (local.get $total) (local.get $value)))
              (local.set $least
                (select (local.get $value) (local.get $least) (i32.lt_u (local.get $value) (local.get $least))))
              (local.set $most
                (select (local.get $value) (local.get $most) (i32.gt_u (local.get $value) (local.get $most))))
              (br_if $eachPixel (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $width))) (local.get $end))))
            (br_if $eachColumn (i32.lt_u (local.tee $x (i32.add (local.get $x) (i32.const 1))) (local.get $right))))
          (local.set $count (i32.mul (local.get $rows) (i32.sub (local.get $right) (local.get $left))))
          (i32.store8 (local.get $means)
            (i32.div_u (i32.add (local.get $total) (i32.shr_u (local.get $count) (i32.const 1))) (local.get $count)))
          (i32.store8 (local.get $spreads) (i32.sub (local.get $most) (local.get $least)))
          (local.set $count (i32.const 1))))
      (local.set $means (i32.add (local.get $means) (local.get $count)))
      (local.set $spreads (i32.add (local.get $spreads) (local.get $count)))
      (local.set $left (i32.add (local.get $left) (i32.mul (local.get $count) (local.get $side))))
      (br_if $eachCell (i32.lt_u (local.get $left) (local.get $width)))))

  ;; Writes each grey's distance from the level of its cell, for a band. $row takes the levels, one for each column of pixels.
  (func (export "subtractBand")
    (param $from i32) (param $to i32) (param $width i32) (param $rows i32) (param $side i32) (param $levels i32) (param $row i32)
    (local $x i32) (local $left i32) (local $level v128) (local $greys v128)
    (loop $eachCell
      (local.set $level (v128.load8_splat (local.get $levels)))
      (local.set $levels (i32.add (local.get $levels) (i32.const 1)))
      (local.set $x (local.get $left))
      (local.set $left (i32.add (local.get $left) (local.get $side)))
      (loop $stretch
        (v128.store (i32.add (local.get $row) (local.get $x)) (local.get $level))
        (br_if $stretch (i32.lt_u (local.tee $x (i32.add (local.get $x) (i32.const 16))) (local.get $left))))
      (br_if $eachCell (i32.lt_u (local.get $left) (local.get $width))))
    (loop $eachRow
      (local.set $x (i32.const 0))
      (loop $each
        (local.set $greys (v128.load (i32.add (local.get $from) (local.get $x))))
        (local.set $level (v128.load (i32.add (local.get $row) (local.get $x))))
        (v128.store (i32.add (local.get $to) (local.get $x))
          (v128.or
            (i8x16.sub_sat_u (local.get $greys) (local.get $level))
            (i8x16.sub_sat_u (local.get $level) (local.get $greys))))
        (br_if $each (i32.lt_u (local.tee $x (i32.add (local.get $x) (i32.const 16))) (local.get $width))))
      (local.set $from (i32.add (local.get $from) (local.get $width)))
      (local.set $to (i32.add (local.get $to) (local.get $width)))
      (br_if $eachRow (local.tee $rows (i32.sub (local.get $rows) (i32.const 1))))))

  ;; Writes a triple of 32-bit integers, $y and a start and an end, for each run of a row's values over $threshold that is
  ;; at least $minLength long. It returns the address after the last.
  (func (export "rowRuns")
    (param $from i32) (param $to i32) (param $width i32) (param $y i32) (param $threshold i32) (param $minLength i32)
    (result i32)
    (local $x i32) (local $start i32) (local $edge i32) (local $set i32) (local $edges i32) (local $wasSet i32)
    (loop $eachVector
      ;; A bit for each of 16 pixels. Those beyond the row count as clear, which ends its last run.
      (local.set $set
        (i8x16.bitmask
          (i8x16.gt_u (v128.load (i32.add (local.get $from) (local.get $x))) (i8x16.splat (local.get $threshold)))))
      (if (i32.lt_u (local.tee $edge (i32.sub (local.get $width) (local.get $x))) (i32.const 16))
        (then (local.set $set (i32.and (local.get $set) (i32.sub (i32.shl (i32.const 1) (local.get $edge)) (i32.const 1))))))
      (local.set $edges
        (i32.and
          (i32.xor (local.get $set) (i32.or (i32.shl (local.get $set) (i32.const 1)) (local.get $wasSet)))
          (i32.const 0xffff)))
      (block $done
        (loop $eachEdge
          (br_if $done (i32.eqz (local.get $edges)))
          (local.set $edge (i32.add (local.get $x) (i32.ctz (local.get $edges))))
          (local.set $edges (i32.and (local.get $edges) (i32.sub (local.get $edges) (i32.const 1))))
          (if (local.tee $wasSet (i32.eqz (local.get $wasSet)))
            (then (local.set $start (local.get $edge)))
            (else
              (br_if $eachEdge (i32.lt_u (i32.sub (local.get $edge) (local.get $start)) (local.get $minLength)))
              (i32.store (local.get $to) (local.get $y))
              (i32.store offset=4 (local.get $to) (local.get $start))
              (i32.store offset=8 (local.get $to) (local.get $edge))
              (local.set $to (i32.add (local.get $to) (i32.const 12)))))
          (br $eachEdge)))
      (br_if $eachVector (i32.le_u (local.tee $x (i32.add (local.get $x) (i32.const 16))) (local.get $width))))
    (local.get $to)))
