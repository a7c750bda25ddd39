// The simplest kernel there is: if this comes back wrong, the fault is in the driver or the bus.
#include "common/stamp.cl"

__kernel void write_doubles(__global uint* values, uint count, __global uint* stamp) {
  for (uint i = (uint)get_global_id(0); i < count; i += (uint)get_global_size(0)) values[i] = 2 * i;
  sign_stamp(stamp);
}
