"""What common sorts of work cost, in nominal nanoseconds, and how much of them fits in one step.

An attempt has a price of its own only for its main unit of work, such as a node or a conflict. For the rest
it takes the nearest of these. A price may be off by a factor of three, and none changes an answer.
"""

NUMBER = 10  # one number, in a pass by numpy or a kernel
ENTRY = 100  # one entry of a matrix, in the few passes that set an attempt up
SORTED_ENTRY = 300  # the same, where the entries are sorted or laid out anew
OBJECT = 1_000  # one object that Python handles
ROUTINE = 15_000  # a dozen calls of numpy on small arrays
ROUND = 200_000  # many of those, as in a layer of a sweep or a call of another solver
START = 5_000_000  # loading the modules and kernels of an engine
LIBRARY = 50_000_000  # importing another solver

# Handling so many takes a millisecond or two. After that, a loop yields or checks the limits.
NUMBERS_AT_ONCE = 1 << 17
OBJECTS_AT_ONCE = 1 << 11
