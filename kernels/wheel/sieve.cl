// Sieves a block of a constellation's starts, and counts or lists those that survive.
//
// An offset is a start's index in the block. Only the offsets in the admissible classes of a wheel are
// visited. A column is a run of one class: its bit i stands for start + stride * (first_bit + i), and is set
// once some member has a factor. Columns are numbered class by class, and then in the same way for each
// further `turn` along the classes. A unit is 32 columns side by side, so each has a bank of local memory to
// itself.
//
// Three kinds of primes strike. The least have periodic tables, which are ORed together a strip of rows at a
// time. Column primes are marked by a team, with a column for each work-item. Large primes need a `spread`
// wheel: then a unit's columns are one class, dealt out bit by bit, which is the layout of sieve/planes.cl.
//
// Local memory holds, in this order: the unit, if anything is marked; a tile, which turns a strip from
// columns into rows; each column's place in each table; the tables.
#include "common/launch.cl"
#include "common/remainder.cl"
#include "common/wide.cl"
#include "sieve/segment.cl"
#include "wheel/intervals.cl"
#include "wheel/wheel.h"

#if LOCAL_WORDS < 1024 || LOCAL_WORDS > 65536 || (STRIP_ROWS != 32 && STRIP_ROWS != 128)
#error "the host defines LOCAL_WORDS, whose indices fit 16 bits, and STRIP_ROWS"
#endif

#define TEAMS (GROUP_SIZE / TEAM_SIZE)
#define TILE_WIDTH (UNIT_COLUMNS + 1)
#define EACH_LANE(lane) for (uint lane = (uint)get_local_id(0) % TEAM_SIZE; lane < 32; lane += TEAM_SIZE)
#define EACH_OF_TEAM(i, end) for (uint i = (uint)get_local_id(0) / TEAM_SIZE; i < (end); i += TEAMS)

// The halves of its start, its first bit, and how many of its bits lie in the block.
typedef uint4 Column;
static inline ulong start_of(Column column) { return upsample(column.y, column.x); }

// A class is the sum of one from each list, modulo the wheel. The block has `length` bits of each class, and
// one more of those below `rest`.
typedef struct {
  __global const ulong* low;
  __global const ulong* high;
  uint low_count;
  uint high_count;
  ulong wheel;
  uint spread_bits;
  uint length;
  ulong rest;
} Classes;

LOCAL_HELPER void find_columns(__local Column* columns, ulong unit, const Classes* classes, uint rows) {
  for (uint lane = (uint)get_local_id(0); lane < UNIT_COLUMNS; lane += GROUP_SIZE) {
    const uint index = (uint)((unit * UNIT_COLUMNS + lane) >> classes->spread_bits);
    const uint high = index / classes->low_count;
    const ulong sum = classes->low[index % classes->low_count] + classes->high[high % classes->high_count];
    const ulong start =
        min(sum, sum - classes->wheel) + (classes->spread_bits != 0 ? lane * classes->wheel : 0);
    const ulong first_bit = (ulong)(high / classes->high_count) * 32 * rows;
    const ulong bits = sub_sat((ulong)classes->length + (start < classes->rest ? 1 : 0), first_bit);
    columns[lane] = (Column)((uint)start, (uint)(start >> 32), (uint)first_bit, (uint)bits);
  }
}

// A pair of places is a word, and a column's words for one batch are neighbours.
LOCAL_HELPER void find_places(__local uint* places, __local const Column* columns, uint row,
                              __global const WheelPrime* primes, __global const uint2* table_starts,
                              uint table_count) {
  EACH_LANE(lane) {
    const Column column = columns[lane];
    EACH_OF_TEAM(pair, table_count / 2) {
      const uint word = column.z / 32 + row;
      const uint2 starts = table_starts[pair];
      const uint low = starts.x + phase_of(primes[2 * pair], start_of(column), word);
      const uint high = starts.y + phase_of(primes[2 * pair + 1], start_of(column), word);
      places[(pair / 4 * UNIT_COLUMNS + lane) * 4 + pair % 4] = low | high << 16;
    }
  }
}

// ORs one batch of tables into words that are 32 rows apart. `tables` is moved on to the first one's row.
LOCAL_HELPER void join_batch(const uint count, uint* words, uint4 places, __local const uint* tables) {
  uint pairs[4];
  vstore4(places, 0, pairs);
#pragma unroll
  for (uint pair = 0; pair < 4; ++pair) {
    __local const uint* low = tables + (pairs[pair] & 0xffff);
    __local const uint* high = tables + (pairs[pair] >> 16);
#pragma unroll
    for (uint i = 0; i < STRIP_ROWS / 32; ++i) {
      if (i < count) words[i] |= low[32 * i] | high[32 * i];
    }
  }
}

