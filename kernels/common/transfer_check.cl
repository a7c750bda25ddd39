// The simplest kernel there is: if this comes back wrong, the fault is in the driver or the bus.
#include "common/launch.cl"

__kernel void write_doubles(__global uint* values, Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) values[i] = 2 * i;
  sign_stamp(stamp);
}
