#include "jobs/provenance.hpp"

#include <cblas.h>
#include <expat.h>
#include <sqlite3.h>
#include <zlib.h>

#include <boost/version.hpp>
#include <ctime>

#include "formats/read/dates.hpp"
#include "jobs/version.hpp"
#include "linalg/sparse_cholesky.hpp"

namespace graphad {

Json provenance() {
  // OpenBLAS writes its description into one buffer for all threads.
  static const std::string openblas = openblas_get_config();
  Json libraries{{"compiler", __VERSION__},     {"boost", BOOST_LIB_VERSION},
                 {"eigen", eigen_version_text}, {"expat", XML_ExpatVersion()},
                 {"openblas", openblas},        {"sqlite", sqlite3_libversion()},
                 {"zlib", zlibVersion()}};
  if (const auto cholmod = cholmod_release(); !cholmod.empty()) libraries["cholmod"] = cholmod;
  return {{"time", iso_time(double(std::time(nullptr)))}, {"libraries", libraries}};
}

}  // namespace graphad