// Here a team takes a column, since neighbouring rows are neighbours in each table. After the `dense` batches
// few words have a survivor, so each work-item goes on with only those, one at a time.
LOCAL_HELPER void join_tables(__local uint* tile, __local const uint4* places, __local const uint* tables,
                              uint dense_batches, uint batches) {
  EACH_OF_TEAM(column, UNIT_COLUMNS) {
    EACH_LANE(lane) {
      uint words[STRIP_ROWS / 32] = {0};
      for (uint batch = 0; batch < dense_batches; ++batch)
        join_batch(STRIP_ROWS / 32, words, places[batch * UNIT_COLUMNS + column], tables + lane);
      uint alive = 0;
#pragma unroll
      for (uint i = 0; i < STRIP_ROWS / 32; ++i) {
        tile[(32 * i + lane) * TILE_WIDTH + column] = words[i];
        alive |= words[i] != UINT_MAX ? 1u << i : 0;
      }
      while (alive != 0 && dense_batches != batches) {
        const uint row = 32 * take_bit(&alive) + lane;
        uint word = tile[row * TILE_WIDTH + column];
        for (uint batch = dense_batches; batch < batches && word != UINT_MAX; ++batch)
          join_batch(1, &word, places[batch * UNIT_COLUMNS + column], tables + row);
        tile[row * TILE_WIDTH + column] = word;
      }
    }
  }
}

// The loop has a fixed length, since a compiler may unroll it before it knows `members`.
#define EACH_MEMBER(i) _Pragma("unroll") for (uint i = 0; i < 6; ++i) if (i < members)

// Up to six members share the loop. Each has `sure_hits` in the column, or one more.
LOCAL_HELPER void mark_members(const uint members, Segment segment, uint lane, __global const uint* roots,
                               uint phase, uint prime, uint sure_hits) {
  uint addresses[6];
  uint masks[6];
  EACH_MEMBER(i) {
    const uint bit = steps_to_root(roots[i], phase, prime);
    addresses[i] = segment.origin + 4 * bit;
    masks[i] = 1u << bit % 32;
  }
#pragma unroll 2
  for (uint left = sure_hits; left != 0; --left) {
    EACH_MEMBER(i) {
      set_bits(segment, join_address(addresses[i], 4 * lane), masks[i]);
      addresses[i] += 4 * prime;
      masks[i] = rotate(masks[i], prime);
    }
  }
  EACH_MEMBER(i) {
    if (addresses[i] < segment.end) set_bits(segment, join_address(addresses[i], 4 * lane), masks[i]);
  }
}

// A prime's entry in `roots` is its sure hits, and then a root for each member.
LOCAL_HELPER void mark_columns(Segment segment, __local const Column* columns,
                               __global const WheelPrime* primes, __global const uint* roots, uint count,
                               uint members) {
  const uint team = (uint)get_local_id(0) / TEAM_SIZE;
  EACH_LANE(lane) {
    const Column column = columns[lane];
    // Teams take their turns forwards and backwards, which evens out their work.
    for (uint i = team; i < count; i = (i ^ (TEAMS - 1)) + TEAMS) {
      const WheelPrime q = primes[i];
      const uint phase = phase_of(q, start_of(column), column.z);
      __global const uint* next = roots + i * (members + 1);
      const uint sure_hits = *next++;
      uint left = members;
#pragma unroll 1
      for (; left > 7 || left == 6; left -= 6, next += 6)
        mark_members(6, segment, lane, next, phase, q.prime, sure_hits);
#pragma unroll 1
      for (; left > 4 || left == 3; left -= 3, next += 3)
        mark_members(3, segment, lane, next, phase, q.prime, sure_hits);
#pragma unroll 1
      for (; left > 1; left -= 2, next += 2) mark_members(2, segment, lane, next, phase, q.prime, sure_hits);
      if (left == 1) mark_members(1, segment, lane, next, phase, q.prime, sure_hits);
    }
  }
}

