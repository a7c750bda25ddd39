// Type names that OpenCL C reserves. Apple's compiler enforces that, and others do not.
#pragma GCC poison quad quad2 quad3 quad4 quad8 quad16 complex imaginary ulonglong
#pragma GCC poison bool2 bool3 bool4 bool8 bool16
