// The LAPACK routines that we call. OpenBLAS has them but installs no header for them.
// Matrices are column-major, and each character argument has its length at the end.
#pragma once

#include <cstddef>

extern "C" {
void dpotrf_(const char* triangle, const int* n, double* matrix, const int* stride, int* info,
             std::size_t);
void dpotri_(const char* triangle, const int* n, double* matrix, const int* stride, int* info,
             std::size_t);
void dsyevd_(const char* job, const char* triangle, const int* n, double* matrix, const int* stride,
             double* values, double* work, const int* work_size, int* integers,
             const int* integer_count, int* info, std::size_t, std::size_t);
}