static inline uint inverse_of_odd(uint odd) {
  uint inverse = (3 * odd) ^ 2;
  for (int step = 0; step < 3; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

// An entry is a prime, its factor for steps of one wheel, and the roots of two members. They ascend.
LOCAL_HELPER void mark_large(Segment segment, ulong offset, __global const uint4* entries, uint count,
                             uint depth) {
  for (uint first = (uint)get_local_id(0); first < count; first += 4 * GROUP_SIZE) {
    // Four at a time hide the table's latency. Past the end the last one marks again, which does no harm.
    uint4 four[4];
#pragma unroll
    for (uint i = 0; i < 4; ++i) four[i] = entries[min(first + i * GROUP_SIZE, count - 1)];
    // An entry that was never made is 0, and its marks would never end.
    if (four[0].x - 1 >= depth) return;
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      const uint prime = four[i].x;
      const uint phase = steps_in(offset, prime, inverse_of_odd(prime), four[i].y);
      const uint one = steps_to_root(four[i].z, phase, prime);
      const uint other = steps_to_root(four[i].w, phase, prime);
      uint earlier = position_of(segment, min(one, other));
#pragma unroll 1
      for (uint later = position_of(segment, max(one, other)); later < end_position(segment);
           earlier += prime, later += prime) {
        mark(segment, earlier);
        mark(segment, later);
      }
#pragma unroll 1
      for (; earlier < end_position(segment); earlier += prime) mark(segment, earlier);
    }
  }
}

static inline uint survivors_in(uint word, uint row, Column column) {
  const uint inside = sub_sat(column.w, 32 * row);
  return inside >= 32 ? ~word : ~word & ((1u << inside) - 1);
}

// Returns how many survivors this work-item has in the rows, and lists their offsets unless there is no room
// at all. `used` counts on past the capacity, so that an overflow shows. With no room and with `intervals`,
// it counts them there.
LOCAL_HELPER uint gather(__local const uint* words, uint width, uint first_row, uint rows,
                         __local const Column* columns, ulong stride, __global Wide* candidates,
                         uint capacity, __local uint* used, __global const Intervals* intervals,
                         __global uint* interval_counts) {
  uint found = 0;
  EACH_LANE(lane) {
    const Column column = columns[lane];
    // A team takes 32 of its rows at a time, and goes back only to those that have a survivor.
    for (uint first = (uint)get_local_id(0) / TEAM_SIZE; first < rows; first += 32 * TEAMS) {
      uint count = 0;
      uint alive = 0;
#pragma unroll 4
      for (uint row = first, bit = 1; row < min(rows, first + 32 * TEAMS); row += TEAMS, bit *= 2) {
        const uint bits = survivors_in(words[row * width + lane], first_row + row, column);
        count += popcount(bits);
        alive |= bits != 0 ? bit : 0;
      }
      found += count;
      const bool lists = count != 0 && capacity != 0;
      uint slot = lists ? atomic_add(used, count) : 0;
      if (lists ? slot + count > capacity : !BY_INTERVAL || intervals == 0) continue;
      while (alive != 0) {
        const uint row = first + TEAMS * take_bit(&alive);
        const uint first_bit = column.z + 32 * (first_row + row);
        uint bits = survivors_in(words[row * width + lane], first_row + row, column);
        if (BY_INTERVAL && !lists) {
          count_word(intervals, interval_counts, start_of(column) + stride * first_bit, stride, bits);
          continue;
        }
        do {
          candidates[slot++] =
              wide_add(wide_product(stride, first_bit + take_bit(&bits)), (Wide)(start_of(column), 0));
        } while (bits != 0);
      }
    }
  }
  return found;
}

// Units count from `first_unit`. One of turn t needs the large primes up to the root of
// top_at_start + (t + 1) * top_per_turn, which are floats.
//
// With a `capacity`, each group appends to its region of `candidates`. There must be a region for each group.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void sieve_columns(
    ulong first_unit, __global const ulong* restrict low_classes, uint low_count,
    __global const ulong* restrict high_classes, uint high_count, ulong wheel, uint spread_bits, uint length,
    ulong rest, uint rows, __global const WheelPrime* restrict primes,
    __global const uint* restrict table_starts, uint table_count, uint dense_tables,
    __global const uint* restrict all_tables, uint table_words, __global const uint* restrict roots,
    uint column_primes, uint members, __global const uint4* restrict large_entries, uint large_count,
    uint top_at_start, uint top_per_turn, __global ulong2* restrict candidates, uint regions, uint capacity,
    __global uint* restrict used_by_region, __global ulong* totals,
    __global const Intervals* restrict intervals, __global uint* interval_counts, Slice slice,
    __global uint* stamp) {
  __local uint memory[LOCAL_WORDS] __attribute__((aligned(ROW_BYTES)));
  __local Column both_columns[2 * UNIT_COLUMNS];  // of this unit and the next
  __local uint used;
  __local uint group_count[4];
  const uint item = (uint)get_local_id(0);
  const bool marks = column_primes + large_count != 0;
  const Segment segment = make_segment(memory, rows);
  __local uint* const tile = memory + (marks ? rows * UNIT_COLUMNS : 0);
  __local uint* const places = tile + STRIP_ROWS * TILE_WIDTH;
  __local uint* const tables = places + table_count / 2 * UNIT_COLUMNS;
  const ulong stride = wheel << spread_bits;
  const uint region = group_unit(slice) % regions;
  __global Wide* const own_candidates = candidates + (ulong)region * capacity;

  for (uint i = item; i < table_words; i += GROUP_SIZE) tables[i] = all_tables[i];
  for (uint i = item; i < 4; i += GROUP_SIZE) group_count[i] = 0;
  if (item == 0) used = used_by_region[region];
  const Classes classes = {low_classes, high_classes, low_count, high_count,
                           wheel,       spread_bits,  length,    rest};
  find_columns(both_columns, first_unit + group_unit(slice), &classes, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
  ulong found = 0;
  uint side = 0;
  for (uint unit = group_unit(slice); unit < slice_end(slice); unit += group_stride()) {
    __local const Column* const columns = both_columns + side * UNIT_COLUMNS;
    side = 1 - side;
    for (uint first_row = 0; first_row < rows; first_row += STRIP_ROWS) {
      const uint strip_rows = min(rows - first_row, STRIP_ROWS);
      find_places(places, columns, first_row, primes, (__global const uint2*)table_starts, table_count);
      barrier(CLK_LOCAL_MEM_FENCE);
      // One team waits for global memory while the others keep local memory busy.
      if (first_row == 0)
        find_columns(both_columns + side * UNIT_COLUMNS, first_unit + unit + group_stride(), &classes, rows);
      join_tables(tile, (__local const uint4*)places, tables, dense_tables / TABLE_BATCH,
                  table_count / TABLE_BATCH);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (marks) {
        EACH_LANE(lane) {
#pragma unroll 4
          EACH_OF_TEAM(row, strip_rows)
          memory[(first_row + row) * UNIT_COLUMNS + lane] = tile[row * TILE_WIDTH + lane];
        }
      } else {
        found += gather(tile, TILE_WIDTH, first_row, strip_rows, columns, stride, own_candidates, capacity,
                        &used, intervals, interval_counts);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    mark_columns(segment, columns, primes + table_count, roots, column_primes, members);
    if (large_count != 0) {
      const Column first = columns[0];
      const float top = as_float(top_at_start) + (float)(first.z / (32 * rows) + 1) * as_float(top_per_turn);
      mark_large(segment, start_of(first) + stride * first.z, large_entries, large_count,
                 convert_uint_sat(1.001f * sqrt(top)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (marks)
      found += gather(memory, UNIT_COLUMNS, 0, rows, columns, stride, own_candidates, capacity, &used,
                      intervals, interval_counts);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (capacity == 0) add_to_local_total(group_count, (Wide)(found, 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    add_to_global_total(totals + BLOCK_COUNT, read_local_total(group_count));
    used_by_region[region] = used;
  }
  sign_stamp(stamp);
}

static inline uint product_modulo(uint a, uint b, uint prime) { return (uint)((ulong)a * b % prime); }

// Euclid's algorithm, for an n that the prime does not divide.
static inline uint inverse_modulo(uint n, uint prime) {
  int times = 1;
  int earlier = 0;
  for (uint divided = prime; n > 1;) {
    const uint quotient = divided / n;
    const int next = earlier - (int)quotient * times;
    const uint rest = divided - quotient * n;
    earlier = times;
    times = next;
    divided = n;
    n = rest;
  }
  return (uint)times + (times < 0 ? prime : 0);
}

// Makes mark_large's entries, a unit each, from the primes that begin at `first_prime`. The starts are
// first + modulus * offset, and the words of those two lie end to end. A form is its factor and its addend,
// which is signed.
__kernel void prepare_large_primes(__global const uint* restrict primes, uint first_prime,
                                   __global const ulong2* restrict forms, uint members,
                                   __global const ulong* restrict first_and_modulus, uint first_words,
                                   uint modulus_words, ulong wheel, __global uint4* restrict entries,
                                   Slice slice, __global uint* stamp) {
  const uint pairs = (members + 1) / 2;
  for (uint unit = item_unit(slice); unit < slice_end(slice); unit += item_stride()) {
    const uint prime = primes[first_prime + unit / pairs];
    const uint radix = (uint)((0 - (ulong)prime) % prime);
    const uint first = words_modulo(first_and_modulus, first_words, prime);
    const uint modulus = words_modulo(first_and_modulus + first_words, modulus_words, prime);
    const uint by_step = inverse_modulo(product_modulo(modulus, (uint)(wheel % prime), prime), prime);
    uint roots[2] = {NO_ROOT, NO_ROOT};
    for (uint i = 0, member = unit % pairs * 2; i < 2 && member < members; ++i, ++member) {
      const uint factor = (uint)(forms[member].x % prime);
      const uint minus_addend = (uint)((long)prime - as_long(forms[member].y) % (long)prime);
      const uint start = product_modulo(minus_addend, inverse_modulo(factor, prime), prime);
      if (factor != 0) roots[i] = product_modulo(start + prime - first, by_step, prime);
    }
    const uint factor = product_modulo(product_modulo(by_step, modulus, prime), radix, prime);
    entries[unit] = (uint4)(prime, factor, roots[0], roots[1]);
  }
  sign_stamp(stamp);
}
