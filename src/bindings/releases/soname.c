/* The whole of each library that stands for an older soname. C allows no empty file. */
typedef int nothing;
