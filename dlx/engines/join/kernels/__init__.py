"""The kernels of the join engine, which only the compiling process imports."""
